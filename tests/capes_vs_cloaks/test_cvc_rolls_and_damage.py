"""Rolls and damage with loaded dice. Every expected number is worked out from the rules."""

import pytest
from helpers.capes import dummy, fighter, loaded, user

BLAST = fighter("Blast")
ROLLS = {"roll_with_punch": True}


def stats(levels):
    return ["stats"] * levels


@pytest.mark.parametrize(
    ("combat", "aim", "hits"), [(60, 60, True), (60, 61, False), (150, 99, True), (150, 100, False)]
)
def test_an_attack_hits_at_or_under_combat_and_100_always_fails(combat, aim, hits):
    assert loaded(fighter("Blast", combat=combat), dummy(), aim=aim).hurt == 6 * hits


@pytest.mark.parametrize(("reflex", "hits"), [(60, True), (61, False)])
def test_reflex_above_combat_takes_the_worse_of_two_rolls(reflex, hits):
    assert loaded(BLAST, dummy(reflex=reflex), aim=1, second=99).hurt == 6 * hits


@pytest.mark.parametrize(("reflex", "hits"), [(30, True), (31, False)])
def test_low_reflex_is_hit_without_a_roll(reflex, hits):
    assert loaded(BLAST, dummy(reflex=reflex), aim=100).hurt == 6 * hits


def test_a_dodge_forces_a_roll_at_disadvantage_until_the_next_turn():
    # The dodger can pay for one Dodge: it covers round 2's attack, which comes before its second turn.
    dodger = fighter("Dodge", reflex=30, will=1, never=["Punch", "Second Wind"])
    fight = loaded(BLAST, dodger, 3, aim=1, second=99, rules={"dodge_cost": 1})
    assert fight.rounds_with("Villain takes 6") == [1, 3]


@pytest.mark.parametrize(
    ("reflex", "aim", "second", "hits"), [(40, 99, 1, True), (70, 99, 1, False), (70, 1, 99, True)]
)
def test_advantage_takes_the_better_roll_and_cancels_disadvantage(reflex, aim, second, hits):
    fight = loaded(user("Animal/Plant Control", "Blast"), dummy(reflex=reflex), 2, aim=aim, second=second)
    assert fight.hurt == 6 * hits


def test_energy_is_paid_for_a_miss():
    assert loaded(BLAST, dummy(), aim=100)["Hero", "energy_spent"] == 3


@pytest.mark.parametrize(
    ("attacker", "cost", "damage"),
    [
        (fighter("Punch"), 0, 2),
        (BLAST, 3, 4),
        (fighter("Blast", advances=["Blast"]), 3, 6),
        (user("Telekinesis"), 2, 4),
        (user("Telekinesis", advances=["Telekinesis"]), 2, 6),
    ],
)
def test_costs_dice_and_upgrades(attacker, cost, damage):
    fight = loaded(attacker, dummy(), die=2)
    assert (fight["Hero", "energy_spent"], fight.hurt, fight["Hero", "damage_dealt"]) == (cost, damage, damage)


@pytest.mark.parametrize(
    ("attacker", "aim", "most"),
    [(fighter("Punch"), 1, 6), (BLAST, 1, 16 + 8), (user("Telekinesis"), 1, 12 + 8), (user("Phantasm"), 99, 16)],
)
def test_the_sides_of_the_dice(attacker, aim, most):
    assert loaded(attacker, dummy(), die=100, aim=aim).hurt == most


@pytest.mark.parametrize(
    ("target", "damage"),
    [
        (dummy(advances=stats(1)), 4),
        (dummy(advances=stats(3)), 2),
        (dummy(powers=["Invulnerability"]), 4),
        (dummy(powers=["Invulnerability"], tactics=ROLLS), 4),
        (dummy(tactics=ROLLS), 3),
        (dummy(tactics=ROLLS, will=1), 5),
        (fighter(tactics=ROLLS, never=["Punch", "Roll With the Punch"]), 6),
    ],
)
def test_what_reduces_a_hit_of_6(target, damage):
    assert loaded(BLAST, target).hurt == damage


