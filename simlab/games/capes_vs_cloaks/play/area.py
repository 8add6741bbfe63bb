"""Powers with an area. The action catches other foes, and each of those then gets a step of its own."""

from simlab.engine.arena import MAX_SEATS
from simlab.engine.journal import tell
from simlab.engine.lanes import Ints, Mask, anywhere, ints, nowhere, one_if, rule, where
from simlab.games.capes_vs_cloaks.play.actions import NOTHING, upgrades
from simlab.games.capes_vs_cloaks.play.field import gap_between
from simlab.games.capes_vs_cloaks.play.state import NOBODY, Arena, Fighter


@rule
def _in_area(arena: Arena, seat: int, target: Fighter, own: Ints) -> Mask:
    action, other = arena.rules.actions[own], arena.fighters[seat]
    same_side = target.seat < arena.heroes if seat < arena.heroes else target.seat >= arena.heroes
    near = gap_between(target, other) <= action.area + action.area_per_upgrade * upgrades(own)
    return (action.area > 0) & same_side & near & (other.hp > 0) & (target.seat != seat)


@rule
def would_catch(arena: Arena, target: Fighter, own: Ints) -> Ints:
    """How many besides the target."""
    count = ints(0)
    if anywhere(arena.rules.actions[own].area > 0):
        for seat in range(len(arena.fighters)):
            count += one_if(_in_area(arena, seat, target, own))
    return count


@rule
def catch_others(arena: Arena, target: Fighter, own: Ints) -> None:
    if anywhere(arena.rules.actions[own].area > 0):
        for seat in range(len(arena.fighters)):
            caught = _in_area(arena, seat, target, own)
            arena.fighters[seat].caught |= caught
            arena.fight.spreading = where(caught, own, arena.fight.spreading)


@rule
def next_caught(arena: Arena) -> tuple[Ints, Ints]:
    """Where an area is still spreading, take its next victim off the list. Returns that seat, and the action."""
    own, victim, more = arena.fight.spreading, ints(NOBODY), nowhere()
    if anywhere(own != NOTHING):
        for seat in range(len(arena.fighters)):
            other = arena.fighters[seat]
            victim = where(other.caught & (victim == NOBODY), seat, victim)
            other.caught &= victim != seat
            more |= other.caught
        arena.fight.spreading = where(more, own, NOTHING)
        tell(own != NOTHING, "{:action} also catches {:name}.", own, victim)
    return victim, own


@rule
def dice_seat(me: Fighter, victim: Ints) -> Ints:
    """Stands for the seat in a moment, so that each victim has dice of its own."""
    return me.seat + (victim - NOBODY) * MAX_SEATS
