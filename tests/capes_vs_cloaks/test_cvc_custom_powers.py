"""A designer's own powers: what they do, how `auto` uses them, and what is refused."""

import pytest
from helpers.capes import auto, dummy, fighter, loaded, scenario, user
from helpers.capes_brawls import CUSTOM_POWERS
from helpers.fights import matchups_of, numbers_of, totals

import simlab
from simlab.engine import compiler
from simlab.engine.run import play
from simlab.errors import InputError
from simlab.games.loading import load, load_setting

ZAP = user("Zap")
DREAD = {"name": "Dread", "cost": 3, "range": 60, "roll": "save", "dice": "2d8", "upgrade": {"damage": 2},
         "ignores": ["Invulnerability", "force field", "Roll With the Punch", "Fly Back"]}  # fmt: skip


def zap(**keys):
    """A power named Zap. One that works on a foe needs no roll, unless the keys say so."""
    on_foe = "dice" in keys or ("lasting" in keys and keys["lasting"].get("on") != "self")
    return [{"name": "Zap", **({"roll": "none"} if on_foe else {}), **keys}]


@pytest.mark.parametrize("distance", [0, 70])
@pytest.mark.parametrize("tactics", ["auto", "casual"])
def test_phantasm_under_another_name_gives_its_exact_counts(tactics, distance):
    def played(name):
        hero = fighter(powers=[name, "Telekinesis"], advances=[name], tactics=tactics, combat=30)
        foes = [auto("Force Field"), auto("Invulnerability", advances=["stats"] * 2)]
        return totals(scenario([hero, hero], foes, distance=distance, powers=[DREAD] * (name == "Dread")), 5_000)

    printed, custom = played("Phantasm"), played("Dread")
    assert numbers_of(printed.counts)[:2] == numbers_of(custom.counts)[:2]
    assert printed["Hero 1", "used Phantasm"] == custom["Hero 1", "used Dread"] > 0


def test_powers_that_nobody_has_change_nothing_and_compile_nothing():
    plain = scenario(auto("Flight"), auto("Telepathy"), distance=30)
    expected, kernels = play(matchups_of(plain), range(2_000), threads=1), len(compiler._kernels)
    counts = play(matchups_of(plain | {"powers": CUSTOM_POWERS}), range(2_000), threads=1)
    assert (numbers_of(counts), len(compiler._kernels)) == (numbers_of(expected), kernels)


@pytest.mark.parametrize(("dice", "damage"), [("2d8+1", 7), ("D6", 3), ("2d4 - 1", 5), ("5", 5), (5, 5), ("1d4-3", 2)])
def test_dice(dice, damage):
    fight = loaded(ZAP, dummy(), powers=zap(dice=dice, cost=4))
    assert (fight.hurt, fight["Hero", "energy_spent"], fight["Hero", "used Zap"]) == (damage, 4, 1)


@pytest.mark.parametrize(
    ("roll", "aim", "lands"), [("aimed", 60, 1), ("aimed", 61, 0), ("save", 40, 0), ("save", 41, 1), ("none", 100, 1)]
)
def test_rolls(roll, aim, lands):
    powers = zap(dice="1d6", roll=roll, lasting={"rounds": 1, "damage": 1})
    assert loaded(ZAP, dummy(), aim=aim, powers=powers).hurt == (3 + 1) * lands


@pytest.mark.parametrize(
    ("step", "target", "plain", "ignoring"),
    [
        ("Toughness", dummy(advances=["Blast"]), 7, 13),
        ("Invulnerability", dummy(powers=["Invulnerability"]), 7, 13),
        ("Roll With the Punch", dummy(tactics={"roll_with_punch": True}), 6, 13),
        ("Fly Back", dummy(), 13, 9),
        ("Force Field", user("Force Field", reflex=50), 3, 13),
    ],
)
def test_what_a_hit_of_9_ignores(step, target, plain, ignoring):
    assert [loaded(ZAP, target, powers=zap(dice="9", ignores=steps)).hurt for steps in ([], [step])] == [
        plain,
        ignoring,
    ]


def test_ignoring_knock_outs():
    fights = [loaded(ZAP, dummy(brawn=8), knockout=1, powers=zap(dice="5", ignores=s)) for s in ([], ["Knock-out"])]
    assert [fight.winner for fight in fights] == ["heroes", "draw"]


def test_a_force_field_that_is_ignored_doesnt_stop_a_hurl():
    rulings = {"soaked_hit_hurls": False, "fly_back_before_field": False}
    fight = loaded(ZAP, user("Force Field", reflex=50), powers=zap(dice="9", ignores=["Force Field"]), rulings=rulings)
    assert fight.hurt == 13