def test_toughness_counts_only_levels_above_and_invulnerability_upgrades_add_1():
    target = dummy(powers=["Invulnerability"], advances=["Invulnerability"])
    assert loaded(fighter("Blast", advances=stats(3)), target).hurt == 6 - 3


@pytest.mark.parametrize(("die", "spent"), [(1, 0), (2, 2), (3, 3)])
def test_rolling_with_the_punch_spends_nothing_that_the_minimum_would_undo(die, spent):
    assert loaded(BLAST, dummy(tactics=ROLLS), die=die)["Villain", "energy_spent"] == spent


@pytest.mark.parametrize(
    ("dealt", "brawn", "total"),
    [(7, 59, 7), (8, 59, 12), (11, 59, 15), (12, 59, 20), (8, 60, 8), (11, 60, 11), (12, 60, 16)],
)
def test_fly_back(dealt, brawn, total):
    assert loaded(BLAST, dummy(brawn=brawn), die=dealt, rules={"blast_dice": 1, "blast_sides": 20}).hurt == total


def test_fly_back_looks_at_the_reduced_hit():
    assert loaded(BLAST, dummy(tactics=ROLLS), die=5).hurt == 10 - 3


@pytest.mark.parametrize(
    ("target", "rulings", "immovable"),
    [
        (dummy(powers=["Super-Stat (Brawn)"], advances=["Blast"]), {}, False),
        (dummy(brawn=58, advances=stats(1)), {}, True),
        (dummy(brawn=58, advances=stats(1)), {"levels_are_natural": False}, False),
    ],
)
def test_immovable_looks_at_natural_brawn(target, rulings, immovable):
    fight = loaded(fighter("Blast", advances=stats(1)), target, die=4, rulings=rulings)
    assert fight.hurt == (8 if immovable else 12)


@pytest.mark.parametrize(
    ("advances", "die", "rulings", "hurt"),
    [
        ([], 3, {}, 0),
        ([], 4, {}, 8 + 4 - 10),
        ([], 7, {}, 14 + 8 - 10),
        (["Force Field"], 4, {}, 8 + 4 - 11),
        ([], 7, {"fly_back_before_field": False}, 14 - 10),
        ([], 5, {"soaked_hit_hurls": False}, 0),
        ([], 6, {"soaked_hit_hurls": False}, 12 + 8 - 10),
    ],
)
def test_a_force_field_soaks_the_total(advances, die, rulings, hurt):
    shielded = user("Force Field", reflex=50, advances=advances)
    fight = loaded(fighter("Blast", advances=stats(1)), shielded, die=die, rulings=rulings)
    assert (fight.hurt, fight["Villain", "energy_spent"]) == (hurt, 4)


def test_a_script_raises_its_force_field_again_only_once_it_is_gone():
    fight = loaded(BLAST, user("Force Field", reflex=50, never=["Punch"]), 3)
    assert (fight.rounds_with("uses Force Field"), fight.hurt) == ([1, 3], 2)


@pytest.mark.parametrize(
    ("brawn", "die", "knockout", "rulings", "out"),
    [
        (12, 3, 6, {}, True),
        (12, 3, 7, {}, False),
        (13, 3, 1, {}, False),
        (24, 4, 12, {}, True),
        (24, 4, 9, {"knockout_counts_fly_back": False}, False),
        (24, 4, 8, {"knockout_counts_fly_back": False}, True),
    ],
)
def test_knock_out(brawn, die, knockout, rulings, out):
    fight = loaded(BLAST, dummy(brawn=brawn), die=die, knockout=knockout, rulings=rulings)
    assert (fight.winner, fight["Villain", "survived"]) == (("heroes", 0) if out else ("draw", 1))


@pytest.mark.parametrize(
    ("ruling", "face", "winner"), [("hit", 12, "draw"), ("total", 12, "heroes"), ("total", 13, "draw")]
)
def test_knock_out_against_all_hp_lost(ruling, face, winner):
    assert loaded(BLAST, dummy(brawn=24), 2, knockout=face, rulings={"knockout_damage": ruling}).winner == winner


