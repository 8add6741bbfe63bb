"""All of a scenario but its fighters."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator
lazy import pandas as pd

from simlab.engine.matchups import Matchups
from simlab.errors import InputError, folded
from simlab.games import contract
from simlab.games.capes_vs_cloaks.book.constants import make_book
from simlab.games.capes_vs_cloaks.book.custom_powers import CustomPowers
from simlab.games.capes_vs_cloaks.book.house_rules import MAX_POOL, HouseRules
from simlab.games.capes_vs_cloaks.book.powers import Power, outlines, printed_powers
from simlab.games.capes_vs_cloaks.book.rulings import Rulings
from simlab.games.capes_vs_cloaks.builds import rows
from simlab.games.capes_vs_cloaks.builds.loadouts import STATS
from simlab.games.capes_vs_cloaks.builds.recipe import Recipe
from simlab.games.capes_vs_cloaks.builds.sheets import pack_sheets
from simlab.games.capes_vs_cloaks.builds.tactics import Weights, fitted_weights
from simlab.games.capes_vs_cloaks.players import SCRIPTS_ALONE, WITH_AUTO
from simlab.games.capes_vs_cloaks.rules.actions import Effect
from simlab.games.capes_vs_cloaks.rules.tally import COLUMNS
from simlab.games.kit import MAX_ROUNDS
lazy from simlab.games.capes_vs_cloaks.builds.generate import generate
lazy from simlab.games.capes_vs_cloaks.builds.neighbours import neighbours
lazy from simlab.games.capes_vs_cloaks.builds.table import read_table

_CREATION_RULES = (
    "point_buy", "stat_min", "stat_max", "powers_per_hero", "max_upgrades_per_power",
    *(f"quick_start_{stat}" for stat in STATS),
)  # fmt: skip


class Setting(contract.Setting):
    distance: int = Field(30, ge=0, le=MAX_POOL, description="Feet between the sides at the start; 0 is close quarters")
    length: int = Field(120, ge=1, le=MAX_POOL, description="The field's length in feet; the sides start centred")
    ceiling: int = Field(40, ge=0, le=MAX_POOL, description="How high a flier can go, in feet")
    round_limit: int = Field(100, ge=1, le=MAX_ROUNDS, description="A fight still going after this round is a draw")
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

    def sheets(self, builds: pd.DataFrame, *, villains: bool, foes: NDArray[np.int64]) -> NDArray[np.int16]:
        return pack_sheets(read_table(builds, self.catalog, self.rules), self.rules, self.rulings, foes * villains)

    def matchups(
        self,
        sheets: NDArray[np.int16],
        seats: NDArray[np.int32],
        heroes: int,
        streams: NDArray[np.int64],
        styles: Sequence[Mapping[str, float]] = ({},),
        distances: Sequence[int] = (),
    ) -> Matchups:
        numbers, distances = {**dict(self), **dict(self.rules), **dict(self.rulings)}, distances or [self.distance]
        book = make_book(
            numbers, self.catalog, sheets, [{**fitted_weights(), **self.auto, **s} for s in styles], distances
        )
        columns = (*COLUMNS, *(f"used {power.name}" for power in self.catalog))
        ruleset = WITH_AUTO if book.full else SCRIPTS_ALONE
        return Matchups(ruleset, book, sheets, seats, heroes, streams, self.round_limit * len(distances), columns)

    def columns(self) -> Mapping[str, contract.Column]:
        return rows.columns(self.catalog)

    def to_row(self, entry: contract.Entry) -> dict[str, Any]:
        return rows.to_row(entry)

    def to_entry(self, row: Mapping[str, Any]) -> contract.Entry:
        return rows.to_entry(row)

    def scales_with_foes(self) -> bool:
        return bool(self.rules.villain_hp_per_hero or self.rules.villain_actions_per_hero)

    def describe(self, entry: contract.Entry) -> str:
        return rows.describe(entry)

    def unplayed(self) -> Sequence[str]:
        return [power.name for power in self.catalog if power.effect == Effect.NO_COMBAT_RULES]

    def abilities(self) -> Mapping[str, Mapping[str, Any]]:
        return {f"{stat.title()} +1": {"set": {"custom": True}, "add": {stat: 1}} for stat in STATS}

    def takes(self, entry: contract.Entry, key: str) -> bool:
        return key not in rows.OF_THE_NAMED or folded(str(entry.get("kind"))) != "henchman"

    def changed(self, entry: contract.Entry, key: str) -> contract.Entry:
        return rows.changed(entry, key)

    def generate(self, count: int, seed: np.random.SeedSequence, recipe: Recipe) -> pd.DataFrame:
        return generate(count, seed, recipe, self.rules, self.catalog)

    def creation_rules(self) -> Any:
        return [getattr(self.rules, name) for name in _CREATION_RULES], outlines(self.catalog)

    def neighbours(self, builds: pd.DataFrame, seed: np.random.SeedSequence, recipe: Recipe) -> pd.DataFrame:
        return neighbours(builds, seed, recipe, self.rules, self.catalog)
