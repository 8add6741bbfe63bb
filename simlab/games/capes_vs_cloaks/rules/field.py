"""The battlefield: a line with height. What a fighter can reach, and how it gets there."""

from collections.abc import Iterator
from typing import NamedTuple

from simlab.engine.journal import tell
from simlab.engine.rules import known_between, rule, within
from simlab.engine.turns import is_hero
from simlab.games.capes_vs_cloaks.rules.actions import Action, range_of
from simlab.games.capes_vs_cloaks.rules.numbers import MAX_POOL
from simlab.games.capes_vs_cloaks.rules.state import Arena, Fighter, on_field
from simlab.games.capes_vs_cloaks.rules.tally import pay


class Spot(NamedTuple):
    x: int
    height: int


class Goal(NamedTuple):
    """Where the fighter in that seat is, and how near to it an action needs its user."""

    seat: int
    x: int
    height: int
    span: int


type Placed = Fighter | Spot | Goal


class Movement(NamedTuple):
    """How far a fighter may still move this turn."""

    walk: int
    fly: int
    fare: int
    """The Energy that flying would cost it now."""


class Gap(NamedTuple):
    """The range that an action needs once the fighter has moved as near as it can."""

    walking: int
    flying: int
    fare: int


@rule
def walking_move(arena: Arena, fighter: Fighter) -> int:
    return arena.rules.numbers.prone_move if fighter.prone else arena.rules.numbers.move


@rule
def flying_move(fighter: Fighter) -> int:
    return fighter.prone_flight if fighter.prone else fighter.flight


@rule
def movement_of(arena: Arena, me: Fighter, pinned: bool) -> Movement:
    if not on_field(arena):
        return Movement(0, 0, 0)
    fare = 0 if arena.fight.flight_paid else arena.rules.numbers.flight_cost
    if pinned or arena.fight.moved:
        return Movement(0, 0, fare)
    return Movement(0 if me.height > 0 else walking_move(arena, me), flying_move(me) if me.energy >= fare else 0, fare)


@rule
def feet_between(a: int, b: int) -> int:
    return abs(known_between(a - b, -MAX_POOL, MAX_POOL))


@rule
def gap_between(one: Placed, other: Placed) -> int:
    return max(feet_between(one.x, other.x), feet_between(one.height, other.height))


@rule
def gap_after_moving(me: Fighter, movement: Movement, other: Placed) -> Gap:
    across, up = feet_between(me.x, other.x), feet_between(me.height, other.height)
    return Gap(max(across - movement.walk, up), max(across, up) - movement.fly, movement.fare)


@rule
def reaches(action: Action, power: int, energy: int, gap: Gap) -> bool:
    span = range_of(action, power)
    return not action.targeted or span >= gap.walking or (span >= gap.flying and energy - gap.fare >= action.cost)


@rule
def out_of_range(arena: Arena, me: Fighter, target: Fighter, power: int) -> bool:
    action = arena.rules.actions[power]
    return action.targeted and gap_between(me, target) > range_of(action, power)


@rule
def spots_within(arena: Arena, me: Fighter, across: int, up: int) -> Iterator[Spot]:
    numbers = arena.rules.numbers
    for height in range(max(me.height - up, 0), min(me.height + up, numbers.ceiling) + 1):
        for x in range(max(me.x - across, 0), min(me.x + across, numbers.length) + 1):
            yield Spot(x, height)


@rule
def spots_in_reach(arena: Arena, me: Fighter, movement: Movement) -> Iterator[Spot]:
    for spot in spots_within(arena, me, max(movement.walk, movement.fly), movement.fly):
        if spot.height == me.height or gap_between(me, spot) <= movement.fly:
            yield spot


@rule
def away_is_left(arena: Arena, fighter: Fighter, other: Placed) -> bool:
    """From the same spot, away is toward the middle; and from the middle, toward the fighter's own end."""
    if fighter.x != other.x:
        return fighter.x < other.x
    length = arena.rules.numbers.length
    return 2 * fighter.x > length or (2 * fighter.x == length and is_hero(arena, fighter))


@rule
def away_from(arena: Arena, fighter: Fighter, other: Fighter, feet: int) -> int:
    """The spot that far on from `fighter`, directly away from `other`."""
    return within(fighter.x + (-feet if away_is_left(arena, fighter, other) else feet), 0, arena.rules.numbers.length)


@rule
def move_to(arena: Arena, me: Fighter, movement: Movement, spot: Spot) -> None:
    """Make the turn's one move."""
    if me.prone:
        me.prone = False
        tell(t"{me} stands up.")
    if spot.height != me.height or feet_between(spot.x, me.x) > movement.walk:
        pay(me, movement.fare)
        tell(
            t"{me} flies from {me.x} ft, {me.height} ft up, "
            t"to {spot.x} ft, {spot.height} ft up ({movement.fare} Energy)."
        )
        me.height, arena.fight.flight_paid = spot.height, True
    elif spot.x != me.x:
        tell(t"{me} moves from {me.x} ft to {spot.x} ft.")
    me.x, arena.fight.moved = spot.x, True


@rule
def hurl(arena: Arena, attacker: Fighter, target: Fighter, anchored: bool) -> None:
    if not anchored:
        target.x = away_from(arena, target, attacker, arena.rules.numbers.hurl_distance)
    if target.height > 0:
        target.height = 0
    target.prone = True
    tell(t"  {target} lands prone at {target.x} ft.")
