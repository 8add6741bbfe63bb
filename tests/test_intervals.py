"""Intervals cover known answers about 95% of the time."""

import itertools
from types import SimpleNamespace

import numpy as np
import pytest

import simlab
from simlab import stats
from simlab.games.measures import Case, Claim, Group, Measure, Population
from simlab.search import metagame
from simlab.studies.claims import judge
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
    assert stats.mean(np.zeros(100)).high == pytest.approx(0.037, abs=0.001)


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
    rows = rows_by_seed(Measure({}, Population(uniform, uniform)), range(300))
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
    measure = Measure({}, Population([anyone.edited({"add": {"brawn": 20}})], [anyone]), Population([anyone], [anyone]))
    rows = rows_by_seed(measure, range(200))
    assert 0.91 <= np.mean([row.gain_low <= gain <= row.gain_high for row in rows]) <= 0.99


class Coins(Lab):
    """A lab whose matchups' results are drawn from a known population."""

    def __init__(self, draw, seed, **terms):
        self.terms, self.draw, self.seed = Terms(**terms), draw, seed
        self.unit, self.allowance = 512 if self.terms.precision < 4 else 96, None
        self.runner = SimpleNamespace(each=lambda task, items: list(map(task, items)))

    def for_searching(self):
        return Coins(self.draw, self.seed + 10**6, precision=self.terms.precision)

    def can_measure(self, measure):
        return True

    def sample(self, populations, tallies, units):
        values = np.concatenate([self.draw(np.random.default_rng([self.seed, k]), self.unit) for k in range(units)])
        values = values * (populations is not NOTHING)
        return {"score": values, "win": values, "draw": 0 * values, "rounds": values, "fights": 1 + 0 * values}


NOTHING, SOMETHING = Population(), Population()


@pytest.mark.parametrize("precision", [2, 4])
@pytest.mark.parametrize("share", [0.005, 0.02, 0.1])
@pytest.mark.parametrize("noise", [0, 0.06])
def test_stopping_at_a_precision_covers_a_gain_that_few_matchups_show(precision, share, noise):
    def draw(rng, count):
        return (rng.random(count) < share) + rng.choice([-noise, noise], count)

    labs = [Coins(draw, seed, precision=precision) for seed in range(500)]
    measure, gains = Measure({}, SOMETHING, NOTHING), []
    for lab in labs:
        units = lab.units_for(lambda units, lab=lab: stats.mean(lab.results(measure, units)), measure)
        gains.append(stats.mean(lab.results(measure, units)))
    assert coverage(stats.Estimate(*np.transpose(gains)), share) >= 0.93


def test_a_score_that_few_matchups_move():
    shares = 0.01 + 0.9 * (np.random.default_rng(0).random((4_000, 96)) < 0.02)
    assert coverage(stats.mean_share(shares), 0.028) >= 0.94


@pytest.mark.parametrize("truth", [0.55, 0.57])
def test_a_claim_near_its_edge(truth):
    claim = Claim("", "", [Case(Measure({}, SOMETHING), 0.45, 0.55)])
    labs = (Coins(lambda rng, count: rng.binomial(4, truth, count) / 4, seed) for seed in range(300))
    rows = [judge(lab, claim).iloc[0] for lab in labs]
    assert 0.92 <= np.mean([row.value_low <= truth <= row.value_high for row in rows]) <= 0.98
    assert max(row.matchups for row in rows) > 8 * min(row.matchups for row in rows)


def test_what_a_claim_reports_never_decides_how_much_is_played(monkeypatch):
    monkeypatch.setattr(Coins, "for_searching", lambda lab: Coins(lambda rng, count: np.full(count, 0.9), 0))
    lab = Coins(lambda rng, count: np.full(count, 0.55), 0)
    row = judge(lab, Claim("", "", [Case(Measure({}, SOMETHING), 0.45, 0.55)])).iloc[0]
    assert row.borderline and row.matchups == lab.unit


def test_the_best_of_eight_equals():
    scores = stats.score(np.random.default_rng(0).multinomial(1_000, (0.5, 0.5, 0), (2_000, 8)))
    best = stats.Estimate(*(each.max(axis=1) for each in scores))
    assert coverage(best, 0.5) < 0.85 and coverage(best.picked_from(8), 0.5) >= 0.95


def test_the_metagames_best_reply_when_every_build_is_as_good(monkeypatch):
    class Clones:
        def __init__(self, lab, among):
            self.lab, self.names = lab.for_searching(), itertools.count()

        def search(self, population, budget, count, start=()):
            plain = {"combat": 60, "brawn": 50, "reflex": 40, "will": 40, "custom": True, "tactics": "blaster"}
            return [plain | {"name": f"Clone {next(self.names)}"} for _ in range(count)]

    monkeypatch.setattr(metagame, "BuildSearch", Clones)
    labs = (Lab(Runner(seed, threads=1, store=False), SYSTEM, Terms(seed=seed)) for seed in range(100))
    gains = stats.Estimate(*np.transpose([metagame.settle(lab, {}, 20_000).gain for lab in labs]))
    assert coverage(gains, 0) >= 0.9 and abs(gains.value.mean()) < 0.3 * gains.value.std()


def test_even_plays_as_many_fights_whatever_they_say():
    helpless = {"combat": 1, "brawn": 1, "reflex": 10, "will": 40, "custom": True, "tactics": "blaster"}
    tables = [simlab.even(SYSTEM | {"heroes": [helpless]}, score=score, fights=5_000, within=10) for score in (0, 90)]
    assert tables[0]["hits"].any() and not tables[1]["hits"].any()
    assert {*tables[0]["fights"], *tables[1]["fights"]} == {900}
