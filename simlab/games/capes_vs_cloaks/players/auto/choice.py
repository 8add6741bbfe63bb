"""Choosing the action that is worth most once its Energy is counted."""

from simlab.engine.arena import NOBODY
from simlab.engine.dice import Moment
from simlab.engine.rules import Real, rule
from simlab.games.capes_vs_cloaks.players.auto import worth as of
from simlab.games.capes_vs_cloaks.players.auto.custom import with_custom_worth
from simlab.games.capes_vs_cloaks.players.auto.odds import TINY, ZERO, fails_save, range_in_force, share, supply
from simlab.games.capes_vs_cloaks.players.auto.stakes import Stakes, weigh_stakes
from simlab.games.capes_vs_cloaks.players.auto.survey import Survey, survey
from simlab.games.capes_vs_cloaks.players.sheet import Arena, Fighter
from simlab.games.capes_vs_cloaks.rules.actions import (
    BUFFER_UP,
    IN_HOLD,
    NOT_HELD,
    NOTHING,
    TARGET_CONTROLLED,
    Action,
    Effect,
    amount_of,
    range_of,
)
from simlab.games.capes_vs_cloaks.rules.field import Gap, gap_after_moving, gap_between, movement_of, out_of_range
from simlab.games.capes_vs_cloaks.rules.holds import in_hold, is_held
from simlab.games.capes_vs_cloaks.rules.options import energy_for_action, gap_to_creature, possible, situation, usable
from simlab.games.capes_vs_cloaks.rules.rolls import creature_serves
from simlab.games.capes_vs_cloaks.rules.state import any_custom, on_field


@rule
def _support_worth(
    arena: Arena, me: Fighter, target: Fighter, power: int, seen: Survey, stakes: Stakes, gap: Gap, attack: Real
) -> Real:
    """The worth of an action that does no damage. `attack` is that of the fighter's best one, in range or not."""
    action, style, worth = arena.rules.actions[power], arena.rules.styles[me.style], ZERO
    match action.effect:
        case Effect.DODGE:
            worth = stakes.dodge + TINY
        case Effect.HOLD:
            worth = of.rolled_chance(arena, me, target) * of.hold_worth(
                arena, style, target, seen.target_threat, stakes
            )
        case Effect.CONTROL:
            worth = of.control_worth(style, seen, stakes)
        case Effect.READ if not creature_serves(arena, me):
            worth = style.read * fails_save(arena.rules.numbers, target, me) * of.advantage_worth(arena, me, target)
        case Effect.CREATURE:
            worth = of.creature_worth(arena, style, me, target, power, seen, stakes)
        case Effect.BUFFER:
            worth = of.buffer_worth(style, me, amount_of(action, power), seen, stakes)
        case Effect.TELEPORT:
            short_by = min(gap.walking, gap.flying) - range_in_force(me, me.energy - action.cost)
            helps = 0 < short_by <= range_of(action, power) and target.height == 0 and me.height == 0
            worth = of.blink_worth(arena, style, me, helps, attack)
        case Effect.SMOKE if stakes.dodge > style.smoke * attack:  # it takes no action, so it needn't beat an attack
            worth = attack + stakes.dodge + 1_000
    return worth


@rule
def _aimed_at(action: Action, seen: Survey) -> int:
    return seen.puppet.seat if action.effect == Effect.CONTROL else seen.target


@rule
def _needs_free_hands(arena: Arena, me: Fighter, power: int, seen: Survey) -> bool:
    """Whether a holder must let go first: to attack, or to move into range."""
    action = arena.rules.actions[power]
    return bool(action.barred_by & IN_HOLD) or out_of_range(arena, me, arena.fighters[_aimed_at(action, seen)], power)


