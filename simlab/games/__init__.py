"""The games that simlab plays. Each is a module with a `GAME`, and is imported only when it is used."""

import importlib
import importlib.metadata
import importlib.util
import os
import sys
from pathlib import Path

from simlab.errors import InputError, choose, folded
from simlab.games.contract import Game

DEFAULT_GAME = "capes-vs-cloaks"
ENTRY_POINTS = "simlab.games"
_MODULES = {
    DEFAULT_GAME: "simlab.games.capes_vs_cloaks",
    "cape-and-bureau": "simlab.games.cape_and_bureau",
    "powerframe": "simlab.games.powerframe",
    "carpg": "simlab.games.carpg",
}


def systems() -> dict[str, str]:
    """Every game's id, with its module's name."""
    return {point.name: point.module for point in importlib.metadata.entry_points(group=ENTRY_POINTS)} | _MODULES


def find_game(system: str) -> Game:
    modules = _MODULES if folded(str(system)) in _MODULES else systems()
    game: Game = importlib.import_module(modules[choose(system, modules, "a game that simlab plays")]).GAME
    return game


def register(module: str | os.PathLike[str]) -> str:
    """Run a game's module, given by its path or its name, and add that game. Returns its id."""
    path = Path(module)
    name = path.stem if path.suffix == ".py" else str(module)
    if path.suffix == ".py" and path.is_file():
        sys.path.append(str(path.resolve().parent))
        importlib.invalidate_caches()
    try:
        found = importlib.util.find_spec(name)
    except ImportError, ValueError:
        found = None
    if found is None or (path.suffix == ".py" and not path.is_file()):
        raise InputError(f"{module}: there is no such module; give the path of a .py file, or an installed name")
    if path.suffix == ".py" and Path(str(found.origin)).resolve() != path.resolve():
        raise InputError(f"{module}: another Python module is called {name} already; rename the file")
    game = getattr(importlib.import_module(name), "GAME", None)
    if not isinstance(game, Game):
        raise InputError(f"{module}: it has no GAME; end it with GAME = simple_game(...)")
    if _MODULES.setdefault(game.system, name) != name:
        raise InputError(f"{module}: a game is called {game.system} already; give this one another id")
    return game.system
