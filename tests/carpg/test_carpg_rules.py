import pytest
from helpers.carpg import enemy, hero, loaded

TWO_EXTRA, THREE_EXTRA = (8, 5), (8, 8)


def taken(played, name="Hero"):
    return played[name, "damage_taken"]


def attackers(played):
    return list(dict.fromkeys(line.split(" attacks ")[0] for _, line in played.lines if " attacks " in line))


@pytest.mark.parametrize(("pool", "harm"), [((4, 4), 0), ((5,), 3), ((7,), 3), ((8,), 4), ((8, 8), 6), ((8, 8, 8), 6)])
def test_successes_over_the_defense_add_harm_up_to_three(pool, harm):
    assert loaded(hero(fighting=3), enemy(), pool=pool).hurt == 2 * harm


def test_a_reroll_follows_only_a_failure_and_takes_only_blanks():
    me = hero(fighting=1, focus={"attack": 1}, traits={"attack": 3})
    assert loaded(me, enemy(), pool=(5, 1), again=(8,)).hurt == 2 * 3
    assert loaded(me, enemy(defense=2), pool=(5, 1), again=(8, 8, 8)).hurt == 2 * 4


@pytest.mark.parametrize(("kind", "harm"), [("melee", 0), ("ranged", 6), ("magic", 6)])
def test_only_melee_uses_fighting(kind, harm):
    assert loaded(hero(fighting=0, accuracy=1, weapon={"kind": kind}), enemy()).hurt == harm


def test_weapons_decide_the_order():
    def armed(weight, kind):
        return {"name": f"{weight} {kind}", "weapon": {"weight": weight, "kind": kind}}

    heroes = [hero(**armed("heavy", "melee")), hero(**armed("light", "magic")), hero(**armed("medium", "ranged"))]
    villains = [enemy(**armed("medium", "melee")), enemy(**armed("light", "ranged"))]
    order = ["light ranged", "light magic", "medium melee", "medium ranged", "heavy melee"]
    assert attackers(loaded(heroes, villains)) == order


@pytest.mark.parametrize(("rulings", "first"), [({}, "Hero"), ({"speed_passes_scale": False}, "Villain")])
def test_fast_passes_the_end_of_the_scale(rulings, first):
    me = hero({"attack": "fast"}, weapon={"weight": "light", "kind": "magic"})
    assert attackers(loaded(me, enemy(weapon={"weight": "light"}), rulings=rulings))[0] == first


@pytest.mark.parametrize(("to_heroes", "order"), [(True, "ABC"), (False, "CAB")])
def test_ties(to_heroes, order):
    played = loaded([hero(name="A"), hero(name="B")], enemy(name="C"), rulings={"ties_go_to_heroes": to_heroes})
    assert attackers(played) == list(order)


def test_meeting_the_difficulty():
    played = loaded(hero(), enemy(), rulings={"meeting_succeeds": False})
    assert (played.hurt, taken(played)) == (0, 2)
    assert loaded(hero(), enemy(), pool=(8,), rulings={"meeting_succeeds": False}).hurt == 6


def test_one_attack_a_turn():
    played = loaded(hero(dexterity=0), enemy(), rulings={"every_action_may_attack": False})
    assert (played.hurt, taken(played)) == (3, 1)


def test_a_shortfall_may_add_harm():
    assert taken(loaded(hero(), enemy(attack_value=4))) == 2
    assert taken(loaded(hero(), enemy(attack_value=4), rulings={"shortfall_adds_harm": True})) == 6


@pytest.mark.parametrize(("armour", "stopped"), [("light", (3, 0, 0)), ("medium", (3, 3, 1)), ("heavy", (3, 3, 3))])
def test_armour_by_weight(armour, stopped):
    for weight, harm, less in zip(("light", "medium", "heavy"), (2, 3, 4), stopped, strict=True):
        weapon = {"weight": weight}
        me = hero(dexterity=0, weapon=weapon, armour={"weight": armour, "rating": 3})
        played = loaded(me, enemy(attack_harm=4, armor=3, weapon=weapon), rulings={"enemy_armor_weight": armour})
        assert (taken(played), played.hurt) == (2 * (4 - less), 2 * max(harm - less, 0))


