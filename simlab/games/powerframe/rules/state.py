"""What the rules read and write."""

from typing import Annotated, NamedTuple

from simlab.engine import arena, turns
from simlab.engine.book import Catalog
from simlab.engine.records import Gauge, Record

AIMS = ("wound", "subdue", "grapple", "push")
WOUND, SUBDUE, GRAPPLE, PUSH = range(len(AIMS))
TARGETS = ("weakest", "first", "random")
WEAKEST, FIRST, RANDOM = range(len(TARGETS))
DAMAGE_TYPES = ("cutting", "piercing", "bludgeoning", "energy")
CUTTING, PIERCING, BLUDGEONING, ENERGY = range(len(DAMAGE_TYPES))
HOLD_OFFS = ("none", "contest", "wound", "grapple")
NO_HOLD_OFF, BY_CONTEST, BY_WOUND, BY_GRAPPLE = range(len(HOLD_OFFS))
PLAYERS = ("script", "auto")

MOST = 100
"""No rating goes further from 0."""
MOST_SIDES = 20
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
    health: int
    fortune: int
    wits: int
    avoid: int
    attack: int
    damage: int
    damage_type: int
    against_cutting: int
    """Toughness plus armour."""
    against_piercing: int
    against_bludgeoning: int
    against_energy: int
    subdue_penalty: int
    grapple_attack: int
    grapple_force: int
    against_grapple: int
    push_attack: int
    push_force: int
    against_push: int
    stealth: int
    stealth_margin: int
    melee: int
    move: int
    speed: int
    reach: int
    hold_off: int
    player: int
    aim: int
    target: int
    wounds: bool
    subdues: bool
    draws_blood: bool
    hidden: bool
    stealth_is_rolled: bool
    rerolls_miss: bool
    rerolls_hit: bool
    rerolls_critical: bool
    rerolls_drop: bool


class Fighter(turns.Combatant, Sheet):
    stun: Annotated[int, Gauge("Stun")]
    bleed: Annotated[int, Gauge("Bleed")]
    fortune_left: Annotated[int, Gauge("Fortune")]
    place: Annotated[int, Gauge("Hexes along", is_place=True)]
    """In hexes, along a line."""
    held_turns: int
    held_by: int
    held_off_by: int = arena.NOBODY
    unseen: bool
    immobile: bool
    pinned: bool


class Numbers(Record):
    round_limit: int
    distance: int
    die_sides: int
    critical_margin: int
    critical_damage: int
    critical_die_sides: int
    critical_step_bonus: int
    glancing_from: int
    minor_from: int
    serious_from: int
    fatal_from: int
    hit_locations: int
    knockout_stun: int
    stun_fades: int
    stun_per_health: int
    stealth_denies_avoid: int
    stealth_denies_toughness: int
    attacks_per_turn: int
    hit_margin: int
    head_locations: int
    minor_stun: int
    serious_stun: int
    minor_bleed: int
    serious_bleed: int
    bleed_fades: int
    stun_penalty: int
    grapple_penalty: int
    grapple_turns: int
    immobilises_from: int
    push_hexes: int
    open_upward: bool
    open_downward: bool
    basic_criticals: bool
    heroes_win_ties: bool
    hidden_act_first: bool
    stun_fades_first: bool
    reroll_keeps_better: bool
    attack_after_moving: bool


class Odds(Record):
    """For an opposed roll with an edge of `LEAST_EDGE` + the row's number, times `ODDS_SCALE`."""

    wins: int
    """The chance of a margin above 0."""
    excess: int
    """The mean margin, with a negative one as 0."""
    face: int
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
    aim: int
    attack: int
    avoid: int
    damage: int
    toughness: int
    room: int
    """The damage margin that would finish the job."""


class Contest(NamedTuple):
    """An opposed roll with both dice on the table, as one of the two fighters sees it."""

    blow: Blow
    to_hit: bool
    """Or else for damage."""
    attacking: bool
    margin: int
    """The attacker's."""
    rolled: int
    """This fighter's own die."""


type Arena = arena.Arena[Fighter, turns.Skirmish, Book]
