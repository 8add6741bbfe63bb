"""Where to move: the safest of a few spots from which the target can still be attacked."""

from typing import NamedTuple

from simlab.engine.rules import Real, rule, within
from simlab.engine.turns import is_hero
from simlab.games.capes_vs_cloaks.players import script
from simlab.games.capes_vs_cloaks.players.auto.odds import ZERO, range_in_force, supply
from simlab.games.capes_vs_cloaks.players.auto.survey import MENACE_UNIT, standing
from simlab.games.capes_vs_cloaks.players.script import height_in_range, toward
from simlab.games.capes_vs_cloaks.players.sheet import Arena, Fighter
from simlab.games.capes_vs_cloaks.rules.field import (
    Goal,
    Movement,
    Spot,
    away_from,
    away_is_left,
    feet_between,
    flying_move,
    gap_between,
    walking_move,
)

type Danger = tuple[int, int]
"""The menace of the foes that could attack a spot next turn: at all, and with their short-ranged powers too."""


class _Judged(NamedTuple):
    x: int
    short_by: int
    """How far it is from having the target in range."""
    merit: Real


@rule
def _beats(spot: _Judged, other: _Judged) -> bool:
    return spot.short_by < other.short_by or (spot.short_by == other.short_by and spot.merit > other.merit)


@rule
def _add_danger(danger: Danger, foe: Fighter, x: int, far: int, near: int) -> Danger:
    across = feet_between(x, foe.x)
    return danger[0] + (foe.menace if across <= far else 0), danger[1] + (foe.menace if across <= near else 0)


@rule
def _judge(arena: Arena, me: Fighter, target: Fighter, x: int, span: int, danger: Danger) -> _Judged:
    style, plan, across = arena.rules.styles[me.style], arena.fight, feet_between(x, target.x)
    harm = (style.near_danger * danger[1] + danger[0]) * (
        style.cover * plan.hp_worth * plan.exposure * (1 / MENACE_UNIT)
    )
    harm += plan.free_dodge if danger[0] == 0 else ZERO
    outranges = plan.next_range >= range_in_force(target, supply(target))
    off_centre = Real(abs(2 * x - arena.rules.numbers.length)) * 0.5
    room = (style.stand_off if outranges else -style.crowd) * across - style.centre * off_centre
    return _Judged(x, max(across - span, 0), room * 0.01 - harm)


@rule
def _best_at_height(arena: Arena, me: Fighter, target: Fighter, span: int, speed: int, height: int) -> _Judged:
    """Compare the farthest spots on either side of the target with the nearest."""
    left = toward(me.x, max(target.x - span, 0), speed)
    right = toward(me.x, min(target.x + span, arena.rules.numbers.length), speed)
    middle = toward(me.x, target.x, speed)
    at_left = at_right = at_middle = 0, 0
    for foe in standing(arena, not is_hero(arena, me)):
        climb = flying_move(foe) if foe.energy > 0 else 0
        stride, up = max(walking_move(arena, foe), climb), feet_between(height, foe.height) - climb
        far = range_in_force(foe, supply(foe))
        near = min(foe.near_range, far)
        far, near = far + stride if up <= far else -1, near + stride if up <= near else -1
        at_left, at_right = _add_danger(at_left, foe, left, far, near), _add_danger(at_right, foe, right, far, near)
        at_middle = _add_danger(at_middle, foe, middle, far, near)
    on_left, on_right = _judge(arena, me, target, left, span, at_left), _judge(arena, me, target, right, span, at_right)
    # Between equals, stay on its own side of the target, so that neither end of the field is favoured.
    goes_left = _beats(on_left, on_right) or (not _beats(on_right, on_left) and away_is_left(arena, me, target))
    aside, nearest = on_left if goes_left else on_right, _judge(arena, me, target, middle, span, at_middle)
    best = aside if _beats(aside, nearest) else nearest
    return _Judged(best.x, best.short_by + max(feet_between(height, target.height) - span, 0), best.merit)


@rule
def _safest_spot(arena: Arena, me: Fighter, movement: Movement, target: Fighter, span: int) -> Spot:
    """A spot within `span` of the target, or else as near to that as the fighter can get."""
    numbers = arena.rules.numbers
    span, height = min(span, max(numbers.length, numbers.ceiling)), toward(me.height, 0, movement.fly)
    low = _best_at_height(arena, me, target, span, movement.fly if me.height > 0 else movement.walk, height)
    if movement.fly > 0:
        aloft = toward(me.height, height_in_range(arena, numbers.ceiling, target, span), movement.fly)
        if aloft <= me.punch_range and target.height == 0 and me.height <= movement.fly:
            aloft = 0
        high = _best_at_height(arena, me, target, span, movement.fly, aloft)
        cost = movement.fare + (numbers.flight_cost if aloft > 0 else 0)
        price = arena.rules.styles[me.style].flight_price * arena.fight.energy_worth * cost
        if _beats(_Judged(high.x, high.short_by, high.merit - price), low):
            return Spot(high.x, aloft)
    return Spot(low.x, height)


@rule
def move_before(arena: Arena, me: Fighter, movement: Movement, goal: Goal, free: bool) -> Spot:
    if free and gap_between(me, goal) > goal.span:
        return _safest_spot(arena, me, movement, arena.fighters[goal.seat], goal.span)
    return script.move_before(arena, me, movement, goal, free)


@rule
def move_after(arena: Arena, me: Fighter, movement: Movement, foe: Fighter, power: int) -> Spot:
    numbers = arena.rules.numbers
    next_move = max(me.flight, numbers.move) if me.energy > numbers.flight_cost else numbers.move
    return _safest_spot(arena, me, movement, foe, arena.fight.next_range + next_move)


@rule
def blink(arena: Arena, me: Fighter, foe: Fighter, span: int) -> Spot:
    """As far from the foe as still lets it attack."""
    reach = arena.fight.next_range
    return Spot(toward(me.x, within(away_from(arena, me, foe, span), foe.x - reach, foe.x + reach), span), me.height)
