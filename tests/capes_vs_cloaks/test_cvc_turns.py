"""Turns, scripts, holds, mind powers and days, with loaded dice."""

import pytest
from helpers.capes import dummy, fighter, loaded, user

BLAST, GRAB = fighter("Blast"), fighter("Grab")
PUSH = {"push": True}


def test_the_higher_initiative_acts_first_and_the_fight_ends_at_once():
    fight = loaded(fighter("Blast", brawn=12), fighter("Blast", brawn=12, reflex=41), 5)
    assert (fight.winner, fight.rounds, fight["Hero", "used Blast"]) == ("villains", 2, 1)


def test_a_fight_that_outlasts_the_limit_is_a_draw_of_that_length():
    assert (loaded(BLAST, dummy(brawn=19), 3).winner, loaded(BLAST, dummy(brawn=19), 3).rounds) == ("draw", 3)
    assert (loaded(BLAST, dummy(brawn=18), 3).winner, loaded(BLAST, dummy(brawn=18), 3).rounds) == ("heroes", 3)


@pytest.mark.parametrize(("target", "die", "hit"), [("weakest", 1, 2), ("first", 3, 1), ("random", 3, 3)])
def test_a_scripts_target(target, die, hit):
    foes = [dummy(brawn=50), dummy(brawn=40), dummy(brawn=40)]
    fight = loaded(fighter("Blast", tactics={"target": target}), foes, target_die=die)
    assert fight[f"Villain {hit}", "damage_taken"] == fight.hurt == 6


def test_a_random_target_is_one_of_the_standing():
    fight = loaded(fighter("Blast", tactics={"target": "random"}), [dummy(brawn=1), dummy(), dummy()], 2)
    assert fight["Villain 2", "damage_taken"] == 6


def test_a_script_falls_down_its_list_to_a_punch():
    hero = fighter("Blast", "Telekinesis", powers=["Telekinesis"], will=5, never=["Second Wind"])
    fight = loaded(hero, dummy(), 3)
    assert [fight.rounds_with(f"uses {name}") for name in ("Blast", "Telekinesis", "Punch")] == [[1], [2], [3]]


def test_best_attack_is_the_one_that_does_most():
    for combat, best in (10, "Phantasm"), (90, "Blast"):
        assert loaded(fighter("best attack", powers=["Phantasm"], combat=combat), dummy())["Hero", f"used {best}"] == 1


@pytest.mark.parametrize(
    ("actions", "will", "pushes", "spent"),
    [(["Blast"], 11, 1, 11), (["Blast"], 10, 0, 3), (["Blast", "Punch"], 10, 1, 8), (["Dodge"], 40, 0, 0)],
)
def test_a_script_pushes_when_its_list_still_offers_an_action(actions, will, pushes, spent):
    fight = loaded(fighter(*actions, will=will, tactics=PUSH), dummy())
    assert (fight["Hero", "used Push"], fight["Hero", "energy_spent"]) == (pushes, spent)


def test_a_push_picks_its_target_anew():
    fight = loaded(fighter("Blast", tactics=PUSH), [dummy(brawn=6), dummy()])
    assert (fight["Villain 1", "survived"], fight["Villain 2", "damage_taken"]) == (0, 6)


@pytest.mark.parametrize(("face", "pushes"), [(15, 1), (16, 0)])
def test_a_script_may_push_by_chance(face, pushes):
    hero = fighter("Blast", tactics={"push": True, "push_percent": 15})
    assert loaded(hero, dummy(), push_die=face)["Hero", "used Push"] == pushes


@pytest.mark.parametrize("allowed", [True, False])
@pytest.mark.parametrize("actions", [("Dodge", "Blast"), ("Force Field", "Dodge")])
def test_dodge_with_push(actions, allowed):
    hero = fighter(*actions, powers=["Force Field"], tactics=PUSH)
    assert loaded(hero, dummy(), rulings={"dodge_with_push": allowed})["Hero", "used Push"] == allowed


@pytest.mark.parametrize(
    ("keys", "energy"),
    [({"will": 59}, 29 + 20), ({"will": 60}, 60), ({"will": 50, "powers": ["Super-Stat (Will)"]}, 30 + 20)],
)
def test_second_wind_comes_once_and_refills_the_bottomless(keys, energy):
    hero = fighter("Blast", tactics={"second_wind_below": 31}, **keys)
    fight = loaded(hero, dummy(), 4, rules={"blast_cost": 30})
    assert fight.rounds_with("Second Wind") == fight.rounds_with(f"Second Wind, and has {energy} Energy") == [2]


def test_second_wind_comes_under_the_threshold_and_never_passes_full():
    assert loaded(fighter("Blast", will=11), dummy(), 3).rounds_with("Second Wind, and has 11 Energy") == [3]


@pytest.mark.parametrize("any_time", [True, False])
def test_second_wind_at_any_moment(any_time):
    hero, foe = fighter("Blast", will=10, tactics=PUSH), dummy(will=10, reflex=50, tactics={"roll_with_punch": True})
    fight = loaded(hero, foe, rulings={"second_wind_any_time": any_time})
    assert (fight["Hero", "used Push"], "Villain takes a Second Wind" in fight.text) == (any_time, any_time)


