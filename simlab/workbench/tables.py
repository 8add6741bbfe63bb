"""A scenario as the forms hold it: nested dicts and lists, reached by paths, and checked without reading any file."""

import re
from collections.abc import Mapping
from typing import Any

from simlab.errors import InputError, Problem
from simlab.files import validate
from simlab.games.contract import Scenario, Setting
from simlab.games.layers import SIDES
from simlab.games.loading import game_of, load_setting, setting_keys

type Table = dict[str, Any]
type Place = tuple[str | int, ...]


def get(tree: Any, place: Place) -> Any:
    """Of dicts, lists and models. None where there is nothing."""
    for step in place:
        if isinstance(step, int):
            tree = tree[step] if isinstance(tree, (list, tuple)) and step < len(tree) else None
        else:
            tree = tree.get(step) if isinstance(tree, dict) else getattr(tree, "__dict__", {}).get(step)
    return tree


def put(tree: Any, place: Place, value: Any) -> None:
    """None takes a key out, with any table that this leaves empty. In a list, it is an empty list."""
    step, *rest = place
    if isinstance(step, int):
        tree.extend({} for _ in range(step + 1 - len(tree)))
    if rest:
        kind = list if isinstance(rest[0], int) else dict
        inner = inner if isinstance(inner := get(tree, (step,)), kind) else kind()
        put(inner, tuple(rest), value)
        value = inner if inner or isinstance(step, int) else None
    if value is None and isinstance(step, str):
        tree.pop(step, None)
    else:
        tree[step] = [] if value is None else value


def with_trial(scenario: Table, trial: Table) -> Table:
    """Tables are laid over each other, fighters by their place, and the trial's other entries are added in front."""
    result = dict(scenario)
    for key, value in trial.items():
        below = scenario.get(key)
        if key in SIDES:
            result[key] = [entry | (get(value, (k,)) or {}) for k, entry in enumerate(below or [])]
        elif isinstance(value, dict) and isinstance(below, dict):
            result[key] = below | value
        else:
            is_entries = isinstance(below, list) and isinstance(get(value, (0,)), dict)
            result[key] = value + below if is_entries else value
    return result


def checked(table: Table) -> Scenario:
    """Unlike `load`, this reads no roster. A table that passes it names no file, and only such go on to the API."""
    scenario = validate(game_of(table).scenario, table)
    _ = scenario.lineup
    return scenario


def setting_of(table: Table) -> Setting:
    """The table's or, while that is at fault, the game's."""
    try:
        return load_setting(setting_keys(table))
    except InputError:
        return load_setting(setting_keys(game_of(table).starter_table()))


def place_of(problem: Problem) -> Place:
    """As a path: "heroes #2 (Nova)" is `("heroes", 1)`."""
    steps: list[str | int] = []
    for part in problem.place:
        for key, number in re.findall(r"(\w+)(?: #(\d+))?", str(part).partition(" (")[0]):
            steps += [key, int(number) - 1] if number else [key]
    if missing := re.match(r"(\w+) is missing", problem.cause):
        steps.append(missing[1])
    return tuple(steps)


def name_of(entry: Mapping[str, Any], otherwise: str) -> str:
    name = str(entry.get("name") or str(entry.get("kind", "")).capitalize() or otherwise)[:100]
    return name if entry.get("count", 1) == 1 else f"{name} × {entry['count']}"
