"""Dice as tables write them, in a user's game, against icepool's exact odds."""

import icepool
import numpy as np
import pytest
from helpers.fights import numbers_of
from icepool import d

import simlab
from simlab.engine.formulas import read_dice
from simlab.engine.playthrough import interpret
from simlab.engine.run import play

GAME = """
from simlab import Fighter, Rules, dice, number, small_game, throw

class Thrower(Fighter):
    health = number(30, "Hit points", 1, 1_000)
    initiative = number(0, "Goes first")
    damage = dice("0", "Damage")

class HouseRules(Rules):
    extra = dice("0", "Added to a hero's damage")

def turn(me, foe, rules):
    if me.is_hero:
        foe.hp -= throw(me.damage) + throw(rules.extra)

GAME = small_game("throws", Thrower, turn, HouseRules)
"""
ROLLS = {
    "2d6+3": 2 @ d(6) + 3,
    "1d8 + 1D6": d(8) + d(6),
    "4d6kh3": d(6).highest(4, 3),
    "2d20kl1+2": d(20).lowest(2, 1) + 2,
    "2d20kh": d(20).highest(2, 1),
    "5d4kl3+3d3k2": d(4).lowest(5, 3) + d(3).highest(3, 2),
    "2d6!": 2 @ d(6).explode(depth=9),
    "d%": d(100),
    "d20\u22121d4+5": d(20) - d(4) + 5,
    "7": icepool.Die([7]),
}
TRIES = 40_000


@pytest.fixture(scope="module")
def duel(tmp_path_factory):
    """One throw, at a foe with that much HP."""
    (file := tmp_path_factory.mktemp("throws") / "throws.py").write_text(GAME)
    system = simlab.register(file)

    def scenario(roll, health=9, **rules):
        sides = {"heroes": [{"damage": roll}], "villains": [{"health": health}]}
        return {"system": system, "rules": {"round_limit": 1} | rules, **sides}

    return scenario


def reaches(scenario):
    return simlab.fight(scenario, TRIES, tallies=False).outcomes["rate"][0]


@pytest.mark.parametrize("roll", ROLLS)
def test_each_roll_has_icepools_odds(duel, roll):
    exact = ROLLS[roll]
    for total in np.unique(np.linspace(max(exact.min_outcome(), 1), min(exact.max_outcome(), 100) + 1, 40, dtype=int)):
        chance = float(exact.probability(">=", int(total)))
        assert abs(reaches(duel(roll, int(total))) - chance) <= 4.5 * (chance * (1 - chance) / TRIES) ** 0.5 + 3 / TRIES


def test_a_house_rule_is_a_roll_of_other_dice(duel):
    chance = float((2 @ d(6).highest(2, 1)).probability(">=", 11))
    assert reaches(duel("2d6kh1", 11, extra="2d6kh1")) == pytest.approx(chance, abs=0.01)


def test_python_throws_the_same(duel):
    matchups = simlab.load(duel("4d6kh3+2d4!-3d6kl2+1", 200, extra="d3!", round_limit=9)).lineup.matchups
    assert numbers_of(interpret(matchups, range(20), tallies=True)) == numbers_of(
        play(matchups, range(20), tallies=True)
    )


def test_rosters_and_sweeps_take_rolls(duel, tmp_path):
    (roster := tmp_path / "party.csv").write_text(
        "Name,Health,Damage\nA,9,7 (2d6)\nB,9,4d6kh3 (fire)\nC,9,5\nD,9,d8!\n"
    )
    heroes = simlab.load(duel("1") | {"heroes": str(roster)}).heroes
    assert [hero.damage for hero in heroes] == ["2d6", "4d6kh3", "5", "d8!"]
    roster.write_text("Name,Health,Damage\nA,9,(2d6)+3\n")
    with pytest.raises(simlab.InputError, match="not a roll"):
        simlab.load(duel("1") | {"heroes": str(roster)})
    table = simlab.sweep(duel("1", 6), vary={"heroes.damage": ["1d4", "1d10", "6"]})
    assert table["win"].tolist() == pytest.approx([0, 0.5, 1], abs=0.03)
    system = duel("1")["system"]
    assert '# damage = "0"' in simlab.new(system) and "extra" in simlab.rules(system)["name"].tolist()
    assert len(simlab.study("level-gap", system=system, teams=[1], gaps=[0], precision=9)) == 1


@pytest.mark.parametrize(
    "text",
    [
        "",
        "d",
        "2d6+",
        "2 6",
        "2d6x2",
        "1d1!",
        "2d6!kh1",
        "2d6kh3",
        "2d6kh0",
        "0d6",
        "101d2",
        "11d1000",
        "d4+" * 5 + "d4",
    ],
)
def test_what_is_no_roll_is_refused(text):
    with pytest.raises(simlab.InputError):
        read_dice(text)


def test_the_error_names_the_field(duel):
    with pytest.raises(simlab.InputError, match=r"damage.*2x6"):
        simlab.load(duel("2x6"))
