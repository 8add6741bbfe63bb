"""Builds that differ a little from given ones, for searches to climb by."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from simlab.errors import folded
from simlab.games.capes_vs_cloaks.book.house_rules import HouseRules
from simlab.games.capes_vs_cloaks.book.powers import Power
from simlab.games.capes_vs_cloaks.builds.entries import names_in
from simlab.games.capes_vs_cloaks.builds.generate import Spans, generate, spans_of
from simlab.games.capes_vs_cloaks.builds.loadouts import STATS, STATS_ADVANCE
from simlab.games.capes_vs_cloaks.builds.recipe import Recipe

Row = dict[Any, Any]


def _power(pick: str) -> str:
    return pick.removesuffix(")").rsplit(" (", 1)[0] if pick.endswith(tuple(f"({s.title()})" for s in STATS)) else pick


def _move_points(row: Row, rng: np.random.Generator, spans: Spans, rules: HouseRules) -> None:
    """From one stat to another: a few, many, or just enough to land on one of the rules' own cliffs."""
    a, b = rng.permutation(len(STATS))[:2].tolist()
    mine, other = row[STATS[a]], row[STATS[b]]
    cliffs = {"brawn": rules.immovable_brawn, "will": rules.bottomless_will, "reflex": rules.auto_hit_reflex + 1}
    goals = [mine + rng.integers(1, 4), mine + rng.integers(1, 12), mine + rng.integers(1, 30), other, spans[a][0]]
    goals += [cliffs.get(STATS[a], spans[a][0])] * 2
    least, most = max(spans[a][0], mine + other - spans[b][1]), min(spans[a][1], mine + other - spans[b][0])
    row[STATS[a]] = min(max(int(rng.choice(goals)), least), most)
    row[STATS[b]] = mine + other - row[STATS[a]]


def _change_pick(row: Row, donor: Row, rng: np.random.Generator, columns: list[str], fixed: int) -> None:
    place = int(rng.integers(len(columns)))
    others = [_power(row[column]) for column in columns if column != columns[place]]
    offered = [donor[columns[place]]] if place < fixed else [donor[column] for column in columns[fixed:]]
    if new := next((pick for pick in offered if _power(pick) not in others), None):
        old, row[columns[place]] = _power(row[columns[place]]), new
        row["advances"] = ", ".join(sorted(_power(new) if a == old else a for a in names_in(row["advances"])))


def _change_advances(row: Row, rng: np.random.Generator, columns: list[str], cap: int | None) -> None:
    advances = rng.permutation(names_in(row["advances"])).tolist()
    new = str(rng.choice([STATS_ADVANCE, "Blast", *(_power(row[column]) for column in columns)]))
    for place in range(int(rng.choice([1, int(rng.integers(len(advances))) + 1, len(advances)]))):
        if new == STATS_ADVANCE or cap is None or advances.count(new) < cap:
            advances[place] = new
    row["advances"] = ", ".join(sorted(advances))


def neighbours(
    builds: pd.DataFrame, seed: np.random.SeedSequence, recipe: Recipe, rules: HouseRules, powers: Sequence[Power]
) -> pd.DataFrame:
    for_donors, for_changes = seed.spawn(2)
    donors, rng = generate(len(builds), for_donors, recipe, rules, powers), np.random.default_rng(for_changes)
    if recipe.kind == "henchman":
        return donors
    columns, spans = [str(column) for column in donors if str(column).startswith("power ")], spans_of(recipe, rules)
    free_advances = recipe.level > 0 and folded(str(recipe.advances)) == "random"
    odds = np.array([3.0, 1.3 * bool(columns), 1.5 * free_advances])
    rows = builds.to_dict("records")
    for row, donor in zip(rows, donors.to_dict("records"), strict=True):
        for change in rng.choice(3, rng.geometric(0.55), p=odds / odds.sum()):
            if change == 0 and recipe.kind == "uniform":
                _move_points(row, rng, spans, rules)
            elif change == 0:
                row |= {stat: donor[stat] for stat in STATS}
            elif change == 2:
                _change_advances(row, rng, columns, rules.max_upgrades_per_power)
            elif recipe.level and not free_advances:  # its advances follow from its picks
                row |= {column: donor[column] for column in (*columns, "advances")}
            else:
                _change_pick(row, donor, rng, columns, len(recipe.powers))
        loose = columns[len(recipe.powers) :]
        row |= dict(zip(loose, sorted(row[column] for column in loose), strict=True))
    return pd.DataFrame(rows)
