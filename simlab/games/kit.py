"""The short way to fulfil the contract: say how one entry of a file becomes a sheet, and the rest follows.

In a table of builds, a nested key is a column such as `weapon.weight`, and a list is TOML text.
"""

import functools
import re
import typing
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, TypeAdapter, create_model
from pydantic.fields import FieldInfo
lazy import pandas as pd

from simlab.engine.arena import Ruleset
from simlab.engine.matchups import Matchups
from simlab.engine.records import layout, pack
from simlab.errors import InputError, Key, Problem
from simlab.files import Model, Name, entry_label, from_inline, models_in, to_inline, validate
from simlab.games import contract
from simlab.games.contract import MOST_PROBLEMS, Column, Game, Lineup, numbered, place_of
from simlab.games.measures import MAX_FIGHTERS
lazy from simlab.games.rosters import records

MAX_ROUNDS = 10_000


def number(
    default: int | None, meaning: str, least: int = 0, most: int = 1_000, *, label: str | None = None, rule: str = ""
) -> Any:
    """A field that `simlab rules` lists, and sweeps and searches may move within its range.

    `label` names it, where its meaning is too long to. `rule` states it as the book would, with {} for its value.
    """
    return Field(default, title=label, description=meaning, ge=least, le=most, json_schema_extra={"rule": rule})


class Entry(Model):
    """One `[[heroes]]` or `[[villains]]` table."""

    name: Name | None = None
    count: int = Field(default=1, ge=1, le=MAX_FIGHTERS)


def _flat(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, (int, str)):  # most are, and testing for a Mapping is slow
            yield prefix + key, value
        elif isinstance(value, Mapping) and value and key != "tactics":
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield prefix + key, to_inline(value) if isinstance(value, (Mapping, list)) else value


@functools.lru_cache(256)
def _paths(columns: tuple[str, ...]) -> list[tuple[str, list[str], str]]:
    """Each column, the tables that it lies in, and its own key. Outer ones come first."""
    split = sorted(((column, column.split(".")) for column in columns), key=lambda each: len(each[1]))
    return [(column, parts[:-1], parts[-1]) for column, parts in split]


def _types(annotation: Any) -> set[Any]:
    if (origin := typing.get_origin(annotation)) is Annotated:
        return _types(annotation.__origin__)
    if origin is typing.Union:
        return {each for part in typing.get_args(annotation) for each in _types(part)} - {type(None)}
    return {origin or annotation}


def _column(name: str, field: FieldInfo) -> Column:
    adapter = functools.cache(lambda: TypeAdapter(field.rebuild_annotation()))

    def valid(value: Any) -> bool:
        try:
            adapter().validate_python(value, strict=True)
        except ValueError:
            return False
        return True

    types, meaning = _types(field.annotation), field.description or ""
    if name == "name" or types == {bool}:
        return Column("name" if name == "name" else "flag")
    if types == {int}:
        return Column("number", valid, field.default, meaning, bool(re.search(r"(?<![a-z])(die|sides)\b", name)))
    return Column("other", lambda value: valid(value) and not valid("any text at all"), None, meaning)


@functools.cache
def _columns(model: type[Model], prefix: str = "") -> dict[str, Column]:
    columns = {}
    for name, field in model.model_fields.items():
        columns[prefix + name] = _column(prefix + name, field)
        for inner in models_in(field.annotation) if list not in _types(field.annotation) else ():
            columns |= _columns(inner, f"{prefix}{name}.")
    return columns


