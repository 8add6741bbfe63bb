"""From a file or a dict to a checked scenario of the game that it names."""

import os
from collections.abc import Mapping
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, cast

from simlab.errors import InputError, advising, at
from simlab.files import lower_keys, read_toml, validate
from simlab.games import DEFAULT_GAME, find_game
from simlab.games.contract import Game, Scenario, Setting
from simlab.games.layers import SIDES as SIDES
from simlab.games.layers import over
lazy from simlab.games.rosters import Use, option_keys, read_roster
lazy from simlab.games.rosters.options import in_place_of_path

Source = str | os.PathLike[str] | Mapping[str, Any]
SettingLike = Source | Setting | None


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


def read(
    source: Source, folder: Path = Path(), notes: list[str] | None = None, study: Mapping[str, Any] = {}
) -> dict[str, Any]:
    """A scenario's table, with any rosters that it names read into it, as legal in the `study`'s setting.

    What reading them assumed or left out is added to `notes`.
    """
    table = source if isinstance(source, Mapping) else read_toml(folder / source)
    with naming(source):
        table = lower_keys(table)
        home = folder if isinstance(source, Mapping) else (folder / source).parent
        sides = _Sides(over(table, study), home, [] if notes is None else notes)
        table = sides.read_into(table)
        for key, parts in table.items():  # such as the encounters of a day, which have sides of their own
            if key not in SIDES and isinstance(parts, list):
                table[key] = [sides.read_into(part) if isinstance(part, Mapping) else part for part in parts]
        return table


class _Sides(NamedTuple):
    scenario: Mapping[str, Any]
    folder: Path
    notes: list[str]

    def read_into(self, table: Mapping[str, Any]) -> dict[str, Any]:
        result, sides = lower_keys(table), cast("tuple[Use, ...]", SIDES)
        for side in sides:
            given = result.get(side)
            if isinstance(given, (str, os.PathLike)):
                with advising(partial(in_place_of_path, side, given)):
                    result[side] = self._entries({"roster": given}, side)
            elif isinstance(given, Mapping) and "roster" in lower_keys(given):
                result[side] = self._entries(given, side)
            elif isinstance(given, list):
                result[side] = [each for entry in given for each in self._entries(entry, side)]
        return result

    def _entries(self, entry: Any, side: Use) -> list[Any]:
        if not isinstance(entry, Mapping) or "roster" not in (entry := lower_keys(entry)):
            return [entry]
        setting = load_setting(setting_keys(self.scenario))
        with at(side):
            rows, notes = read_roster(entry, setting, self.folder, side)
        self.notes.extend(notes)
        stated = {key: value for key, value in entry.items() if key not in ("roster", *option_keys(entry, setting))}
        return [over(setting.to_entry(row), stated) for row in rows]


def load(source: Source | Scenario) -> Scenario:
    """Read and check a scenario: the path of a TOML file, or a dict with the same keys."""
    if isinstance(source, Scenario):
        return source
    notes: list[str] = []
    table = read(source, notes=notes)
    with naming(source):
        game = game_of(table)
        scenario = validate(game.scenario, {**table, "system": game.system})
        scenario.lineup.notes[:0] = dict.fromkeys(notes)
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
