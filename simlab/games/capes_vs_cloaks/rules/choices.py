"""Every choice that the book gives, with its legal options; and what players are shown between choices."""

from collections.abc import Iterator
from typing import NamedTuple

from simlab.engine.decisions import decision, news
from simlab.engine.dice import Moment
from simlab.engine.turns import standing_allies, standing_foes
from simlab.games.capes_vs_cloaks.rules.actions import BARS, NOTHING, Action, Effect
from simlab.games.capes_vs_cloaks.rules.field import (
    Goal,
    Movement,
    Spot,
    gap_after_moving,
    gap_between,
    spots_in_reach,
    spots_within,
)
from simlab.games.capes_vs_cloaks.rules.options import (
    energy_for_action,
    gap_to_creature,
    possible,
    powers_of,
    situation,
    without_patient,
)
from simlab.games.capes_vs_cloaks.rules.rolls import creature_serves
from simlab.games.capes_vs_cloaks.rules.state import Arena, Fighter


class Attempt(NamedTuple):
    power: int
    at_creature: bool = False
    """Whether it is aimed at the target's creature."""


@decision
def second_wind(arena: Arena, me: Fighter) -> Iterator[bool]:
    yield from (False, True)


@decision
def stay_aloft(arena: Arena, me: Fighter) -> Iterator[bool]:
    yield from (True, False)


@decision
def target(arena: Arena, me: Fighter, pushing: bool, now: Moment) -> Iterator[int]:
    """A seat. It is chosen anew for each action, before the action is."""
    for foe in standing_foes(arena, me):
        yield foe.seat


@decision
def let_go(arena: Arena, me: Fighter) -> Iterator[bool]:
    yield from (False, True)


@decision
def action(arena: Arena, me: Fighter, foe: Fighter, movement: Movement, pushing: bool) -> Iterator[Attempt]:
    """Doing nothing is always allowed, and costs no Push."""
    energy, bars = energy_for_action(arena, me, pushing), situation(arena, me, foe, pushing) & BARS
    for power in powers_of(me):
        barred = bars | without_patient(arena, me, movement, power)
        if possible(arena, power, energy, barred, gap_after_moving(me, movement, foe)):
            yield Attempt(power)
        hunts = arena.rules.actions[power].effect == Effect.DAMAGE and creature_serves(arena, foe)
        if hunts and possible(arena, power, energy, bars, gap_to_creature(arena, me, movement, foe)):
            yield Attempt(power, at_creature=True)
    yield Attempt(NOTHING)


@decision
def forced_attack(arena: Arena, chooser: Fighter, me: Fighter, movement: Movement) -> Iterator[tuple[int, int]]:
    """The caster's pick of an ally's seat, and of any damaging attack that its victim can pay for; or to freeze it."""
    for ally in standing_allies(arena, me):
        for power in powers_of(me):
            harms = arena.rules.actions[power].effect == Effect.DAMAGE
            if harms and possible(arena, power, me.energy, 0, gap_after_moving(me, movement, ally)):
                yield ally.seat, power
    yield me.seat, NOTHING


@decision
def move_before(arena: Arena, me: Fighter, movement: Movement, goal: Goal, free: bool) -> Iterator[Spot]:
    """Staying where it is keeps the move for later. It is `free` unless the rules picked the goal."""
    for spot in spots_in_reach(arena, me, movement):
        if gap_between(spot, goal) <= goal.span:
            yield spot


@decision
def blink(arena: Arena, me: Fighter, foe: Fighter, span: int) -> Iterator[Spot]:
    yield from spots_within(arena, me, span, span)


@decision
def roll_with_punch(arena: Arena, me: Fighter, attack: Action, damage: int, most: int) -> Iterator[int]:
    """The Energy to spend, having seen the dice."""
    yield from range(most + 1)


@decision
def push(arena: Arena, me: Fighter, now: Moment) -> Iterator[bool]:
    yield from (False, True)


@decision
def move_after(arena: Arena, me: Fighter, movement: Movement, foe: Fighter, power: int) -> Iterator[Spot]:
    """`power` is what it has just done about that foe."""
    yield from spots_in_reach(arena, me, movement)


@news
def encounter_starts(arena: Arena) -> None: ...


@news
def someone_was_hurt(arena: Arena) -> None: ...


@news
def acted(arena: Arena, me: Fighter, target: Fighter, power: int, free: bool, hp_taken: int) -> None:
    """It was `free` unless the action was forced, or used up."""
