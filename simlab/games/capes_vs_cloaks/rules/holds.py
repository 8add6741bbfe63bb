"""Grabs: starting a hold, ending one, and breaking free."""

from simlab.engine.arena import NOBODY
from simlab.engine.dice import Moment
from simlab.engine.journal import shown, tell
from simlab.engine.rules import rule
from simlab.games.capes_vs_cloaks.rules.rolls import levels_above, roll_under, spend_read
from simlab.games.capes_vs_cloaks.rules.state import BREAK_FREE_DIE, Arena, Fighter, on_field


@rule
def in_hold(fighter: Fighter) -> bool:
    return fighter.partner != NOBODY


@rule
def is_held(fighter: Fighter) -> bool:
    return in_hold(fighter) and fighter.held


@rule
def start_hold(arena: Arena, holder: Fighter, held: Fighter) -> None:
    holder.partner, holder.held = held.seat, False
    held.partner, held.held = holder.seat, True
    if on_field(arena) and arena.rules.numbers.hold_grounds_fliers:
        holder.height = held.height = 0
    tell(t"  {holder} holds {held}.")


@rule
def end_hold(arena: Arena, fighter: Fighter) -> None:
    arena.fighters[fighter.partner].partner = NOBODY
    fighter.partner = NOBODY


@rule
def break_free(arena: Arena, me: Fighter, now: Moment) -> None:
    numbers, holder = arena.rules.numbers, arena.fighters[me.partner]
    number = me.brawn
    if numbers.resolve_on_brawn_saves:
        number += numbers.resolve_per_level * levels_above(me, holder)
    advantage = numbers.telepathy_helps_saves and spend_read(me, holder)
    free = roll_under(numbers, now, BREAK_FREE_DIE, number, advantage)
    tell(t"{me} makes a Brawn save{advantage:| with advantage}: {shown()} against {number}, "
         t"and {free:stays held|breaks free}.")  # fmt: skip
    if free:
        end_hold(arena, me)
