"""Grabs: starting a hold, ending one, and breaking free."""

from simlab.engine.dice import Dice
from simlab.engine.journal import tell
from simlab.engine.lanes import Mask, anywhere, ints, nowhere, rule, where
from simlab.games.capes_vs_cloaks.play.rolls import levels_above, roll_under, spend_read
from simlab.games.capes_vs_cloaks.play.state import BREAK_FREE_DIE, NOBODY, Arena, Fighter, on_field, sheet_of


@rule
def in_hold(fighter: Fighter) -> Mask:
    return fighter.partner != NOBODY


@rule
def is_held(fighter: Fighter) -> Mask:
    return in_hold(fighter) & fighter.held


@rule
def start_hold(arena: Arena, grabbed: Mask, holder: Fighter, held: Fighter) -> None:
    if anywhere(grabbed):
        holder.partner, holder.held = where(grabbed, held.seat, holder.partner), holder.held & ~grabbed
        held.partner, held.held = where(grabbed, holder.seat, held.partner), held.held | grabbed
        if on_field(arena) and anywhere(arena.rules.numbers.hold_grounds_fliers):
            holder.height, held.height = where(grabbed, 0, holder.height), where(grabbed, 0, held.height)
        tell(grabbed, "  {:name} holds {:name}.", holder.seat, held.seat)


@rule
def end_hold(arena: Arena, mask: Mask, fighter: Fighter) -> None:
    ending = mask & in_hold(fighter)
    if anywhere(ending):
        tell(ending, "  The hold between {:name} and {:name} ends.", fighter.seat, fighter.partner)
        # Writing to NOBODY changes nothing, so other lanes are safe from this copy being stale.
        arena.fighters[where(ending, fighter.partner, NOBODY)].partner = ints(NOBODY)
        arena.fighters[where(ending, fighter.seat, NOBODY)].partner = ints(NOBODY)


@rule
def leave_hold(arena: Arena, leaving: Mask, me: Fighter) -> None:
    """End the hold of a fighter that goes on acting, and so needs its own copy to know."""
    arena.fighters[where(leaving, me.partner, NOBODY)].partner = ints(NOBODY)
    me.partner = where(leaving, NOBODY, me.partner)


@rule
def break_free(arena: Arena, struggling: Mask, me: Fighter, dice: Dice) -> None:
    numbers, holder = arena.rules.numbers, arena.fighters[me.partner]
    resolve = where(numbers.resolve_on_brawn_saves, numbers.resolve_per_level * levels_above(me, holder), 0)
    number = sheet_of(arena, me).brawn + resolve
    advantage = spend_read(struggling & numbers.telepathy_helps_saves, me, holder)
    free = roll_under(numbers, struggling, dice, BREAK_FREE_DIE, number, advantage, nowhere())
    tell(struggling, "{:name} makes a Brawn save{:| with advantage}: {dice} against {}, and {:stays held|breaks free}.",
         me.seat, advantage, number, free)  # fmt: skip
    leave_hold(arena, free, me)
