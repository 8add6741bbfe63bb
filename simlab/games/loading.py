"""From a file or a dict to a checked scenario of the game that it names."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from simlab.errors import InputError
from simlab.files import lower_keys, read_toml, validate
from simlab.games import DEFAULT_GAME, find_game
from simlab.games.contract import Game, Scenario, Setting

Source = str | os.PathLike[str] | Mapping[str, Any] | Scenario


def game_of(table: Mapping[str, Any]) -> Game:
    if "system" not in table:
        raise InputError(f'system is missing; start the file with a line such as system = "{DEFAULT_GAME}"')
    try:
        return find_game(table["system"])
    except InputError as error:
        raise error.at("system") from None


def load(source: Source) -> Scenario:
    """Read and check a scenario: the path of a TOML file, or a dict with the same keys."""
    if isinstance(source, Scenario):
        return source
    if not isinstance(source, Mapping):
        table = read_toml(Path(source))
        try:
            return load(table)
        except InputError as error:
            raise error.at(source) from None
    table = lower_keys(source)
    game = game_of(table)
    scenario = validate(game.scenario, {**table, "system": game.system})
    _ = scenario.lineup
    return scenario


def load_setting(setting: Mapping[str, Any] | Setting | None) -> Setting:
    """A scenario's keys without its fighters. `system` may be left out for the main game."""
    if isinstance(setting, Setting):
        return setting
    table = {"system": DEFAULT_GAME, **lower_keys(setting or {})}
    game = game_of(table)
    return validate(game.setting, {**table, "system": game.system})
