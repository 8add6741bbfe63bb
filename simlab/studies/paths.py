"""Paths such as `villains.level`, and the fights that a study changes by them."""

from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any, NamedTuple, Self

from pydantic import Field, model_validator

from simlab.errors import InputError, at, folded, quoted, suggestion
from simlab.files import Model, lower_keys, to_inline, validate
from simlab.games.labels import value_in_words
from simlab.games.layers import SCENARIO, SIDES, layered
from simlab.games.measures import Group, Population
from simlab.games.tables import records
from simlab.sections.words import counted
from simlab.studies import scenarios
from simlab.studies.about import about, builds_in_words
from simlab.studies.lab import Lab
from simlab.studies.study import Study

MAX_COMBINATIONS = 2_500
_ROOTS = (*SIDES, "rules", "rulings")
Changes = dict[str, Any]
"""Values by path, such as `rules.round_limit`, `villains.level`, `heroes.2.health` or `heroes.Nova.health`."""


def _fixed_row(entry: Mapping[str, Any]) -> dict[str, Any] | None:
    return Group.model_construct(builds=entry["builds"]).row if isinstance(entry.get("builds"), Mapping) else None


def _chosen(entries: list[Any], steps: list[str]) -> tuple[list[int], list[str]]:
    """The entries that the path's next step numbers or names, or else all; and the rest of the path."""
    if steps[0].isdecimal():
        if not 1 <= int(steps[0]) <= len(entries):
            raise InputError(f"there is no number {steps[0]}", fix=f"count from 1 to {len(entries)}")
        return [int(steps[0]) - 1], steps[1:]
    names = [(_fixed_row(entry) or entry).get("name") for entry in entries]
    named = [k for k, name in enumerate(names) if folded(str(name)) == folded(steps[0])]
    return (named, steps[1:]) if named and steps[1:] else (list(range(len(entries))), steps)


class _Editor(NamedTuple):
    """Puts a value at a path."""

    lab: Lab
    groups: bool
    """Whether the sides hold groups to generate, and not a scenario's entries."""

    def put(self, table: Mapping[str, Any], steps: list[str], value: Any) -> dict[str, Any]:
        table, key = lower_keys(table), steps[0].lower()
        inner = table.get(key, {})
        if len(steps) == 1:
            return {**table, key: value}
        inner = {} if key == "tactics" and folded(str(inner)) == folded(self.lab.game.default_tactics) else inner
        if isinstance(inner, Mapping) and key not in SIDES:
            return {**table, key: self.put(inner, steps[1:], value)}
        if not isinstance(inner, list) or not inner or not all(isinstance(entry, Mapping) for entry in inner):
            raise InputError(f"{key} has no {steps[1]} inside it", fix=f"give {key} as a whole")
        entries = [lower_keys(entry) for entry in inner]
        chosen, rest = _chosen(entries, steps[1:])
        if not rest:
            raise InputError(f"name a key of it too, as in {key}.1.count")
        rest = [rest[0].lower(), *rest[1:]]
        if key in SIDES and len(chosen) > 1:  # a key goes to all who can have it
            chosen = [k for k in chosen if self._takes(entries[k], rest)] or chosen
        for k in chosen:
            entries[k] = (self._put_in_side if key in SIDES else self.put)(entries[k], rest, value)
        return {**table, key: entries}

    def _takes(self, entry: dict[str, Any], steps: list[str]) -> bool:
        if self.groups and steps[0] in ("builds", "set", "add") and steps[1:]:
            steps = steps[1:]
        if self.groups:
            builds = self.lab.sampler.builds({}, validate(Group, entry), (0, 0, 0, 0))
            entry = self.lab.setting.to_entry(records(builds[:1])[0])
        return self.lab.setting.takes(entry, steps[0].lower())

    def _put_in_side(self, entry: Mapping[str, Any], steps: list[str], value: Any) -> dict[str, Any]:
        if not self.groups:
            stated = {key: given for key, given in self.put(entry, steps, value).items() if given != ""}
            return self.lab.setting.changed(stated, steps[0])
        if (row := _fixed_row(entry)) and steps[0] not in Group.model_fields and not entry.get("set"):
            setting = self.lab.setting  # it changes as it would in a scenario
            changed = self._replace(groups=False)._put_in_side(setting.to_entry(row), steps, value)
            return {**entry, "builds": {"roster": [setting.to_row(changed)]}}
        if steps[0] == "builds" and entry.get("builds") is None:
            entry = {**entry, "builds": self.lab.terms.builds}
        elif steps[0] not in ("count", "builds"):
            steps = [steps[0], ".".join(steps[1:])] if steps[0] in ("set", "add") else ["set", ".".join(steps)]
        return self.put(entry, steps, value)


def _without_the_absent(table: Mapping[str, Any]) -> dict[str, Any]:
    """Entries with a count of 0 go last of all, so that they don't shift the numbers in other paths."""
    return {
        key: [_without_the_absent(e) if isinstance(e, Mapping) else e for e in value if not _is_absent(e)]
        if isinstance(value, list)
        else value
        for key, value in table.items()
    }


def _is_absent(entry: Any) -> bool:
    return isinstance(entry, Mapping) and type(entry.get("count")) is int and not entry["count"]


