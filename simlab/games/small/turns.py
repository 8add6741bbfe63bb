"""All of a small game's fight but the turn itself: order, targets, tallies and the ending."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from simlab.engine import falls, turns
from simlab.engine.arena import DRAW, MAX_SEATS, AnyArena, credit, this_arena
from simlab.engine.decisions import decision
from simlab.engine.dice import name_moment, roll
from simlab.engine.rules import rule
from simlab.games.small.sheets import Fighter, Rules

TALLY_COLUMNS = ("survived", "damage_dealt", "damage_taken")
_DEALT, _TAKEN = 1, 2
type Hook = Callable[[Any, Any], object] | None


class Book(NamedTuple):
    numbers: Rules


class Fight(turns.Skirmish):
    rounds_opened: int


@rule
def _by_lot() -> Iterator[Fighter]:
    """Everyone, in an order drawn once a fight, so that the order of a scenario's list never matters."""
    fighters, lot = this_arena().fighters, -1
    for _ in range(len(fighters)):
        lot = min(each.lot for each in fighters if each.lot > lot)
        yield fighters[turns.seat_of(lot)]


@rule
def foes(me: Fighter) -> Iterator[Fighter]:
    """Those who are standing."""
    yield from (other for other in _by_lot() if other.hp > 0 and other.is_hero != me.is_hero)


@rule
def allies(me: Fighter) -> Iterator[Fighter]:
    """Those who are standing, other than `me`."""
    yield from (other for other in _by_lot() if other.hp > 0 and other.is_hero == me.is_hero and other is not me)


@rule
def round_number() -> int:
    number: int = this_arena().fight.round
    return number


@decision
def target(me: Fighter) -> Iterator[Fighter]:
    yield from turns.standing_foes(this_arena(), me)


@rule
def _tally(arena: AnyArena, me: Fighter) -> None:
    """What has been lost since the last time, as that fighter's doing."""
    for fighter in arena.fighters:
        fighter.hp = max(fighter.hp, 0)
        lost, fighter.hp_tallied = max(fighter.hp_tallied - fighter.hp, 0), fighter.hp
        credit(fighter.seat, _TAKEN, lost)
        credit(me.seat, _DEALT, lost if fighter.is_hero != me.is_hero else 0)


@rule
def _open_round(arena: AnyArena, hook: Hook, number: int) -> None:
    """Round 0 is the fight's start."""
    fight = arena.fight
    if hook is not None:
        for me in _by_lot():
            if me.hp > 0:
                name_moment(fight, ~number, me.seat)
                hook(me, arena.rules.numbers)
                _tally(arena, me)
    turns.draw_tie_breaks(arena, ~number, 0)
    turns.hand_out_tickets(arena)
    turns.next_round(arena)
    fight.round, fight.rounds_opened = max(number, 1), number


@rule
def begin(start: Hook, arena: AnyArena) -> None:
    turns.draw_tie_breaks(arena, 0, 0)
    for me in arena.fighters:
        me.lot, me.is_hero, me.hp_tallied = (me.tie_break - 1) * MAX_SEATS + me.seat, turns.is_hero(arena, me), me.hp
        name_moment(arena.fight, 0, me.seat)
        me.initiative += roll(20, shown=False)
    falls.note_falls(arena)  # who stands before `start`
    _open_round(arena, start, 0)


@rule
def step(turn: Callable[[Any, Any, Any], object], each_round: Hook, arena: AnyArena) -> bool:
    fight, rules = arena.fight, arena.rules.numbers
    if each_round is not None and fight.rounds_opened < fight.round:
        _open_round(arena, each_round, fight.round)
    if fight.heroes_up and fight.villains_up:
        me = arena.fighters[turns.seat_of(fight.ticket)]
        name_moment(fight, fight.round, me.seat)
        turn(me, target(me), rules)
        _tally(arena, me)
        turns.pass_turn(arena)
    over = turns.settle(fight, rules.round_limit)
    if over:
        turns.credit_survivors(arena)
        if not fight.heroes_up and not fight.villains_up:
            fight.outcome = DRAW
    return over