@pytest.mark.parametrize(
    ("target", "losses"), [("weakest", [0, 2, 3, 0]), ("strongest", [3, 0, 0, 3]), ("first", [6, 0, 0, 0])]
)
def test_the_target_is_chosen_anew_for_each_attack(target, losses):
    played = loaded(hero({"target": target}), [enemy(health=health) for health in (7, 2, 5, 8)])
    assert [taken(played, f"Villain {k}") for k in range(1, 5)] == losses


def test_a_fight_that_nobody_can_end_is_a_draw():
    played = loaded(hero(), enemy(armor=9), rounds=3)
    assert (played.winner, played.rounds) == ("draw", 3)


def test_a_spare_die_joins_the_next_roll_alone():
    me, foe = hero({"spend": "die"}, fighting=1, dexterity=1), enemy(attack_value=3)
    assert loaded(me, foe, pool=(8, 5)).hurt == 3 + 5
    assert taken(loaded(me, foe, pool=(8, 5), rules={"actions": 1})) == 0
    played = loaded(me, foe, 2, pool=(8, 5), rules={"actions": 1}, rulings={"spare_die_helps_defence": False})
    assert (taken(played), played.hurt) == (2, 3 + 5)


@pytest.mark.parametrize(("most", "attacks"), [(1, 4), (3, 8)])
def test_extra_attacks(most, attacks):
    played = loaded(
        hero({"spend": "extra-attack"}), enemy(), pool=THREE_EXTRA, rulings={"extra_attacks_per_action": most}
    )
    assert (played["Hero", "attacks"], played.hurt) == (attacks, 3 * attacks + 2 * 3)


def test_cleave_harms_a_second_foe_if_there_is_one():
    me, rules = hero({"spend": "cleave"}), {"cleave_percent": 70}
    played = loaded(me, [enemy(health=50), enemy(armor=1)], pool=TWO_EXTRA, rules=rules)
    assert (taken(played, "Villain 1"), taken(played, "Villain 2")) == (6, 2)
    assert loaded(me, enemy(), pool=TWO_EXTRA, rules=rules).hurt == 10
    played = loaded(me, enemy(health=2, count=2), pool=TWO_EXTRA, rules=rules)
    assert (played.winner, played["Hero", "attacks"]) == ("heroes", 1)


@pytest.mark.parametrize(("split", "hurt", "enemy_attacks"), [(False, 12, 2), (True, 8, 0)])
def test_a_lower_row_is_for_sale_only_when_successes_split(split, hurt, enemy_attacks):
    played = loaded(hero({"spend": "trick"}), enemy(), pool=THREE_EXTRA, rules={"trick_actions": 1},
                    rulings={"extra_successes_split": split})  # fmt: skip
    assert (played.hurt, played["Villain", "attacks"]) == (hurt, enemy_attacks)


def test_a_trick_costs_actions_once():
    played = loaded(hero({"spend": "trick"}), enemy(), 2, pool=TWO_EXTRA, rules={"trick_actions": 1},
                    rulings={"every_action_may_attack": False})  # fmt: skip
    assert played.rounds_with("loses 1 of its actions") == [1, 2]


def test_merits_on_one_roll():
    me = hero(fighting=0, merits=[{"rating": 2, "use": "attack"}, {"rating": 4, "use": "attack"}])
    assert loaded(me, enemy()).hurt == 2 * 5
    assert loaded(me, enemy(), rulings={"merits_stack": False}).hurt == 2 * 4
    assert taken(loaded(hero(dexterity=0, merits=[{"rating": 2, "use": "defence"}]), enemy())) == 0


@pytest.mark.parametrize(("focus_helps", "hurt"), [(True, 14), (False, 12)])
def test_an_attack_with_a_merit_has_twice_its_rating_in_dice_and_harm(focus_helps, hurt):
    me = hero(focus={"attack": 1}, merits=[{"rating": 3, "use": "weapon"}])
    assert loaded(me, enemy(defense=6), pool=[5] * 9, rulings={"focus_helps_merit_attacks": focus_helps}).hurt == hurt