class Setting(contract.Setting):
    hero: ClassVar[type[Entry]]
    villain: ClassVar[type[Entry] | None]
    """None for a game in which the opposition has no numbers."""
    ruleset: ClassVar[Ruleset]
    tally_columns: ClassVar[tuple[str, ...]] = ("survived",)

    @abstractmethod
    def sheet(self, entry: Any) -> Mapping[str, Any]:
        """A value for each field of the ruleset's sheet. It may raise `InputError`."""

    @abstractmethod
    def book(self, sheets: NDArray[np.int16]) -> tuple[Any, ...]:
        """What the rules find in `arena.rules`: constants, catalogs, switches and plain numbers."""

    @abstractmethod
    def longest(self) -> int:
        """The most rounds that a fight can last."""

    def vocabulary(self) -> dict[str, Sequence[str]]:
        """See `Lineup`."""
        return {}

    def notes(self, entries: Sequence[Any]) -> list[str]:
        return []

    def build(self, rng: np.random.Generator, recipe: Any) -> contract.Entry | Entry:
        """One generated entry."""
        raise InputError(f"{self.system} can't generate builds", fix="give a scenario or a roster")

    def neighbour(self, entry: contract.Entry, rng: np.random.Generator, recipe: Any) -> contract.Entry | Entry:
        """A generated entry that is like this one."""
        return self.build(rng, recipe)

    def _packed(self, sheets: Sequence[Mapping[str, Any]]) -> NDArray[np.int16]:
        columns = {name: [sheet[name] for sheet in sheets] for name in layout(self.ruleset.sheet).fields}
        return pack(self.ruleset.sheet, len(sheets), columns)

    def sheets(self, builds: pd.DataFrame, *, villains: bool, foes: NDArray[np.int64]) -> NDArray[np.int16]:
        if (model := self.villain if villains else self.hero) is None:
            raise InputError(f"{self.system} has no villains", fix="leave them out")
        if "count" in builds:
            raise InputError("a table of builds has no column count", fix="give a row for each, or a group's count")
        kinds = builds.groupby(list(builds.columns), dropna=False, sort=False, observed=True).ngroup().to_numpy()
        firsts = np.unique(kinds, return_index=True)[1]
        sheets, problems = [], []
        for first, row in zip(firsts, records(builds.iloc[firsts]), strict=True):
            try:
                sheets.append(self.sheet(validate(model, self.to_entry(row))))
            except InputError as error:
                problems += [
                    p.at(place_of(builds, k))
                    for k in np.flatnonzero(kinds == kinds[first])[:MOST_PROBLEMS]
                    for p in error.problems
                ]
                if len(problems) >= MOST_PROBLEMS:
                    break
        if problems:
            raise InputError(*problems)
        packed: NDArray[np.int16] = self._packed(sheets)[kinds]
        return packed

    def matchups(
        self, sheets: NDArray[np.int16], seats: NDArray[np.int32], heroes: int, streams: NDArray[np.int64]
    ) -> Matchups:
        book = self.book(sheets)
        return Matchups(self.ruleset, book, sheets, seats, heroes, streams, self.longest(), self.tally_columns)

    def columns(self) -> Mapping[str, Column]:
        columns = _columns(self.villain or Entry) | _columns(self.hero)
        return {name: column for name, column in columns.items() if name != "count"}

    def to_row(self, entry: contract.Entry) -> dict[str, Any]:
        return {key.lower(): value for key, value in _flat(entry) if key.lower() != "count"}

    def to_entry(self, row: Mapping[str, Any]) -> contract.Entry:
        entry: contract.Entry = {}
        for column, parents, key in _paths(tuple(row)):
            table, cell = entry, row[column]
            for parent in parents:
                table = table.setdefault(parent, {})
                if not isinstance(table, dict):
                    raise InputError(f"{parent} is given too", fix="keep one of them", place=column)
            try:  # `at` would cost more than the cell
                table[key] = cell if key == "name" else from_inline(cell)
            except InputError as error:
                raise error.at(column) from None
        return entry

    def _table(self, entries: Sequence[contract.Entry | Entry]) -> pd.DataFrame:
        tables = (entry.model_dump(exclude_none=True) if isinstance(entry, Entry) else entry for entry in entries)
        return pd.DataFrame([self.to_row(table) for table in tables], dtype=object)

    def generate(self, count: int, seed: np.random.SeedSequence, recipe: Any) -> pd.DataFrame:
        rng = np.random.default_rng(seed)
        return self._table([self.build(rng, recipe) for _ in range(count)])

    def neighbours(self, builds: pd.DataFrame, seed: np.random.SeedSequence, recipe: Any) -> pd.DataFrame:
        rng = np.random.default_rng(seed)
        return self._table([self.neighbour(self.to_entry(row), rng, recipe) for row in records(builds)])


class _Scenario(Setting, contract.Scenario):
    @functools.cached_property
    def lineup(self) -> Lineup:
        sides = {side: getattr(self, side) for side in ("heroes", "villains")[: 2 if self.villain else 1]}
        problems = [
            Problem("there are none", f"add a [[{side}]] table", (side,))
            for side, entries in sides.items()
            if not entries
        ]
        entries, sheets = [entry for entries in sides.values() for entry in entries], []
        for side, listed in sides.items():
            for k, entry in enumerate(listed):
                try:
                    sheets.append(self.sheet(entry))
                except InputError as error:
                    problems += [problem.at(Key(entry_label(side, k, entry.name))) for problem in error.problems]
        seats = np.repeat(np.arange(len(entries), dtype=np.int32), [entry.count for entry in entries])
        if len(seats) > MAX_FIGHTERS:
            problems.append(
                Problem(f"there are {len(seats)} fighters", f"lower a count, to at most {MAX_FIGHTERS} in all")
            )
        if problems:
            raise InputError(*problems)
        heroes = sum(entry.count for entry in sides["heroes"])
        names = [entries[k].name or ("Hero" if seat < heroes else "Villain") for seat, k in enumerate(seats)]
        matchups = self.matchups(self._packed(sheets), seats[None], heroes, np.zeros(1, np.int64))
        return Lineup(matchups, numbered(names), self.vocabulary(), self.notes(entries))


def simple_game(system: str, title: str, credit: str, setting: type[Setting], starter: str, **more: Any) -> Game:
    """`starter` is the text of a scenario file. `more` holds any other fields of `Game`."""
    sides: dict[str, Any] = {
        side: (list[model], Field(default_factory=list, max_length=MAX_FIGHTERS))  # type: ignore[valid-type]
        for side, model in (("heroes", setting.hero), ("villains", setting.villain))
        if model
    }
    scenario: Any = create_model("Scenario", __base__=(setting, _Scenario), **sides)
    return Game(system, title, credit, setting, scenario, lambda: starter, **more)
