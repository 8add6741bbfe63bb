"""Each rule and ruling, with loaded dice. Equal dice cancel, so a margin is the difference of the ratings."""

import pytest
from helpers.powerframe import fighter, loaded

DETAILED = {"criticals": "detailed"}
STUNS = {"stuns": True}
MANOEUVRE = {"attacks_with": "unarmed", "forces_with": "strength", "resisted_with": "toughness"}


def target(keys=None, tactics=None, **abilities):
    """It never hits."""
    return fighter(None, tactics, keys, melee=-50, **abilities)


@pytest.mark.parametrize(
    ("family", "attack", "damage"),
    [("sword", 1, 3), ("axe", 3, 4), ("bludgeon", 1, 4), ("flail", 2, 1), ("spear", 1, 5), ("light-sword", 1, 2)],
)
def test_each_family_uses_its_abilities(family, attack, damage):
    played = loaded(fighter({"family": family}, melee=1, avoid=2, strength=3, toughness=4, hunting=5))
    assert f"Attack {attack} + [3]" in played.text
    assert played.hurt == damage


@pytest.mark.parametrize(("melee", "rulings", "hurt"), [(0, {}, 0), (1, {}, 2), (0, {"hit_margin": 0}, 2)])
def test_a_margin_above_0_hits(melee, rulings, hurt):
    assert loaded(fighter(melee=melee, strength=2), rulings=rulings).hurt == hurt


@pytest.mark.parametrize(("margin", "bonus"), [(4, 0), (5, 2), (9, 2), (10, 4), (15, 6)])
def test_basic_criticals_add_before_the_margin_is_taken(margin, bonus):
    assert loaded(fighter(melee=margin), target(toughness=1)).hurt == max(bonus - 1, 0)


@pytest.mark.parametrize(
    ("weapon", "armour", "hurt"),
    [
        ({"damage": 1}, "chain", 3),
        ({"dual": True}, "plate", 3),
        ({}, {"cutting": "leather", "piercing": 3}, 3),
        ({"family": "spear"}, {"cutting": 1, "piercing": 3}, 1),
        ({"family": "flail", "damage": 3}, {"bludgeoning": 2}, 2),
        ({"damages_with": "nothing", "damage": 2, "type": "energy"}, {"energy": 1, "cutting": 9}, 1),
    ],
)
def test_weapons_against_armour(weapon, armour, hurt):
    assert loaded(fighter(weapon, melee=1, avoid=1, strength=4, hunting=4), target({"armour": armour})).hurt == hurt


def test_the_posts_beam_claws():
    claws = {"attacks_with": "unarmed", "damages_with": "nothing", "damage": 4, "dual": True, "type": "energy"}
    assert "Damage 6 + [3]" in loaded({"abilities": {"unarmed": 1, "strength": 5}, "weapon": claws}).text


@pytest.mark.parametrize(
    ("die", "chain", "told"),
    [
        ("open", [6] * 9 + [2], "[6, 6, 6, 6, 6, 6, 6, 6, 6, 2] = 56"),
        ("closed", [6, 2], "[6] = 6"),
        ("open", [1], "[1] = 1"),
        ("both-ways", [1], "[1, 3] = -2"),
        ("both-ways", [6, 1], "[6, 1] = 7"),
    ],
)
def test_the_dice(die, chain, told):
    assert f"Attack 0 + {told}." in loaded(fighter(), dice={"attack": chain}, rulings={"die": die}).text


def test_wits_set_the_order_and_time_runs_out():
    killer = {"melee": 1, "strength": 6}
    assert loaded(fighter(**killer), fighter(wits=1, **killer)).winner == "villains"
    assert loaded(fighter(wits=2, **killer), fighter(wits=1, **killer)).winner == "heroes"
    stalled = loaded(fighter(), rounds=4)
    assert (stalled.winner, stalled.rounds, stalled["Hero", "attacks"]) == ("draw", 4, 4)


def test_a_second_attack_finds_a_new_target():
    played = loaded(fighter(melee=1, strength=6), target({"count": 2}), rulings={"attacks_per_turn": 2})
    assert (played.winner, played.rounds, played["Hero", "takedowns"]) == ("heroes", 1, 2)


@pytest.mark.parametrize(("choice", "taken"), [("weakest", [0, 1, 0]), ("first", [1, 0, 0])])
def test_targets(choice, taken):
    played = loaded(fighter(None, {"target": choice}, melee=1, strength=1), [target({"health": n}) for n in (6, 4, 4)])
    assert [played[f"Villain {n}", "damage_taken"] for n in (1, 2, 3)] == taken


def test_the_posts_decapitation():
    played = loaded(fighter(melee=20, strength=1), dice={"critical": 6}, rules=DETAILED)
    assert "Critical [6]+1+3 = 10: out of the fight." in played.text
    assert (played.winner, played.hurt, played["Hero", "fatal_and_deep"]) == ("heroes", 1, 0)


