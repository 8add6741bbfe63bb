"""How far matchups lie apart, on populations whose true scores are known."""

import numpy as np
import pytest

import simlab
from simlab.games.measures import Group, Measure, Population
from simlab.studies.lab import Lab, Terms
from simlab.studies.runner import Runner
from simlab.studies.spread import spread

POPULATIONS = {
    "mirrors": lambda rng, count: np.full(count, 0.5),
    "none even": lambda rng, count: rng.choice([0.35, 0.65], count),
    "some even": lambda rng, count: rng.choice([0.5, 0.9], count, p=[0.3, 0.7]),
    "narrow": lambda rng, count: rng.normal(0.52, 0.04, count),
    "wide": lambda rng, count: rng.beta(1.3, 1.3, count),
    "lopsided": lambda rng, count: rng.beta(0.4, 4, count),
}


def truth_of(name):
    scores = POPULATIONS[name](np.random.default_rng(0), 10**6)
    return {
        "p10": np.quantile(scores, 0.1),
        "p90": np.quantile(scores, 0.9),
        "share_even": np.mean(abs(scores - 0.5) <= 0.05),
    }


def played(name, seed, matchups, fights, draws=0.0):
    """`draws` is a share of the most that each score has room for."""
    scores = POPULATIONS[name](rng := np.random.default_rng(seed), matchups)
    half = draws * np.minimum(scores, 1 - scores)
    return spread(rng.multinomial(fights, np.column_stack([scores - half, 1 - scores - half, 2 * half])))


@pytest.mark.parametrize("name", POPULATIONS)
def test_intervals_cover_with_any_number_of_fights_and_draws(name):
    settings = [(fights, draws) for fights in (1, 8, 32, 128, 2_000) for draws in (0, 0.5, 1)]
    rows = [played(name, seed, 128, *setting) for seed, setting in enumerate(settings * 2)]
    for column, truth in truth_of(name).items():
        assert np.mean([row[f"{column}_low"] <= truth <= row[f"{column}_high"] for row in rows]) >= 0.9


@pytest.mark.parametrize("draws", [0, 0.6])
@pytest.mark.parametrize("name", POPULATIONS)
def test_estimates_come_near_the_truth(name, draws):
    row, truth = played(name, 1, 4_000, 128, draws), truth_of(name)
    assert row["share_even"] == pytest.approx(truth["share_even"], abs=0.04)
    assert (row["p10"], row["p90"]) == pytest.approx((truth["p10"], truth["p90"]), abs=0.02)
    assert row["share_even_high"] - row["share_even_low"] < (0.75 if name == "narrow" else 0.35)


def test_one_fight_each_tells_nothing_of_the_spread():
    row = played("wide", 0, 256, 1)
    assert (row["share_even_low"], row["share_even_high"]) == (0, 1) and row["share_even"] < 0.5


def test_mirror_matchups_are_all_even():
    builds = simlab.builds(256).assign(tactics="blaster")
    row = simlab.population(simlab.matchups(builds, builds, 128, setting={"distance": 0})).iloc[0]
    assert row.share_even > 0.95 and row.share_even_high == 1 and 0.47 < row.p10 <= row.p90 < 0.53


def test_a_study_of_mirror_matchups_says_so_too():
    clone = [Group(builds={"roster": [{"combat": 60, "brawn": 50, "reflex": 40, "will": 40, "custom": True}]})]
    lab = Lab(Runner(store=False), {"system": "capes-vs-cloaks", "distance": 0}, Terms(tactics="blaster"))
    row = lab.measure([Measure({}, Population(clone, clone), spread=True)]).iloc[0]
    assert row.share_even > 0.99 and row.share_even_low > 0.9
