"""Scripted tactics: the target, the action and the move."""

from simlab.engine.arena import MAX_SEATS, NOBODY
from simlab.engine.decisions import Player
from simlab.engine.dice import Moment, die
from simlab.engine.journal import tell
from simlab.engine.rules import known_between, rule, within
from simlab.engine.turns import is_hero, least_by_lot, standing_allies, standing_foes
from simlab.games.capes_vs_cloaks.players.sheet import Arena, Fighter
from simlab.games.capes_vs_cloaks.rules import choices
from simlab.games.capes_vs_cloaks.rules.actions import NOTHING, TURN_SPENT, Action, range_of
from simlab.games.capes_vs_cloaks.rules.choices import Attempt
from simlab.games.capes_vs_cloaks.rules.field import (
    Goal,
    Movement,
    Placed,
    Spot,
    away_from,
    feet_between,
    gap_after_moving,
    gap_between,
    out_of_range,
)
from simlab.games.capes_vs_cloaks.rules.options import energy_for_action, possible, situation, usable, without_patient
from simlab.games.capes_vs_cloaks.rules.state import PUSH_DIE, TARGET_DIE, foes_standing, on_field


@rule
def _at_random(arena: Arena, me: Fighter, now: Moment) -> int:
    standing = foes_standing(arena, me)
    face = die(now, TARGET_DIE, standing)
    if standing > 1:
        tell(t"A random target: d{standing} shows {face}.")
    seat, to_go = 0, face + arena.fight.heroes_up if is_hero(arena, me) else face
    for fighter in arena.fighters:
        to_go = known_between(to_go - (fighter.hp > 0), -MAX_SEATS, MAX_SEATS)
        seat = known_between(seat + (to_go > 0), 0, MAX_SEATS)
    return seat


@rule
def target(arena: Arena, me: Fighter, pushing: bool, now: Moment) -> int:
    if len(arena.fighters) == 2:
        return 1 - me.seat
    if me.targets_at_random:
        return _at_random(arena, me, now)
    return least_by_lot((foe.hp, foe.lot) if me.targets_weakest else (0, foe.seat) for foe in standing_foes(arena, me))


@rule
def action(arena: Arena, me: Fighter, foe: Fighter, movement: Movement, pushing: bool) -> Attempt:
    """The first on its list that is possible and not pointless, or else a Punch."""
    energy, bars = energy_for_action(arena, me, pushing), situation(arena, me, foe, pushing)
    gap = gap_after_moving(me, movement, foe)
    chosen = me.punch if not pushing and possible(arena, me.punch, energy, bars, gap) else NOTHING
    wished = me.punch if usable(arena.rules.actions[me.punch], me.energy, bars & ~TURN_SPENT) else NOTHING
    for place in reversed(range(arena.rules.longest_list)):
        power = me.powers[place] if place < me.listed else NOTHING
        barred = bars | without_patient(arena, me, movement, power)
        if possible(arena, power, energy, barred, gap):
            chosen = power
        if usable(arena.rules.actions[power], me.energy, barred & ~TURN_SPENT):
            wished = power
    if on_field(arena):
        arena.fight.wished = wished
    return Attempt(chosen)


@rule
def plain_attack(arena: Arena, me: Fighter) -> int:
    """Blast if it can pay, else Punch."""
    return me.blast if arena.rules.actions[me.blast].cost <= me.energy else me.punch


@rule
def forced_attack(arena: Arena, chooser: Fighter, me: Fighter, movement: Movement) -> tuple[int, int]:
    """On the weakest ally in reach."""
    power = plain_attack(arena, me)
    span = range_of(arena.rules.actions[power], power)
    seat = least_by_lot(
        (ally.hp, ally.lot)
        for ally in standing_allies(arena, me)
        if not on_field(arena) or gap_after_moving(me, movement, ally).walking <= span
    )
    return (me.seat, NOTHING) if seat == NOBODY or arena.rules.actions[power].cost > me.energy else (seat, power)


@rule
def toward(start: int, goal: int, most: int) -> int:
    return within(goal, start - most, start + most)


@rule
def height_in_range(arena: Arena, wanted: int, target: Placed, span: int) -> int:
    return min(within(wanted, target.height - span, target.height + span), arena.rules.numbers.ceiling)


@rule
def spot_in_range(arena: Arena, me: Fighter, movement: Movement, target: Placed, span: int) -> Spot:
    """Just near enough, on foot if that will do, and as near to the height it keeps as the range allows."""
    gap = gap_after_moving(me, movement, target)
    fly = 0 if gap.walking <= span and (me.keep_height == 0 or gap.flying > span) else movement.fly
    height = height_in_range(arena, max(me.keep_height, min(me.height, target.height)), target, span)
    x = toward(me.x, within(me.x, target.x - span, target.x + span), fly or movement.walk)
    return Spot(x, toward(me.height, height, fly))


@rule
def move_before(arena: Arena, me: Fighter, movement: Movement, goal: Goal, free: bool) -> Spot:
    if gap_between(me, goal) <= goal.span:
        return Spot(me.x, me.height)
    return spot_in_range(arena, me, movement, goal, goal.span)


@rule
def move_after(arena: Arena, me: Fighter, movement: Movement, foe: Fighter, power: int) -> Spot:
    """Close in for what it wished to do, or else back off to the distance and the height that it keeps."""
    wished = arena.fight.wished
    if out_of_range(arena, me, foe, wished) and (power == NOTHING or me.keep_distance == 0):
        return spot_in_range(arena, me, movement, foe, range_of(arena.rules.actions[wished], wished))
    wanted = min(me.keep_height, arena.rules.numbers.ceiling) if me.keep_height else min(me.height, foe.height)
    height = toward(me.height, wanted, movement.fly)
    speed = movement.fly if height > 0 or me.height > 0 else movement.walk
    too_near = max(me.keep_distance - feet_between(me.x, foe.x), 0)
    return Spot(away_from(arena, me, foe, min(too_near, speed)), height)


@rule
def blink(arena: Arena, me: Fighter, foe: Fighter, span: int) -> Spot:
    return Spot(away_from(arena, me, foe, span), me.height)


@rule
def push(arena: Arena, me: Fighter, now: Moment) -> bool:
    able = me.pushes and energy_for_action(arena, me, True) >= me.cheapest
    return able and (not arena.rules.full or me.push_chance >= 100 or die(now, PUSH_DIE, 100) <= me.push_chance)


@rule
def roll_with_punch(arena: Arena, me: Fighter, attack: Action, damage: int, most: int) -> int:
    return most if me.rolls_with_punch else 0


@rule
def second_wind(arena: Arena, me: Fighter) -> bool:
    return me.energy < me.second_wind_below


@rule
def always(arena: Arena, me: Fighter) -> bool:
    return True


@rule
def never(arena: Arena, me: Fighter) -> bool:
    return False


PLAYER = Player(
    {
        choices.second_wind: second_wind,
        choices.stay_aloft: always,
        choices.target: target,
        choices.let_go: never,
        choices.action: action,
        choices.forced_attack: forced_attack,
        choices.move_before: move_before,
        choices.blink: blink,
        choices.roll_with_punch: roll_with_punch,
        choices.push: push,
        choices.move_after: move_after,
    }
)
