"""An action as a record: its effect, what may bar it, and how upgrades change its numbers."""

from enum import IntEnum

from simlab.engine.lanes import Ints, Mask, rule
from simlab.engine.records import Record

NOTHING = 0
UPGRADES_SHIFT = 5
"""A fighter's own version of an action is one number: the action's, with its upgrades above these bits."""

# What may bar an action, or make it pointless.
IN_HOLD, NOT_HELD, TARGET_IN_HOLD, TARGET_CONTROLLED, TARGET_READ, CREATURE_SERVING, BUFFER_UP, NO_DODGE, NO_USES = (
    1 << bit for bit in range(9)
)
NOBODY_HURT, TARGET_HAS_BANE, HAS_BOON, TURN_SPENT = (1 << bit for bit in range(9, 13))

# Compiled rules compare plain numbers. `Effect` gives the same ones to everything else.
NO_EFFECT, DAMAGE, CONTROL, READ, CREATURE, BUFFER, DODGE, HOLD, TELEPORT, SMOKE, HEAL, BANE, BOON = range(13)

UNAFFORDABLE = 20_001
"""The cost of what a fighter doesn't have: more than its Energy and a Second Wind."""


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
    SMOKE = SMOKE
    HEAL = HEAL
    BANE = BANE
    BOON = BOON
    # The rest are no actions: they change a sheet.
    ARMOUR = 20
    STAT = 21
    FLIGHT = 22
    SURPRISE = 23
    NO_COMBAT_RULES = 24
    PASSIVE = 25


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
    rounds_per_upgrade: Ints
    range: Ints
    range_per_upgrade: Ints
    area: Ints
    area_per_upgrade: Ints
    lasting_damage: Ints
    lasting_combat: Ints
    lasting_brawn: Ints
    lasting_reflex: Ints
    lasting_will: Ints
    lasting_armour: Ints
    lasts: Mask
    targeted: Mask
    aimed: Mask
    saved_against: Mask
    ignores_toughness: Mask
    ignores_invulnerability: Mask
    ignores_roll_with_punch: Mask
    ignores_fly_back: Mask
    ignores_force_field: Mask
    ignores_knockout: Mask


@rule
def upgrades(own: Ints) -> Ints:
    return own >> UPGRADES_SHIFT


@rule
def dice_of(action: Action, own: Ints) -> Ints:
    return action.dice + action.dice_per_upgrade * upgrades(own)


@rule
def amount_of(action: Action, own: Ints) -> Ints:
    return action.amount + action.amount_per_upgrade * upgrades(own)


@rule
def range_of(action: Action, own: Ints) -> Ints:
    return action.range + action.range_per_upgrade * upgrades(own)


@rule
def rounds_of(action: Action, own: Ints) -> Ints:
    return action.rounds + action.rounds_per_upgrade * upgrades(own)
