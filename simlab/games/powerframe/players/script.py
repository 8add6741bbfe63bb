"""Does what a fighter's `tactics` say."""

from simlab.engine.decisions import Player
from simlab.engine.dice import die
from simlab.engine.rules import LARGEST, rule
from simlab.engine.turns import standing_foes, turn_moment
from simlab.games.powerframe.players.pursuit import Pursuit, harmful_aim, hexes_to_walk, pursuing
from simlab.games.powerframe.rules import choices
from simlab.games.powerframe.rules.field import gap
from simlab.games.powerframe.rules.state import (
    GRAPPLE,
    PUSH,
    RANDOM,
    SUBDUE,
    TARGET_DICE,
    WEAKEST,
    Arena,
    Contest,
    Fighter,
)


@rule
def _pick(arena: Arena, me: Fighter) -> int:
    chosen, least_walk, least_hp, lot, equals = 0, LARGEST, 0, 0, 0
    for foe in standing_foes(arena, me):
        walk = hexes_to_walk(me, foe)
        if better := walk < least_walk:
            equals = 1
        elif walk == least_walk:
            equals += 1
            if me.target == WEAKEST:
                better = foe.hp < least_hp or (foe.hp == least_hp and foe.lot < lot)
            elif me.target == RANDOM:
                better = die(turn_moment(arena.fight), TARGET_DICE + foe.seat, equals) == 1
        if better:
            chosen, least_walk, least_hp, lot = foe.seat, walk, foe.hp, foe.lot
    return chosen


@rule
def _aim(arena: Arena, me: Fighter, foe: Fighter) -> int:
    """It turns to its weapon while its target is held already, or can't reach it."""
    if (me.aim == GRAPPLE and foe.held_turns > 0) or (me.aim == PUSH and gap(me, foe) > foe.reach):
        return harmful_aim(me)
    return me.aim


@rule
def _spend_fortune(arena: Arena, me: Fighter, contest: Contest) -> bool:
    numbers, margin = arena.rules.numbers, contest.margin
    if not contest.to_hit:
        return not contest.attacking and me.rerolls_drop and contest.blow.aim <= SUBDUE and margin >= contest.blow.room
    if contest.attacking:
        return me.rerolls_miss and margin < numbers.hit_margin
    if me.rerolls_hit:
        return margin >= numbers.hit_margin
    return me.rerolls_critical and margin >= numbers.critical_margin


SCRIPT = Player(pursuing(_pick) | {choices.aim: _aim, choices.spend_fortune: _spend_fortune}, fight_memory=Pursuit)
