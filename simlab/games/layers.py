"""The one order in which the parts of a setting lie over each other. docs/studies.md states it for users.

From the bottom: the game's defaults; a roster's row; its entry in the scenario, and the scenario's own setting; the
study file; house rules that are being compared, and options or keywords; what the study varies.
Defaults are the models' own, and the two layers above the study file are laid on it when its plan is read.
"""

import copy
from collections.abc import Iterator, Mapping
from typing import Any

from simlab.errors import folded
from simlab.files import lower_keys, merged

SIDES = ("heroes", "villains")
SCENARIO = "scenario"
"""Among a population's changes, the key of the scenario that lies below the study's setting."""


def _by_name(value: Any) -> dict[str, Any]:
    """A list of tables that each have a name."""
    tables = [lower_keys(each) for each in value if isinstance(each, Mapping)] if isinstance(value, list) else []
    named = {folded(str(each["name"])): each for each in tables if "name" in each}
    return named if named and len(named) == len(value) else {}


def over(lower: Mapping[str, Any], upper: Mapping[str, Any]) -> dict[str, Any]:
    """Key by key, at every depth. A named table in a list replaces only its namesake, and tactics go as a whole."""
    lower, upper = lower_keys(lower), lower_keys(upper)
    result = merged(lower, upper)
    for key in lower.keys() & upper.keys():
        if key == "tactics":
            result[key] = upper[key]
        elif key not in SIDES and (below := _by_name(lower[key])) and (above := _by_name(upper[key])):
            result[key] = list((below | above).values())
    return result


def layered(study: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """The table that a population plays: any scenario, then the study's setting, then what is varied."""
    varied = {key: value for key, value in changes.items() if key != SCENARIO}
    return merged(over(changes.get(SCENARIO, {}), study), varied)


def entries_in(scenario: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """Every fighter's table, those of a day's encounters too."""
    for key, parts in scenario.items():
        for part in parts if isinstance(parts, list) else ():
            if isinstance(part, dict):
                yield from [part] if key.lower() in SIDES else entries_in(part)


def with_tactics(scenario: Mapping[str, Any], tactics: Any) -> dict[str, Any]:
    """A study's tactics are how everyone plays."""
    scenario = copy.deepcopy(dict(scenario))
    for entry in entries_in(scenario) if tactics is not None else ():
        entry["tactics"] = tactics
    return scenario


def replaced(lower: Mapping[str, Any], upper: Mapping[str, Any]) -> Iterator[tuple[str, Any, Any]]:
    """Each key that both state differently, with the lower value and the upper."""
    lower = lower_keys(lower)
    for key, value in lower_keys(upper).items():
        below, above = (_by_name(each) or each for each in (lower.get(key), value))
        if isinstance(below, Mapping) and isinstance(above, Mapping):
            yield from replaced(below, above)
        elif key in lower and key != "system" and below != above:
            yield key, below, above
