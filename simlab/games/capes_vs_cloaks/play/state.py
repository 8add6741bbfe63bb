"""The records that the rules read and write."""

from enum import IntEnum
from typing import NamedTuple

from simlab.engine import arena
from simlab.engine.lanes import Ints, Mask
from simlab.engine.records import Catalog, Record, Series

NOBODY = -1
NOTHING = 0
UPGRADES_SHIFT = 5
"""A fighter's own version of an action is one number: the action's, with its upgrades above these bits."""

# What each die of a moment is for. Four neighbours cost one hash.
AIM_DIE, SECOND_AIM_DIE, KNOCKOUT_DIE, TARGET_DIE, BREAK_FREE_DIE, SECOND_BREAK_FREE_DIE = range(6)
LOT_DIE, SUMMED_DICE = 6, 8

# What may bar an action, or make it pointless.
IN_HOLD, NOT_HELD, TARGET_IN_HOLD, TARGET_CONTROLLED, TARGET_READ, CREATURE_SERVING, BUFFER_UP, NO_DODGE = (
    1 << bit for bit in range(8)
)

(NO_EFFECT, DAMAGE, CONTROL, READ, CREATURE, BUFFER, DODGE, HOLD, TELEPORT) = range(9)


class Effect(IntEnum):
    NOTHING = NO_EFFECT
    DAMAGE = DAMAGE
    CONTROL = CONTROL
    READ = READ
    CREATURE = CREATURE
    BUFFER = BUFFER
    DODGE = DODGE
    HOLD = HOLD
    TELEPORT = TELEPORT
    # The rest are no actions: they change a sheet.
    ARMOUR = 20
    STAT = 21
    FLIGHT = 22
    NO_COMBAT_RULES = 23


class Sheet(Record):
    """What never changes in a fight."""

    level: Ints
    combat: Ints
    brawn: Ints
    reflex: Ints
    will: Ints
    full_hp: Ints
    full_energy: Ints
    knockout_hp: Ints
    wind_energy: Ints
    winds: Ints
    armour: Ints
    free_actions: Ints
    punch: Ints
    blast: Ints
    immovable: Mask
    rolls_with_punch: Mask
    pushes: Mask
    targets_weakest: Mask
    targets_at_random: Mask
    second_wind_below: Ints
    cheapest: Ints
    """The lowest cost among `actions`."""
    actions: Series


class Fighter(Sheet):
    hp: Ints
    """0 once down or knocked out."""
    energy: Ints
    winds_left: Ints
    buffer: Ints
    partner: Ints
    """The other fighter in its hold."""
    read: Ints
    creature_until: Ints
    held: Mask
    """Whether it is the one held, while it has a partner."""
    dodging: Mask
    controlled: Mask
    initiative: Ints
    lot: Ints
    ticket: Ints


class Bout(arena.Fight):
    ticket: Ints
    """Whose turn it is."""
    beat: Ints
    """Actions so far in this turn."""
    heroes_up: Ints
    villains_up: Ints
    began_controlled: Mask
    # The last step, for the tallies.
    actor: Ints
    target: Ints
    action: Ints
    spent: Ints
    target_spent: Ints
    hp_taken: Ints
    pushed: Mask


class Action(Record):
    effect: Ints
    cost: Ints
    barred_by: Ints
    dice: Ints
    dice_per_upgrade: Ints
    sides: Ints
    amount: Ints
    amount_per_upgrade: Ints
    rounds: Ints
    aimed: Mask
    saved_against: Mask
    ignores_toughness: Mask
    ignores_invulnerability: Mask
    ignores_roll_with_punch: Mask
    ignores_fly_back: Mask
    ignores_force_field: Mask
    ignores_knockout: Mask


class Numbers(Record):
    """House rules and rulings, under their own names."""

    round_limit: Ints
    toughness_per_level: Ints
    resolve_per_level: Ints
    roll_sides: Ints
    always_fails_from: Ints
    initiative_dice: Ints
    initiative_sides: Ints
    auto_hit_reflex: Ints
    push_cost: Ints
    pushes_per_turn: Ints
    roll_with_punch_max: Ints
    min_damage: Ints
    fly_back_threshold: Ints
    fly_back_damage: Ints
    crash_threshold: Ints
    crash_damage: Ints
    knockout_on_total: Mask
    knockout_counts_fly_back: Mask
    fly_back_before_field: Mask
    soaked_hit_hurls: Mask
    resolve_on_brawn_saves: Mask
    breaking_free_takes_action: Mask
    controlled_may_push: Mask
    hurl_ends_hold: Mask
    dodge_with_push: Mask
    second_wind_any_time: Mask
    telepathy_helps_saves: Mask


class Book(NamedTuple):
    numbers: Numbers
    actions: Catalog[Action]
    longest_list: int
    """The most actions on any sheet."""


Arena = arena.Arena[Fighter, Bout, Book]
