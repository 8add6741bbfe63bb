"""Grabs: starting a hold, ending one, and breaking free."""

from simlab.engine.dice import Dice
from simlab.engine.journal import tell
from simlab.engine.lanes import Mask, anywhere, ints, nowhere, rule, where
from simlab.games.capes_vs_cloaks.play.rolls import levels_above, roll_under, spend_read
from simlab.games.capes_vs_cloaks.play.state import BREAK_FREE_DIE, NOBODY, Arena, Fighter


@rule
def in_hold(fighter: Fighter) -> Mask:
    return fighter.partner != NOBODY


@rule
def is_held(fighter: Fighter) -> Mask:
    return in_hold(fighter) & fighter.held


@rule
def start_hold(arena: Arena, grabbed: Mask, holder: Fighter, held: Fighter) -> None:
    if anywhere(grabbed):
        first, second = arena.fighters[where(grabbed, holder.seat, NOBODY)], arena.fighters[where(grabbed, held.seat, NOBODY)]
        first.partner, first.held = held.seat, nowhere()
        second.partner, second.held = holder.seat, grabbed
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
def break_free(arena: Arena, struggling: Mask, me: Fighter, dice: Dice) -> None:
    numbers, holder = arena.rules.numbers, arena.fighters[me.partner]
    number = me.brawn + where(numbers.resolve_on_brawn_saves, numbers.resolve_per_level * levels_above(me, holder), 0)
    advantage = spend_read(struggling & numbers.telepathy_helps_saves, me, holder)
    free = roll_under(numbers, struggling, dice, BREAK_FREE_DIE, number, advantage, nowhere())
    tell(struggling, "{:name} makes a Brawn save{:| with advantage}: {dice} against {}, and {:stays held|breaks free}.",
         me.seat, advantage, number, free)  # fmt: skip
    arena.fighters[where(free, me.partner, NOBODY)].partner = ints(NOBODY)
    me.partner = where(free, NOBODY, me.partner)
