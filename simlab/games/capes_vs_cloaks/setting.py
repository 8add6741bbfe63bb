"""All of a scenario but its fighters."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator
lazy import pandas as pd

from simlab.engine.arena import Ruleset
from simlab.engine.records import unpack
from simlab.errors import InputError, folded
from simlab.games import contract, kit
from simlab.games.capes_vs_cloaks.book.constants import make_book
from simlab.games.capes_vs_cloaks.book.custom_powers import CustomPowers
from simlab.games.capes_vs_cloaks.book.house_rules import MAX_POOL, HouseRules
from simlab.games.capes_vs_cloaks.book.powers import Power, outlines, printed_powers
from simlab.games.capes_vs_cloaks.book.rulings import Rulings
from simlab.games.capes_vs_cloaks.builds import entries, forms
from simlab.games.capes_vs_cloaks.builds.characters import read_characters
from simlab.games.capes_vs_cloaks.builds.loadouts import STATS, Characters
from simlab.games.capes_vs_cloaks.builds.recipe import Recipe
from simlab.games.capes_vs_cloaks.builds.sheets import pack_sheets
from simlab.games.capes_vs_cloaks.builds.tactics import Weights, fitted_weights
from simlab.games.capes_vs_cloaks.players import SCRIPTS_ALONE, WITH_AUTO
from simlab.games.capes_vs_cloaks.players.sheet import Sheet
from simlab.games.capes_vs_cloaks.rules.actions import Effect
from simlab.games.capes_vs_cloaks.rules.state import Book
from simlab.games.capes_vs_cloaks.rules.tally import COLUMNS
from simlab.games.columns import Builds
lazy from simlab.games.capes_vs_cloaks.builds.generate import generate
lazy from simlab.games.capes_vs_cloaks.builds.neighbours import neighbours

_CREATION_RULES = (
    "point_buy", "stat_min", "stat_max", "powers_per_hero", "max_upgrades_per_power",
    *(f"quick_start_{stat}" for stat in STATS),
)  # fmt: skip


class Setting(kit.Setting):
    hero = villain = entries.Character
    ruleset = WITH_AUTO
    to_row = staticmethod(entries.to_row)
    to_entry = staticmethod(entries.to_entry)
    key_of = staticmethod(entries.key_of)
    describe = staticmethod(entries.describe)
    changed = staticmethod(entries.changed)

    distance: int = kit.number(
        30, "Feet between the sides at the start; 0 is close quarters", 0, MAX_POOL, label="Starting distance, in feet"
    )
    length: int = kit.number(
        120, "The field's length in feet; the sides start centred", 1, MAX_POOL, label="Length of the field, in feet"
    )
    ceiling: int = kit.number(40, "How high a flier can go, in feet", 0, MAX_POOL, label="Ceiling, in feet")
    round_limit: int = kit.number(
        100, "A fight still going after this round is a draw", 1, kit.MAX_ROUNDS, label="Rounds before a draw"
    )
    rules: HouseRules = Field(default_factory=HouseRules)
    rulings: Rulings = Field(default_factory=Rulings)
    powers: CustomPowers = Field(default_factory=list)
    auto: Weights = Field(default_factory=dict)

    @model_validator(mode="after")
    def _fits_the_field(self) -> Self:
        if self.distance > self.length:
            raise InputError(
                f"{self.distance} ft doesn't fit a field of {self.length} ft", fix="raise length", place="distance"
            )
        return self

    @cached_property
    def catalog(self) -> tuple[Power, ...]:
        return (*printed_powers(self.rules, self.rulings), *(power.record(self.rulings) for power in self.powers))

    def is_new(self) -> bool:
        return bool(self.powers)

    def distances(self) -> list[int]:
        """One for each encounter."""
        return [self.distance]

    def styles(self) -> list[dict[str, float]]:
        """The different changes that fighters make to the weights of `auto`."""
        return [{}]

    def characters(self, builds: Builds) -> Characters:
        return read_characters(builds, self.catalog, self.rules, self.rulings.super_stat_twice)

    def pack(self, builds: Builds) -> NDArray[np.int16]:
        sheets, styles = pack_sheets(builds, self.characters(builds), self.rules, self.rulings), self.styles()
        style = builds.map(lambda its: styles.index(its.auto or {}) if (its.auto or {}) in styles else -1, "tactics")
        builds.refuse(style < 0, "a table of builds takes no weights", "put them in the setting, under auto", "tactics")
        builds.check()
        unpack(Sheet, sheets, "style")[:] = style
        return sheets

    def book(self, sheets: NDArray[np.int16]) -> Book:
        styles = [{**fitted_weights(), **self.auto, **style} for style in self.styles()]
        numbers = {**dict(self), **dict(self.rules), **dict(self.rulings)}
        return make_book(numbers, self.catalog, sheets, styles, self.distances())

    def longest(self) -> int:
        return self.round_limit * len(self.distances())

    def ruleset_for(self, book: Book) -> Ruleset:
        return WITH_AUTO if book.full else SCRIPTS_ALONE

    def tallies(self, book: Book) -> tuple[str, ...]:
        return (*COLUMNS, *(f"used {power.name}" for power in self.catalog))

    def columns(self) -> Mapping[str, contract.Column]:
        return entries.columns(self.catalog)

    def scales_with_foes(self) -> bool:
        return bool(self.rules.villain_hp_per_hero or self.rules.villain_actions_per_hero)

    def unplayed(self) -> Sequence[str]:
        return [power.name for power in self.catalog if power.effect == Effect.NO_COMBAT_RULES]

    def abilities(self) -> Mapping[str, Mapping[str, Any]]:
        return {f"{stat.title()} +1": {"set": {"custom": True}, "add": {stat: 1}} for stat in STATS}

    def takes(self, entry: contract.Entry, key: str) -> bool:
        return key not in entries.OF_THE_NAMED or folded(str(entry.get("kind"))) != "henchman"

    def words_for(self, key: str) -> Sequence[str]:
        return forms.words(self.catalog).get(key, ())

    def budgets(self, entry: contract.Entry) -> Mapping[str, tuple[int, int]]:
        return forms.budgets(entry, self.rules) if self.takes(entry, "powers") else {}

    def generate(self, count: int, seed: np.random.SeedSequence, recipe: Recipe) -> pd.DataFrame:
        return generate(count, seed, recipe, self.rules, self.catalog)

    def creation_rules(self) -> Any:
        return [getattr(self.rules, name) for name in _CREATION_RULES], outlines(self.catalog)

    def neighbours(self, builds: pd.DataFrame, seed: np.random.SeedSequence, recipe: Recipe) -> pd.DataFrame:
        return neighbours(builds, seed, recipe, self.rules, self.catalog)
