"""Choosing the action that is worth most once its Energy is counted."""

from simlab.engine.journal import tell
from simlab.engine.lanes import Ints, Mask, Reals, anywhere, highest, ints, lowest, reals, rule, where
from simlab.games.capes_vs_cloaks.play.actions import (
    BUFFER,
    BUFFER_UP,
    CONTROL,
    CREATURE,
    DAMAGE,
    DODGE,
    HOLD,
    IN_HOLD,
    NOT_HELD,
    NOTHING,
    READ,
    SMOKE,
    TARGET_CONTROLLED,
    TELEPORT,
    Action,
    amount_of,
    range_of,
)
from simlab.games.capes_vs_cloaks.play.auto.custom import with_custom_worth
from simlab.games.capes_vs_cloaks.play.auto.odds import TINY, fails_save, range_in_force, share, supply
from simlab.games.capes_vs_cloaks.play.auto.plan import Plan, no_plan
from simlab.games.capes_vs_cloaks.play.auto.stakes import Stakes, weigh_stakes
from simlab.games.capes_vs_cloaks.play.auto.survey import Survey, survey
from simlab.games.capes_vs_cloaks.play.auto.worth import (
    advantage_worth,
    blink_worth,
    buffer_worth,
    control_worth,
    cost_of_closing,
    creature_hunt_worth,
    creature_worth,
    damage_worth,
    free_dodge_cost,
    hold_worth,
    rolled_chance,
)
from simlab.games.capes_vs_cloaks.play.creatures import whereabouts
from simlab.games.capes_vs_cloaks.play.field import Gap, Legs, gap_after_moving, gap_between, legs_of, out_of_range
from simlab.games.capes_vs_cloaks.play.holds import in_hold, is_held, leave_hold
from simlab.games.capes_vs_cloaks.play.options import energy_for_action, possible, situation, usable
from simlab.games.capes_vs_cloaks.play.rolls import creature_serves
from simlab.games.capes_vs_cloaks.play.state import NOBODY, Arena, Fighter, any_custom, on_field
from simlab.games.capes_vs_cloaks.play.style import Style


@rule
def _support_worth(
    arena: Arena,
    style: Style,
    me: Fighter,
    target: Fighter,
    own: Ints,
    effect: Ints,
    seen: Survey,
    stakes: Stakes,
    gap: Gap,
    attack: Reals,
) -> Reals:
    """The worth of an action that does no damage. `attack` is that of the fighter's best one, in range or not."""
    action, worth = arena.rules.actions[own], where(effect == DODGE, stakes.dodge + TINY, 0.0)
    if anywhere(effect == HOLD):
        worth = where(
            effect == HOLD,
            rolled_chance(arena, me, target) * hold_worth(arena, style, target, seen.target_threat, stakes),
            worth,
        )
    if anywhere(effect == CONTROL):
        worth = where(effect == CONTROL, control_worth(style, seen, stakes), worth)
    if anywhere(effect == READ):
        reads = style.read * fails_save(arena.rules.numbers, target, me) * advantage_worth(arena, me, target)
        worth = where((effect == READ) & ~creature_serves(arena, me), reads, worth)
    if anywhere(effect == CREATURE):
        worth = where(effect == CREATURE, creature_worth(arena, style, me, target, own, seen, stakes), worth)
    if anywhere(effect == BUFFER):
        worth = where(effect == BUFFER, buffer_worth(style, me, amount_of(action, own), seen, stakes), worth)
    if anywhere(effect == TELEPORT):
        short_by = lowest(gap.walking, gap.flying) - range_in_force(me, me.energy - action.cost)
        helps = (short_by > 0) & (short_by <= range_of(action, own)) & (target.height == 0) & (me.height == 0)
        worth = where(effect == TELEPORT, blink_worth(arena, style, me, helps, attack), worth)
    if anywhere(effect == SMOKE):  # it takes no action, so it needn't beat an attack
        worth = where((effect == SMOKE) & (stakes.dodge > style.smoke * attack), attack + stakes.dodge + 1_000.0, worth)
    return worth


@rule
def _aimed_at(action: Action, seen: Survey) -> Ints:
    return where(action.effect == CONTROL, seen.puppet.seat, seen.target)


@rule
def _needs_free_hands(arena: Arena, me: Fighter, own: Ints, seen: Survey) -> Mask:
    """Whether a holder must let go first: to attack, or to move into range."""
    action = arena.rules.actions[own]
    return (action.barred_by & IN_HOLD != 0) | out_of_range(arena, me, arena.fighters[_aimed_at(action, seen)], own)


