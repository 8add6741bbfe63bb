"""Taking an action: pay, roll, then its effect."""

from simlab.engine.dice import Dice
from simlab.engine.journal import tell
from simlab.engine.lanes import Ints, Mask, anywhere, ints, rule, where
from simlab.games.capes_vs_cloaks.play.damage import amount_of, deal_damage
from simlab.games.capes_vs_cloaks.play.holds import end_hold, start_hold
from simlab.games.capes_vs_cloaks.play.rolls import takes_effect
from simlab.games.capes_vs_cloaks.play.state import (
    BUFFER,
    CONTROL,
    CREATURE,
    DAMAGE,
    DODGE,
    HOLD,
    NOTHING,
    READ,
    TELEPORT,
    Arena,
    Fighter,
)


@rule
def control(works: Mask, target: Fighter) -> None:
    if anywhere(works):
        target.controlled |= works
        tell(works, "  {:name} is controlled.", target.seat)


@rule
def read_mind(works: Mask, me: Fighter, target: Fighter) -> None:
    if anywhere(works):
        me.read = where(works, target.seat, me.read)
        tell(works, "  {:name} has read {:name}.", me.seat, target.seat)


@rule
def enlist_creature(arena: Arena, works: Mask, me: Fighter, rounds: Ints) -> None:
    if anywhere(works):
        me.creature_until = where(works, arena.fight.round + rounds - 1, me.creature_until)
        tell(works, "  A creature serves until the end of round {}.", me.creature_until)


@rule
def raise_buffer(works: Mask, me: Fighter, size: Ints) -> None:
    if anywhere(works):
        me.buffer = where(works, size, me.buffer)
        tell(works, "  It will soak {}.", size)


@rule
def dodge(works: Mask, me: Fighter) -> None:
    if anywhere(works):
        me.dodging |= works


@rule
def take_action(arena: Arena, me: Fighter, target: Fighter, own: Ints, pushing: Mask, dice: Dice) -> None:
    fight, action, acting = arena.fight, arena.rules.actions[own], own != NOTHING
    push_cost = where(acting & pushing, arena.rules.numbers.push_cost, 0)
    cost = where(acting, action.cost, 0)
    me.energy -= push_cost + cost
    fight.actor, fight.target, fight.action, fight.pushed = me.seat, target.seat, own, acting & pushing
    fight.spent, fight.target_spent, fight.hp_taken = push_cost + cost, ints(0), ints(0)
    targeted = action.aimed | action.saved_against
    tell(acting & pushing, "{:name} Pushes for a further action ({} Energy).", me.seat, push_cost)
    tell(acting & targeted, "{:name} uses {:action} on {:name} ({} Energy, {} left).", me.seat, own, target.seat, cost, me.energy)
    tell(acting & ~targeted, "{:name} uses {:action} ({} Energy, {} left).", me.seat, own, cost, me.energy)

    effect = where(takes_effect(arena, acting, me, target, action, dice), action.effect, NOTHING)
    if anywhere(effect > DAMAGE):
        control(effect == CONTROL, target)
        read_mind(effect == READ, me, target)
        enlist_creature(arena, effect == CREATURE, me, action.rounds)
        raise_buffer(effect == BUFFER, me, amount_of(action, own))
        dodge(effect == DODGE, me)
        start_hold(arena, effect == HOLD, me, target)
        end_hold(arena, effect == TELEPORT, me)
    if anywhere(effect == DAMAGE):
        deal_damage(arena, effect == DAMAGE, me, target, own, dice)