def test_a_grab_needs_a_roll_even_against_low_reflex():
    assert "holds" not in loaded(GRAB, dummy(reflex=10), aim=61).text
    assert "Hero holds Villain" in loaded(GRAB, dummy(reflex=10), aim=60).text


def test_nobody_in_a_hold_attacks_until_a_brawn_save_ends_it_for_free():
    fight = loaded(fighter("Grab", "Blast"), BLAST, 3, brawn_save=[51, 51, 50])
    assert (fight.rounds_with("uses Blast"), fight.rounds_with("uses Punch")) == ([3], [])
    assert fight["Villain", "used Blast"] == 1


def test_breaking_free_may_take_the_action():
    fight = loaded(GRAB, fighter("Blast", tactics=PUSH), brawn_save=1, rulings={"breaking_free_takes_action": True})
    assert (fight["Villain", "used Blast"], fight["Villain", "used Push"]) == (1, 1)


@pytest.mark.parametrize(("ruling", "face", "free"), [(False, 51, False), (True, 60, True), (True, 61, False)])
def test_resolve_on_brawn_saves(ruling, face, free):
    fight = loaded(GRAB, dummy(advances=["Blast"] * 2), brawn_save=face, rulings={"resolve_on_brawn_saves": ruling})
    assert ("breaks free" in fight.text) == free


@pytest.mark.parametrize("attacks", [True, False])
@pytest.mark.parametrize("power", ["Phantasm", "Mind Push"])
def test_mind_powers_in_a_hold(power, attacks):
    fight = loaded(GRAB, user(power), rulings={"mind_powers_are_attacks": attacks})
    assert fight["Villain", f"used {power}"] == (not attacks)


def test_a_script_doesnt_grab_a_target_in_a_hold():
    fight = loaded(fighter("Grab", "Blast", count=2), dummy())
    assert (fight["Hero 2", "used Grab"], fight.hurt) == (0, 6)


@pytest.mark.parametrize(
    ("die", "rulings", "ends"), [(3, {}, False), (4, {}, True), (4, {"hurl_ends_hold": False}, False)]
)
def test_a_hurl_ends_a_hold(die, rulings, ends):
    for third_on_held in True, False:
        heroes, villains = [fighter("Grab", reflex=50, brawn=40)], [fighter("Blast", reflex=35)]
        (heroes if third_on_held else villains).append(fighter("Blast", name="Third"))
        fight = loaded(heroes, villains, die=die, rulings=rulings)
        assert fight["Villain", "used Blast"] == ends


def test_a_hold_ends_when_the_holder_goes_down():
    heroes = [fighter("Grab", reflex=50, brawn=6), dummy()]
    assert loaded(heroes, [fighter("Blast", reflex=35), BLAST])["Villain 1", "used Blast"] == 1


def test_a_script_blinks_only_out_of_a_hold():
    fight = loaded(fighter("Grab", never=["Punch"]), user("Blink", "Blast", tactics=PUSH), 2, aim=[100, 1])
    assert (fight.rounds_with("uses Blink"), fight.rounds_with("uses Blast")) == ([2], [1, 1, 2])
    assert fight["Villain", "energy_spent"] == 11 + 10


@pytest.mark.parametrize(("will", "attack", "damage"), [(40, "Blast", 6), (2, "Punch", 3)])
def test_the_controlled_attack_their_weakest_ally(will, attack, damage):
    puppet = dummy(name="Puppet", combat=99, will=will, brawn=10) | {"never": ["Second Wind"]}
    fight = loaded(user("Mind Push"), [puppet, dummy(brawn=50), dummy(brawn=40), dummy(brawn=40)], aim=99)
    assert (fight["Puppet", f"used {attack}"], fight["Villain 2", "damage_taken"], fight.hurt) == (1, damage, damage)
    assert fight["Hero", "energy_spent"] == 5


def test_with_no_ally_the_action_is_lost_and_control_ends():
    fight = loaded(user("Mind Push"), BLAST, 2, aim=[41, 40])
    assert fight.rounds_with("Villain uses") == [2]


def test_a_script_doesnt_control_the_controlled():
    assert loaded(user("Mind Push", "Blast", tactics=PUSH), dummy(), aim=50)["Hero", "used Blast"] == 1


def test_control_outlasts_its_caster():
    heroes = [user("Mind Push", reflex=50, brawn=1), dummy()]
    fight = loaded(heroes, [fighter("Blast", brawn=40, reflex=35), BLAST], aim=50)
    assert (fight["Hero 1", "survived"], fight["Villain 2", "damage_taken"]) == (0, 6)


@pytest.mark.parametrize("may", [True, False])
def test_the_controlled_may_push_at_their_foes(may):
    fight = loaded(user("Mind Push"), fighter("Blast", tactics=PUSH), aim=50, rulings={"controlled_may_push": may})
    assert fight["Hero", "damage_taken"] == 6 * may


