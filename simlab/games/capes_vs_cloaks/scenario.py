"""A scenario file: its keys, and how it becomes a lineup."""

from functools import cached_property
from typing import Annotated, NamedTuple, Self

import numpy as np
from pydantic import Field, model_validator

from simlab.engine.book import CATALOG_ROWS, WEIGHT_ROWS
from simlab.engine.records import SERIES_LENGTH
from simlab.errors import InputError, Key, Problem
from simlab.files import Model, Name, entry_label, one_of
from simlab.games import contract
from simlab.games.capes_vs_cloaks.book.house_rules import MAX_LEVEL, MAX_POOL, MAX_STAT
from simlab.games.capes_vs_cloaks.builds.advances import with_chosen_advances
from simlab.games.capes_vs_cloaks.builds.loadouts import (
    STATS,
    Loadouts,
    advance_names,
    read_advances,
    read_kit,
    with_stats_upgraded,
)
from simlab.games.capes_vs_cloaks.builds.roster import Roster
from simlab.games.capes_vs_cloaks.builds.rows import OF_THE_NAMED
from simlab.games.capes_vs_cloaks.builds.sheets import pack_sheets
from simlab.games.capes_vs_cloaks.builds.tactics import BEST_ATTACK, NamedTactics, read_tactics
from simlab.games.capes_vs_cloaks.rules.actions import Effect
from simlab.games.capes_vs_cloaks.setting import Setting
from simlab.games.contract import Lineup, numbered
from simlab.games.measures import MAX_FIGHTERS

MAX_DAY_ROUNDS = 30_000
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
    tactics: NamedTactics = Field(default_factory=lambda: read_tactics("auto"))

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        if self.kind == "henchman":
            if built := [key for key in OF_THE_NAMED if getattr(self, key)]:
                raise InputError(
                    f"a henchman has no {built[0]} of its own", fix="remove it, or change henchmen under [rules]"
                )
        elif missing := [stat for stat in STATS if getattr(self, stat) is None]:
            raise InputError(*(f"{stat} is missing" for stat in missing), fix="add it")
        return self


class Encounter(Model):
    """One `[[encounters]]` table: a fight of an adventuring day."""

    distance: Annotated[int, Field(ge=0, le=MAX_POOL)] | None = None
    villains: list[Entry] = Field(default_factory=list, max_length=MAX_FIGHTERS)


class _Placed(NamedTuple):
    entry: Entry
    place: str
    hero: bool
    encounter: int

    @property
    def name(self) -> str:
        return self.entry.name or ("Henchman" if self.entry.kind == "henchman" else "Hero" if self.hero else "Villain")


