"""An action as a record: its effect, what may bar it, and how upgrades change its numbers."""

from enum import IntEnum
from typing import Annotated

from simlab.engine.records import Record
from simlab.engine.rules import known_between, rule
from simlab.games.capes_vs_cloaks.rules.numbers import MAX_POOL, Small

NOTHING = 0
UPGRADES_SHIFT = 5
"""A *power* is a fighter's own version of an action, in one number: the action's, and above these bits its upgrades."""

# What may bar an action, and then what may only make it pointless.
IN_HOLD, TARGET_IN_HOLD, NO_DODGE, NO_USES, NO_CREATURES, NOBODY_HURT, TURN_SPENT = (1 << bit for bit in range(7))
NOT_HELD, TARGET_CONTROLLED, TARGET_READ, CREATURE_SERVING, BUFFER_UP, TARGET_HAS_BANE, HAS_BOON = (
    1 << bit for bit in range(7, 14)
)
BARS = NOT_HELD - 1

UNAFFORDABLE = 20_001
"""The cost of what a fighter doesn't have: more than its Energy and a Second Wind."""


class Effect(IntEnum):
    NOTHING = 0
    DAMAGE = 1
    CONTROL = 2
    READ = 3
    CREATURE = 4
    BUFFER = 5
    DODGE = 6
    HOLD = 7
    TELEPORT = 8
    SMOKE = 9
    HEAL = 10
    BANE = 11
    BOON = 12
    # The rest are no actions: they change a sheet.
    ARMOUR = 20
    STAT = 21
    FLIGHT = 22
    SURPRISE = 23
    NO_COMBAT_RULES = 24
    PASSIVE = 25


class Action(Record):
    effect: int
    cost: Annotated[int, range(UNAFFORDABLE + 1)]
    barred_by: int
    dice: int
    dice_per_upgrade: int
    sides: Small
    amount: int
    amount_per_upgrade: int
    rounds: int
    rounds_per_upgrade: int
    range: int
    range_per_upgrade: int
    area: int
    area_per_upgrade: int
    lasting_damage: int
    lasting_combat: int
    lasting_brawn: int
    lasting_reflex: int
    lasting_will: int
    lasting_armour: int
    lasts: bool
    targeted: bool
    aimed: bool
    saved_against: bool
    ignores_toughness: bool
    ignores_invulnerability: bool
    ignores_roll_with_punch: bool
    ignores_fly_back: bool
    ignores_force_field: bool
    ignores_knockout: bool


@rule
def _upgraded(base: int, per_upgrade: int, power: int) -> int:
    """Sheets are checked on loading, so that this can't overflow."""
    return known_between(base + per_upgrade * (power >> UPGRADES_SHIFT), -1_000, 2 * MAX_POOL + 1_000)


@rule
def area_of(action: Action, power: int) -> int:
    return _upgraded(action.area, action.area_per_upgrade, power)


@rule
def dice_of(action: Action, power: int) -> int:
    return _upgraded(action.dice, action.dice_per_upgrade, power)


@rule
def amount_of(action: Action, power: int) -> int:
    return _upgraded(action.amount, action.amount_per_upgrade, power)


@rule
def range_of(action: Action, power: int) -> int:
    return _upgraded(action.range, action.range_per_upgrade, power)


@rule
def rounds_of(action: Action, power: int) -> int:
    return _upgraded(action.rounds, action.rounds_per_upgrade, power)
