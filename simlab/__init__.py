"""Monte Carlo balance analysis for tabletop RPG designers. Names are imported on first use, to start quickly."""

import importlib
from typing import Any

__version__ = "0.1.0"

_HOMES = {
    "InputError": "errors",
    "load": "games.loading",
    "new": "games.reference",
    "rules": "games.reference",
    "builds": "studies.matchups",
    "matchups": "studies.matchups",
    "population": "studies.matchups",
    "fight": "studies.fight",
    "replay": "studies.replay",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'simlab' has no attribute {name!r}")
    return getattr(importlib.import_module(f"simlab.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
