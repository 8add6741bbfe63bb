"""Generated builds are legal, seeded, even-handed and within their constraints."""

import itertools
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chisquare

import simlab
from simlab.errors import InputError
from simlab.games.capes_vs_cloaks.builds.recipe import Recipe
from simlab.games.loading import load_setting

STATS = ["combat", "brawn", "reflex", "will"]
RECIPES = [
    ({}, {}),
    ({"kind": "uniform", "level": 5}, {}),
    ({"kind": "uniform", "level": 3, "powers": ["Flight"], "will": [60, 70], "combat": [10, 30]}, {}),
    ({"level": 4, "powers": ["Super-Stat"], "pool": ["Blink", "Phantasm"], "brawn": [60, 100]}, {}),
    ({"kind": "uniform", "level": 6, "pool": ["Super-Stat", "Blink", "Flight"]}, {"max_upgrades_per_power": 1}),
    ({"level": 3, "advances": ["Blast", "Phantasm"]}, {"max_upgrades_per_power": 1, "powers_per_hero": 3}),
    ({"kind": "uniform", "level": 2}, {"powers_per_hero": 0, "point_buy": 100}),
]


def assert_fits(builds, recipe, rules):
    """Checked from the printed rules, and not by the loader."""
    for row in builds.to_dict("records"):
        assert sum(row[stat] for stat in STATS) == rules.get("point_buy", 190)
        assert all(least <= row[stat] <= most for stat in STATS for least, most in [recipe.get(stat, (10, 100))])
        assert recipe.get("kind") == "uniform" or sorted(row[stat] for stat in STATS) == [40, 40, 50, 60]
        powers = {cell.split(" (")[0] for column, cell in row.items() if column.startswith("power")}
        fixed = set(recipe.get("powers", []))
        assert len(powers) == rules.get("powers_per_hero", 2) and fixed <= powers <= {
            *recipe.get("pool", powers),
            *fixed,
        }
        advances = Counter(filter(None, row["advances"].split(", ")))
        assert advances.total() == row["level"] == recipe.get("level", 0) and set(advances) <= {
            "stats",
            "Blast",
            *powers,
        }
        assert all(
            count <= rules.get("max_upgrades_per_power", 99) for name, count in advances.items() if name != "stats"
        )


def assert_even(values, kinds):
    counts = Counter(values)
    assert len(counts) == kinds and chisquare(list(counts.values())).pvalue > 1e-4


@pytest.mark.parametrize(("recipe", "rules"), RECIPES)
def test_builds_and_their_neighbours_are_legal(recipe, rules):
    setting = load_setting({"rules": rules})
    builds = simlab.builds(150, setting=setting, **recipe).reset_index(drop=True)
    for step in range(6):
        assert_fits(builds, recipe, rules)
        assert len(setting.sheets(builds, villains=False, foes=np.ones(150, np.int64))) == 150
        before, builds = builds, setting.neighbours(builds, np.random.SeedSequence(step), Recipe(**recipe))
        assert (before.astype(str) != builds.astype(str)).any(axis=1).mean() > 0.4


@pytest.mark.parametrize(("recipe", "rules"), RECIPES)
def test_a_seed_gives_the_same_builds_however_many(recipe, rules):
    few, many, other = (
        simlab.builds(count, seed=seed, setting={"rules": rules}, **recipe).astype(str)
        for count, seed in ((20, 7), (90, 7), (20, 8))
    )
    pd.testing.assert_frame_equal(few, many[:20])
    assert not few.equals(other)


def test_every_point_buy_is_as_likely():
    spans = {"combat": [10, 13], "brawn": [96, 100], "reflex": [10, 100], "will": [40, 43]}
    legal = {s for s in itertools.product(*(range(a, b + 1) for a, b in spans.values())) if sum(s) == 190}
    drawn = list(simlab.builds(40_000, kind="uniform", **spans)[STATS].itertuples(index=False, name=None))
    assert set(drawn) == legal
    assert_even(drawn, len(legal))


def test_each_uniform_stat_has_the_exact_odds():
    ways = (np.polynomial.Polynomial([1] * 91) ** 3).coef[150:59:-1]
    for _, values in simlab.builds(100_000, kind="uniform")[STATS].items():
        assert chisquare(np.bincount(values - 10), ways / ways.sum() * len(values)).pvalue > 1e-4


def test_arrangements_pairs_of_powers_and_advances_are_even():
    builds = simlab.builds(30_000, level=1)
    picks = [builds[column].astype(str).str.split(" (", regex=False).str[0] for column in ("power 1", "power 2")]
    assert_even(builds[STATS].itertuples(index=False), 12)
    assert_even(map(frozenset, zip(*picks, strict=True)), 66)
    assert_even((each for each in builds["power 1"] if each.startswith("Super-Stat")), 4)
    chosen = zip(builds["advances"], *picks, strict=True)
    assert_even((["stats", "Blast", first, second].index(advance) for advance, first, second in chosen), 4)


@pytest.mark.parametrize(
    ("recipe", "words"),
    [
        ({"combat": [70, 100]}, "no arrangement"),
        ({"kind": "uniform", "combat": [100, 100], "will": [90, 100]}, "widen them"),
        ({"will": [60, 50]}, "nothing from 60 to 50"),
        ({"powers": ["Flite"]}, "did you mean Flight?"),
        ({"powers": ["Flight", "Blink", "Phantasm"]}, "exactly 2"),
        ({"pool": ["Flight"]}, "exactly 2"),
        ({"levle": 1}, "did you mean level?"),
        ({"kind": "henchman", "level": 1}, "all alike"),
    ],
)
def test_impossible_constraints_are_refused(recipe, words):
    with pytest.raises(InputError, match=words):
        simlab.builds(5, **recipe)


@pytest.mark.parametrize("cap", [None, 1, 3])
def test_a_sheet_does_not_depend_on_the_builds_packed_beside_it_or_before_it(cap):
    def packed(builds, **rules):
        setting = load_setting({"rules": {"max_upgrades_per_power": cap, **rules}})
        return setting.sheets(builds, villains=False, foes=np.ones(len(builds), int))

    builds = simlab.builds(150, kind="uniform", advances="strong").assign(level=np.arange(150) % 6, tactics="casual")
    together = packed(builds)
    assert (together == np.vstack([packed(builds[k : k + 1]) for k in range(len(builds))])).all()
    for rule in {"blast_cost": 1}, {"flight_move": 45}, {"stand_up_percent": 10}, {"flight_factor_per_upgrade": 3}:
        fliers = builds.assign(**{"power 1": "Flight", "power 2": "Blink", "advances": "all Flight"})
        assert (packed(fliers) != packed(fliers, **rule)).any(), rule
