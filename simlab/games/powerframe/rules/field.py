"""Hexes along a line: moving, Reach, Hold-Off and Push."""

from simlab.engine.arena import NOBODY
from simlab.engine.dice import Moment
from simlab.engine.journal import shown, tell
from simlab.engine.rules import rule, within
from simlab.engine.turns import Skirmish, is_hero, standing_foes
from simlab.games.powerframe.rules.rolls import open_ended, penalty
from simlab.games.powerframe.rules.state import BY_CONTEST, BY_WOUND, HOLD_OFF_ROLL, MOVE_ROLL, Arena, Book, Fighter

EDGE = 10_000
"""The line ends this many hexes either way, so that gaps fit 16 bits."""


@rule
def gap(me: Fighter, foe: Fighter) -> int:
    return abs(foe.place - me.place)


@rule
def gap_to_nearest(arena: Arena, me: Fighter) -> int:
    return min(gap(me, foe) for foe in standing_foes(arena, me))


@rule
def may_move(book: Book, fight: Skirmish, me: Fighter) -> bool:
    """Before its first attack of a turn."""
    return book.field and fight.beat == 0 and me.speed > 0 and not (me.pinned and me.held_turns > 0)


@rule
def hold_off(me: Fighter, foe: Fighter, wounded: bool) -> None:
    """The latest such attack binds the target's next turn."""
    if me.hold_off == BY_CONTEST or (me.hold_off == BY_WOUND and wounded):
        foe.held_off_by = me.seat


@rule
def _gets_past(arena: Arena, now: Moment, me: Fighter, wielder: Fighter) -> bool:
    if wielder.hold_off != BY_CONTEST:
        return False
    numbers = arena.rules.numbers
    move, melee = me.move - penalty(me, numbers), wielder.melee - penalty(wielder, numbers)
    mine = move + open_ended(now, MOVE_ROLL, numbers)
    tell(t"{me} tries to close: Move {move} + {shown()} = {mine}.")
    theirs = melee + open_ended(now, HOLD_OFF_ROLL, numbers)
    tell(t"  Melee {melee} + {shown()} = {theirs}: margin {mine - theirs}.")
    return mine - theirs >= numbers.hit_margin


@rule
def walk(arena: Arena, now: Moment, me: Fighter, hexes: int) -> bool:
    """Returns whether it moved."""
    if hexes == 0:
        return False
    if me.held_off_by != NOBODY:
        wielder = arena.fighters[me.held_off_by]
        closing = wielder.place > me.place if hexes > 0 else wielder.place < me.place
        if closing and not _gets_past(arena, now, me, wielder):
            tell(t"{me} is held off by {wielder}.")
            return False
    me.place += hexes
    tell(t"{me} moves {abs(hexes)}, to {gap_to_nearest(arena, me)} from the nearest foe.")
    return True


@rule
def push(arena: Arena, me: Fighter, foe: Fighter) -> None:
    """Away from the attacker; from the same hex, toward the target's own end."""
    hexes = arena.rules.numbers.push_hexes
    upward = not is_hero(arena, foe) if foe.place == me.place else foe.place > me.place
    foe.place = within(foe.place + (hexes if upward else -hexes), -EDGE, EDGE)
    tell(t"  {foe} is pushed back, to {gap(me, foe)} away.")
