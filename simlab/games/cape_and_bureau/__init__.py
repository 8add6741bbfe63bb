"""Cape & Bureau, by Brian Shourd. A fight is a whole adventure."""

from pathlib import Path

from simlab.games import kit
from simlab.games.cape_and_bureau.balance.claims import claims
from simlab.games.cape_and_bureau.book.house_rules import ASSUMPTIONS
from simlab.games.cape_and_bureau.builds.entries import Recipe
from simlab.games.cape_and_bureau.builds.tactics import DEFAULT_STYLE, scripts
from simlab.games.cape_and_bureau.setting import Setting
lazy from simlab.games.cape_and_bureau.studies.acts import Acts

_HERE = Path(__file__).parent

GAME = kit.simple_game(
    "cape-and-bureau",
    "Cape & Bureau",
    "Cape & Bureau is by Brian Shourd, under CC BY-NC-SA 3.0. simlab plays its mechanics and has none of its text.",
    Setting,
    (_HERE / "starter.toml").read_text("utf-8"),
    recipe=Recipe,
    search_space={"dice": [1, 2, 3, 4, 5]},
    default_tactics=DEFAULT_STYLE,
    symmetric=False,
    scripts=scripts,
    claims=claims,
    assumptions=ASSUMPTIONS,
    studies=lambda: [Acts],
    glossary={
        "score": "here, the share of teams that last to the end of the adventure; a “fight” is a whole adventure",
        DEFAULT_STYLE: "the heroes never team up and never rest",
        "random builds": "each hero earns dice as one of the book's examples does",
    },
    study=_HERE / "study.toml",
)
