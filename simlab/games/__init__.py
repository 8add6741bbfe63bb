"""The games that simlab plays. Each is imported only when it is used."""

import importlib

from simlab.errors import choose
from simlab.games.contract import Game

DEFAULT_GAME = "capes-vs-cloaks"
GAMES = {DEFAULT_GAME: "simlab.games.capes_vs_cloaks"}


def find_game(system: str) -> Game:
    game: Game = importlib.import_module(GAMES[choose(system, GAMES, "a game that simlab plays")]).GAME
    return game
