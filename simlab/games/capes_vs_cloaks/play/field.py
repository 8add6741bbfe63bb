"""The battlefield: a line with height. What a fighter can reach, and how it gets there."""

from typing import NamedTuple

from simlab.engine.journal import tell
from simlab.engine.lanes import Ints, Mask, anywhere, highest, lowest, magnitude, rule, where, within
from simlab.games.capes_vs_cloaks.play.actions import Action, range_of
from simlab.games.capes_vs_cloaks.play.state import Arena, Fighter, pay


class Legs(NamedTuple):
    """How far a fighter may still move this turn."""

    walk: Ints
    fly: Ints
    fare: Ints
    """The Energy that flying would cost it now."""


class Gap(NamedTuple):
    """The range that an action needs once the fighter has moved as near as it can."""

    walking: Ints
    flying: Ints
    fare: Ints


@rule
def walking_move(arena: Arena, fighter: Fighter) -> Ints:
    return where(fighter.prone, arena.rules.numbers.prone_move, arena.rules.numbers.move)


@rule
def flying_move(fighter: Fighter) -> Ints:
    return where(fighter.prone, fighter.prone_flight, fighter.flight)


@rule
def legs_of(arena: Arena, me: Fighter, pinned: Mask) -> Legs:
    pinned |= arena.fight.moved
    fare = where(arena.fight.flight_paid, 0, arena.rules.numbers.flight_cost)
    return Legs(
        where(pinned | (me.height > 0), 0, walking_move(arena, me)),
        where(pinned | (me.energy < fare), 0, flying_move(me)),
        fare,
    )


@rule
def gap_between(fighter: Fighter, other: Fighter) -> Ints:
    return highest(magnitude(fighter.x - other.x), magnitude(fighter.height - other.height))


@rule
def gap_after_moving(me: Fighter, legs: Legs, other: Fighter) -> Gap:
    across, up = magnitude(me.x - other.x), magnitude(me.height - other.height)
    return Gap(highest(across - legs.walk, up), highest(across, up) - legs.fly, legs.fare)


@rule
def reaches(action: Action, own: Ints, energy: Ints, gap: Gap) -> Mask:
    span = range_of(action, own)
    return ~action.targeted | (span >= gap.walking) | ((span >= gap.flying) & (energy - gap.fare >= action.cost))


@rule
def out_of_range(arena: Arena, me: Fighter, target: Fighter, own: Ints) -> Mask:
    action = arena.rules.actions[own]
    return action.targeted & (gap_between(me, target) > range_of(action, own))


@rule
def toward(start: Ints, goal: Ints, most: Ints) -> Ints:
    return within(goal, start - most, start + most)


@rule
def away_is_left(arena: Arena, fighter: Fighter, other: Fighter) -> Mask:
    """From the same spot, away is toward the middle; and from the middle, toward the fighter's own end."""
    length = arena.rules.numbers.length
    level_goes_left = (2 * fighter.x > length) | ((2 * fighter.x == length) & (fighter.seat < arena.heroes))
    return (fighter.x < other.x) | ((fighter.x == other.x) & level_goes_left)


@rule
def away_from(arena: Arena, fighter: Fighter, other: Fighter, feet: Ints) -> Ints:
    """The spot that far on from `fighter`, directly away from `other`."""
    return within(fighter.x + where(away_is_left(arena, fighter, other), -feet, feet), 0, arena.rules.numbers.length)


@rule
def move_to(arena: Arena, moving: Mask, me: Fighter, legs: Legs, x: Ints, height: Ints) -> None:
    """Make the turn's move. The caller has seen that `legs` can get there."""
    goes = moving & ((x != me.x) | (height != me.height))
    flies = goes & ((height != me.height) | (magnitude(x - me.x) > legs.walk))
    tell(moving & me.prone, "{:name} stands up.", me.seat)
    if anywhere(flies):
        pay(arena, me, where(flies, legs.fare, 0))
    tell(goes & ~flies, "{:name} moves from {} ft to {} ft.", me.seat, me.x, x)
    tell(
        flies,
        "{:name} flies from {} ft, {} ft up, to {} ft, {} ft up ({} Energy).",
        me.seat,
        me.x,
        me.height,
        x,
        height,
        legs.fare,
    )
    me.x = where(goes, x, me.x)
    if anywhere(flies):
        me.height = where(goes, height, me.height)
    if anywhere(moving & me.prone):
        me.prone &= ~moving
    arena.fight.moved |= moving
    arena.fight.flight_paid |= flies


@rule
def stay_aloft(arena: Arena, opening: Mask, me: Fighter) -> None:
    cost, aloft = arena.rules.numbers.flight_cost, opening & (me.height > 0)
    pays = aloft & (me.energy >= cost)
    arena.fight.moved &= ~opening
    arena.fight.flight_paid = where(opening, pays, arena.fight.flight_paid)
    if anywhere(aloft):
        pay(arena, me, where(pays, cost, 0))
        tell(pays, "{:name} stays {} ft up ({} Energy, {} left).", me.seat, me.height, cost, me.energy)
        tell(aloft & ~pays, "{:name} has no Energy to fly, and lands.", me.seat)
        me.height = where(aloft & ~pays, 0, me.height)


@rule
def hurl(arena: Arena, hurled: Mask, attacker: Fighter, target: Fighter, anchored: Mask) -> None:
    target.x = where(
        hurled & ~anchored, away_from(arena, target, attacker, arena.rules.numbers.hurl_distance), target.x
    )
    if anywhere(hurled & (target.height > 0)):
        target.height = where(hurled, 0, target.height)
    target.prone |= hurled
    tell(hurled, "  {:name} lands prone at {} ft.", target.seat, target.x)


@rule
def blink_to(blinking: Mask, me: Fighter, x: Ints) -> None:
    me.x = where(blinking, x, me.x)
    tell(blinking, "  {:name} reappears at {} ft.", me.seat, me.x)


@rule
def close_in(me: Fighter, target: Fighter, span: Ints, most: Ints) -> Ints:
    """The nearest spot along the line from which `span` reaches the target, or as near to it as `most` allows."""
    return toward(me.x, within(me.x, target.x - span, target.x + span), most)


@rule
def height_in_range(arena: Arena, wanted: Ints, target: Fighter, span: Ints) -> Ints:
    return lowest(within(wanted, target.height - span, target.height + span), arena.rules.numbers.ceiling)
