"""On spaces small enough to enumerate, each search finds what enumeration does."""

import itertools
import tomllib

import numpy as np
import pandas as pd
import pytest

import simlab
from simlab.search.metagame import equilibrium
from simlab.search.race import race
from simlab.search.rule_search import Axis, RuleSearch
from simlab.stats import score_of

SETTING = {"system": "capes-vs-cloaks", "distance": 0}
PLAIN = {"combat": 60, "brawn": 50, "reflex": 40, "will": 40, "powers": ["Utility Belt", "Disguise"]}
SCRIPTED = PLAIN | {"tactics": "blaster"}
AMONG = {"powers": PLAIN["powers"], "brawn": [58, 61], "reflex": [29, 32], "will": [36, 45]}


def every_build():
    spans = (range(least, most + 1) for least, most in (AMONG[stat] for stat in ("brawn", "reflex", "will")))
    builds = pd.DataFrame(itertools.product(*spans), columns=["brawn", "reflex", "will"])
    return builds.assign(combat=190 - builds.sum(axis=1), tactics="blaster")


def scores(heroes, villains, fights):
    """Each of the heroes against each of the villains."""
    a, b = np.array(list(itertools.product(range(len(heroes)), range(len(villains))))).T
    sides = [side.iloc[rows].reset_index(drop=True).assign(custom=True) for side, rows in ((heroes, a), (villains, b))]
    return simlab.matchups(*sides, fights, setting=SETTING, seed=99)["score"].to_numpy().reshape(len(heroes), -1)


def test_a_race_finds_the_best_coin_and_spends_little_on_the_worst():
    rng, chances, spent = np.random.default_rng(0), np.linspace(0.2, 0.7, 26), np.zeros(26)

    def play(numbers, fights):
        spent[numbers] += fights
        wins = rng.binomial(fights, chances[numbers])
        return np.column_stack([wins, fights - wins, 0 * wins])

    assert race(26, play, score_of, 60_000)[0] == 25
    assert spent.sum() <= 60_000 and spent[0] < spent[25] / 3


def test_best_finds_the_enumerated_best():
    foe = pd.DataFrame([{key: SCRIPTED[key] for key in every_build()}])
    enumerated = scores(every_build(), foe, 30_000)
    found = simlab.best(SETTING | {"villains": [SCRIPTED]}, among=AMONG, tactics="blaster", fights=1_000_000)
    assert np.ptp(enumerated) > 0.15
    assert scores(found[list(foe.columns)][:1], foe, 200_000)[0, 0] > enumerated.max() - 0.01
    assert found["score"][0] == pytest.approx(enumerated.max(), abs=0.02)


def test_best_is_as_strong_as_the_known_exploit():
    known = {
        "combat": 10,
        "brawn": 60,
        "reflex": 60,
        "will": 60,
        "power 1": "Phantasm",
        "power 2": "Super-Stat (Reflex)",
    }
    benchmark = simlab.study("sweep", heroes=[{"builds": {"roster": [known]}}], villains=[{}], precision=0.5)
    assert simlab.best(fights=1_500_000)["score_high"][0] >= benchmark["score_low"][0]


def test_the_equilibrium_of_a_weighted_rock_paper_scissors():
    edges = np.array([[0, -1, 2], [1, 0, -3], [-2, 3, 0]])
    assert equilibrium(0.5 + edges / 10) == pytest.approx([3 / 6, 2 / 6, 1 / 6], abs=1e-4)


def test_no_enumerated_build_gains_on_the_metagame():
    mix = simlab.metagame(SETTING, among=AMONG, tactics="blaster", fights=4_000_000).drop_duplicates("name")
    assert mix["weight"].sum() == pytest.approx(1, abs=1e-3)
    replies = scores(every_build(), mix[list(every_build().columns)], 10_000) @ mix["weight"].to_numpy()
    assert replies.max() < 0.53


def test_even_proposes_scenarios_that_give_the_wanted_score():
    found = simlab.even(SETTING | {"heroes": [PLAIN | {"count": 2}]}, score=65)
    hits = found[found["hits"]]
    assert len(hits) >= 2
    for scenario in hits["scenario"]:
        assert simlab.fight(tomllib.loads(scenario), 10_000, seed=5).score.value == pytest.approx(0.65, abs=0.035)


def test_even_says_when_nothing_can():
    helpless = PLAIN | {"custom": True, "brawn": 1, "reflex": 10, "combat": 1, "tactics": "blaster"}
    found = simlab.even(SETTING | {"heroes": [helpless]}, fights=20_000)
    assert not found["hits"].any()
    assert simlab.findings(found)[0].startswith("Nothing found")


def test_the_lattice_finds_the_smallest_fix_that_enumeration_does():
    axes = [Axis("a", 10, 0, 30), Axis("b", 2, 0, 6), Axis("c", 50, 30, 70)]
    search = RuleSearch(axes)

    def miss(point):
        return abs(0.02 * point[0] + 0.05 * point[1] + 0.001 * point[2] - 0.5) - 0.012

    search.explore(lambda points: list(map(miss, points)), lambda: len(search.misses) < 2_000, 1, 0)
    everything = itertools.product(*(range(axis.least, axis.most + 1) for axis in axes))
    assert search.fixes(0)[0] == min((point for point in everything if miss(point) <= 0), key=search.size)


def tuned(between, **spoilt):
    scenario = {"heroes": [SCRIPTED], "villains": [{"kind": "henchman", "count": 4, "tactics": "blaster"}]}
    target = {"kind": "sweep", "scenario": scenario, "between": between}
    ranges = {"blast_sides": [2, 12], "push_cost": [4, 6]}
    keys = {"tactics": "blaster", "side_effects": False, "fights": 2_000_000}
    return simlab.tune(SETTING | {"rules": spoilt}, targets=[target], ranges=ranges, **keys)


def test_tune_restores_a_spoilt_number():
    standing = tuned([0, 100])
    assert simlab.findings(standing)[0] == "The rules meet every target as they stand."
    printed = 100 * standing["value"][0]
    proposal = tuned([printed - 2, printed + 2], blast_sides=4).query("proposal == 1").iloc[0]
    assert proposal["fixes"]
    assert tomllib.loads(proposal["rules"]) == {"rules": {"blast_sides": 8}}


def test_tune_gives_the_nearest_when_nothing_fixes_it():
    found = tuned([100, 100])
    assert not found["fixes"].any()
    assert tomllib.loads(found["rules"].iloc[-1])["rules"]["blast_sides"] >= 11
    assert simlab.findings(found)[0].startswith("No change found meets every target; the nearest")


def test_tactics_nears_the_exact_best_reply_and_its_scenario_plays_so():
    found = simlab.tactics(
        SETTING | {"heroes": [SCRIPTED | {"never": ["Grab"]}], "villains": [SCRIPTED]}, fights=300_000
    )
    assert found["score"][0] == pytest.approx(0.5, abs=0.015)
    assert 0.64 < found["score"][1] < 0.7029 + 0.015
    again = simlab.fight(tomllib.loads(found["scenario"][1]), 50_000, seed=3)
    assert again.score.value == pytest.approx(found["score"][1], abs=0.015)


def test_a_budget_in_seconds_repeats_from_its_fights():
    keys = {"among": AMONG, "tactics": "blaster"}
    timed = simlab.best(SETTING | {"villains": [SCRIPTED]}, seconds=1, **keys)
    again = simlab.best(SETTING | {"villains": [SCRIPTED]}, fights=timed.attrs["budget"], **keys)
    pd.testing.assert_frame_equal(timed, again)
