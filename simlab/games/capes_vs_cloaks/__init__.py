"""Capes vs Cloaks Lite (CC BY 4.0). `rules` and `players` play it; `book` and `builds` give them their numbers."""

import importlib
from pathlib import Path

from simlab.games.capes_vs_cloaks.balance.attacks import attacks
from simlab.games.capes_vs_cloaks.balance.claims import claims
from simlab.games.capes_vs_cloaks.balance.populations import ladders, specialities
from simlab.games.capes_vs_cloaks.balance.searches import scripts
from simlab.games.capes_vs_cloaks.builds.recipe import Recipe
from simlab.games.capes_vs_cloaks.scenario import Scenario
from simlab.games.capes_vs_cloaks.setting import Setting
from simlab.games.contract import Game
lazy from simlab.games.capes_vs_cloaks.studies import STUDIES

_HERE = Path(__file__).parent

GAME = Game(
    system="capes-vs-cloaks",
    title="Capes vs Cloaks Lite",
    credit="Capes vs Cloaks Lite is used under CC BY 4.0 (https://creativecommons.org/licenses/by/4.0/).",
    setting=Setting,
    scenario=Scenario,
    starter=lambda: (_HERE / "starter.toml").read_text("utf-8"),
    recipe=Recipe,
    search_space={"kind": "uniform"},
    specialities=specialities,
    scripts=scripts,
    attacks=attacks,
    fitting=lambda: importlib.import_module(f"{__name__}.balance.fitting"),  # pandas is slow to import
    ladders=ladders,
    claims=claims,
    studies=lambda: STUDIES,
    rule_keys=("rules", "rulings", "powers"),
    all_alike=lambda recipe: recipe.get("kind") == "henchman",
    glossary={
        "#/#/#/#": "a character's Combat, Brawn, Reflex and Will",
        "quick-start": "characters made from the book's four ready-made numbers in any order, with two random powers",
        "strong advances": "at each Level, a character takes the advance that simlab expects to help it most",
        "uniform builds": "characters whose points are spread in any legal way, with random powers",
        "strong builds": "the characters that did best in a search of all legal ones",
        "casual": "fighters use their hardest attack on a random foe, seldom Push, and never Roll With the Punch",
        "blaster": "fighters only Blast, and always Push and Roll With the Punch",
        "empty pick": "a power that does nothing, which is what each power is compared with",
        "default field": "the field that the captions state; unless they say otherwise, the sides start "
        "30 ft apart under a 40 ft ceiling",
        "open sky": "a field with no ceiling to speak of, so that a flier can rise out of range",
        "close quarters": "everyone is within arm's reach of everyone, and nobody moves",
    },
    study=_HERE / "study.toml",
    strong_builds=_HERE / "strong-builds.csv",
)