def test_upgrades_add_dice_damage_and_range():
    hero, powers = (
        user("Zap", advances=["Zap"] * 2),
        zap(dice="1d6", range=10, upgrade={"dice": 1, "damage": 2, "range": 5}),
    )
    assert [loaded(hero, dummy(), die=1, distance=feet, powers=powers).hurt for feet in (50, 51)] == [3 + 4, 0]


def test_only_attacks_are_barred_in_a_hold():
    assert loaded(fighter("Grab"), ZAP, powers=zap(dice="5"))["Villain", "used Zap"] == 0
    assert loaded(fighter("Grab"), ZAP, powers=zap(lasting={"on": "self", "rounds": 1, "will": 1}))[
        "Villain", "used Zap"
    ]


def test_an_area_catches_every_foe_at_close_quarters_for_one_cost_and_spares_allies():
    fight = loaded([ZAP, dummy()], dummy(count=3), powers=zap(dice="5", area=5, cost=4))
    assert [fight[f"Villain {k}", "damage_taken"] for k in (1, 2, 3)] == [5, 5, 5]
    assert [fight["Hero 1", column] for column in ("used Zap", "energy_spent", "damage_dealt")] == [1, 4, 15]
    assert fight["Hero 2", "damage_taken"] == 0


@pytest.mark.parametrize(("area", "advances", "hurt"), [(20, [], 10), (19, [], 5), (19, ["Zap"], 10)])
def test_an_area_is_measured_from_the_target(area, advances, hurt):
    foes = [dummy(), dummy(reflex=50, tactics={"keep_distance": 50})]
    powers = zap(dice="5", area=area, range=30, upgrade={"area": 1})
    assert loaded(user("Zap", advances=advances), foes, distance=30, powers=powers).hurt == hurt


def test_each_foe_in_an_area_has_its_own_dice():
    table = scenario(ZAP, dummy(count=3, brawn=1), round_limit=1, powers=zap(dice="5", roll="save", area=5))
    assert totals(table, 100_000).outcomes[0] / 100_000 == pytest.approx(0.6**3, abs=0.006)


def test_a_turn_goes_on_after_an_area():
    hero = user("Zap", tactics={"push": True, "keep_distance": 50})
    fight = loaded(hero, dummy(count=2), distance=30, powers=zap(dice="5", area=5, range=30))
    assert (fight.hurt, fight["Hero", "used Push"]) == (20, 1)
    assert fight.text.index("Hero moves from 45 ft to 25 ft") > fight.text.rindex("Zap also catches Villain 2")


def test_an_area_can_end_the_fight():
    fight = loaded(ZAP, fighter(count=3, brawn=5), powers=zap(dice="5", area=5))
    assert (fight.winner, fight["Hero", "damage_taken"]) == ("heroes", 0)


def test_healing_goes_to_whoever_lacks_most_and_stops_at_full():
    foes = [fighter("Blast", reflex=50, tactics={"target": "first"}), fighter(reflex=50)]
    healer = user("Zap", name="Healer", brawn=20, advances=["Zap"])
    fight = loaded([dummy(), healer], foes, powers=zap(healing="1d6+1", upgrade={"healing": 1}))
    assert "Hero regains 5, and has 49 of 50 HP" in fight.text
    assert "Hero regains 3, and has 50 of 50 HP" in loaded(ZAP, fighter(reflex=50), powers=zap(healing="20")).text


def test_a_script_doesnt_heal_the_unhurt_the_fallen_or_foes():
    heroes = [user("Zap", "Blast"), dummy(brawn=1)]
    fight = loaded(heroes, fighter(reflex=50), 2, aim=[1, 100], powers=zap(healing="5"))
    assert (fight["Hero 2", "survived"], fight["Hero 1", "used Zap"], fight.hurt) == (0, 0, 6)


@pytest.mark.parametrize(("move", "heals"), [(5, 1), (4, 0)])
def test_a_healer_walks_into_range(move, heals):
    # The patient is hurled 10 ft, which is 5 ft beyond arm's reach.
    fight = loaded([ZAP, dummy(brawn=40)], fighter("Blast", reflex=50), die=4, distance=30, rules={"move": move},
                   powers=zap(healing="5"))  # fmt: skip
    assert (fight["Hero 1", "used Zap"], "Hero 1 moves from 45 ft to 40 ft" in fight.text) == (heals, heals)


ONCE = {"will": 1, "never": ["Second Wind", "Punch"]}


