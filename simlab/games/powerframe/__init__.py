"""PowerFrame, by Craig Judd. `rules` and `players` play it; the rest turns files into their numbers."""

from pathlib import Path

from simlab.games import kit
from simlab.games.powerframe.balance.claims import claims
from simlab.games.powerframe.balance.searches import ladders, scripts
from simlab.games.powerframe.book.house_rules import ASSUMPTIONS
from simlab.games.powerframe.builds.generate import Recipe
from simlab.games.powerframe.setting import Setting

_HERE = Path(__file__).parent

GAME = kit.simple_game(
    "powerframe",
    "PowerFrame",
    "PowerFrame is by Craig Judd. These mechanics come from his public design posts (powerframe-rpg.blogspot.com), "
    "not from the rulebook, so results rest on assumed rulings. Weight and price are not counted.",
    Setting,
    (_HERE / "starter.toml").read_text("utf-8"),
    recipe=Recipe,
    scripts=scripts,
    ladders=ladders,
    claims=claims,
    assumptions=ASSUMPTIONS,
    glossary={
        "suited builds": "fighters whose points go at random to their weapon's two abilities, Avoid and Toughness"
    },
    study=_HERE / "study.toml",
)
