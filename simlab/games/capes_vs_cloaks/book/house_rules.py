"""Every printed number, as `[rules]` names it. The ranges keep all sums inside a 16-bit lane."""

from typing import Any

from simlab.files import Model
from simlab.games.capes_vs_cloaks.rules.numbers import MAX_LEVEL as MAX_LEVEL
from simlab.games.capes_vs_cloaks.rules.numbers import MAX_POOL as MAX_POOL
from simlab.games.kit import number

MAX_STAT = 5_000
MAX_DICE = 200


def _cost(default: int, action: str) -> Any:
    return number(default, f"Energy for {action}", rule=f"It costs {{}} Energy for {action}")


def _range(default: int, action: str, label: str | None = None) -> Any:
    return number(default, f"Range of {action}, in feet", most=MAX_POOL, label=label)


def _dice(default: int, action: str) -> Any:
    return number(default, f"Dice of {action}", most=100)


def _sides(default: int, action: str) -> Any:
    return number(default, f"Sides of each die of {action}", 1, 100)


class HouseRules(Model):
    point_buy: int = number(
        190,
        "What the four stats add up to",
        4,
        4 * MAX_STAT,
        label="Points for the four stats",
        rule="A character's four stats add up to {}",
    )
    stat_min: int = number(10, "The least that may be bought of a stat", 1, MAX_STAT, label="Least of a stat")
    stat_max: int = number(100, "The most that may be bought of a stat", 1, MAX_STAT, label="Most of a stat")
    powers_per_hero: int = number(2, "Powers that a character picks", most=8, rule="A character picks {} power(s)")
    quick_start_combat: int = number(60, "The quick start's first stat", 1, MAX_STAT)
    quick_start_brawn: int = number(50, "The quick start's second stat", 1, MAX_STAT)
    quick_start_reflex: int = number(40, "The quick start's third stat", 1, MAX_STAT)
    quick_start_will: int = number(40, "The quick start's fourth stat", 1, MAX_STAT)
    immovable_brawn: int = number(
        60, "Natural Brawn that makes a fighter Immovable", most=MAX_POOL, label="Brawn for Immovable"
    )
    bottomless_will: int = number(
        60, "Natural Will that makes a fighter Bottomless", most=MAX_POOL, label="Will for Bottomless"
    )

    hp_per_level: int = number(5, "HP that a Level gives", label="HP per Level", rule="Each Level gives {} HP")
    energy_per_level: int = number(
        5, "Energy that a Level gives", label="Energy per Level", rule="Each Level gives {} Energy"
    )
    stats_per_advance: int = number(
        2,
        "What a stats advance adds to every stat",
        most=100,
        label="Stat points per advance",
        rule="A stats advance adds {} to every stat",
    )
    toughness_per_level: int = number(
        2,
        "Damage ignored for each Level above the attacker",
        most=100,
        label="Toughness per Level",
        rule="A fighter ignores {} damage for each Level that it has above the attacker",
    )
    resolve_per_level: int = number(
        5,
        "Bonus to Will saves for each Level above the attacker",
        most=100,
        label="Resolve per Level",
        rule="A fighter adds {} to Will saves for each Level that it has above the attacker",
    )

    roll_sides: int = number(
        100, "Sides of the die for attacks, saves and knock-outs", 2, label="Sides of the main die"
    )
    always_fails_from: int = number(
        100, "Attacks and saves fail on this roll or higher", 1, 1_001, label="Least roll that always fails"
    )
    initiative_dice: int = number(2, "Dice added to Reflex for initiative", most=20)
    initiative_sides: int = _sides(10, "initiative")
    auto_hit_reflex: int = number(
        30,
        "A target with this Reflex or less is hit without a roll",
        most=MAX_POOL,
        label="Reflex that is hit without a roll",
        rule="A target with Reflex {} or less is hit without a roll",
    )
    push_cost: int = _cost(5, "a Push")
    pushes_per_turn: int = number(1, "Pushes allowed in a turn", most=10, rule="A fighter may Push {} time(s) a turn")
    roll_with_punch_max: int = number(
        3, "The most Energy spent to Roll With the Punch on one hit", label="Most Energy to Roll With the Punch"
    )
    min_damage: int = number(
        2, "The least that a hit deals", label="Least damage of a hit", rule="A hit deals at least {} damage"
    )
    fly_back_threshold: int = number(
        8, "A hit that deals this much hurls its target", 1, MAX_POOL, label="Damage that causes Fly Back"
    )
    fly_back_damage: int = number(4, "What being hurled adds", label="Extra damage from Fly Back")
    crash_threshold: int = number(
        12,
        "A hit that deals this much hurls through a wall, or hurls the Immovable",
        1,
        MAX_POOL,
        label="Damage that hurls through a wall",
    )
    crash_damage: int = number(
        8, "What going through a wall adds, in place of what being hurled adds", label="Extra damage from a wall"
    )
    knockout_percent: int = number(
        50,
        "Knock-out rolls start at this percentage of full HP",
        most=100,
        label="Share of HP where knock-outs start (%)",
    )
    second_wind_energy: int = number(20, "Energy that a Second Wind restores", most=MAX_POOL)
    second_winds: int = number(1, "Second Winds in a fight", most=100)
    move: int = number(30, "Feet in a move", most=MAX_POOL)
    stand_up_percent: int = number(
        50, "The percentage of a move that standing up takes", most=100, label="Share of a move to stand up (%)"
    )

    henchman_combat: int = number(40, "A henchman's Combat", most=MAX_STAT)
    henchman_reflex: int = number(30, "A henchman's Reflex", most=MAX_STAT)
    henchman_hp: int = number(30, "A henchman's HP, and its Brawn", 1, MAX_STAT, rule="A henchman has {} HP")
    henchman_energy: int = number(0, "A henchman's Energy", most=MAX_STAT)
    henchman_dice: int = _dice(1, "a henchman's attack")
    henchman_sides: int = _sides(6, "a henchman's attack")
    henchman_range: int = _range(50, "a henchman's attack")

    punch_cost: int = _cost(0, "a Punch")
    punch_dice: int = _dice(1, "a Punch")
    punch_sides: int = _sides(6, "a Punch")
    dodge_cost: int = _cost(0, "a Dodge")
    grab_cost: int = _cost(0, "a Grab")
    blast_cost: int = _cost(3, "a Blast")
    blast_range: int = _range(50, "Blast")
    blast_dice: int = _dice(2, "Blast")
    blast_sides: int = _sides(8, "Blast")
    blast_dice_per_upgrade: int = number(1, "Dice that a Blast upgrade adds", most=100)

    creature_cost: int = _cost(2, "Animal/Plant Control")
    creature_range: int = _range(
        30,
        "Animal/Plant Control: a creature can be attacked from this much farther than its master",
        label="Range of Animal/Plant Control, in feet",
    )
    creature_rounds: int = number(
        20, "Rounds that creatures serve (a minute), counting the first", 1, label="Rounds that creatures serve"
    )
    creature_hp: int = number(1, "A creature's HP", 1, 50)
    creatures: int = number(1, "Creatures that Animal/Plant Control enlists", 1, 20)
    creatures_per_upgrade: int = number(1, "Creatures that an upgrade adds", most=20)
    blink_cost: int = _cost(2, "a Blink")
    blink_range: int = _range(30, "Blink")
    blink_range_per_upgrade: int = number(30, "Feet that a Blink upgrade adds")
    disguise_cost: int = number(
        2, "Energy for a Disguise, paid at the start, if it gives advantage", label="Energy for a Disguise"
    )
    flight_cost: int = _cost(1, "each round airborne")
    flight_move: int = number(120, "Feet in a move with Flight", most=MAX_POOL)
    flight_factor_per_upgrade: int = number(
        2, "What a Flight upgrade multiplies its move by", 1, 10, label="Flight's speed factor per upgrade"
    )
    force_field_cost: int = _cost(4, "a Force Field")
    force_field_buffer: int = number(10, "Damage that a Force Field soaks", rule="A Force Field soaks {} damage")
    force_field_buffer_per_upgrade: int = number(1, "Soak that a Force Field upgrade adds")
    invulnerability_reduction: int = number(
        2,
        "What Invulnerability takes off a hit",
        label="Damage that Invulnerability stops",
        rule="Invulnerability takes {} off each hit",
    )
    invulnerability_reduction_per_upgrade: int = number(
        1, "What an Invulnerability upgrade adds to that", label="Invulnerability per upgrade"
    )
    mind_push_cost: int = _cost(5, "a Mind Push")
    mind_push_range: int = _range(10, "Mind Push")
    mind_push_range_per_upgrade: int = number(10, "Feet that a Mind Push upgrade adds")
    phantasm_cost: int = _cost(3, "a Phantasm")
    phantasm_range: int = _range(60, "Phantasm")
    phantasm_dice: int = _dice(2, "Phantasm")
    phantasm_sides: int = _sides(8, "Phantasm")
    phantasm_damage_per_upgrade: int = number(2, "Damage that a Phantasm upgrade adds")
    super_stat_bonus: int = number(
        10, "What Super-Stat adds to its stat", label="Super-Stat's bonus", rule="Super-Stat adds {} to its stat"
    )
    super_stat_bonus_per_upgrade: int = number(
        5, "What a Super-Stat upgrade adds to that", label="Super-Stat's bonus per upgrade"
    )
    telekinesis_cost: int = _cost(2, "Telekinesis")
    telekinesis_range: int = _range(30, "Telekinesis")
    telekinesis_dice: int = _dice(2, "Telekinesis")
    telekinesis_sides: int = _sides(6, "Telekinesis")
    telekinesis_damage_per_upgrade: int = number(2, "Damage that a Telekinesis upgrade adds")
    telepathy_cost: int = _cost(2, "reading a mind")
    telepathy_range: int = _range(60, "Telepathy")
    telepathy_range_per_upgrade: int = number(60, "Feet that a Telepathy upgrade adds")
    utility_belt_uses: int = number(
        1, "Smoke bombs a day, if a Utility Belt holds them", most=100, label="Smoke bombs a day"
    )
    utility_belt_uses_per_upgrade: int = number(1, "Uses that a Utility Belt upgrade adds", most=10)

    blast_damage_per_upgrade: int | None = number(
        None,
        "A fix: a Blast upgrade adds this flat damage, and no dice",
        label="Flat damage per Blast upgrade",
        rule="A Blast upgrade adds {} damage, and no dice",
    )
    max_upgrades_per_power: int | None = number(
        None,
        "A fix: the most upgrades to any one power, Blast too",
        most=MAX_LEVEL,
        label="Most upgrades to one power",
        rule="No power may take more than {} upgrade(s)",
    )
    villain_hp_per_hero: int = number(
        0,
        "A fix: extra HP for a named villain, for each hero that it faces",
        label="Villain's extra HP per hero",
        rule="A named villain gains {} HP for each hero that it faces",
    )
    villain_actions_per_hero: int = number(
        0,
        "A fix: extra free actions a turn for a named villain, for each hero",
        most=10,
        label="Villain's extra actions per hero",
        rule="A named villain gains {} free action(s) a turn for each hero that it faces",
    )
    villain_bonus_from_hero: int = number(
        1,
        "A villain's extra HP and actions count from this hero on: 2 leaves duels as they are",
        1,
        100,
        label="First hero who counts for a villain's extras",
        rule="For a villain's extra HP and actions, start counting at hero number {}",
    )