@pytest.mark.parametrize(
    ("kind", "result", "location", "effect"),
    [
        ("bludgeoning", 2, 1, None),
        ("cutting", 3, 2, None),
        ("cutting", 3, 1, "has Bleed 1"),
        ("bludgeoning", 3, 2, "takes 2 Stun"),
        ("piercing", 4, 2, "has Bleed 1"),
        ("energy", 6, 2, "takes 2 Stun"),
        ("cutting", 7, 2, "has Bleed 2"),
        ("bludgeoning", 9, 2, "takes 4 Stun"),
    ],
)
def test_the_critical_table(kind, result, location, effect):
    hero = fighter({"type": kind}, melee=5, strength=result - 6)
    played = loaded(hero, dice={"critical": 6, "location": location}, rules=DETAILED)
    effects = [line for _, line in played.lines if "has Bleed" in line or " takes " in line]
    assert [effect in line for line in effects] == [True] * bool(effect)
    assert played["Hero", "bloodless_and_mild"] == (result <= 6)


@pytest.mark.parametrize(("replaces", "hurt"), [(True, 0), (False, 2)])
def test_detailed_criticals_replace_basic_ones(replaces, hurt):
    rulings = {"detailed_replaces_basic": replaces}
    assert loaded(fighter({"type": "energy"}, melee=5), rules=DETAILED, rulings=rulings).hurt == hurt


@pytest.mark.parametrize(("fades", "bled"), [(1, 2 + 1), (0, 2 + 2 + 2)])
def test_bleeding(fades, bled):
    hero = fighter({"damage": 1}, keys={"hidden": True, "stealth_margin": 5}, melee=2)
    played = loaded(
        hero, target({"health": 20}), 3, {"critical": 6, "avoid": 5}, rules=DETAILED, rulings={"bleed_fades": fades}
    )
    assert played.hurt == 1 + bled


def test_whoever_bleeds_out_does_not_attack():
    played = loaded(fighter(melee=5), fighter(keys={"health": 1}), dice={"critical": 4}, rules=DETAILED)
    assert (played.winner, played["Villain", "attacks"]) == ("heroes", 0)


@pytest.mark.parametrize(
    ("stun", "hurt", "winner"), [(4, 0, "draw"), (5, 1, "draw"), (6, 1, "heroes"), (10, 2, "heroes")]
)
def test_subduing(stun, hurt, winner):
    played = loaded(fighter(STUNS, melee=1, strength=stun))
    assert (played.hurt, played.winner) == (hurt, winner)


@pytest.mark.parametrize(("first", "attack"), [(False, 2), (True, 3)])
def test_stun_spoils_all_rolls_but_damage_and_fades(first, attack):
    hero, villain = fighter(STUNS, melee=1, strength=2), fighter(melee=4, strength=1)
    text = loaded(hero, villain, 2, rulings={"stun_fades_first": first}).text
    assert f"Attack {attack} + [3]" in text.split("Villain attacks")[1]
    assert "Avoid -1 + [3]" in text
    assert "takes 2 Stun: 3 in all" in text
    assert text.count("Damage 1 + [3]") == 2
    assert text.count("Resistance 0 + [3]") == 4


def test_an_ordinary_weapon_subdues_less_well():
    hero = fighter(None, {"aim": "subdue"}, melee=1, strength=5)
    assert "takes 3 Stun" in loaded(hero, rules={"subdue_penalty": 2}).text


@pytest.mark.parametrize(("stealth", "hurt"), [(4, 1), (5, 3), (9, 3), (10, 6)])
def test_stealth_denies_rolls_once(stealth, hurt):
    hero = fighter(keys={"hidden": True}, melee=2, strength=1, stealth=stealth + 1)
    assert loaded(hero, target({"health": 20}, wits=1), 2).hurt == hurt + 1


@pytest.mark.parametrize(("first", "winner"), [(True, "heroes"), (False, "villains")])
def test_the_hidden_act_first(first, winner):
    hero, villain = fighter(keys={"hidden": True}, melee=1, strength=6), fighter(melee=1, strength=6, wits=5)
    assert loaded(hero, villain, rulings={"hidden_act_first": first}).winner == winner


@pytest.mark.parametrize(
    ("when", "dice", "rulings", "hurt", "spent"),
    [
        ([], {}, {}, 3, 0),
        (["critical"], {"avoid_again": 4}, {}, 1, 1),
        (["critical"], {"avoid": 4}, {}, 1, 0),
        (["hit"], {"avoid": 4, "avoid_again": 3}, {}, 3, 1),
        (["hit"], {"avoid": 4, "avoid_again": 3}, {"reroll_keeps_better": True}, 1, 1),
        (["critical"], {"avoid_third": 4}, {"rerolls_per_roll": 5}, 1, 2),
        (["critical"], {}, {"rerolls_per_roll": 5}, 3, 2),
        (["critical"], {}, {"rerolls_per_roll": 5, "rerolls_per_fortune": 2}, 3, 4),
        (["drop"], {"damage": 5}, {}, 5, 0),
        (["drop"], {"damage": 5, "toughness": 2, "toughness_again": 5}, {}, 3, 1),
    ],
)
def test_fortune_in_defence(when, dice, rulings, hurt, spent):
    played = loaded(fighter(melee=5, strength=1), target(None, {"reroll": when}, fortune=2), 1, dice, rulings=rulings)
    assert (played.hurt, played["Villain", "fortune_spent"]) == (hurt, spent)
    assert played["Villain", "criticals_averted"] == (when == ["critical"] and hurt == 1 and spent > 0)


