"""Position, with loaded dice. The field is 120 ft, so at a distance of 60 the sides start at 30 and 90."""

from unittest import mock

import pytest
from helpers.capes import auto, dummy, fighter, loaded, user

from simlab.engine.rules import Real
from simlab.games.capes_vs_cloaks.players.auto import worth

BLAST = fighter("Blast")


def flier(*actions, height=0, **keys):
    return fighter(*actions, powers=["Flight", *keys.pop("powers", [])], tactics={"keep_height": height}, **keys)


@pytest.mark.parametrize(
    ("hero", "action", "feet"),
    [
        (fighter("Punch"), "Punch", 5),
        (fighter("Grab"), "Grab", 5),
        (BLAST, "Blast", 50),
        (user("Telekinesis"), "Telekinesis", 30),
        (user("Phantasm"), "Phantasm", 60),
        (user("Mind Push"), "Mind Push", 10),
        (user("Mind Push", advances=["Mind Push"] * 2), "Mind Push", 30),
        (user("Telepathy"), "Telepathy", 60),
        (user("Telepathy", advances=["Telepathy"]), "Telepathy", 120),
        ({"kind": "henchman", "name": "Hero", "tactics": {}}, "Punch", 50),
    ],
)
def test_an_action_reaches_its_range_plus_one_move(hero, action, feet):
    uses = [loaded(hero, dummy(), distance=feet + more, length=400)["Hero", f"used {action}"] for more in (30, 31)]
    assert uses == [1, 0]


def test_a_script_moves_just_enough():
    assert "Hero moves from 30 ft to 40 ft." in loaded(BLAST, dummy(), distance=60).text
    assert "moves" not in loaded(BLAST, dummy(tactics={"actions": ["Dodge"]}), distance=50).text


@pytest.mark.parametrize("push", [False, True])
def test_a_script_with_nothing_in_range_closes_in(push):
    hero = user("Force Field", tactics={"push": push})
    assert loaded(hero, dummy(), 5, distance=100).rounds_with("uses Punch")[0] == (4 if push else 5)


def test_a_turn_has_one_move():
    hero = fighter("Blast", tactics={"push": True, "keep_distance": 80})
    assert loaded(hero, dummy(), distance=60).rounds_with("Hero moves") == [1]


def test_a_script_backs_off_to_its_distance_or_the_end_of_the_field():
    assert (
        "Hero moves from 45 ft to 25 ft"
        in loaded(fighter("Blast", tactics={"keep_distance": 50}), dummy(), distance=30).text
    )
    fight = loaded(fighter("Blast", tactics={"keep_distance": 50}), dummy(), distance=30, length=40)
    assert "Hero moves from 5 ft to 0 ft" in fight.text


def test_nobody_moves_once_the_fight_is_won():
    assert "flies" not in loaded(flier("Blast", height=40), dummy(brawn=1), distance=30).text


def test_nobody_moves_or_flies_at_close_quarters():
    fight = loaded(flier("Blast", height=40), fighter(), die=4)
    assert (fight["Hero", "energy_spent"], fight["Villain", "used Punch"], " ft" in fight.text) == (3, 1, False)


def test_a_hurl_throws_10_ft_and_standing_takes_half_the_move():
    fight = loaded(BLAST, fighter(), die=4, distance=30)
    assert "Villain lands prone at 85 ft" in fight.text
    assert "Villain moves from 85 ft to 70 ft" in fight.text


def test_a_hurl_stops_at_the_end_of_the_field_and_its_distance_is_a_ruling():
    assert "prone at 40 ft" in loaded(BLAST, dummy(), die=4, distance=30, length=40).text
    assert "prone at 100 ft" in loaded(BLAST, dummy(), die=4, distance=30, rulings={"hurl_distance": 25}).text


def test_arms_reach_is_a_ruling():
    assert loaded(fighter(), dummy(), distance=40, rulings={"reach": 10}).hurt == 3


@pytest.mark.parametrize(("advances", "feet"), [([], 120), (["Flight"], 240), (["Flight"] * 2, 480)])
def test_a_flying_move(advances, feet):
    fights = [loaded(flier(advances=advances), dummy(), distance=feet + more, length=1_000) for more in (5, 6)]
    assert [(fight["Hero", "used Punch"], fight["Hero", "energy_spent"]) for fight in fights] == [(1, 1), (0, 1)]


def test_flight_costs_1_a_round_and_a_flier_with_no_energy_lands():
    fight = loaded(flier("Dodge", height=40, will=3, never=["Second Wind"]), fighter(), 4, distance=30)
    assert (fight["Hero", "energy_spent"], fight.rounds_with("lands"), fight.rounds_with("uses Punch")) == (3, [4], [4])


