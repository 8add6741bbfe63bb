"""A scenario file: its keys, and how it becomes a lineup."""

from collections.abc import Iterator, Sequence
from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from simlab.engine.book import CATALOG_ROWS, WEIGHT_ROWS
from simlab.engine.records import SERIES_LENGTH, unpack
from simlab.errors import InputError
from simlab.files import Model
from simlab.games import kit
from simlab.games.capes_vs_cloaks.book.house_rules import MAX_LEVEL, MAX_POOL
from simlab.games.capes_vs_cloaks.builds.entries import Character
from simlab.games.capes_vs_cloaks.builds.loadouts import STATS, STATS_ADVANCE, Characters
from simlab.games.capes_vs_cloaks.builds.tactics import BEST_ATTACK
from simlab.games.capes_vs_cloaks.players.sheet import Sheet
from simlab.games.capes_vs_cloaks.rules.actions import Effect
from simlab.games.capes_vs_cloaks.setting import Setting
from simlab.games.columns import Builds
from simlab.games.measures import MAX_FIGHTERS

MAX_DAY_ROUNDS = 30_000


class Encounter(Model):
    """One `[[encounters]]` table: a fight of an adventuring day."""

    distance: Annotated[int, Field(ge=0, le=MAX_POOL)] | None = None
    villains: list[Character] = Field(default_factory=list, max_length=MAX_FIGHTERS)


class Scenario(Setting, kit.Scenario):
    heroes: list[Character] = Field(default_factory=list, max_length=MAX_FIGHTERS)
    villains: list[Character] = Field(default_factory=list, max_length=MAX_FIGHTERS)
    encounters: list[Encounter] = Field(default_factory=list, max_length=SERIES_LENGTH)

    def sides(self) -> list[kit.Side]:
        if not self.encounters:
            return super().sides()
        if self.villains:
            raise InputError(
                "with [[encounters]], list them under each one, as [[encounters.villains]]", place="villains"
            )
        return super().sides()[:1] + [
            kit.Side(f"encounters #{k + 1}, villains", "encounters.villains", encounter.villains)
            for k, encounter in enumerate(self.encounters)
        ]

    def default_name(self, entry: Character, villain: bool) -> str:
        return "Henchman" if entry.kind == "henchman" else super().default_name(entry, villain)

    def vocabulary(self) -> dict[str, Sequence[str]]:
        actions = [power.name for power in self.catalog] + [""] * (CATALOG_ROWS - len(self.catalog))
        return {"action": actions * (MAX_LEVEL + 1)}

    def distances(self) -> list[int]:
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

    def styles(self) -> list[dict[str, float]]:
        weights = [{}, *(entry.tactics.auto or {} for side in self.sides() for entry in side.entries)]
        styles = [style for k, style in enumerate(weights) if style not in weights[:k]]
        if len(styles) > WEIGHT_ROWS:
            cause = f"at most {WEIGHT_ROWS - 1} different sets of weights fit"
            raise InputError(cause, fix="let some fighters share", place="tactics")
        return styles

    def _remarks(self, builds: Builds, characters: Characters) -> Iterator[str]:
        loadouts, inert = characters.loadouts[characters.loadout], set()
        names = np.array([STATS_ADVANCE, *(power.name for power in self.catalog[1:])])
        chosen = (characters.level > 0) & ~builds.has("advances")
        for row, its in enumerate(loadouts.power_sets):
            place, tactics, owned = builds.place(row), its.tactics, [self.catalog[k] for k in its.owned]
            if chosen[row]:
                advances = ", ".join(sorted(names.repeat(loadouts.advances[row])))
                yield f"{place}: simlab picked the advances {advances}."
            if len(its.raised_stats) > 1 and characters.level[row]:
                first = STATS[its.raised_stats[0]].title()
                yield f"{place}: an upgrade of Super-Stat that names no stat goes to {first}."
            for name in sorted(set(tactics.actions or []) - {BEST_ATTACK, *its.actions}):
                yield f"{place} can't use {name}, so its script passes over it."
            if tactics.keep_height and all(power.effect != Effect.FLIGHT for power in owned):
                yield f"{place} can't fly, so keep_height does nothing."
            if (tactics.keep_height or tactics.keep_distance) and not any(self.distances()):
                yield f"{place} keeps no distance or height: nobody moves at close quarters."
            inert |= {power.name for power in owned if power.effect == Effect.NO_COMBAT_RULES}
        if inert:
            yield f"No combat rules as printed, so not played: {', '.join(sorted(inert))}."

    def pack_sides(self, builds: Builds) -> NDArray[np.int16]:
        sheets, sizes = self.pack(builds), [len(side.entries) for side in self.sides()]
        unpack(Sheet, sheets, "encounter")[sizes[0] :] = np.arange(len(sizes) - 1).repeat(sizes[1:])
        return sheets

    def characters(self, builds: Builds) -> Characters:
        characters = super().characters(builds)
        if not builds.cells:  # nobody reads the remarks on a table
            builds.notes += self._remarks(builds, characters)
        return characters
