"""Whole fights: the reference cases, fairness, the limits, and `auto`."""

import json
import math
from pathlib import Path

import numpy as np
import pytest
from helpers.capes import auto, dummy, fighter, scenario
from helpers.capes_brawls import BRAWLS, OPTIONAL_RULINGS, team
from helpers.fights import matchups_of, numbers_of, totals

import simlab
from simlab.engine.playthrough import interpret
from simlab.engine.run import play

CASES = sorted((Path(__file__).parents[1] / "cases" / "capes-vs-cloaks").glob("*.toml"))
DEVIATIONS = 4.2


def assert_same_in_python(table, fights):
    matchups = matchups_of(table)
    counts = play(matchups, range(fights), threads=1, tallies=True)
    assert numbers_of(counts) == numbers_of(interpret(matchups, range(fights), tallies=True))
    return counts


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.stem)
def test_a_reference_case(case):
    right = json.loads(case.with_suffix(".json").read_text())
    found = simlab.fight(case, 100_000, tallies=False, threads=1).summary()
    error = DEVIATIONS * math.sqrt(1 / right["fights"] + 1 / found["fights"])
    for outcome, count in right["wins"].items():
        rate = count / right["fights"]
        margin = error * math.sqrt(rate * (1 - rate)) + 2 / found["fights"]
        assert found["wins"][outcome] / found["fights"] == pytest.approx(rate, abs=margin), outcome
    assert found["mean_rounds"] == pytest.approx(right["mean_rounds"], abs=error * right["sd_rounds"])


@pytest.mark.parametrize("case", CASES[::8], ids=lambda case: case.stem)
def test_python_and_compiled_agree_on_a_reference_case(case):
    assert_same_in_python(case, 8)


@pytest.mark.parametrize("name", BRAWLS)
def test_python_and_compiled_play_the_same_fights(name):
    assert_same_in_python(BRAWLS[name], 24)


@pytest.mark.parametrize(("style", "distance"), [("script", 0), ("script", 45), ("auto", 0), ("auto", 35)])
def test_mirrors_are_even_and_neither_side_has_an_edge(style, distance):
    fights, (a, b, c, d) = 60_000, team(style)
    margin = DEVIATIONS * 0.5 / math.sqrt(fights)
    pairings = ([a, b], [a, b]), ([a, b], [c, d]), ([c, d], [a, b])
    setting = {"distance": distance, "rulings": OPTIONAL_RULINGS}
    mirror, one, other = (totals(scenario(*sides, **setting), fights).score for sides in pairings)
    assert mirror == pytest.approx(0.5, abs=margin)
    assert one + other == pytest.approx(1, abs=margin * math.sqrt(2))


def test_ties_in_initiative_favour_no_side_and_no_place_in_the_list():
    """Every fight is a tie among six, and the first to act fells somebody."""
    killer = fighter("Punch", brawn=1, reflex=30, count=3, tactics={"target": "random"})
    result = totals(scenario(killer, killer, rules={"initiative_dice": 0}), 2_000_000)
    survived = np.array([result[name, "survived"] for name in result.lineup.names]) / 2e6
    assert result.score == pytest.approx(0.5, abs=DEVIATIONS * 0.5 / math.sqrt(2e6))
    assert survived == pytest.approx(survived.mean(), abs=DEVIATIONS * 0.5 / math.sqrt(2e6))


@pytest.mark.parametrize("style", ["casual", "auto"])
def test_the_order_of_a_list_gives_no_edge(style):
    heroes, fights = [fighter(tactics=style, brawn=brawn, combat=110 - brawn) for brawn in (31, 44, 57)], 60_000
    boss = fighter(tactics=style, advances=["Blast"] * 2)
    one, other = (totals(scenario(side, boss), fights).score for side in (heroes, heroes[::-1]))
    assert 0.1 < one < 0.97 and one == pytest.approx(other, abs=DEVIATIONS * math.sqrt(0.5 / fights))


def test_120_fighters():
    side = fighter("Blast", count=60, brawn=2, tactics={"target": "random"})
    assert_same_in_python(scenario(side, side, round_limit=1), 2)
    assert totals(scenario(side, side), 4_000).score == pytest.approx(0.5, abs=DEVIATIONS * 0.5 / math.sqrt(4_000))


@pytest.mark.parametrize("tactics", ["blaster", "auto"])
@pytest.mark.parametrize(("level", "stat"), [(30, 1_000), (100, 5_000)])
def test_the_largest_fighters_overflow_nothing(tactics, level, stat):
    giant = fighter(tactics=tactics, powers=["Flight", "Phantasm", "Force Field"], advances=["Blast"] * level)
    giant |= dict.fromkeys(["combat", "brawn", "reflex", "will"], stat)
    table = scenario([giant, auto()], giant, distance=10_000, length=10_000, ceiling=10_000, rules={"move": 10_000})
    assert assert_same_in_python(table | {"round_limit": 15}, 4).tallies[0, :, 2].max() >= stat


@pytest.mark.parametrize("rounds", [1_000, 10_000])
def test_the_longest_fights(rounds):
    """A certain 2 HP a round fells 2N HP in round N, and leaves a draw against one more."""
    rules = {"punch_sides": 1, "knockout_percent": 0, "hp_per_level": 1_000}
    levels = {"advances": ["Blast"] * 5} if rounds > 5_000 else {}
    hero = fighter("Punch", **levels)
    hp = min(2 * rounds, 10_000)
    victim = dummy(reflex=10, brawn=hp - 5_000 * bool(levels), **levels)
    won = totals(scenario(hero, victim, rules=rules, round_limit=rounds), 64)
    assert won.counts.lengths[hp // 2] == won.outcomes[0] == 64 and won["Villain", "damage_taken"] == 64 * hp
    drawn = totals(scenario(dummy(), victim, rules=rules, round_limit=rounds), 64)
    assert drawn.counts.by_matchup[0].tolist() == [0, 0, 64, 64 * rounds, 64 * rounds**2]


def test_a_day_gets_harder_with_each_encounter():
    encounter = {"villains": [{"kind": "henchman", "count": 4}]}
    one, two, three = (totals(scenario(auto(), encounters=[encounter] * count), 5_000).score for count in (1, 2, 3))
    assert one > two + 0.05 > three + 0.1
    assert one == totals(scenario(auto(), encounter["villains"]), 5_000).score


def test_auto_follows_the_house_rules():
    duel = scenario(auto("Telekinesis"), auto())
    usual, dear = (totals(duel | {"rules": {"blast_cost": cost}}, 2_000) for cost in (3, 6))
    assert dear["Hero", "used Blast"] < usual["Hero", "used Blast"] * 0.9
    assert dear["Hero", "used Telekinesis"] > usual["Hero", "used Telekinesis"]


@pytest.mark.parametrize("denied", ["Blast", "Phantasm", "Push"])
def test_auto_never_does_what_it_is_denied(denied):
    powers = ["Phantasm"] * (denied == "Phantasm")
    free, barred = (totals(scenario(auto(*powers, never=never), auto()), 1_000) for never in ([], [denied]))
    assert barred["Hero", f"used {denied}"] == 0 < free["Hero", f"used {denied}"]


@pytest.mark.parametrize("distance", [0, 30])
@pytest.mark.parametrize("style", ["blaster", "casual"])
def test_auto_beats_a_simple_style_in_a_mirror(style, distance):
    assert totals(scenario(auto(), fighter(tactics=style), distance=distance), 20_000).score > 0.52
