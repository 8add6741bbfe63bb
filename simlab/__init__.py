"""Monte Carlo balance analysis for tabletop RPG designers. Names are imported on first use, to start quickly."""

import importlib
from typing import Any

__version__ = "0.1.0"

_NAMES = {
    "errors": "InputError",
    "games": "register",
    "games.loading": "load",
    "games.reference": "new rules",
    "engine.decisions": "decision",
    "engine.dice": "roll",
    "engine.formulas": "throw",
    "engine.journal": "tell",
    "engine.rules": "rule",
    "games.small": "small_game",
    "games.small.sheets": "Fighter Rules number flag dice",
    "games.small.tactics": "weakest",
    "games.small.turns": "foes allies round_number",
    "studies.matchups": "builds matchups population",
    "studies.runner": "Cancelled",
    "studies.fight": "fight",
    "studies.picks": "PICKS pick_fight",
    "studies.practising": "practised",
    "studies.replay": "replay replay_steps playthrough",
    "studies.tournament": "ranking",
    "studies.level_gap": "even_gaps",
    "search.fit": "fit",
    "plans.questions": "study compare",
    "report.notebook": "chart charts chart_file findings",
    "report.publish": "write_report write_csv",
}
_HOMES = {name: module for module, names in _NAMES.items() for name in names.split()}
_KINDS = (
    "claims sweep worth tournament level_gap best metagame even tune tactics "
    "henchmen power_value new_power best_case power_pairs upgrade_value stat_value sensitivity"
)
"""Those of the default game that have a function. `study` runs any kind of any game."""
__all__ = [*_HOMES, *_KINDS.split()]


def __getattr__(name: str) -> Any:
    if name in _KINDS.split():
        return importlib.import_module("simlab.plans.questions").question(name)
    if name not in _HOMES:
        raise AttributeError(f"module 'simlab' has no attribute {name!r}")
    return getattr(importlib.import_module(f"simlab.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
