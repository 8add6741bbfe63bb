"""The games that simlab plays. Each is a module with a `GAME`, and is imported only when it is used."""

import importlib
import importlib.metadata
import os

from simlab.errors import InputError, choose, folded
from simlab.games.contract import Game
lazy from simlab.games.importing import run_afresh

DEFAULT_GAME = "capes-vs-cloaks"
ENTRY_POINTS = "simlab.games"
_MODULES = {
    DEFAULT_GAME: "simlab.games.capes_vs_cloaks",
    "cape-and-bureau": "simlab.games.cape_and_bureau",
    "powerframe": "simlab.games.powerframe",
    "carpg": "simlab.games.carpg",
}
_loaded: dict[tuple[str, str], Game] = {}
"""By id and module."""


def systems() -> dict[str, str]:
    """Every game's id, with its module's name."""
    return {point.name: point.module for point in importlib.metadata.entry_points(group=ENTRY_POINTS)} | _MODULES


def find_game(system: str) -> Game:
    modules = _MODULES if folded(str(system)) in _MODULES else systems()
    system = choose(system, modules, "a game that simlab plays")
    if (key := (system, modules[system])) not in _loaded:
        is_simlabs = modules[system].startswith("simlab.")
        _loaded[key] = importlib.import_module(key[1]).GAME if is_simlabs else _game_in(key[1])[0]
    return _loaded[key]


def _game_in(source: str) -> tuple[Game, str]:
    """And its module's name."""
    module = run_afresh(source)
    if not isinstance(game := getattr(module, "GAME", None), Game):
        raise InputError("it has no GAME", fix="end it with GAME = small_game(...)", place=source)
    return game, module.__name__


def register(module: str | os.PathLike[str] | Game) -> str:
    """Add a game, or replace it with its new edition. Returns its id.

    Give its module's path or name, and that is run again, with its helper files. In a notebook, give the game itself.
    """
    game, name = (module, "__main__") if isinstance(module, Game) else _game_in(os.fspath(module))
    if _MODULES.setdefault(game.system, name) != name:
        place = None if module is game else module
        raise InputError(f"a game is called {game.system} already", fix="give this one another id", place=place)
    _loaded[game.system, name] = game
    return game.system