def test_a_read_gives_advantage_once():
    hero = user("Telepathy", "Blast", will=8, never=["Second Wind"])
    fight = loaded(hero, dummy(), 4, aim=[99, 99, 1, 99], second=1)
    assert (fight.rounds_with("uses Telepathy"), fight.rounds_with("with advantage"), fight.hurt) == ([1, 3], [2], 6)


@pytest.mark.parametrize(("second_try", "kept"), [(1, True), (99, False)])
def test_a_new_read_replaces_the_old_and_a_resisted_try_doesnt(second_try, kept):
    hero = user("Telepathy", "Blast", tactics={"target": "random"})
    fight = loaded(hero, dummy(count=2), 3, aim=[99, second_try, 1], target_die=[1, 2, 1])
    assert fight["Hero", "used Blast"] == kept


@pytest.mark.parametrize("helps", [True, False])
def test_a_read_may_help_a_save(helps):
    rulings = {"telepathy_helps_saves": helps}
    fight = loaded(user("Telepathy"), user("Phantasm"), aim=99, second=1, rulings=rulings)
    assert fight["Hero", "damage_taken"] == (0 if helps else 6)
    fight = loaded(user("Telepathy"), GRAB, 2, aim=50, second_brawn_save=1, rulings=rulings)
    assert ("breaks free" in fight.text) == helps


def test_a_creature_serves_for_20_rounds():
    fight = loaded(user("Animal/Plant Control", "Punch"), dummy(), 21, aim=100)
    assert fight.rounds_with("uses Animal/Plant Control") == [1, 21]
    assert (fight.rounds_with("with advantage"), fight["Hero", "energy_spent"]) == (list(range(2, 21)), 4)


@pytest.mark.parametrize("ruling", [True, False])
def test_disguise_may_give_advantage_on_the_first_attack(ruling):
    hero = fighter("Blast", powers=["Disguise"])
    fight = loaded(hero, dummy(), 2, aim=99, second=1, rulings={"disguise_gives_advantage": ruling})
    assert fight.rounds_with("Villain takes 6") == [1] * ruling
    assert f"Hero (50 HP, {40 - 2 * ruling} Energy)" in fight.text
    assert fight["Hero", "energy_spent"] == 6 + 2 * ruling


@pytest.mark.parametrize(
    ("ruling", "advances", "covered"), [(False, [], 0), (True, [], 1), (True, ["Utility Belt"], 2)]
)
def test_a_smoke_bomb_is_a_dodge_that_takes_no_action(ruling, advances, covered):
    hero = fighter(*["Utility Belt"] * ruling, "Blast", powers=["Utility Belt"], advances=advances)
    fight = loaded(hero, fighter(), 3, rulings={"utility_belt_smoke_bomb": ruling})
    assert (fight.rounds_with("at disadvantage"), fight["Hero", "used Blast"]) == ([1, 2][:covered], 3)


def encounters(*villains):
    return [{"villains": [villain]} for villain in villains]


def test_between_encounters_hp_stays_and_energy_and_second_wind_return():
    foe = fighter(brawn=18, reflex=50)
    fight = loaded(fighter("Blast", will=12), rounds=3, encounters=encounters(foe, foe))
    assert "Hero (41 HP, 12 Energy) rolls initiative" in fight.text
    assert (fight.winner, fight.rounds, fight.rounds_with("Hero takes a Second Wind")) == ("heroes", 6, [3, 6])


def test_a_draw_or_a_loss_ends_the_day():
    drawn = loaded(BLAST, rounds=2, encounters=encounters(dummy(brawn=6), dummy(), dummy()))
    assert (drawn.winner, drawn.rounds, drawn["Villain 3", "survived"]) == ("draw", 3, 1)
    lost = loaded(dummy(brawn=6), rounds=2, encounters=encounters(BLAST, dummy()))
    assert (lost.winner, lost.rounds) == ("villains", 1)


@pytest.mark.parametrize(("brawn", "ruling", "returns"), [(12, True, True), (12, False, False), (6, True, False)])
def test_only_the_knocked_out_come_round_between_encounters(brawn, ruling, returns):
    day = encounters(fighter("Blast", brawn=6, reflex=50), dummy(brawn=6))
    fight = loaded([dummy(brawn=brawn), BLAST], knockout=1, encounters=day, rulings={"knocked_out_recover": ruling})
    assert (fight["Hero 1", "survived"], "Hero 1 (6 HP" in fight.text.split("Encounter 2")[1]) == (returns, returns)


def test_a_creature_ends_with_the_encounter_but_a_force_field_lasts_and_spent_smoke_stays_spent():
    powers = ["Utility Belt", "Force Field", "Animal/Plant Control"]
    fight = loaded(fighter(*powers, "Blast", powers=powers), rounds=3, encounters=encounters(*[dummy(brawn=6)] * 2),
                   rulings={"utility_belt_smoke_bomb": True})  # fmt: skip
    assert [fight["Hero", f"used {power}"] for power in powers] == [1, 1, 2]
