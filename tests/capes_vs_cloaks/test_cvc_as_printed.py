"""Small fights in which a careless reading of the book shows."""

import tomllib
from pathlib import Path

import pytest
from helpers.capes import dummy, fighter, loaded, user
from helpers.fights import totals, watched

import simlab

FAULTS = Path(__file__).parents[1] / "cases" / "faults"


def case(name, **changes):
    return tomllib.loads((FAULTS / f"{name}.toml").read_text("utf-8")) | changes


@pytest.mark.parametrize("pair", ["", "carpg-"])
def test_heroes_of_equal_hp_may_be_listed_either_way_round(pair):
    ab, ba = (simlab.fight(case(f"order/{pair}{order}"), 100_000).score.value for order in ("ab", "ba"))
    assert ab == pytest.approx(ba, abs=0.01)


def test_the_lot_has_nothing_to_do_with_who_wins_a_tie_for_initiative():
    """The villain acts last, and fells one of two equal heroes. That is the first to have acted half the time."""
    table = case("rules/read-wasted", round_limit=1, rules={"initiative_dice": 0})
    table["heroes"] = [fighter("Dodge", brawn=1, count=2)]
    table["villains"] = [fighter("Blast", reflex=10, combat=100)]
    first_falls = 0
    for number in range(200):
        lines = [line for _, line in watched(table, number).lines if " uses " in line]
        first_falls += f"on {lines[0].split(' uses')[0]} " in lines[2]
    assert 70 < first_falls < 130


def test_a_force_field_lasts_into_the_next_encounter():
    henchman = {"villains": [{"kind": "henchman", "tactics": {"actions": []}, "never": ["Punch"]}]}
    played = loaded(user("Force Field", "Blast"), rounds=9, die=8, encounters=[henchman] * 2)
    assert played.winner == "heroes" and played["Hero", "used Force Field"] == 1


def test_a_fighter_that_loses_its_action_stands_frozen():
    frozen = 0
    for number in range(20):
        played = watched(case("rules/frozen-moves"), number)
        rounds = set(played.rounds_with("Puppet is controlled, and must"))
        frozen += len(rounds)
        assert not rounds & set(played.rounds_with("Puppet moves"))
    assert frozen > 10


def test_a_fighter_that_makes_its_forced_attack_still_has_its_move():
    puppet = fighter("Blast", reflex=35, tactics={"keep_distance": 30}, name="Puppet")
    pusher = user("Mind Push", reflex=90, tactics={"target": "first"})
    played = loaded(pusher, [puppet, dummy(reflex=10)], aim=99, distance=10)
    assert "Puppet uses Blast on Villain" in played.text and "Puppet moves" in played.text


def test_a_creature_does_not_help_against_its_masters_ally():
    forced = 0
    for number in range(20):
        lines = [line for _, line in watched(case("rules/forced-attack"), number).lines]
        rolls = [lines[k + 1] for k, line in enumerate(lines) if line.startswith("Wisp uses Blast on Ally")]
        forced += len(rolls)
        assert not any("with advantage" in line for line in rolls)
    assert forced > 10


def test_a_hit_without_a_roll_does_not_use_up_a_read():
    played = loaded(user("Telepathy", "Blast"), dummy(reflex=30, brawn=500), rounds=4, aim=99)
    assert (played["Hero", "used Telepathy"], played["Hero", "used Blast"]) == (1, 3)


def test_the_foe_that_a_creature_engages_can_reach_it_however_high_its_master_flies():
    low, high = (totals(case("rules/creature-aloft", ceiling=ceiling), 20_000).score for ceiling in (35, 40))
    assert high == pytest.approx(low, abs=0.02)
    assert any("a creature of Falconer" in watched(case("rules/creature-aloft"), k).text for k in range(5))
