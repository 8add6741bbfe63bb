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
    study=_HERE / "study.toml",
    strong_builds=_HERE / "strong-builds.csv",
)
