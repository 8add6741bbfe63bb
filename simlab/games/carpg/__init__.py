"""CARPG. `rules` plays a fight and `players` makes its choices; the rest turns files into their numbers."""

from pathlib import Path

from simlab.games import kit
from simlab.games.carpg.balance.claims import claims
from simlab.games.carpg.balance.searches import ladders, scripts
from simlab.games.carpg.book.rulings import ASSUMPTIONS
from simlab.games.carpg.builds.generate import Recipe
from simlab.games.carpg.setting import Setting

_HERE = Path(__file__).parent

GAME = kit.simple_game(
    "carpg",
    "CARPG",
    "CARPG is by the author of that70sgame.wordpress.com. simlab plays its mechanics, and uses none of its text.",
    Setting,
    (_HERE / "starter.toml").read_text("utf-8"),
    recipe=Recipe,
    symmetric=False,
    scripts=scripts,
    ladders=ladders,
    claims=claims,
    assumptions=ASSUMPTIONS,
    glossary={
        "plain builds": "random heroes with no Focus, Trait or Merit that helps in a fight",
        "hero builds": "random heroes, with random Focuses, Traits and Merits",
        "grade": "the column of the book's enemy table: minion, average or max",
    },
    study=_HERE / "study.toml",
)
