"""Taking an action: pay, roll, then its effect."""

from simlab.engine.dice import Dice
from simlab.engine.journal import tell
from simlab.engine.lanes import Ints, Mask, anywhere, one_if, rule, where
from simlab.games.capes_vs_cloaks.play.actions import (
    BANE,
    BOON,
    BUFFER,
    CONTROL,
    CREATURE,
    DAMAGE,
    DODGE,
    HOLD,
    NOTHING,
    READ,
    SMOKE,
    TELEPORT,
    amount_of,
)
from simlab.games.capes_vs_cloaks.play.creatures import attack_creature, enlist_creatures
from simlab.games.capes_vs_cloaks.play.damage import deal_damage
from simlab.games.capes_vs_cloaks.play.holds import in_hold, leave_hold, start_hold
from simlab.games.capes_vs_cloaks.play.lasting import lay_bane, take_boon
from simlab.games.capes_vs_cloaks.play.rolls import takes_effect
from simlab.games.capes_vs_cloaks.play.state import Arena, Fighter, any_auto, any_custom, pay


@rule
def control(arena: Arena, works: Mask, me: Fighter, target: Fighter) -> None:
    if anywhere(works):
        target.controlled |= works
        if any_auto(arena):
            target.controlled_by_auto = where(works, me.auto, target.controlled_by_auto)
        tell(works, "  {:name} is controlled.", target.seat)


@rule
def read_mind(works: Mask, me: Fighter, target: Fighter) -> None:
    if anywhere(works):
        me.read = where(works, target.seat, me.read)
        tell(works, "  {:name} has read {:name}.", me.seat, target.seat)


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
def blink_free(arena: Arena, works: Mask, me: Fighter) -> None:
    if anywhere(works & in_hold(me)):
        tell(works & in_hold(me), "  The hold ends.")
        leave_hold(arena, works, me)


@rule
def throw_smoke(arena: Arena, works: Mask, me: Fighter) -> None:
    if anywhere(works):
        me.dodging |= works
        me.uses_left -= one_if(works)
        arena.fight.bonus_actions += one_if(works)
        tell(works, "  Smoke: {:name} counts as dodging, and still has its action.", me.seat)


@rule
def declare(arena: Arena, me: Fighter, target: Fighter, own: Ints, pushing: Mask, at_creature: Mask) -> None:
    """Pay for the action, hit or miss."""
    fight, action, acting = arena.fight, arena.rules.actions[own], own != NOTHING
    push_cost = where(acting & pushing, arena.rules.numbers.push_cost, 0)
    cost = where(acting, action.cost, 0)
    pay(arena, me, push_cost + cost)
    fight.actor, fight.target, fight.action, fight.pushed = me.seat, target.seat, own, acting & pushing
    tell(acting & pushing, "{:name} Pushes for a further action ({} Energy).", me.seat, push_cost)
    tell(acting & action.targeted, "{:name} uses {:action} on {:|a creature of }{:name} ({} Energy, {} left).",
         me.seat, own, at_creature, target.seat, cost, me.energy)  # fmt: skip
    tell(acting & ~action.targeted, "{:name} uses {:action} ({} Energy, {} left).", me.seat, own, cost, me.energy)


@rule
def resolve(arena: Arena, me: Fighter, target: Fighter, own: Ints, at_creature: Mask, dice: Dice) -> None:
    action, acting = arena.rules.actions[own], own != NOTHING
    if any_auto(arena) and anywhere(at_creature):
        attack_creature(arena, at_creature, me, target, own, dice)
    effect = where(takes_effect(arena, acting & ~at_creature, me, target, action, dice), action.effect, NOTHING)
    if anywhere(effect > DAMAGE):
        control(arena, effect == CONTROL, me, target)
        read_mind(effect == READ, me, target)
        enlist_creatures(arena, effect == CREATURE, me, target, amount_of(action, own), action.rounds)
        raise_buffer(effect == BUFFER, me, amount_of(action, own))
        dodge(effect == DODGE, me)
        start_hold(arena, effect == HOLD, me, target)
        blink_free(arena, effect == TELEPORT, me)
        if arena.rules.full:
            throw_smoke(arena, effect == SMOKE, me)
    if anywhere(effect == DAMAGE):
        deal_damage(arena, effect == DAMAGE, me, target, own, dice)
    if any_custom(arena):
        lay_bane(arena, action.lasts & ((effect == DAMAGE) | (effect == BANE)) & (target.hp > 0), me, target, own)
        take_boon(arena, effect == BOON, me, own)