@rule
def plan_action(arena: Arena, me: Fighter, pushing: bool, now: Moment) -> int:
    """Fills in the plan, and gives its target."""
    numbers, plan, style = arena.rules.numbers, arena.fight, arena.rules.styles[me.style]
    movement, holding = movement_of(arena, me, is_held(me)), in_hold(me) and not me.held
    seen = survey(arena, style, me, movement)
    target = arena.fighters[seen.target]
    stakes, energy = weigh_stakes(arena, style, me, target, seen), energy_for_action(arena, me, pushing)
    bars = situation(arena, me, target, pushing) & ~(
        NOT_HELD | BUFFER_UP | TARGET_CONTROLLED | (IN_HOLD if holding else 0)
    )
    gap = gap_after_moving(me, movement, target) if on_field(arena) else Gap(0, 0, 0)
    push_price, kill_bonus = stakes.push * numbers.push_cost, style.kills * seen.target_threat * stakes.hp
    letting_go = closing = ZERO
    if holding:
        letting_go = style.hold_on * of.hold_worth(
            arena, style, arena.fighters[me.partner], seen.partner_threat, stakes
        )
        letting_go /= max(share(style.held_threat), TINY)
    if on_field(arena) and gap_between(me, target) > me.punch_range:  # from there, it could strike and then leave
        closing = of.cost_of_closing(arena, style, me, target, seen, stakes)

    chosen, best, second, attack, attack_range = NOTHING, ZERO, ZERO, ZERO, me.punch_range
    for place in range(arena.rules.longest_list):  # attacks are listed first
        power = me.powers[place]
        action = arena.rules.actions[power]
        harms, legal = action.effect == Effect.DAMAGE, possible(arena, power, energy, bars, gap)
        if action.effect == Effect.CONTROL:  # it has a target of its own
            legal = seen.puppet.seat != NOBODY and usable(action, energy - (gap.fare if movement.fly else 0), bars)
        if action.cost > energy or not (harms or legal):
            continue
        if harms:
            worth = of.damage_worth(arena, style, me, target, power, kill_bonus, stakes)
        else:
            worth = _support_worth(arena, me, target, power, seen, stakes, gap, attack)
        if any_custom(arena):
            worth = with_custom_worth(arena, style, me, target, power, seen, stakes, worth)
        net = worth - stakes.energy * action.cost
        if action.targeted and range_of(action, power) <= me.punch_range:
            net -= closing
        if harms and net > attack:
            attack, attack_range = net, range_of(action, power)
        if legal:
            if holding and _needs_free_hands(arena, me, power, seen):
                net -= letting_go
            chosen, second, best = power if net > best else chosen, max(second, min(net, best)), max(best, net)

    hunts = False
    if creature_serves(arena, target) and not in_hold(me):
        hunt = of.creature_hunt_worth(arena, style, me, target, seen, stakes)
        hunt -= stakes.energy * arena.rules.actions[me.punch].cost
        if hunt > best and possible(arena, me.punch, energy, bars, gap_to_creature(arena, me, movement, target)):
            hunts, chosen, second, best = True, me.punch, best, hunt
    if pushing and best <= push_price:
        hunts, chosen = False, NOTHING

    action, left = arena.rules.actions[chosen], supply(me)
    afterwards = best if action.effect in (Effect.DAMAGE, Effect.CONTROL) else second
    if action.effect in (Effect.TELEPORT, Effect.READ, Effect.CREATURE):
        afterwards = max(attack * 1.3, second)
    if chosen != NOTHING:
        left -= action.cost + (numbers.push_cost if pushing else 0)
    plan.power, plan.at_creature, plan.wants_more = chosen, hunts, afterwards > push_price
    plan.lets_go = holding and chosen != NOTHING and _needs_free_hands(arena, me, chosen, seen)
    plan.roll_price, plan.foes_hp = stakes.roll, seen.foes_hp
    if on_field(arena):
        plan.next_range, plan.free_dodge = (
            min(attack_range, range_in_force(me, left)),
            of.free_dodge_cost(arena, style, me, target),
        )
        plan.energy_worth, plan.hp_worth, plan.exposure = stakes.energy, stakes.hp, stakes.exposure
    plan.target = _aimed_at(action, seen)
    return plan.target
