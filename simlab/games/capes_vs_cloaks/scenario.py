"""A scenario file: its keys, and how it becomes a lineup."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BeforeValidator, Field, model_validator

from simlab.engine.records import CATALOG_ROWS
from simlab.engine.run import Matchups
from simlab.errors import InputError
from simlab.files import Model, Name, entry_label, one_of
from simlab.games import contract
from simlab.games.capes_vs_cloaks.book import make_book
from simlab.games.capes_vs_cloaks.house_rules import MAX_LEVEL, MAX_POOL, MAX_STAT, HouseRules
from simlab.games.capes_vs_cloaks.play import RULESET
from simlab.games.capes_vs_cloaks.play.tally import COLUMNS
from simlab.games.capes_vs_cloaks.powers import Power, printed_powers
from simlab.games.capes_vs_cloaks.recipe import Recipe
from simlab.games.capes_vs_cloaks.roster import STATS, Roster, read_advances, read_kit
from simlab.games.capes_vs_cloaks.rulings import Rulings
from simlab.games.capes_vs_cloaks.sheets import allowed_actions, pack_sheets
from simlab.games.capes_vs_cloaks.tactics import Script
from simlab.games.contract import MAX_FIGHTERS, Lineup, numbered

if TYPE_CHECKING:
    import pandas as pd

MAX_ROUNDS = 10_000
Stat = Annotated[int, Field(ge=0, le=MAX_STAT)] | None


class Entry(Model):
    """One `[[heroes]]` or `[[villains]]` table."""

    name: Name | None = None
    kind: Annotated[str, one_of("named", "henchman")] = "named"
    count: int = Field(1, ge=1, le=MAX_FIGHTERS)
    combat: Stat = None
    brawn: Annotated[int, Field(ge=1, le=MAX_STAT)] | None = None
    reflex: Stat = None
    will: Stat = None
    powers: list[str] = Field(default_factory=list, max_length=32)
    level: int = Field(0, ge=0, le=MAX_LEVEL)
    advances: Annotated[list[str], Field(max_length=MAX_LEVEL)] | None = None
    custom: bool = False
    never: list[str] = Field(default_factory=list, max_length=100)
    tactics: Script

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        if self.kind == "henchman":
            if built := [key for key in (*STATS, "powers", "level", "advances", "custom") if getattr(self, key)]:
                raise InputError(f"a henchman has no {built[0]} of its own; remove it, or change henchmen under [rules]")
        elif missing := [stat for stat in STATS if getattr(self, stat) is None]:
            raise InputError(*(f"{stat} is missing; add it" for stat in missing))
        return self


class Setting(contract.Setting):
    distance: int = Field(0, ge=0, le=0, description="Feet between the sides at the start; 0 is close quarters")
    round_limit: int = Field(100, ge=1, le=MAX_ROUNDS, description="A fight still going after this round is a draw")
    rules: HouseRules = Field(default_factory=HouseRules)
    rulings: Rulings = Field(default_factory=Rulings)

    @cached_property
    def catalog(self) -> tuple[Power, ...]:
        return printed_powers(self.rules, self.rulings)

    def sheets(self, builds: pd.DataFrame, *, villains: bool, foes: NDArray[np.int64]) -> NDArray[np.int16]:
        from simlab.games.capes_vs_cloaks.table import read_table  # pandas takes a while to import

        return pack_sheets(read_table(builds, self.catalog), self.rules, self.rulings, foes * villains)

    def matchups(
        self, sheets: NDArray[np.int16], seats: NDArray[np.int32], heroes: int, streams: NDArray[np.int64]
    ) -> Matchups:
        book = make_book({**dict(self), **dict(self.rules), **dict(self.rulings)}, self.catalog, sheets)
        columns = (*COLUMNS, *(f"used {power.name}" for power in self.catalog))
        return Matchups(RULESET, book, sheets, seats, heroes, streams, self.round_limit, columns)

    def generate(self, count: int, seed: np.random.SeedSequence, recipe: Model) -> pd.DataFrame:
        from simlab.games.capes_vs_cloaks.generate import generate

        assert isinstance(recipe, Recipe)
        return generate(count, seed, recipe, self.rules, self.catalog)


class Scenario(Setting, contract.Scenario):
    heroes: list[Entry] = Field(default_factory=list, max_length=MAX_FIGHTERS)
    villains: list[Entry] = Field(default_factory=list, max_length=MAX_FIGHTERS)

    def _roster(self, entries: list[Entry], places: list[str]) -> Roster:
        kits, advances, problems = [], [], []
        for entry, place in zip(entries, places, strict=True):
            try:
                kits.append(read_kit(self.catalog, entry.kind == "henchman", entry.powers, entry.never, entry.tactics))
                advances.append(read_advances(self.catalog, entry.advances or []))
            except InputError as error:
                problems += [f"{place}, {problem}" for problem in error.problems]
        if problems:
            raise InputError(*problems)
        stats = np.array([[getattr(entry, stat) or 0 for stat in STATS] for entry in entries])
        level, custom = np.array([entry.level for entry in entries]), np.array([entry.custom for entry in entries])
        return Roster(self.catalog, kits, np.arange(len(kits)), stats, level, np.array(advances), custom, places.__getitem__)

    def lineup(self) -> Lineup:
        sides = {"heroes": self.heroes, "villains": self.villains}
        if empty := [side for side, entries in sides.items() if not entries]:
            raise InputError(*(f"{side}: there are none; add a [[{side}]] table" for side in empty))
        entries = self.heroes + self.villains
        places = [entry_label(side, k, entry.name) for side in sides for k, entry in enumerate(sides[side])]
        seats = np.repeat(np.arange(len(entries), dtype=np.int32), [entry.count for entry in entries])
        if len(seats) > MAX_FIGHTERS:
            raise InputError(f"there are {len(seats)} fighters; lower a count, to at most {MAX_FIGHTERS} in all")
        heroes = sum(entry.count for entry in self.heroes)
        roster = self._roster(entries, places)
        sheets = pack_sheets(roster, self.rules, self.rulings, heroes * (np.arange(len(entries)) >= len(self.heroes)))
        notes = [
            f"{place} doesn't have {name} or is denied it, so its script passes over that."
            for place, kit in zip(places, roster.kits, strict=True)
            for name in kit.tactics.actions or []
            if name not in allowed_actions(kit, self.catalog)
        ]
        names = [
            entry.name or ("Henchman" if entry.kind == "henchman" else "Hero" if k < len(self.heroes) else "Villain")
            for k, entry in enumerate(entries)
        ]
        return Lineup(
            self.matchups(sheets, seats[None], heroes, np.zeros(1, np.int64)),
            numbered([names[seat] for seat in seats]),
            {"action": [self.catalog[k % CATALOG_ROWS % len(self.catalog)].name for k in range(CATALOG_ROWS * (MAX_LEVEL + 1))]},
            notes,
        )