def test_fortune_in_attack_runs_out():
    assert loaded(fighter(None, {"reroll": ["miss"]}, strength=1, fortune=2), None, 4, {"attack_again": 4}).hurt == 2


def test_a_denied_roll_cannot_be_rerolled():
    hero = fighter(keys={"hidden": True, "stealth_margin": 5}, melee=5)
    assert loaded(hero, target(fortune=5))["Villain", "fortune_spent"] == 0


@pytest.mark.parametrize(("strength", "attacks", "held"), [(0, 3, 0), (1, 3, 2), (3, 0, 0)])
def test_grappling(strength, attacks, held):
    grapple = {**MANOEUVRE, "penalty": 4, "turns": 2, "immobilises_from": 3}
    played = loaded(
        fighter(None, {"aim": "grapple"}, unarmed=1, strength=strength, melee=-20), None, 3, grapple=grapple
    )
    assert played["Villain", "attacks"] == attacks
    assert played["Hero", "used Grapple"] == (2 if strength else 3)
    assert played.text.count("Attack -54") == held + bool(held)


def test_a_fallen_holder_lets_go():
    hero = fighter(None, {"aim": "grapple"}, {"health": 1}, unarmed=1, strength=1)
    grapple = {**MANOEUVRE, "penalty": 0, "turns": 9, "immobilises_from": 1}
    played = loaded([hero, target()], [target(), fighter(melee=1, strength=1)], 2, grapple=grapple)
    assert played.rounds_with("Villain 1 attacks") == [2]


def test_whoever_fells_its_holder_is_free_at_once():
    holder = fighter(None, {"aim": "grapple"}, {"health": 1}, unarmed=1, strength=1)
    grapple = {**MANOEUVRE, "penalty": 2, "turns": 9}
    played = loaded([holder, target()], fighter(melee=3, strength=1), 2, grapple=grapple)
    assert (played.rounds_with("Attack 1 + [3]"), played.rounds_with("Attack 3 + [3]")) == ([1, 1], [2])


@pytest.mark.parametrize(("after_moving", "hero", "villain"), [(True, [2, 3], [2, 3]), (False, [3], [3])])
def test_closing_in(after_moving, hero, villain):
    played = loaded(
        target({"speed": 2}) | {"weapon": {"family": "spear", "reach": 2}},
        target({"speed": 2}),
        3,
        distance=8,
        rulings={"attack_after_moving": after_moving},
    )
    assert (played.rounds_with("Hero attacks"), played.rounds_with("Villain attacks")) == (hero, villain)


@pytest.mark.parametrize(
    ("hold_off", "strength", "move", "closes"),
    [("none", 1, 0, 1), ("contest", 0, 1, 0), ("contest", 0, 2, 1), ("wound", 0, 0, 1), ("wound", 1, 9, 0)],
)
def test_hold_off(hold_off, strength, move, closes):
    hero = fighter({"reach": 2, "hold_off": hold_off}, keys={"speed": 1}, melee=1, strength=strength)
    assert loaded(hero, target({"speed": 1}, move=move), distance=2)["Villain", "attacks"] == closes


@pytest.mark.parametrize(("hold_off", "closes"), [("none", 1), ("grapple", 0)])
def test_a_man_catcher_pins(hold_off, closes):
    hero = fighter({"reach": 2, "hold_off": hold_off}, {"aim": "grapple"}, {"speed": 1}, unarmed=1, strength=1)
    played = loaded(hero, target({"speed": 1}), distance=2, grapple={**MANOEUVRE, "penalty": 0, "turns": 1})
    assert played["Villain", "attacks"] == closes


@pytest.mark.parametrize(("strength", "attacks"), [(0, 1), (1, 0)])
def test_pushing(strength, attacks):
    hero = fighter(None, {"aim": "push"}, {"speed": 1}, unarmed=1, strength=strength)
    played = loaded(hero, target({"speed": 2}), push={**MANOEUVRE, "hexes": 3})
    assert (played["Villain", "attacks"], played.hurt) == (attacks, 0)


@pytest.mark.parametrize("aim", ["wound", "subdue"])
def test_the_largest_numbers_fit_16_bits(aim):
    rules = {**DETAILED, "die_sides": 20, "critical_margin": 1, "critical_damage": 10, "critical_step_bonus": 2}
    rules |= {"dual_damage": 100, "subdue_penalty": 0}
    hero = fighter({"damage": 100, "dual": True}, {"aim": aim}, melee=100, strength=100)
    dice = {"attack": [20] * 32, "damage": [20] * 32, "avoid": [1] + [20] * 63, "toughness": [1] + [20] * 63}
    rulings = {"die": "both-ways", "detailed_replaces_basic": False}
    played = loaded(hero, target({"health": 1000}, avoid=-100, toughness=-100), 1, dice, rules=rules, rulings=rulings)
    assert "margin 1479" in played.text
    assert played.winner == "heroes"