@rule
def _decide(arena: Arena, free_will: Mask, style: Style, me: Fighter, legs: Legs, pushing: Mask, seen: Survey) -> Plan:
    numbers, target = arena.rules.numbers, arena.fighters[seen.target]
    stakes, energy = weigh_stakes(arena, style, me, target, seen), energy_for_action(arena, me, pushing)
    holding = free_will & in_hold(me) & ~me.held
    bars = (
        situation(arena, me, target, pushing)
        & where(holding, ~IN_HOLD, -1)
        & ~(NOT_HELD | BUFFER_UP | TARGET_CONTROLLED)
    )
    gap = gap_after_moving(me, legs, target) if on_field(arena) else Gap(ints(0), ints(0), ints(0))
    push_price, letting_go = stakes.push * numbers.push_cost, reals(0.0)
    if anywhere(holding):
        letting_go = where(
            holding,
            style.hold_on * hold_worth(arena, style, arena.fighters[me.partner], seen.partner_threat, stakes),
            0.0,
        )
        letting_go /= highest(share(style.held_threat), TINY)
    kill_bonus = style.kills * seen.target_threat * stakes.hp
    closing = reals(0.0)
    if on_field(arena):  # for an action at arm's length; from there already, it can strike and then leave
        closing = cost_of_closing(arena, style, me, target, seen, stakes)
        closing = where(gap_between(me, target) > me.punch_range, closing, 0.0)

    chosen, best, second, attack, attack_range = ints(NOTHING), reals(0.0), reals(0.0), reals(0.0), me.punch_range
    for place in range(arena.rules.longest_list):  # attacks are listed first
        own = me.actions[place]
        action = arena.rules.actions[own]
        effect, worth = where(free_will & (action.cost <= energy), action.effect, NOTHING), reals(0.0)
        legal = possible(arena, own, energy, bars, gap)
        if anywhere(effect == DAMAGE):
            worth = where(effect == DAMAGE, damage_worth(arena, style, me, target, own, kill_bonus, stakes), 0.0)
        if anywhere(effect == CONTROL):  # it has a target of its own
            in_reach = (seen.puppet.seat != NOBODY) & usable(action, energy - where(legs.fly > 0, gap.fare, 0), bars)
            legal = where(effect == CONTROL, in_reach, legal)
        if anywhere(legal & (effect > DAMAGE)):
            support = _support_worth(
                arena, style, me, target, own, where(legal, effect, NOTHING), seen, stakes, gap, attack
            )
            worth = where(effect > DAMAGE, support, worth)
        if any_custom(arena):
            affordable = where(effect != NOTHING, own, NOTHING)
            worth = with_custom_worth(arena, style, me, target, affordable, seen, stakes, worth)
        net = worth - stakes.energy * action.cost
        if on_field(arena):
            net -= where(action.targeted & (range_of(action, own) <= me.punch_range), closing, 0.0)
        strongest = (effect == DAMAGE) & (net > attack)
        attack, attack_range = where(strongest, net, attack), where(strongest, range_of(action, own), attack_range)
        if anywhere(holding):
            net -= where(_needs_free_hands(arena, me, own, seen), letting_go, 0.0)
        net = where(legal & (effect != NOTHING), net, 0.0)
        chosen, second, best = where(net > best, own, chosen), highest(second, lowest(net, best)), highest(net, best)

    hunting = free_will & creature_serves(arena, target) & ~in_hold(me)
    if anywhere(hunting):
        host, slack = whereabouts(arena, target, hunting)
        far = gap_after_moving(me, legs, arena.fighters[host])
        spread = Gap(far.walking - slack, far.flying - slack, far.fare)
        hunt = (
            creature_hunt_worth(arena, style, me, target, seen, stakes)
            - stakes.energy * arena.rules.actions[me.punch].cost
        )
        hunting &= possible(arena, me.punch, energy, bars, spread) & (hunt > best)
        chosen = where(hunting, me.punch, chosen)
        second = where(hunting, best, second)
        best = where(hunting, hunt, best)

    chosen = where(pushing & (best <= push_price), NOTHING, chosen)
    action, acts = arena.rules.actions[chosen], chosen != NOTHING
    if anywhere(holding & acts):
        lets_go = holding & acts & _needs_free_hands(arena, me, chosen, seen)
        tell(lets_go, "{:name} lets go.", me.seat)
        leave_hold(arena, lets_go, me)
    afterwards = where((action.effect == DAMAGE) | (action.effect == CONTROL), best, second)
    afterwards = where(
        (action.effect == TELEPORT) | (action.effect == READ) | (action.effect == CREATURE),
        highest(attack * 1.3, second),
        afterwards,
    )
    left = supply(me) - where(acts, action.cost + where(pushing, numbers.push_cost, 0), 0)
    return Plan(
        free_will,
        free_will,
        _aimed_at(action, seen),
        chosen,
        hunting & acts,
        afterwards > push_price,
        lowest(attack_range, range_in_force(me, left)),
        stakes.energy,
        stakes.roll,
        seen.foes_hp,
        stakes.hp,
        stakes.exposure,
        free_dodge_cost(arena, style, me, target) if on_field(arena) else reals(0.0),
    )


@rule
def think(arena: Arena, choosing: Mask, me: Fighter, forced: Mask, rooted: Mask, pushing: Mask) -> Plan:
    picking, free_will = choosing & where(forced, me.controlled_by_auto, me.auto), choosing & me.auto & ~forced
    if not anywhere(picking):
        return no_plan()
    style, legs = arena.rules.styles[me.style], legs_of(arena, me, is_held(me) | rooted)
    seen = survey(arena, picking, style, me, legs, forced)
    plan = _decide(arena, free_will, style, me, legs, pushing, seen)
    return Plan(
        picking, free_will, plan.target, plan.action, plan.at_creature, plan.wants_more | ~free_will,
        plan.next_range, plan.energy_worth, plan.roll_price, plan.foes_hp, plan.hp_worth, plan.exposure,
        plan.free_dodge,
    )  # fmt: skip
