"""Hexes along a line: closing in, Reach, Hold-Off and Push."""

from simlab.engine.dice import Dice
from simlab.engine.journal import tell
from simlab.engine.lanes import Ints, Mask, anywhere, lowest, magnitude, rule, where, within
from simlab.games.powerframe.play.rolls import open_ended, penalty
from simlab.games.powerframe.play.state import (
    BY_CONTEST,
    BY_WOUND,
    HOLD_OFF_ROLL,
    MOVE_ROLL,
    NOBODY,
    Arena,
    Blow,
    Fighter,
)

EDGE = 10_000
"""The line ends this many hexes either way, so that gaps fit a lane."""


@rule
def gap(me: Fighter, foe: Fighter) -> Ints:
    return magnitude(foe.place - me.place)


@rule
def hold_off(mask: Mask, blow: Blow, wounded: Mask) -> None:
    """The latest such attack binds the target's next turn."""
    kind = blow.me.hold_off
    binds = mask & ((kind == BY_CONTEST) | ((kind == BY_WOUND) & wounded))
    blow.foe.held_off_by = where(binds, blow.me.seat, blow.foe.held_off_by)


@rule
def _held_off(arena: Arena, moving: Mask, dice: Dice, me: Fighter, heading: Ints) -> Mask:
    numbers, wielder = arena.rules.numbers, arena.fighters[me.held_off_by]
    bound = moving & (me.held_off_by != NOBODY) & ((wielder.place - me.place) * heading > 0)
    contest = bound & (wielder.hold_off == BY_CONTEST)
    move, melee = me.move - penalty(me, numbers), wielder.melee - penalty(wielder, numbers)
    mine = move + open_ended(contest, dice, MOVE_ROLL, numbers)
    tell(contest, "{:name} tries to close: Move {} + {dice} = {}.", me.seat, move, mine)
    theirs = melee + open_ended(contest, dice, HOLD_OFF_ROLL, numbers)
    tell(contest, "  Melee {} + {dice} = {}: margin {}.", melee, theirs, mine - theirs)
    stopped = bound & ~(contest & (mine - theirs >= numbers.hit_margin))
    tell(stopped, "{:name} is held off by {:name}.", me.seat, wielder.seat)
    return stopped


@rule
def close_in(arena: Arena, mask: Mask, dice: Dice, me: Fighter, foe: Fighter) -> Mask:
    """Move toward the foe, until it is within reach. Returns who moved."""
    moving = mask & (gap(me, foe) > me.reach) & (me.speed > 0) & ~(me.pinned & (me.held_turns > 0))
    heading = where(foe.place > me.place, 1, -1)
    if anywhere(moving & (me.held_off_by != NOBODY)):
        moving &= ~_held_off(arena, moving, dice, me, heading)
    hexes = where(moving, lowest(gap(me, foe) - me.reach, me.speed), 0)
    me.place += hexes * heading
    tell(moving, "{:name} moves {} toward {:name}, to {} away.", me.seat, hexes, foe.seat, gap(me, foe))
    return moving


@rule
def push(arena: Arena, mask: Mask, blow: Blow) -> None:
    """Away from the attacker; from the same hex, toward the target's own end."""
    me, foe, hexes = blow.me, blow.foe, arena.rules.numbers.push_hexes
    upward = where(foe.place == me.place, foe.seat >= arena.heroes, foe.place > me.place)
    foe.place = where(mask, within(foe.place + where(upward, hexes, -hexes), -EDGE, EDGE), foe.place)
    tell(mask, "  {:name} is pushed back, to {} away.", foe.seat, gap(me, foe))