def test_moves_close_the_distance_while_ranged_weapons_shoot():
    played = loaded(hero(weapon={"kind": "ranged"}), enemy(), 2, distance=3)
    assert (played["Hero", "attacks"], played["Villain", "attacks"]) == (4, 1)
    played = loaded(hero(weapon={"kind": "ranged", "range": 1}), enemy(weapon={"weight": "heavy"}), distance=2)
    assert (played["Hero", "attacks"], played["Villain", "attacks"]) == (1, 1)


def test_a_foe_in_reach_comes_before_a_weaker_one_beyond():
    foes = [enemy(health=50, weapon={"kind": "ranged"}), enemy(weapon={"weight": "light"})]
    played = loaded(hero(), foes, distance=2)
    assert (taken(played, "Villain 1"), taken(played, "Villain 2")) == (0, 6)


@pytest.mark.parametrize(("revive", "survived"), [("always", 1), ("auto", 1), ("never", 0)])
def test_revive(revive, survived):
    heroes = [hero({"revive": revive}, name="Medic"), hero(health=1, dexterity=0, weapon={"weight": "heavy"})]
    played = loaded(heroes, enemy(weapon={"weight": "light"}), rules={"revive_health": 3})
    assert (played["Hero", "survived"], played["Hero", "attacks"]) == (survived, 2 * survived)
    assert played["Medic", "attacks"] == 2 - survived


@pytest.mark.parametrize(("favoured", "harm"), [(False, 3), (True, 12)])
def test_an_enemy_power_works_once_unless_favoured(favoured, harm):
    foe = enemy(level=5, attack_harm=0, powers=[{"favoured": favoured}])
    me = hero(brawn=8, armour={"weight": "heavy", "rating": 2})
    assert taken(loaded(me, foe, 2)) == harm
    assert taken(loaded(me, foe, 2, rulings={"armour_stops_powers": True})) == harm // 3


def test_powers_are_paid_for():
    def uses(power, **keys):
        me = hero({"powers": "always"}, powers=[{"name": "Zap", "harm": 5, **power}], **keys)
        return loaded(me, enemy(), 3).rounds_with("uses Zap")

    assert uses({"cost": 2}) == [1, 1, 2]
    assert uses({"actions": 2}) == uses({"actions": 0, "cost": 1}) == [1, 2, 3]
    assert uses({"cost": 4}, starting_power=0, power_per_turn=2) == [2]
    assert uses({"cost": 2}, advances=[["power"]]) == [1, 1, 2, 2]


def test_healing_goes_to_the_most_wounded_and_stops_at_full_health():
    me = hero({"powers": "always"}, dexterity=0, powers=[{"heal": 9, "cost": 1}])
    played = loaded(me, enemy(weapon={"weight": "light"}))
    assert played.text.count("Hero is back at 10 Health") == played["Hero", "attacks"] == 1


@pytest.mark.parametrize(("downs", "winner"), [(True, "villains"), (False, "draw")])
def test_mental_health(downs, winner):
    foe = enemy(powers=[{"harm": 4, "mental": True, "favoured": True}])
    assert loaded(hero(), foe, rulings={"mental_harm_downs": downs}).winner == winner
    assert loaded(hero(intellect=3), foe).winner == "draw"


def test_npc_against_npc():
    ally, foe = {"level": 4}, enemy(level=5)
    played = loaded(ally, foe)
    assert (played.hurt, taken(played)) == (4, 4)
    played = loaded(ally, foe, rulings={"npcs_compare_success_values": True})
    assert (played.hurt, taken(played)) == (0, 4)


@pytest.mark.parametrize(("up", "value"), [(False, 2), (True, 3)])
def test_a_character_among_the_villains_has_half_its_dice_as_fixed_values(up, value):
    text = loaded(hero(), {"fighting": 4, "focus": {"attack": 1}, "dexterity": 0}, rulings={"values_round_up": up}).text
    assert "against Defense 1." in text
    assert f"against Attack Value {value}." in text
