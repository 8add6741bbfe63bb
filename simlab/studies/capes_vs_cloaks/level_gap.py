"""How many Levels above a team is an even fight?"""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, ClassVar

import numpy as np
import pandas as pd
from pydantic import Field

from simlab.files import one_of
from simlab.games.capes_vs_cloaks.cells import henchmen, named, villain_fight
from simlab.games.cells import Cell, Measure
from simlab.studies.capes_vs_cloaks import CapesStudy, Levels, Teams
from simlab.studies.lab import Lab, grid

BASE = "strong advances"
CLAIMED_GAP = 3
_HEROES_ADVANCES = {"heroes take Blast upgrades": "Blast", "heroes take stats advances": "stats"}


def _heroes_take(advance: str, team: int, gap: int, level: int) -> Cell:
    return Cell([named(team, level, advance)], [named(1, level + gap)])


VARIANTS: dict[str, Callable[[int, int, int], Cell]] = {
    BASE: villain_fight,
    "villain takes Blast upgrades": partial(villain_fight, advances="Blast"),
    "villain takes stats advances": partial(villain_fight, advances="stats"),
    "uniform builds": partial(villain_fight, builds={"kind": "uniform"}),
    "strong builds": partial(villain_fight, builds={"kind": "strong"}),
    "casual play": partial(villain_fight, tactics="casual"),
    "two villains": lambda team, gap, level: Cell([named(team, level)], [named(2, level + gap)]),
    "a henchman for each hero": lambda team, gap, level: Cell(
        [named(team, level)], [named(1, level + gap), henchmen(team)]
    ),
    **{name: partial(_heroes_take, advance) for name, advance in _HEROES_ADVANCES.items()},
}


class LevelGap(CapesStudy):
    as_target: ClassVar[dict[str, Any]] = {"teams": [4], "gaps": [CLAIMED_GAP], "hero_levels": [0], "variants": []}
    teams: Teams = Field(default=[1, 2, 3, 4, 5, 6])
    gaps: Levels = Field(default=list(range(9)))
    hero_levels: Levels = Field(default=[0, 2, 5])
    variants: list[Annotated[str, one_of(*VARIANTS)]] = Field(default=list(VARIANTS))
    """Each changes one thing, at the lowest hero Level at which it means something."""

    def measures(self, lab: Lab) -> list[Measure]:
        measures = []
        for variant in dict.fromkeys([BASE, *self.variants]):
            levels = [level for level in self.hero_levels if level or variant not in _HEROES_ADVANCES]
            if not levels:
                lab.notes.add(f'"{variant.capitalize()}" is left out: heroes of Level 0 have no advances.')
            for labels in grid(hero_level=levels if variant == BASE else levels[:1], team=self.teams, gap=self.gaps):
                main = variant == BASE and labels["hero_level"] == self.hero_levels[0]
                cell = VARIANTS[variant](labels["team"], labels["gap"], labels["hero_level"])
                headline = main and labels["gap"] in (CLAIMED_GAP, CLAIMED_GAP + 1)
                measures.append(Measure({"variant": variant, **labels}, cell, headline=headline, spread=headline))
        return measures


def crossing(x: pd.Series, y: pd.Series, level: float) -> float:
    """Where a falling curve first passes `level`, between its points: -inf if it starts below, inf if it never does."""
    xs, ys = x.to_numpy(float), y.to_numpy(float)
    below = np.flatnonzero(ys <= level)
    if not len(below) or below[0] == 0:
        return -np.inf if len(below) else np.inf
    return float(np.interp(level, ys[[below[0], below[0] - 1]], xs[[below[0], below[0] - 1]]))


def even_gaps(level_gap: pd.DataFrame) -> pd.DataFrame:
    """For each curve, the gap at which the heroes score 50%, and the whole gap nearest to that."""
    rows = []
    for (variant, level, team), curve in level_gap.groupby(["variant", "hero_level", "team"], sort=False):
        ends = {"even_gap": "score", "even_gap_low": "score_low", "even_gap_high": "score_high"}
        found = {name: crossing(curve["gap"], curve[column], 0.5) for name, column in ends.items()}
        if found["even_gap_low"] == -np.inf and curve["score_high"].iloc[0] >= 0.5:  # even at its first point
            found = {name: max(gap, curve["gap"].iloc[0]) for name, gap in found.items()}
        nearest = curve.iloc[int((curve["score"] - 0.5).abs().argmin())]
        at_nearest = {"nearest_gap": nearest["gap"], "nearest_score": nearest["score"], "nearest_draw": nearest["draw"]}
        rows.append(
            {
                "variant": variant,
                "hero_level": level,
                "team": team,
                **found,
                **at_nearest,
                "fights": curve["fights"].sum(),
            }
        )
    return pd.DataFrame(rows)
