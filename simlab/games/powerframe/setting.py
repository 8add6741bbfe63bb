"""All of a scenario but its fighters."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy import pandas as pd

from simlab.errors import listed
from simlab.games import contract
from simlab.games.columns import Builds, Fields
from simlab.games.powerframe.book.constants import book_of
from simlab.games.powerframe.book.house_rules import Conditions
from simlab.games.powerframe.builds.entries import ARMOURS, Entry
from simlab.games.powerframe.builds.generate import Recipe, generated, neighbour_of
from simlab.games.powerframe.builds.sheets import idle_keys, sheet_columns
from simlab.games.powerframe.players import RULESET
from simlab.games.powerframe.rules.state import AIMS, Book
from simlab.games.powerframe.rules.tallies import COLUMNS, DETAILED_COLUMNS, STEALTH_COLUMNS

_CRITICAL_AMOUNTS = ("minor_stun", "serious_stun", "minor_bleed", "serious_bleed", "bleed_fades")
_FOR_DETAILED = {
    *_CRITICAL_AMOUNTS,
    *("critical_die_sides", "critical_step_bonus", "glancing_from", "minor_from", "serious_from", "fatal_from"),
    *("hit_locations", "head_locations", "bleeding_types", "detailed_replaces_basic"),
}


class Setting(Conditions):
    hero = villain = Entry
    ruleset = RULESET

    def sheet_columns(self, builds: Builds) -> Fields:
        return sheet_columns(builds, self)

    def book(self, sheets: NDArray[np.int16]) -> Book:
        return book_of(self, sheets)

    def longest(self) -> int:
        return self.round_limit

    def tallies(self, book: Book) -> tuple[str, ...]:
        return COLUMNS + (DETAILED_COLUMNS if book.detailed else ()) + (STEALTH_COLUMNS if book.any_hidden else ())

    def vocabulary(self) -> dict[str, Sequence[str]]:
        return {"aim": AIMS}

    def notes(self, entries: Sequence[Entry]) -> list[str]:
        notes = [
            f"For {entry.name or f'entry {number} of the file'}, this scenario makes no use of {listed(idle)}."
            for number, entry in enumerate(entries, 1)
            if (idle := idle_keys(entry, self))
        ]
        stated = self.rules.model_fields_set | self.rulings.model_fields_set
        if self.rules.criticals == "basic" and (idle := sorted(stated & _FOR_DETAILED)):
            notes.append(f'Only criticals = "detailed" makes use of {listed(idle)}.')
        if self.rules.criticals == "detailed" and (assumed := [key for key in _CRITICAL_AMOUNTS if key not in stated]):
            notes.append(f"This rests on assumed amounts for criticals: set {listed(assumed)} under [rulings].")
        return notes

    def takes(self, entry: contract.Entry, key: str) -> bool:
        return key != "stealth_margin" or bool(entry.get("hidden"))

    def words_for(self, key: str) -> Sequence[str]:
        return {"tactics": ["auto"], "armour": list(ARMOURS)}.get(key, ())

    def generate(self, count: int, seed: np.random.SeedSequence, recipe: Recipe) -> pd.DataFrame:
        return generated(count, np.random.default_rng(seed), recipe, self.rules.max_ability)

    def creation_rules(self) -> Any:
        return self.rules.max_ability

    def neighbour(self, entry: contract.Entry, rng: np.random.Generator, recipe: Any) -> contract.Entry:
        return neighbour_of(entry, rng, recipe, self.rules.max_ability)
