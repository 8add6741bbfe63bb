"""Where to move: the safest of a few spots from which the target can still be attacked."""

from typing import NamedTuple

from simlab.engine.lanes import (
    Ints,
    Mask,
    Reals,
    anywhere,
    highest,
    ints,
    lowest,
    magnitude,
    reals,
    rule,
    where,
    within,
)
from simlab.games.capes_vs_cloaks.play.auto.odds import range_in_force, supply
from simlab.games.capes_vs_cloaks.play.auto.plan import Plan
from simlab.games.capes_vs_cloaks.play.auto.survey import MENACE_UNIT, in_rank, ranks
from simlab.games.capes_vs_cloaks.play.field import (
    Legs,
    away_from,
    away_is_left,
    flying_move,
    height_in_range,
    toward,
    walking_move,
)
from simlab.games.capes_vs_cloaks.play.state import Arena, Fighter
from simlab.games.capes_vs_cloaks.play.style import Style

Danger = tuple[Ints, Ints]
"""The menace of the foes that could attack a spot next turn: at all, and with their short-ranged powers too."""


class Spot(NamedTuple):
    x: Ints
    short_by: Ints
    """How far it is from having the target in range."""
    merit: Reals


@rule
def _beats(spot: Spot, other: Spot) -> Mask:
    return (spot.short_by < other.short_by) | ((spot.short_by == other.short_by) & (spot.merit > other.merit))


@rule
def _either(first: Mask, spot: Spot, other: Spot) -> Spot:
    return Spot(
        where(first, spot.x, other.x),
        where(first, spot.short_by, other.short_by),
        where(first, spot.merit, other.merit),
    )


@rule
def _add_danger(danger: Danger, foe: Fighter, x: Ints, far: Ints, near: Ints) -> Danger:
    across = magnitude(x - foe.x)
    return danger[0] + where(across <= far, foe.menace, 0), danger[1] + where(across <= near, foe.menace, 0)


@rule
def _judge(arena: Arena, style: Style, target: Fighter, x: Ints, span: Ints, danger: Danger, plan: Plan) -> Spot:
    across = magnitude(x - target.x)
    harm = (style.near_danger * danger[1] + danger[0]) * (
        style.cover * plan.hp_worth * plan.exposure * (1 / MENACE_UNIT)
    )
    harm += where(danger[0] == 0, plan.free_dodge, 0.0)
    outranges = plan.next_range >= range_in_force(target, supply(target))
    off_centre = reals(magnitude(2 * x - arena.rules.numbers.length)) * 0.5
    room = where(outranges, style.stand_off, -style.crowd) * across - style.centre * off_centre
    return Spot(x, highest(across - span, 0), room * 0.01 - harm)


@rule
def _best_at_height(
    arena: Arena, me: Fighter, target: Fighter, span: Ints, speed: Ints, height: Ints, plan: Plan
) -> Spot:
    """Compare the farthest spots on either side of the target with the nearest."""
    style, none = arena.rules.styles[me.style], (ints(0), ints(0))
    left = toward(me.x, highest(target.x - span, 0), speed)
    right = toward(me.x, lowest(target.x + span, arena.rules.numbers.length), speed)
    middle = toward(me.x, target.x, speed)
    at_left = at_right = at_middle = none
    for rank in range(ranks(arena)):
        foe, _, standing = in_rank(arena, me.seat < arena.heroes, rank)
        if anywhere(standing & plan.free_will):
            climb = where(foe.energy > 0, flying_move(foe), 0)
            stride, up = highest(walking_move(arena, foe), climb), magnitude(height - foe.height) - climb
            far = range_in_force(foe, supply(foe))
            near = lowest(foe.near_range, far)
            far = where(standing & (up <= far), far + stride, -1)
            near = where(standing & (up <= near), near + stride, -1)
            at_left, at_right = _add_danger(at_left, foe, left, far, near), _add_danger(at_right, foe, right, far, near)
            at_middle = _add_danger(at_middle, foe, middle, far, near)
    on_left = _judge(arena, style, target, left, span, at_left, plan)
    on_right = _judge(arena, style, target, right, span, at_right, plan)
    # Between equals, stay on its own side of the target, so that neither end of the field is favoured.
    goes_left = _beats(on_left, on_right) | (~_beats(on_right, on_left) & away_is_left(arena, me, target))
    aside, nearest = _either(goes_left, on_left, on_right), _judge(arena, style, target, middle, span, at_middle, plan)
    best = _either(_beats(aside, nearest), aside, nearest)
    return Spot(best.x, best.short_by + highest(magnitude(height - target.height) - span, 0), best.merit)


@rule
def safest_spot(arena: Arena, me: Fighter, legs: Legs, target: Fighter, span: Ints, plan: Plan) -> tuple[Ints, Ints]:
    """A spot within `span` of the target, or else as near to that as the fighter can get."""
    numbers = arena.rules.numbers
    span = lowest(span, highest(numbers.length, numbers.ceiling))
    height = toward(me.height, ints(0), legs.fly)
    low = _best_at_height(arena, me, target, span, where(me.height > 0, legs.fly, legs.walk), height, plan)
    x = low.x
    if anywhere(plan.free_will & (legs.fly > 0)):
        aloft = toward(me.height, height_in_range(arena, numbers.ceiling, target, span), legs.fly)
        aloft = where((aloft <= me.punch_range) & (target.height == 0) & (me.height <= legs.fly), 0, aloft)
        high = _best_at_height(arena, me, target, span, legs.fly, aloft, plan)
        cost = legs.fare + where(aloft > 0, numbers.flight_cost, 0)
        price = arena.rules.styles[me.style].flight_price * plan.energy_worth * cost
        flies = (legs.fly > 0) & _beats(Spot(high.x, high.short_by, high.merit - price), low)
        x, height = where(flies, high.x, x), where(flies, aloft, height)
    return x, height


@rule
def blink_spot(arena: Arena, me: Fighter, target: Fighter, span: Ints, attack_range: Ints) -> Ints:
    """As far from the target as still lets it attack."""
    return toward(
        me.x, within(away_from(arena, me, target, span), target.x - attack_range, target.x + attack_range), span
    )