def test_a_flier_keeps_the_fare_from_its_action():
    fight = loaded(flier("Blast", will=3, never=["Second Wind", "Punch"]), dummy(), distance=100)
    assert fight["Hero", "used Blast"] == 0


def test_a_slow_flier_cant_climb_and_cover_a_walk_at_once():
    fight = loaded(flier("Blast", height=40), dummy(), distance=80, rules={"flight_move": 10})
    assert "Hero moves from 20 ft to 50 ft" in fight.text


@pytest.mark.parametrize(("ceiling", "blasts"), [(50, 1), (60, 0)])
def test_the_ceiling_decides_whether_blast_reaches_a_flier_with_phantasm(ceiling, blasts):
    fight = loaded(flier("Phantasm", powers=["Phantasm"], height=60), BLAST, distance=30, ceiling=ceiling)
    assert (fight["Hero", "used Phantasm"], fight["Villain", "used Blast"]) == (1, blasts)


def test_the_gap_is_the_larger_of_distance_and_height():
    fight = loaded(flier("Dodge", height=40), BLAST, distance=50)
    assert (fight["Villain", "used Blast"], "Villain moves" in fight.text) == (1, False)


def test_a_hurl_grounds_a_flier():
    fight = loaded(flier("Dodge", height=40), [BLAST, fighter()], die=4, distance=20)
    assert fight["Villain 2", "used Punch"] == 1


@pytest.mark.parametrize("grounds", [True, False])
def test_a_hold_grounds_fliers(grounds):
    fight = loaded(flier("Dodge", height=40), flier("Grab"), 2, distance=30, rulings={"hold_grounds_fliers": grounds})
    assert ("Villain holds Hero" in fight.text, "Hero stays 40 ft up" in fight.text) == (True, not grounds)


def test_nobody_in_a_hold_moves():
    keeps = {"keep_distance": 50}
    assert loaded(fighter("Grab", tactics=keeps), dummy(tactics=keeps), 2, distance=4).rounds_with("moves") == []


@pytest.mark.parametrize(("advances", "spot"), [([], 132), (["Blink"], 162)])
def test_blink_goes_30_ft_and_30_more_an_upgrade(advances, spot):
    fight = loaded(fighter("Grab", reflex=50), user("Blink", advances=advances), distance=4, length=200)
    assert f"Villain reappears at {spot} ft" in fight.text


@pytest.mark.parametrize("may_move", [True, False])
def test_the_controlled_stand_frozen_with_no_ally_in_reach(may_move):
    puppet = fighter(will=2, brawn=10, never=["Second Wind"], tactics={"keep_distance": 50})
    ally = dummy(reflex=60, tactics={"keep_distance": 40})
    fight = loaded(user("Mind Push"), [puppet, ally], aim=50, distance=10, rulings={"controlled_may_move": may_move})
    assert (fight.hurt, len(fight.rounds_with("Villain 1 moves"))) == (3 * may_move, may_move)


@pytest.fixture
def hunts_creatures():
    with mock.patch.object(worth, "creature_hunt_worth", lambda *_: Real(1e4)):
        yield


@pytest.mark.usefixtures("hunts_creatures")
@pytest.mark.parametrize(
    ("advances", "rules", "helped"), [([], {}, 0), (["Animal/Plant Control"], {}, 1), ([], {"creature_hp": 4}, 1)]
)
def test_a_creature_has_1_hp_and_more_of_them_last_longer(advances, rules, helped):
    master = user("Animal/Plant Control", "Punch", advances=advances)
    fight = loaded(master, auto(never=["Push"]), 2, aim=100, rules=rules)
    assert (len(fight.rounds_with("with advantage")), fight["Hero", "damage_taken"]) == (helped, 0)


@pytest.mark.usefixtures("hunts_creatures")
def test_a_quick_creature_takes_a_roll_to_hit():
    master, hunter = user("Animal/Plant Control"), auto(never=["Push"])
    fights = [loaded(master, hunter, aim=aim, rulings={"creature_reflex": 31}) for aim in (60, 61)]
    assert ["the creature is down" in fight.text for fight in fights] == [True, False]


@pytest.mark.usefixtures("hunts_creatures")
def test_a_creature_is_within_reach_from_30_ft_beyond_its_master():
    master = user("Animal/Plant Control", never=["Punch"])
    fights = [loaded(master, auto(), distance=distance) for distance in (65, 66)]
    assert ["a creature of Hero" in fight.text for fight in fights] == [True, False]


def test_each_encounter_has_its_own_distance():
    day = [{"villains": [dummy(brawn=1)]}, {"villains": [dummy(brawn=1)], "distance": 100}]
    fight = loaded(BLAST, rounds=3, distance=20, encounters=day)
    assert "at 50 ft, and the villains at 70 ft" in fight.text
    assert "at 10 ft, and the villains at 110 ft" in fight.text
    assert fight.rounds == 1 + 2
