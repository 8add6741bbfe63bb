"""Intervals cover known answers about 95% of the time."""

import itertools

import numpy as np
import pytest

import simlab
from simlab import stats
from simlab.games.cells import Cell, Group, Measure
from simlab.studies.lab import Lab, Terms
from simlab.studies.runner import Runner

SYSTEM = {"system": "capes-vs-cloaks", "distance": 0}


def coverage(estimate, truth):
    return np.mean((np.asarray(estimate.low) <= truth) & (truth <= np.asarray(estimate.high)))


@pytest.mark.parametrize("chances", [(0.5, 0.5, 0), (0.02, 0.97, 0.01), (0.3, 0.2, 0.5)])
def test_one_matchup(chances):
    outcomes = np.random.default_rng(0).multinomial(1_000, chances, 10_000)
    assert coverage(stats.rate(outcomes[:, 0], 1_000), chances[0]) == pytest.approx(0.95, abs=0.012)
    assert coverage(stats.score(outcomes), chances[0] + chances[2] / 2) == pytest.approx(0.95, abs=0.012)


def test_no_wins_is_no_certainty():
    assert stats.rate(0, 100).high == pytest.approx(0.037, abs=0.001)
    assert stats.mean_share(np.zeros(100)).high == pytest.approx(0.037, abs=0.001)
    assert stats.mean(np.zeros(100), grain=0.25).high > 0


def test_a_lopsided_population_needs_intervals_over_matchups():
    rng = np.random.default_rng(1)
    wins = rng.binomial(16, rng.beta(0.6, 0.4, (4_000, 200)))
    assert coverage(stats.mean_share(wins / 16), 0.6) == pytest.approx(0.95, abs=0.012)
    assert coverage(stats.rate(wins.sum(axis=1), 200 * 16), 0.6) < 0.7


def rows_by_seed(measure, seeds):
    """Each played until it is precise enough, as in any study."""
    for seed in seeds:
        lab = Lab(Runner(seed, threads=1, store=False), SYSTEM, Terms(seed=seed, precision=5, tactics="blaster"))
        yield lab.measure([measure]).iloc[0]


def test_generated_builds_against_their_own_kind_score_a_half():
    uniform = [Group(builds={"kind": "uniform"})]
    rows = rows_by_seed(Measure({}, Cell(uniform, uniform)), range(300))
    assert 0.915 <= np.mean([row.score_low <= 0.5 <= row.score_high for row in rows]) <= 0.985


def test_a_paired_gain_over_a_roster_whose_every_matchup_is_known():
    builds = [
        {"combat": combat, "brawn": 50, "reflex": 40, "will": 40, "custom": True, "tactics": "blaster"}
        for combat in (20, 50, 90)
    ]

    def mean_score(more):
        pairs = itertools.product(builds, repeat=2)
        duels = (SYSTEM | {"heroes": [a | {"brawn": 50 + more}], "villains": [b]} for a, b in pairs)
        return np.mean([simlab.fight(duel, 200_000, tallies=False).score.value for duel in duels])

    anyone, gain = Group(builds={"roster": builds}), mean_score(20) - mean_score(0)
    measure = Measure({}, Cell([anyone.edited({"add": {"brawn": 20}})], [anyone]), Cell([anyone], [anyone]))
    rows = rows_by_seed(measure, range(200))
    assert 0.91 <= np.mean([row.gain_low <= gain <= row.gain_high for row in rows]) <= 0.99