def _alternatives(key: str, values: Any) -> list[tuple[Any, Changes]]:
    """Each label with its changes, from a list, a range such as `{from = 1, to = 5}`, or named sets of changes."""
    if isinstance(values, Mapping) and values and all(isinstance(each, Mapping) for each in values.values()):
        return [(label, dict(_paths(changes, _is_entry))) for label, changes in values.items()]
    if isinstance(values, Mapping):
        span = {"step": 1, **lower_keys(values)}
        if span.keys() != {"from", "to", "step"} or any(type(n) is not int for n in span.values()) or span["step"] < 1:
            raise InputError("give whole numbers as in { from = 1, to = 9, step = 2 }")
        values = list(range(span["from"], span["to"] + 1, span["step"])[: MAX_COMBINATIONS + 1])
    if not isinstance(values, list) or not values:
        raise InputError("give at least one value, as in [1, 2, 3] or { from = 1, to = 9 }")
    labels = [
        value if isinstance(value, (int, str)) and type(value) is not bool else to_inline(value) for value in values
    ]
    return list({label: (label, {key: value}) for label, value in zip(labels, values, strict=True)}.values())


def _paths(
    table: Mapping[str, Any], goes_on: Callable[[str, Any], bool], prefix: str = ""
) -> Iterator[tuple[str, Any]]:
    """TOML nests a dotted key that has no quotes. This undoes that, as far as a path `goes_on` into a table."""
    for key, value in table.items():
        path = prefix + key
        if isinstance(value, Mapping) and (path.lower() in _ROOTS or goes_on(path, value)):
            yield from _paths(value, goes_on, f"{path}.")
        else:
            yield path, value


def _is_rooted(path: str) -> bool:
    return path.partition(".")[0].lower() in _ROOTS


def _is_entry(path: str, table: Mapping[str, Any]) -> bool:
    return _is_rooted(path) and path.rpartition(".")[2].isdecimal()


def _is_span(table: Mapping[str, Any]) -> bool:
    return bool(lower_keys(table).keys() & {"from", "to", "step"})


def _holds_paths(path: str, table: Mapping[str, Any]) -> bool:
    """And not the path's own values: a range, or named sets of changes."""

    def are_changes(each: Any) -> bool:
        if not isinstance(each, Mapping) or _is_span(each):
            return False
        return all(_is_rooted(key) or not isinstance(value, (list, Mapping)) for key, value in each.items())

    return _is_rooted(path) and not _is_span(table) and not all(map(are_changes, table.values()))


def axes_of(table: Mapping[str, Any], place: str) -> dict[str, list[tuple[Any, Changes]]]:
    """For each path, with or without quotes, the label and the changes of each of its values."""
    axes = {}
    for path, values in _paths(table, _holds_paths):
        with at(f"{place}, {path}"):
            if path in axes:
                raise InputError("it is given twice", fix="keep one")
            axes[path] = _alternatives(path, values)
    return axes


def _group_in_words(lab: Lab, side: str, group: Group, varied: Collection[str]) -> str:
    edits = {k: v for k, v in group.set.items() if v != "" and k not in (*varied, "tactics", "custom")}
    who = side if "count" in varied else counted(group.count, "hero" if side == "heroes" else "villain", side)
    details = [builds_in_words(lab, group.builds, varied), *([value_in_words(edits)] if edits else [])]
    return f"{who} ({'; '.join(filter(None, details))})".removesuffix(" ()")


class _Sides(Model):
    heroes: list[Group]
    villains: list[Group]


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

    def unused(self, builds: Collection[str]) -> set[str]:
        drawn = not self.scenario and any(group.builds is None for group in (*self.heroes, *self.villains))
        return set() if drawn else set(builds)

    def population(self, lab: Lab, changes: Changes, place: str = "vary") -> Population:
        table: dict[str, Any]
        if self.scenario:
            with at("scenario"):
                table = {SCENARIO: scenarios.in_study(lab, self.scenario)}
        else:
            table = {side: [group.model_dump(exclude_unset=True) for group in getattr(self, side)] for side in SIDES}
        below, editor = layered(lab.table, table), _Editor(lab, not self.scenario)
        for path, value in changes.items():
            key, *rest = steps = path.split(".")
            with at(f"{place}, {path}"):
                if (key := key.lower()) not in lab.game.scenario.model_fields or key == "system":
                    raise InputError(f"{quoted(path)} is no key of a scenario", fix=suggestion(path, self._keys(lab)))
                lists = {key: below[key]} if rest and isinstance(below.get(key), list) else {}
                table = editor.put(lists | table, steps, value)
        table = _without_the_absent(table) if changes or not self.scenario else table
        with at(", ".join(f"{path} = {to_inline(value)}" for path, value in changes.items()) or "scenario"):
            sides = validate(_Sides, {side: table.pop(side) for side in SIDES}) if not self.scenario else None
            scenarios.check(lab, table)
        return Population(sides.heroes, sides.villains, table) if sides else Population(changes=table)

    def about(self, lab: Lab) -> dict[str, Any]:
        if self.scenario:
            return about(lab, self.scenario)
        base, has_tactics = about(lab), any("tactics" in group.set for group in (*self.heroes, *self.villains))
        sides = (
            " and ".join(_group_in_words(lab, side, group, self._varied(side)) for group in getattr(self, side))
            for side in SIDES
        )
        return base | {
            "builds": " against ".join(filter(None, sides)),
            "tactics": (
                "as the study sets them, or else " if has_tactics or "tactics" in self._varied("heroes") else ""
            )
            + base["tactics"],
        }

    def _varied(self, side: str) -> set[str]:
        """The keys that the study changes in that side, which a caption therefore can't state."""
        axes = axes_of(getattr(self, "vary", None) or getattr(self, "ladder", {}), "vary")
        paths = {path.lower() for values in axes.values() for _, changes in values for path in changes}
        return {step for path in paths if path.startswith(f"{side}.") for step in path.split(".")[1:]}

    def _keys(self, lab: Lab) -> list[str]:
        rules = getattr(lab.setting, "rules", ())
        keys = [key for key in lab.game.setting.model_fields if key != "system"]
        return [*keys, *(f"rules.{name}" for name, _ in rules), "heroes.count", "villains.count"]
