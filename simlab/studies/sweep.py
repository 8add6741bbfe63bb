"""What happens as one, two or three things change, in a scenario or over generated builds?"""

import copy
import itertools
import math
import re
from collections.abc import Iterator, Mapping
from typing import Any, Self

from pydantic import Field, model_validator

from simlab.errors import InputError, at, folded, quoted, suggestion
from simlab.files import lower_keys, to_inline, validate
from simlab.games.cells import Cell, Group, Measure, Tally
from simlab.games.contract import Setting
from simlab.games.loading import SIDES, game_of
from simlab.studies.about import about, builds_in_words, in_words
from simlab.studies.lab import Lab
from simlab.studies.study import Study

MAX_CELLS = 2_500
_RESULT_COLUMNS = {"score", "win", "draw", "value", "matchups", "fights"}
Changes = dict[str, Any]
"""Values by path, such as `rules.blast_cost`, `villains.level`, `heroes.2.combat` or `heroes.Nova.combat`."""


def _chosen(entries: list[Any], steps: list[str]) -> tuple[list[int], list[str]]:
    """The entries that the path's next step numbers or names, or else all; and the rest of the path."""
    if steps[0].isdecimal():
        if not 1 <= int(steps[0]) <= len(entries):
            raise InputError(f"there is no number {steps[0]}", fix=f"count from 1 to {len(entries)}")
        return [int(steps[0]) - 1], steps[1:]
    named = [k for k, entry in enumerate(entries) if folded(str(entry.get("name"))) == folded(steps[0])]
    return (named, steps[1:]) if named and steps[1:] else (list(range(len(entries))), steps)


def _put(table: Mapping[str, Any], steps: list[str], value: Any, setting: Setting, groups: bool) -> dict[str, Any]:
    table, key = lower_keys(table), steps[0].lower()
    inner = table.get(key, {})
    if len(steps) == 1:
        return {**table, key: value}
    if isinstance(inner, Mapping) and key not in SIDES:
        return {**table, key: _put(inner, steps[1:], value, setting, groups)}
    if not isinstance(inner, list) or not inner or not all(isinstance(entry, Mapping) for entry in inner):
        raise InputError(f"{key} has no {steps[1]} inside it", fix=f"give {key} as a whole")
    entries = [lower_keys(entry) for entry in inner]
    chosen, rest = _chosen(entries, steps[1:])
    if not rest:
        raise InputError(f"name a key of it too, as in {key}.1.count")
    if groups and key in SIDES and rest[0] not in ("count", "builds"):
        rest = [rest[0], ".".join(rest[1:])] if rest[0] in ("set", "add") else ["set", ".".join(rest)]
    # Over all of a side, a key that only some can have, such as a Level beside henchmen, goes to those that do.
    if len(chosen) > 1 and rest[0] != "count":
        chosen = [k for k in chosen if rest[0].lower() in entries[k]] or chosen
    for k in chosen:
        entries[k] = _put(entries[k], rest, value, setting, False)
        if key in SIDES and not groups:
            entries[k] = setting.changed(entries[k], rest[0].lower())
    return {**table, key: [entry for entry in entries if entry.get("count") != 0]}


def alternatives(key: str, values: Any) -> list[tuple[Any, Changes]]:
    """Each label with its changes, from a list, a range such as `{from = 1, to = 5}`, or named sets of changes."""
    if isinstance(values, Mapping) and values and all(isinstance(each, Mapping) for each in values.values()):
        return [(label, dict(_paths(changes))) for label, changes in values.items()]
    if isinstance(values, Mapping):
        span = {"step": 1, **lower_keys(values)}
        if span.keys() != {"from", "to", "step"} or any(type(n) is not int for n in span.values()) or span["step"] < 1:
            raise InputError("give whole numbers as in { from = 1, to = 9, step = 2 }", place=f"vary, {key}")
        values = list(range(span["from"], span["to"] + 1, span["step"])[: MAX_CELLS + 1])
    if not isinstance(values, list) or not values:
        raise InputError("give at least one value, as in [1, 2, 3] or { from = 1, to = 9 }", place=f"vary, {key}")
    labels = [
        value if isinstance(value, (int, str)) and type(value) is not bool else to_inline(value) for value in values
    ]
    return list({label: (label, {key: value}) for label, value in zip(labels, values, strict=True)}.values())