@pytest.mark.parametrize(("advances", "rounds"), [([], [1, 2]), (["Zap"], [1, 2, 3])])
def test_lasting_damage_comes_straight_off_hp_as_each_turn_starts(advances, rounds):
    powers = zap(cost=6, lasting={"rounds": 2, "damage": 4}, upgrade={"rounds": 1})
    hero = user("Zap", **ONCE | {"will": 6}, advances=advances)
    fight = loaded(hero, dummy(powers=["Invulnerability"], brawn=13), 5, knockout=1, powers=powers)
    assert (fight.rounds_with("Villain takes 4 from Zap"), fight.winner) == (rounds, "draw")
    assert fight.hurt == fight["Hero", "damage_dealt"] == 4 * len(rounds)


def test_lasting_damage_can_bring_a_fighter_down_before_it_acts_and_ends_its_hold():
    foes = [fighter("Grab", brawn=8), dummy()]
    heroes = [user("Zap", "Blast"), dummy(brawn=60)]
    fight = loaded(heroes, foes, 3, brawn_save=100, powers=zap(lasting={"rounds": 5, "damage": 4}))
    assert (fight.rounds_with("and is down"), fight.rounds_with("Villain 1 takes no action")) == ([2], [])
    assert fight.rounds_with("Hero 1 uses") == [1, 3]


def test_a_change_of_stats_ends_with_the_last_turn():
    powers = zap(cost=1, lasting={"rounds": 2, "combat": -15})
    fight = loaded(user("Zap", **ONCE), fighter(), 3, powers=powers)
    assert (fight.rounds_with("against Combat 45"), fight.rounds_with("against Combat 60")) == ([1, 2], [3])


@pytest.mark.parametrize(
    ("change", "ally", "aim", "plain", "changed"),
    [
        ({"armour": -1}, fighter(), 1, 3, 4),
        ({"reflex": -10}, fighter(), 100, 0, 3),
        ({"will": -1}, user("Phantasm"), 40, 0, 6),
    ],
)
def test_what_a_bane_changes(change, ally, aim, plain, changed):
    powers = zap(lasting={"rounds": 1, **change})
    assert [loaded([first, ally], dummy(), aim=aim, powers=powers).hurt for first in (dummy(), ZAP)] == [plain, changed]


def test_a_lasting_effect_is_renewed_and_never_stacks():
    powers = zap(dice="2", lasting={"rounds": 3, "combat": -10})
    assert loaded(ZAP, fighter(), 4, powers=powers).rounds_with("against Combat 50") == [1, 2, 3, 4]


def test_a_boon_and_a_bane_sit_side_by_side():
    boon = {"name": "Focus", "lasting": {"on": "self", "rounds": 2, "combat": 7}}
    fight = loaded(
        user("Zap", **ONCE), user("Focus"), 4, powers=[boon, *zap(cost=1, lasting={"rounds": 2, "combat": -20})]
    )
    assert (fight.rounds_with("against Combat 47"), fight.rounds_with("against Combat 67")) == ([2], [3])
    assert fight.rounds_with("uses Focus") == [1, 4]


def test_lasting_effects_end_with_the_encounter():
    day = [{"villains": [user("Zap", brawn=6, reflex=50)]}, {"villains": [dummy(brawn=6)]}]
    fight = loaded(fighter("Blast"), encounters=day, powers=zap(lasting={"rounds": 9, "combat": -5, "damage": 1}))
    assert (fight.rounds_with("against Combat 60"), fight["Hero", "damage_taken"]) == ([2], 1)


def test_a_passive_bonus_changes_the_sheet_but_is_not_natural():
    passive = {"combat": 1, "brawn": 10, "reflex": 3, "will": 4, "hp": 5, "energy": 6, "armour": 1}
    hero = fighter(powers=["Zap"], advances=["Zap"], tactics={"roll_with_punch": True})
    fight = loaded(hero, fighter("Blast"), die=7, powers=zap(passive=passive, upgrade={"passive": {"hp": 2}}))
    assert "Hero (72 HP, 55 Energy) rolls initiative: [7, 7] + Reflex 43" in fight.text
    assert "against Combat 61" in fight.text
    assert fight["Hero", "damage_taken"] == 14 - 2 - 1 - 3 + 4


@pytest.mark.parametrize("name", ["{0} {dice} {:name}", "火の玉", "Öl's (big) one"])
def test_any_name_stays_text(name):
    fight = loaded(user(name), dummy(), powers=zap(name=name, dice="5", lasting={"rounds": 1, "damage": 1}))
    assert f"Hero uses {name} on Villain" in fight.text
    assert f"{name} wears off Villain" in fight.text