class Scenario(Setting, contract.Scenario):
    heroes: list[Entry] = Field(default_factory=list, max_length=MAX_FIGHTERS)
    villains: list[Entry] = Field(default_factory=list, max_length=MAX_FIGHTERS)
    encounters: list[Encounter] = Field(default_factory=list, max_length=SERIES_LENGTH)

    def _placed(self) -> list[_Placed]:
        if self.encounters and self.villains:
            raise InputError(
                "with [[encounters]], list them under each one, as [[encounters.villains]]", place="villains"
            )
        groups = [("heroes", "heroes", self.heroes, 0)]
        groups += [
            (f"encounters #{k + 1}, villains", "encounters.villains", e.villains, k)
            for k, e in enumerate(self.encounters)
        ]
        groups += [] if self.encounters else [("villains", "villains", self.villains, 0)]
        if empty := [
            Problem("there are none", f"add a [[{key}]] table", (place,))
            for place, key, entries, _ in groups
            if not entries
        ]:
            raise InputError(*empty)
        return [
            _Placed(entry, entry_label(place, k, entry.name), key == "heroes", encounter)
            for place, key, entries, encounter in groups
            for k, entry in enumerate(entries)
        ]

    def _distances(self) -> list[int]:
        distances = [self.distance if e.distance is None else e.distance for e in self.encounters] or [self.distance]
        if max(distances) > self.length:
            raise InputError(
                f"{max(distances)} ft doesn't fit a field of {self.length} ft",
                fix="raise length",
                place="encounters, distance",
            )
        if any(distances) and not all(distances):
            raise InputError(
                "a day is all at close quarters (0) or all on the field",
                fix="give 5 for arm's reach",
                place="encounters, distance",
            )
        if self.round_limit * len(distances) > MAX_DAY_ROUNDS:
            raise InputError(f"a day may last {MAX_DAY_ROUNDS:,} rounds in all", fix="lower it", place="round_limit")
        return distances

    def _roster(self, placed: list[_Placed], styles: list[dict[str, float]]) -> Roster:
        kits, advances, problems = [], [], []
        for entry, place, _, _ in placed:
            try:
                style = styles.index(entry.tactics.auto or {})
                kit = read_kit(self.catalog, entry.kind == "henchman", entry.powers, entry.never, entry.tactics, style)
                kits.append(with_stats_upgraded(kit, entry.advances or []))
                advances.append(read_advances(self.catalog, entry.advances or []))
            except InputError as error:
                problems += [problem.at(Key(place)) for problem in error.problems]
        if problems:
            raise InputError(*problems)
        entries = [each.entry for each in placed]
        roster = Roster(
            Loadouts(self.catalog, kits, np.array(advances)),
            np.arange(len(kits)),
            np.array([[getattr(entry, stat) or 0 for stat in STATS] for entry in entries]),
            np.array([entry.level for entry in entries]),
            np.array([entry.custom for entry in entries]),
            lambda row: placed[row].place,
        )
        return with_chosen_advances(roster, self.rules, np.array([entry.advances is None for entry in entries]))

    def _notes(self, placed: list[_Placed], roster: Roster) -> list[str]:
        notes, inert = [], set()
        loadouts = roster.loadouts[roster.loadout]
        for (entry, place, _, _), kit, advances in zip(placed, loadouts.kits, loadouts.advances, strict=True):
            if entry.level and entry.advances is None:
                notes.append(f"{place}: simlab picked the advances {', '.join(advance_names(self.catalog, advances))}.")
            if len(kit.raised_stats) > 1 and entry.level:
                first = STATS[kit.raised_stats[0]].title()
                notes.append(f"{place}: an upgrade of Super-Stat that names no stat goes to {first}.")
            lacking = set(kit.tactics.actions or []) - {BEST_ATTACK, *kit.actions}
            notes += [f"{place} can't use {name}, so its script passes over it." for name in sorted(lacking)]
            if kit.tactics.keep_height and all(self.catalog[k].effect != Effect.FLIGHT for k in kit.owned):
                notes.append(f"{place} can't fly, so keep_height does nothing.")
            if (kit.tactics.keep_height or kit.tactics.keep_distance) and not any(self._distances()):
                notes.append(f"{place} keeps no distance or height: nobody moves at close quarters.")
            inert |= {self.catalog[k].name for k in kit.owned if self.catalog[k].effect == Effect.NO_COMBAT_RULES}
        return notes + [f"No combat rules as printed, so not played: {', '.join(sorted(inert))}."] * bool(inert)

    @cached_property
    def lineup(self) -> Lineup:
        placed = self._placed()
        seats = np.repeat(np.arange(len(placed), dtype=np.int32), [each.entry.count for each in placed])
        if len(seats) > MAX_FIGHTERS:
            raise InputError(f"there are {len(seats)} fighters", fix=f"lower a count, to at most {MAX_FIGHTERS} in all")
        weights = [{}, *(each.entry.tactics.auto or {} for each in placed)]
        styles = [style for k, style in enumerate(weights) if style not in weights[:k]]
        if len(styles) > WEIGHT_ROWS:
            raise InputError(
                f"at most {WEIGHT_ROWS - 1} different sets of weights fit",
                fix="let some fighters share",
                place="tactics",
            )
        heroes, roster = sum(entry.count for entry in self.heroes), self._roster(placed, styles)
        heroes_faced = np.array([0 if each.hero else heroes for each in placed])
        sheets = pack_sheets(roster, self.rules, self.rulings, heroes_faced, [each.encounter for each in placed])
        action_names = [power.name for power in self.catalog] + [""] * (CATALOG_ROWS - len(self.catalog))
        return Lineup(
            self.matchups(sheets, seats[None], heroes, np.zeros(1, np.int64), styles, self._distances()),
            numbered([placed[seat].name for seat in seats]),
            {"action": action_names * (MAX_LEVEL + 1)},
            self._notes(placed, roster),
        )