def test_a_hit_that_takes_no_hp_causes_no_knock_out_roll():
    fight = loaded(BLAST, user("Force Field", brawn=12), 2, rulings={"knockout_damage": "total"})
    assert fight.rounds_with("Knock-out roll") == [1]


@pytest.mark.parametrize(("levels", "aim", "resists"), [(0, 40, True), (0, 41, False), (2, 50, True), (2, 51, False)])
def test_a_will_save_gains_5_a_level(levels, aim, resists):
    fight = loaded(user("Phantasm"), dummy(advances=["Blast"] * levels), aim=aim, die=5)
    assert (fight.hurt, fight["Hero", "energy_spent"]) == (0 if resists else 10 - 2 * levels, 3)


@pytest.mark.parametrize("target", [dummy(powers=["Invulnerability"]), user("Force Field", reflex=50, tactics=ROLLS)])
def test_phantasm_goes_straight_to_hp(target):
    assert loaded(user("Phantasm", advances=["Phantasm"]), target, aim=99, die=6).hurt == 14


@pytest.mark.parametrize(("ignores", "hurt"), [(False, 2), (True, 6)])
def test_phantasm_and_toughness(ignores, hurt):
    fight = loaded(user("Phantasm"), dummy(advances=stats(3)), aim=99, rulings={"phantasm_ignores_toughness": ignores})
    assert fight.hurt == hurt


@pytest.mark.parametrize(("ruling", "winner"), [(True, "heroes"), (False, "draw")])
def test_phantasm_and_knock_outs(ruling, winner):
    fight = loaded(user("Phantasm"), dummy(brawn=12), aim=99, knockout=1, rulings={"phantasm_knocks_out": ruling})
    assert fight.winner == winner


def test_levels_and_super_stat_fill_the_sheet():
    hero = fighter(powers=["Super-Stat (Will)"], advances=["stats", "Super-Stat", "stats"])
    # Brawn 50 + 4, Will 40 + 4 + 15, Reflex 40 + 4, Combat 60 + 4; 15 more HP and Energy for three Levels.
    text = loaded(hero, dummy()).text
    assert "Hero (69 HP, 74 Energy) rolls initiative: [3, 3] + Reflex 44 = 50." in text
    assert "against Combat 64" in text


def test_a_henchman():
    fight = loaded(BLAST, {"kind": "henchman", "tactics": {"push": True, **ROLLS}}, 2, aim=[40, 41], die=[100, 1])
    assert "Henchman (30 HP, 0 Energy) rolls initiative: [10, 10] + Reflex 30" in fight.text
    assert (fight["Henchman", "damage_dealt"], fight["Henchman", "used Punch"], fight.hurt) == (6, 2, 24 + 2)
    assert "Second Wind" not in fight.text


@pytest.mark.parametrize(("rulings", "hurt"), [({}, 6), ({"henchman_will": 31}, 0)])
def test_a_henchmans_will(rulings, hurt):
    assert loaded(user("Phantasm"), {"kind": "henchman", "tactics": {}}, aim=31, rulings=rulings).hurt == hurt


def test_the_fix_of_flat_damage_for_blast_upgrades():
    fight = loaded(fighter("Blast", advances=["Blast"] * 3), dummy(), die=2, rules={"blast_damage_per_upgrade": 1})
    assert fight.hurt == 4 + 3


@pytest.mark.parametrize(("first", "counted"), [(1, 3), (2, 2), (5, 0)])
def test_the_fixes_for_a_villain_against_a_team(first, counted):
    rules = {"villain_hp_per_hero": 10, "villain_actions_per_hero": 1, "villain_bonus_from_hero": first}
    fight = loaded(fighter(count=3), [fighter(), {"kind": "henchman", "tactics": {}}], aim=100, rules=rules)
    for sheet in f"Villain ({50 + 10 * counted} HP", "Hero 1 (50 HP", "Henchman (30 HP":
        assert sheet in fight.text
    assert [fight[name, "used Punch"] for name in ("Villain", "Hero 1", "Henchman")] == [1 + counted, 1, 1]
    assert fight["Villain", "energy_spent"] == 0
