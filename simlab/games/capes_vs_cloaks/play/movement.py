"""When a fighter makes its one move: before an action that needs it, or else as its turn ends."""

from simlab.engine.lanes import Ints, Mask, anywhere, highest, rule, where
from simlab.games.capes_vs_cloaks.play.actions import NOTHING, TELEPORT, range_of
from simlab.games.capes_vs_cloaks.play.auto.plan import Plan
from simlab.games.capes_vs_cloaks.play.auto.position import blink_spot, safest_spot
from simlab.games.capes_vs_cloaks.play.creatures import whereabouts
from simlab.games.capes_vs_cloaks.play.field import (
    Legs,
    away_from,
    blink_to,
    gap_between,
    legs_of,
    move_to,
    out_of_range,
)
from simlab.games.capes_vs_cloaks.play.holds import in_hold
from simlab.games.capes_vs_cloaks.play.script import spot_in_range, spot_to_keep
from simlab.games.capes_vs_cloaks.play.state import Arena, Fighter, any_auto


@rule
def move_into_range(arena: Arena, me: Fighter, legs: Legs, target: Fighter, own: Ints, spare: Ints, plan: Plan) -> None:
    """`spare` is the Energy that the action leaves."""
    action = arena.rules.actions[own]
    span = range_of(action, own)
    if anywhere(plan.at_creature):
        host, slack = whereabouts(arena, target, plan.at_creature)
        target, span = arena.fighters[host], span + slack
    moving = action.targeted & (gap_between(me, target) > span)
    if anywhere(moving):
        legs = Legs(legs.walk, where(spare >= legs.fare, legs.fly, 0), legs.fare)
        x, height = spot_in_range(arena, me, legs, target, span)
        if any_auto(arena) and anywhere(moving & plan.free_will):
            safe_x, safe_height = safest_spot(arena, me, legs, target, span, plan)
            x, height = where(plan.free_will, safe_x, x), where(plan.free_will, safe_height, height)
        move_to(arena, moving, me, legs, x, height)


@rule
def teleport(arena: Arena, me: Fighter, target: Fighter, own: Ints, plan: Plan) -> None:
    action = arena.rules.actions[own]
    blinking, span = action.effect == TELEPORT, range_of(action, own)
    if anywhere(blinking):
        x = away_from(arena, me, target, span)
        blink_to(blinking, me, where(plan.free_will, blink_spot(arena, me, target, span, plan.next_range), x))


@rule
def move_after_acting(
    arena: Arena, ending: Mask, me: Fighter, target: Fighter, own: Ints, wished: Ints, plan: Plan
) -> None:
    """`wished` is what a script would have done with its target in range."""
    fight = arena.fight
    won = (target.hp == 0) & (where(me.seat < arena.heroes, fight.villains_up, fight.heroes_up) == 1)
    moving, holding = ending & ~fight.moved & ~won, in_hold(me)
    if anywhere(holding):
        holding = in_hold(arena.fighters[me.seat])  # its own action may have ended the hold
    moving &= ~holding
    if not anywhere(moving):
        return
    legs = legs_of(arena, me, holding)
    x, height = me.x, me.height
    if anywhere(moving & ~me.auto):
        kept_x, kept_height = spot_to_keep(arena, me, legs, target)
        x, height = where(me.auto, x, kept_x), where(me.auto, height, kept_height)
        closing = ~me.auto & out_of_range(arena, me, target, wished) & ((own == NOTHING) | (me.keep_distance == 0))
        if anywhere(moving & closing):
            near_x, near_height = spot_in_range(arena, me, legs, target, range_of(arena.rules.actions[wished], wished))
            x, height = where(closing, near_x, x), where(closing, near_height, height)
    if any_auto(arena) and anywhere(moving & me.auto):
        next_move = where(
            me.energy > arena.rules.numbers.flight_cost,
            highest(me.flight, arena.rules.numbers.move),
            arena.rules.numbers.move,
        )
        safe_x, safe_height = safest_spot(arena, me, legs, target, plan.next_range + next_move, plan)
        x, height = where(plan.free_will, safe_x, x), where(plan.free_will, safe_height, height)
    move_to(arena, moving, me, legs, x, height)
