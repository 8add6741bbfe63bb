"""Both players pick one foe, walk toward it until it is within reach, and attack it."""

from collections.abc import Callable
from functools import partial
from typing import Any

from simlab.engine.arena import Arena
from simlab.engine.rules import rule
from simlab.engine.turns import Skirmish
from simlab.games.powerframe.rules import choices
from simlab.games.powerframe.rules.field import gap, may_move
from simlab.games.powerframe.rules.state import SUBDUE, WOUND, Book, Fighter
from simlab.players import first_option


class Pursuit(Skirmish, memory=True):
    quarry: int
    """The seat that the fighter whose turn it is has set out for."""


type Pick = Callable[[Any, Any], int]
"""Gives the seat of a foe that is within reach, or else of a nearest one."""


@rule
def harmful_aim(me: Fighter) -> int:
    return WOUND if me.wounds else SUBDUE


@rule
def hexes_to_walk(me: Fighter, foe: Fighter) -> int:
    return max(gap(me, foe) - me.reach, 0)


@rule
def _close_in(pick: Pick, arena: Arena[Fighter, Pursuit, Book], me: Fighter) -> int:
    arena.fight.quarry = 1 - me.seat if len(arena.fighters) == 2 else pick(arena, me)
    foe = arena.fighters[arena.fight.quarry]
    hexes = min(hexes_to_walk(me, foe), me.speed)
    return hexes if foe.place > me.place else -hexes


@rule
def _target(pick: Pick, arena: Arena[Fighter, Pursuit, Book], me: Fighter) -> Fighter:
    if not may_move(arena.rules, arena.fight, me):
        return arena.fighters[pick(arena, me)]
    quarry = arena.fighters[arena.fight.quarry]
    # It is out of reach only if somebody else chose the move.
    return quarry if gap(me, quarry) <= me.reach else first_option(choices.target.options, arena, me)


def pursuing(pick: Pick) -> dict[Any, Callable[..., Any]]:
    """The answers of a player who picks foes like this."""
    return {choices.move: partial(_close_in, pick), choices.target: partial(_target, pick)}