def _paths(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """TOML nests a dotted key that has no quotes; undo that for the parts of a file that paths start with."""
    for key, value in table.items():
        nests = isinstance(value, Mapping) and (
            key.lower() in (*SIDES, "rules", "rulings") or (prefix and key.isdecimal())
        )
        yield from _paths(value, f"{prefix}{key}.") if nests else [(prefix + key, value)]


def read_tally(text: str) -> Tally:
    """As in "damage_taken", "villains: survived" or "hits / attacks"."""
    side, rest = re.findall(r"(?s)^(?:(villains|heroes):)?(.*)", text)[0]
    column, _, per = rest.partition(" / ")
    return Tally(column.strip(), per.strip() or None, side == "villains")


def _group_in_words(lab: Lab, group: Group) -> str:
    edits = in_words({key: value for key, value in group.set.items() if value != ""})
    return f"{group.count} × {builds_in_words(lab, group.builds)}" + f" ({edits})" * bool(edits)


class Fights(Study):
    """A study of one scenario, or of generated `heroes` and `villains`."""

    scenario: dict[str, Any] | None = None
    heroes: list[Group] = Field(default_factory=list)
    villains: list[Group] = Field(default_factory=list)

    @model_validator(mode="after")
    def _one_or_the_other(self) -> Self:
        if (self.scenario is None) != bool(self.heroes) or (self.scenario and self.villains):
            raise InputError('give either scenario = "file.toml", or heroes and villains to generate')
        return self

    def cell(self, lab: Lab, changes: Changes) -> Cell:
        groups = {side: [group.model_dump(exclude_unset=True) for group in getattr(self, side)] for side in SIDES}
        table = copy.deepcopy(self.scenario or groups)
        if self.scenario and game_of({"system": lab.game.system, **table}) is not lab.game:
            raise InputError(
                f"it is for {table['system']}, and the study for {lab.game.system}",
                fix="use one game",
                place="scenario",
            )
        for path, value in changes.items():
            steps = path.split(".")
            with at(f"vary, {path}"):
                if len(steps) == 1 and path.lower() not in lab.game.scenario.model_fields:
                    raise InputError(f"{quoted(path)} is no key of a scenario", fix=suggestion(path, self._keys(lab)))
                table = _put(table, steps, value, lab.setting, not self.scenario)
        heroes, villains = ([] if self.scenario else [validate(Group, g) for g in table.pop(side)] for side in SIDES)
        with at(", ".join(f"{path} = {to_inline(value)}" for path, value in changes.items()) or "scenario"):
            lab.casting.setting(table)
        return Cell(heroes, villains, table)

    def about(self, lab: Lab) -> dict[str, Any]:
        if self.scenario:
            return about(lab, self.scenario)
        sides = {side: " and ".join(_group_in_words(lab, g) for g in getattr(self, side)) for side in SIDES}
        base, own = about(lab), any("tactics" in group.set for group in (*self.heroes, *self.villains))
        builds = "; ".join(f"{side} {words}" for side, words in sides.items() if words)
        return base | {"builds": builds, "tactics": "as given with the builds, or else " * own + base["tactics"]}

    def _keys(self, lab: Lab) -> list[str]:
        rules = getattr(lab.setting, "rules", ())
        return [
            *lab.game.setting.model_fields,
            *(f"rules.{name}" for name, _ in rules),
            "heroes.count",
            "villains.count",
        ]


class Sweep(Fights):
    vary: dict[str, Any] = Field(default_factory=dict)
    """The first runs along the chart, the second gives its lines, and a third its panels."""
    measure: str = "score"
    """Or a tally. `{key}` in it stands for a value of `vary`, which then changes nothing else."""

    def measures(self, lab: Lab) -> list[Measure]:
        axes = {key: alternatives(key, values) for key, values in _paths(self.vary)}
        if len(axes) > 3 or math.prod(map(len, axes.values())) > MAX_CELLS:
            raise InputError(f"give at most three keys, and {MAX_CELLS:,} combinations of their values", place="vary")
        if taken := axes.keys() & _RESULT_COLUMNS:
            raise InputError(
                f"{quoted(min(taken))} is a column of the result", fix="give those changes another name", place="vary"
            )
        measures = []
        for combination in itertools.product(*axes.values()):
            labels, text = dict(zip(axes, (label for label, _ in combination), strict=True)), self.measure
            changes: Changes = {}
            for key, (label, more) in zip(axes, combination, strict=True):
                changes |= {} if f"{{{key}}}" in text else more
                text = text.replace(f"{{{key}}}", str(label))
            tallies = {} if text == "score" else {"value": read_tally(text)}
            measures.append(Measure(labels, self.cell(lab, changes), tallies=tallies, of=next(iter(tallies), "score")))
        return measures

    def about(self, lab: Lab) -> dict[str, Any]:
        base, axes = super().about(lab), [key for key, _ in _paths(self.vary)]
        rules = base["rules"] + "; all except as varied" * bool(axes)
        return base | {"axes": axes, "measure": self.measure, "rules": rules}
