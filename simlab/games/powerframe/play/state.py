"""What the rules read and write."""

from typing import NamedTuple

from simlab.engine import arena, turns
from simlab.engine.lanes import Ints, Mask
from simlab.engine.records import Catalog, Record

AIMS = ("wound", "subdue", "grapple", "push")
WOUND, SUBDUE, GRAPPLE, PUSH = range(len(AIMS))
TARGETS = ("weakest", "first", "random")
WEAKEST, FIRST, RANDOM = range(len(TARGETS))
DAMAGE_TYPES = ("cutting", "piercing", "bludgeoning", "energy")
CUTTING, PIERCING, BLUDGEONING, ENERGY = range(len(DAMAGE_TYPES))
HOLD_OFFS = ("none", "contest", "wound", "grapple")
NO_HOLD_OFF, BY_CONTEST, BY_WOUND, BY_GRAPPLE = range(len(HOLD_OFFS))
NOBODY = -1

LONGEST_CHAIN = 32
"""Dice in one open-ended roll. With the limits on house rules, it keeps every sum within 16 bits."""
ROLL = 2 * LONGEST_CHAIN
"""The purposes that one roll takes: a chain upward, and one downward."""
MOST_REROLLS = 5
CRITICAL_DIE, LOCATION_DIE, TIE_DIE = range(3)
ORDER_ROLL, STEALTH_ROLL, WITS_ROLL, MOVE_ROLL, HOLD_OFF_ROLL = range(ROLL, 6 * ROLL, ROLL)
ATTACK_ROLL, AVOID_ROLL, DAMAGE_ROLL, TOUGHNESS_ROLL = (k * (MOST_REROLLS + 1) * ROLL for k in range(1, 5))
"""The re-rolls of each follow it."""
TARGET_DICE = TOUGHNESS_ROLL + ATTACK_ROLL

LEAST_EDGE, MOST_EDGE = -16, 15
ODDS_SCALE = 500
SAMPLE_FACES = 6


class Sheet(Record):
    health: Ints
    fortune: Ints
    wits: Ints
    avoid: Ints
    attack: Ints
    damage: Ints
    damage_type: Ints
    against_cutting: Ints
    """Toughness plus armour."""
    against_piercing: Ints
    against_bludgeoning: Ints
    against_energy: Ints
    subdue_penalty: Ints
    grapple_attack: Ints
    grapple_force: Ints
    against_grapple: Ints
    push_attack: Ints
    push_force: Ints
    against_push: Ints
    stealth: Ints
    stealth_margin: Ints
    melee: Ints
    move: Ints
    speed: Ints
    reach: Ints
    hold_off: Ints
    aim: Ints
    target: Ints
    wounds: Mask
    subdues: Mask
    draws_blood: Mask
    hidden: Mask
    stealth_is_rolled: Mask
    auto: Mask
    rerolls_miss: Mask
    rerolls_hit: Mask
    rerolls_critical: Mask
    rerolls_drop: Mask


class Fighter(turns.Combatant, Sheet):
    stun: Ints
    bleed: Ints
    fortune_left: Ints
    place: Ints
    """In hexes, along a line."""
    held_turns: Ints
    held_by: Ints
    held_off_by: Ints
    threat: Ints
    """For `auto`: what its blows do to the other side, in thousandths of a fighter."""
    unseen: Mask
    immobile: Mask
    pinned: Mask


class Bout(turns.Skirmish):
    """Also what happened in the last step, for the tallies."""

    actor: Ints
    target: Ints
    aim: Ints
    bled: Ints
    health_taken: Ints
    attacked: Mask
    by_stealth: Mask
    hit: Mask
    threatened: Mask
    """The attack was a critical until the target had its chance to re-roll."""
    critical: Mask
    takedown: Mask
    fatal: Mask
    deep: Mask
    bloodless: Mask
    mild: Mask


class Numbers(Record):
    round_limit: Ints
    distance: Ints
    die_sides: Ints
    critical_margin: Ints
    critical_damage: Ints
    critical_die_sides: Ints
    critical_step_bonus: Ints
    glancing_from: Ints
    minor_from: Ints
    serious_from: Ints
    fatal_from: Ints
    hit_locations: Ints
    knockout_stun: Ints
    stun_fades: Ints
    stun_per_health: Ints
    stealth_denies_avoid: Ints
    stealth_denies_toughness: Ints
    attacks_per_turn: Ints
    hit_margin: Ints
    head_locations: Ints
    minor_stun: Ints
    serious_stun: Ints
    minor_bleed: Ints
    serious_bleed: Ints
    bleed_fades: Ints
    stun_penalty: Ints
    grapple_penalty: Ints
    grapple_turns: Ints
    immobilises_from: Ints
    push_hexes: Ints
    open_upward: Mask
    open_downward: Mask
    basic_criticals: Mask
    heroes_win_ties: Mask
    hidden_act_first: Mask
    stun_fades_first: Mask
    reroll_keeps_better: Mask
    attack_after_moving: Mask


class Odds(Record):
    """For an opposed roll with an edge of `LEAST_EDGE` + the row's number, times `ODDS_SCALE`."""

    wins: Ints
    """The chance of a margin above 0."""
    excess: Ints
    """The mean margin, with a negative one as 0."""
    face: Ints
    """In the first `SAMPLE_FACES` rows, unscaled: equally likely rolls that stand for the die."""


class Book(NamedTuple):
    """The truth values skip work that no fighter needs."""

    numbers: Numbers
    odds: Catalog[Odds]
    rerolls_per_roll: int
    order_each_round: bool
    detailed: bool
    lasting: bool
    """Whether anyone can be stunned, bleeding, held or held off."""
    field: bool
    grapples: bool
    pushes: bool
    any_hidden: bool
    any_auto: bool


class Blow(NamedTuple):
    """One attack, before it is rolled."""

    me: Fighter
    foe: Fighter
    aim: Ints
    attack: Ints
    avoid: Ints
    damage: Ints
    toughness: Ints
    room: Ints
    """The damage margin that would finish the job."""


Arena = arena.Arena[Fighter, Bout, Book]