STRONG = {
    "an area": {"dice": "2d8", "roll": "aimed", "cost": 4, "range": 50, "area": 30},
    "healing": {"healing": "4d8", "cost": 2, "range": 30},
    "lasting damage": {"cost": 2, "range": 50, "lasting": {"rounds": 4, "damage": 5}},
    "a curse": {"cost": 1, "range": 50, "lasting": {"rounds": 8, "combat": -45}},
    "a boon": {"cost": 1, "lasting": {"on": "self", "rounds": 10, "armour": 6}},
    "a dear blow": {"dice": "8d8", "cost": 25, "range": 50},
}
USELESS = {
    "a weak attack": {"dice": "1", "roll": "aimed", "cost": 8, "range": 50},
    "dear healing": {"healing": "1", "cost": 15},
    "a gift to the foe": {"cost": 1, "range": 50, "lasting": {"rounds": 5, "combat": 30}},
    "a wound of its own": {"cost": 1, "lasting": {"on": "self", "rounds": 5, "damage": 5}},
}


@pytest.mark.parametrize("distance", [0, 30])
@pytest.mark.parametrize("kind", STRONG)
def test_auto_wins_more_with_a_strong_power(kind, distance):
    table = scenario(auto("Zap", count=2), auto(count=2), distance=distance, powers=zap(**STRONG[kind]))
    assert totals(table, 2_000).score > 0.58


@pytest.mark.parametrize("kind", USELESS)
def test_auto_leaves_a_useless_power_alone(kind):
    assert totals(scenario(auto("Zap"), auto(), powers=zap(**USELESS[kind])), 2_000)["Hero", "used Zap"] < 100


def test_generated_builds_pick_custom_powers_and_can_be_played():
    builds = simlab.builds(300, seed=1, level=2, setting={"powers": CUSTOM_POWERS})
    assert {power["name"] for power in CUSTOM_POWERS} <= set(builds["power 1"])
    assert builds["advances"].str.contains("Fireball").any()
    setting = load_setting({"powers": CUSTOM_POWERS})
    assert len(setting.sheets(builds, villains=False, foes=builds["level"].to_numpy())) == 300


@pytest.mark.parametrize(
    ("powers", "words"),
    [
        (zap(dice="2d8", rnage=5), 'powers #1 (Zap): unknown key "rnage"; did you mean range?'),
        (zap(damage="2d8"), 'give the damage as dice, as in dice = "2d8"'),
        (zap(dice="2x8"), 'powers #1 (Zap), dice: "2x8" is not a roll of dice'),
        (zap(dice="2d0"), "out of bounds"),
        (zap(dice="200d100"), "comes to 20,000 at most"),
        (zap(dice="1d4-4"), "comes to 0 at most"),
        (zap(dice=True), "give text in quotes"),
        (zap(dice="5", roll="amed"), "did you mean aimed?"),
        ([{"name": "Zap", "dice": "5"}], "roll is missing"),
        (zap(dice="5", ignores=["Force Feld"]), "did you mean Force Field?"),
        (zap(dice="5", cost=-1), "give at least 0"),
        (zap(), "it does nothing"),
        (zap(healing="5", area=10), "area does nothing in a power that heals"),
        (zap(healing="5", dice="5"), "dice does nothing in a power that heals"),
        (zap(passive={"hp": 5}, cost=1), "cost does nothing"),
        (zap(lasting={"rounds": 2}), "lasting: it changes nothing"),
        (zap(lasting={"damage": 2}), "rounds is missing"),
        (zap(lasting={"rounds": 1, "damage": 2}, ignores=["Toughness"]), "ignores does nothing"),
        (zap(dice="5", upgrade={"dice": 1}), "the power has no dice to add to"),
        (zap(dice="5", name="Fire, Ice"), "can't hold a comma"),
        (zap(dice="5", name="force field"), 'clashes with the game\'s "Force Field"'),
        (zap(dice="5", name="Super-Stat (Will)"), "clashes with"),
        (zap(dice="5", name="Push"), "clashes with"),
        (zap(dice="5", name="stats"), "clashes with"),
        (zap(dice="5") + zap(dice="5", name="ZAP"), "clashes with powers #1 (Zap)"),
        ([zap(dice="5", name=f"Zap {k}")[0] for k in range(13)], "give at most 12"),
    ],
)
def test_a_faulty_power_is_refused(powers, words):
    with pytest.raises(InputError) as refusal:
        load(scenario(fighter(), fighter(), powers=powers))
    assert words in str(refusal.value)


def test_twelve_powers_fit_but_not_more_than_16_actions_on_one_fighter():
    powers = [zap(dice=str(k + 2), name=f"Zap {k}")[0] for k in range(12)]
    names = [power["name"] for power in powers]
    assert totals(scenario(auto(*names), dummy(), powers=powers), 10)["Hero", "used Zap 11"] > 0
    with pytest.raises(InputError, match="17 actions to choose from"):
        load(scenario(auto(*names, "Phantasm"), dummy(), powers=powers))
