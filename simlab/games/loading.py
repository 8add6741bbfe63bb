"""From a file or a dict to a checked scenario of the game that it names."""

import os
from collections.abc import Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from simlab.errors import InputError, at
from simlab.files import lower_keys, read_toml, validate
from simlab.games import DEFAULT_GAME, find_game
from simlab.games.contract import Game, Scenario, Setting
lazy from simlab.games.rosters import read_rows

Source = str | os.PathLike[str] | Mapping[str, Any]
SettingLike = Source | Setting | None
SIDES = ("heroes", "villains")


def game_of(table: Mapping[str, Any]) -> Game:
    if "system" not in table:
        raise InputError("system is missing", fix=f'start the file with a line such as system = "{DEFAULT_GAME}"')
    with at("system"):
        return find_game(table["system"])


def naming(source: object) -> Any:
    """A context in which errors name the source, if it is a file."""
    return at(source) if isinstance(source, (str, os.PathLike)) else nullcontext()


def setting_keys(table: Mapping[str, Any]) -> dict[str, Any]:
    """The part of a scenario or a study that is its setting."""
    return {key: value for key, value in table.items() if key in game_of(table).setting.model_fields}


def read(source: Source, folder: Path = Path()) -> dict[str, Any]:
    """A scenario's table, with any rosters that it names read into it."""
    table = source if isinstance(source, Mapping) else read_toml(folder / source)
    with naming(source):
        table = lower_keys(table)
        home = folder if isinstance(source, Mapping) else (folder / source).parent
        table = _with_rosters(table, table, home)
        for key, parts in table.items():  # such as the encounters of a day, which have sides of their own
            if key not in SIDES and isinstance(parts, list):
                table[key] = [_with_rosters(part, table, home) if isinstance(part, Mapping) else part for part in parts]
        return table


def _with_rosters(table: Mapping[str, Any], scenario: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    result = lower_keys(table)
    for side in SIDES:
        if isinstance(result.get(side), (str, os.PathLike)):
            result[side] = [{"roster": result[side]}]
        if isinstance(result.get(side), list):
            result[side] = [each for entry in result[side] for each in _entries(entry, scenario, side, folder)]
    return result


def _entries(entry: Any, scenario: Mapping[str, Any], side: str, folder: Path) -> list[Any]:
    if not isinstance(entry, Mapping) or "roster" not in (entry := lower_keys(entry)):
        return [entry]
    setting = load_setting(setting_keys(scenario))
    with at(side):
        rows = read_rows(entry.pop("roster"), setting, folder, villains=side == "villains")
    return [setting.to_entry(row) | entry for row in rows]


def load(source: Source | Scenario) -> Scenario:
    """Read and check a scenario: the path of a TOML file, or a dict with the same keys."""
    if isinstance(source, Scenario):
        return source
    table = read(source)
    with naming(source):
        game = game_of(table)
        scenario = validate(game.scenario, {**table, "system": game.system})
        _ = scenario.lineup
    return scenario


def setting_table(setting: SettingLike) -> dict[str, Any]:
    """A scenario's keys without its fighters. `system` may be left out for the main game."""
    if isinstance(setting, Setting):
        return setting_keys(setting.model_dump(exclude_unset=True))
    table = setting or {} if setting is None or isinstance(setting, Mapping) else read_toml(Path(setting))
    return {"system": DEFAULT_GAME, **lower_keys(table)}


def load_setting(setting: SettingLike) -> Setting:
    if isinstance(setting, Setting):
        return setting
    table = setting_table(setting)
    with naming(setting):
        game = game_of(table)
        return validate(game.setting, {**table, "system": game.system})
