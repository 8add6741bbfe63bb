"""What a fighter may legally, and usefully, do."""

from simlab.engine.lanes import Ints, Mask, rule, where
from simlab.games.capes_vs_cloaks.play.actions import (
    BUFFER_UP,
    CREATURE_SERVING,
    HAS_BOON,
    IN_HOLD,
    NO_DODGE,
    NO_USES,
    NOT_HELD,
    NOTHING,
    TARGET_CONTROLLED,
    TARGET_HAS_BANE,
    TARGET_IN_HOLD,
    TARGET_READ,
    TURN_SPENT,
    Action,
)
from simlab.games.capes_vs_cloaks.play.field import Gap, reaches
from simlab.games.capes_vs_cloaks.play.holds import in_hold, is_held
from simlab.games.capes_vs_cloaks.play.rolls import creature_serves
from simlab.games.capes_vs_cloaks.play.state import Arena, Fighter, any_custom, on_field, sheet_of


@rule
def situation(arena: Arena, me: Fighter, target: Fighter, pushing: Mask) -> Ints:
    """All that might bar an action just now, as bits."""
    bars = (
        where(in_hold(me), IN_HOLD, 0)
        | where(is_held(me), 0, NOT_HELD)
        | where(in_hold(target), TARGET_IN_HOLD, 0)
        | where(target.controlled, TARGET_CONTROLLED, 0)
        | where(me.read == target.seat, TARGET_READ, 0)
        | where(creature_serves(arena, me), CREATURE_SERVING, 0)
        | where(me.buffer > 0, BUFFER_UP, 0)
        | where(me.dodging | (pushing & ~arena.rules.numbers.dodge_with_push), NO_DODGE, 0)
    )
    if arena.rules.full:
        bars |= where((me.uses_left == 0) | pushing, NO_USES, 0) | where(arena.fight.turn_spent, TURN_SPENT, 0)
    if any_custom(arena):
        bars |= where(target.bane != NOTHING, TARGET_HAS_BANE, 0) | where(me.boon != NOTHING, HAS_BOON, 0)
    return bars


@rule
def usable(action: Action, energy: Ints, bars: Ints) -> Mask:
    return (action.cost <= energy) & (action.barred_by & bars == 0)


@rule
def possible(arena: Arena, own: Ints, energy: Ints, bars: Ints, gap: Gap) -> Mask:
    action = arena.rules.actions[own]
    allowed = usable(action, energy, bars)
    return allowed & reaches(action, own, energy, gap) if on_field(arena) else allowed


@rule
def energy_for_action(arena: Arena, me: Fighter, pushing: Mask) -> Ints:
    return me.energy - where(pushing, arena.rules.numbers.push_cost, 0)


@rule
def forced_attack(arena: Arena, me: Fighter) -> Ints:
    """Blast if it can pay, else Punch."""
    blast = sheet_of(arena, me).blast
    return where(arena.rules.actions[blast].cost <= me.energy, blast, me.punch)
