"""What a game is built from: declare each key of a fighter once, say how sheets follow from them, and the rest follows.

Every build goes one way, from a scenario, a roster or a generator: checked keys, then `Builds`, then packed sheets.
"""

import functools
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, create_model
lazy import pandas as pd

from simlab.engine.arena import Ruleset
from simlab.engine.matchups import Matchups
from simlab.engine.records import layout, pack
from simlab.errors import InputError, Key, Problem
from simlab.files import Model, Name, entry_label
from simlab.games import contract, tables
from simlab.games.columns import Builds, Coded, Fields
from simlab.games.contract import Column, Game, Lineup, numbered
from simlab.games.measures import MAX_FIGHTERS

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


class Setting(contract.Setting):
    hero: ClassVar[type[Entry]]
    villain: ClassVar[type[Entry] | None]
    """None for a game in which the opposition has no numbers."""
    ruleset: ClassVar[Ruleset]
    tally_columns: ClassVar[tuple[str, ...]] = ("survived",)
    to_row = staticmethod(tables.to_row)
    to_entry = staticmethod(tables.to_entry)

    def sheet_columns(self, builds: Builds) -> Fields:
        """Each field of the ruleset's sheet, as arithmetic on the builds' columns. It may refuse some of them.

        Without it, a field is what `sheet` gives, or else the key of the same name.
        """
        names = layout(self.ruleset.sheet).fields

        def of_entry(entry: Entry) -> Fields:
            sheet = self.sheet(entry)
            return {name: sheet[name] for name in names}

        return builds.fields(of_entry, "") if self._by_entry else {name: builds[name] for name in names}

    def sheet(self, entry: Any) -> Mapping[str, Any]:
        """The slower way to say the same: the fields for one entry. It may raise `InputError`."""
        return dict(entry)

    @property
    def _by_entry(self) -> bool:
        return type(self).sheet is not Setting.sheet

    @abstractmethod
    def book(self, sheets: NDArray[np.int16]) -> tuple[Any, ...]:
        """What the rules find in `arena.rules`: constants, catalogs, switches and plain numbers."""

    @abstractmethod
    def longest(self) -> int:
        """The most rounds that a fight can last."""

    def ruleset_for(self, book: Any) -> Ruleset:
        return self.ruleset

    def tallies(self, book: Any) -> tuple[str, ...]:
        """In place of `tally_columns`, where they depend on the setting."""
        return self.tally_columns

    def syllabus(self) -> Any:
        return self.ruleset.syllabus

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

    def pack(self, builds: Builds) -> NDArray[np.int16]:
        builds.check()
        fields = self.sheet_columns(builds)
        builds.check()
        return pack(self.ruleset.sheet, len(builds), fields)

    def sheets(self, builds: pd.DataFrame, *, villains: bool, foes: NDArray[np.int64]) -> NDArray[np.int16]:
        if (model := self.villain if villains else self.hero) is None:
            raise InputError(f"{self.system} has no villains", fix="leave them out")
        if builds.index.empty:
            return np.zeros((0, layout(self.ruleset.sheet).words), np.int16)
        form = tables.TableForm(model, self.to_entry, self.key_of, self._by_entry)
        return self.pack(tables.read_table(builds, form, villains, foes, self.columns))

    def matchups(
        self, sheets: NDArray[np.int16], seats: NDArray[np.int32], heroes: int, streams: NDArray[np.int64]
    ) -> Matchups:
        book = self.book(sheets)
        return Matchups(
            self.ruleset_for(book), book, sheets, seats, heroes, streams, self.longest(), self.tallies(book)
        )

    def columns(self) -> Mapping[str, Column]:
        columns = tables.columns_of(self.villain or Entry) | tables.columns_of(self.hero)
        return {name: column for name, column in columns.items() if name != "count"}

    @staticmethod
    def key_of(column: str) -> str:
        """The key that a column holds, where `to_entry` gives it another name."""
        return column

    def _table(self, entries: Sequence[contract.Entry | Entry]) -> pd.DataFrame:
        dumped = (entry.model_dump(exclude_none=True) if isinstance(entry, Entry) else entry for entry in entries)
        return pd.DataFrame([self.to_row(table) for table in dumped], dtype=object)

    def generate(self, count: int, seed: np.random.SeedSequence, recipe: Any) -> pd.DataFrame:
        rng = np.random.default_rng(seed)
        return self._table([self.build(rng, recipe) for _ in range(count)])

    def neighbours(self, builds: pd.DataFrame, seed: np.random.SeedSequence, recipe: Any) -> pd.DataFrame:
        rng = np.random.default_rng(seed)
        return self._table([self.neighbour(self.to_entry(row), rng, recipe) for row in tables.records(builds)])


class Side(NamedTuple):
    """One list of entries in a scenario."""

    place: str
    heading: str
    entries: Sequence[Any]


class Scenario(Setting, contract.Scenario):
    def sides(self) -> list[Side]:
        """The heroes first."""
        return [Side(key, key, getattr(self, key)) for key in ("heroes", "villains")[: 2 if self.villain else 1]]

    def default_name(self, entry: Any, villain: bool) -> str:
        return "Villain" if villain else "Hero"

    def pack_sides(self, builds: Builds) -> NDArray[np.int16]:
        """The builds are the entries of `sides`, in order."""
        return self.pack(builds)

    @functools.cached_property
    def lineup(self) -> Lineup:
        sides = self.sides()
        if empty := [side for side in sides if not side.entries]:
            raise InputError(*(Problem("there are none", f"add a [[{s.heading}]] table", (s.place,)) for s in empty))
        entries = [entry for side in sides for entry in side.entries]
        places = [Key(entry_label(side.place, k, entry.name)) for side in sides for k, entry in enumerate(side.entries)]
        rows = np.arange(len(entries))
        seats, villain = rows.repeat([entry.count for entry in entries]), rows >= len(sides[0].entries)
        if len(seats) > MAX_FIGHTERS:
            raise InputError(f"there are {len(seats)} fighters", fix=f"lower a count, to at most {MAX_FIGHTERS} in all")
        heroes = sum(entry.count for entry in sides[0].entries)
        foes = np.where(villain, heroes, len(seats) - heroes)
        builds = Builds(villain, foes, places.__getitem__, columns={"": Coded(entries, rows)})
        matchups = self.matchups(self.pack_sides(builds), seats[None].astype(np.int32), heroes, np.zeros(1, np.int64))
        names = [entries[k].name or self.default_name(entries[k], villain[k]) for k in seats]
        return Lineup(matchups, numbered(names), self.vocabulary(), [*builds.notes, *self.notes(entries)])


def simple_game(system: str, title: str, credit: str, setting: type[Setting], starter: str, **more: Any) -> Game:
    """`starter` is the text of a scenario file. `more` holds any other fields of `Game`."""
    sides: dict[str, Any] = {
        side: (list[model], Field(default_factory=list, max_length=MAX_FIGHTERS))  # type: ignore[valid-type]
        for side, model in (("heroes", setting.hero), ("villains", setting.villain))
        if model
    }
    scenario: Any = create_model("Scenario", __base__=(setting, Scenario), **sides)
    return Game(system, title, credit, setting, scenario, lambda: starter, **more)
