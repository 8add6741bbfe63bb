"""One look round the table: how dangerous each foe is, how hard to bring down, and which to attack."""

from typing import NamedTuple

from simlab.engine.lanes import (
    Ints,
    Mask,
    Reals,
    anywhere,
    highest,
    ints,
    lowest,
    nowhere,
    reals,
    rule,
    truncated,
    where,
)
from simlab.games.capes_vs_cloaks.play.auto.odds import (
    TINY,
    aimed_hit,
    chance,
    fails_save,
    range_in_force,
    saved_attack,
    share,
    staying_power,
    supply,
    with_edge,
)
from simlab.games.capes_vs_cloaks.play.field import Legs, gap_after_moving, gap_between
from simlab.games.capes_vs_cloaks.play.holds import in_hold
from simlab.games.capes_vs_cloaks.play.rolls import creature_serves
from simlab.games.capes_vs_cloaks.play.state import NOBODY, Arena, Fighter, on_field
from simlab.games.capes_vs_cloaks.play.style import Style

MENACE_UNIT = 8
MOST_MENACE = 270  # so that a full table's sum fits a lane


class Threat(NamedTuple):
    """What foes would do to the fighter in a round, if all attacked it."""

    damage: Reals
    dodged: Reals
    """The part that a Dodge would prevent."""
    dodged_free: Reals
    """The part of that which comes from attacks that cost no Energy, and so never let up."""
    aimed: Reals
    stamina: Reals
    """`damage`, weighted by how long each foe can pay for it."""


class Survey(NamedTuple):
    target: Ints
    target_threat: Reals
    puppet: Ints
    """The best foe to control."""
    puppet_worth: Reals
    partner_threat: Reals
    threat: Threat
    foes_hp: Reals
    side_hp: Reals
    actions_to_win: Reals
    weakest: Mask
    """Whether no ally has fewer HP."""


@rule
def _threat(arena: Arena, style: Style, foe: Fighter, me: Fighter) -> Threat:
    numbers, energy = arena.rules.numbers, supply(foe)
    powered = energy >= foe.aimed_cost
    hit = aimed_hit(numbers, style, where(powered, foe.aimed_damage, foe.punch_damage), foe, me)
    plain, helped = chance(numbers, foe.combat), creature_serves(arena, foe)
    if_dodging = where(helped, plain, plain * plain)
    if_not = where(me.reflex <= numbers.auto_hit_reflex, 1.0, with_edge(plain, helped, me.reflex > foe.combat))
    saved = reals(0.0)
    if anywhere(energy >= foe.saved_cost):
        saved = where(energy >= foe.saved_cost, saved_attack(numbers, foe, me), 0.0)
    damage, cost = highest(hit * if_not, saved), lowest(foe.aimed_cost, foe.saved_cost)
    stamina = share(reals(energy) * 0.1 / reals(highest(cost, 1)))
    pace = reals(foe.free_actions) + style.surge * stamina + style.activity * (lowest(foe.attacks_made, 2) - 1)
    pace = highest(pace, 0.1) * where(in_hold(foe), share(style.held_threat), 1.0)
    dodged = (damage - highest(hit * if_dodging, saved)) * pace
    if on_field(arena):
        dodged = where(
            gap_between(foe, me) <= range_in_force(foe, energy) + highest(numbers.move, foe.flight), dodged, 0.0
        )
    damage *= pace
    return Threat(
        damage, dodged, where(powered, 0.0, dodged), where(saved > hit * if_not, 0.0, damage), damage * stamina
    )


@rule
def _with(total: Threat, counts: Mask, more: Threat) -> Threat:
    return Threat(
        where(counts, total.damage + more.damage, total.damage),
        where(counts, total.dodged + more.dodged, total.dodged),
        where(counts, total.dodged_free + more.dodged_free, total.dodged_free),
        where(counts, total.aimed + more.aimed, total.aimed),
        where(counts, total.stamina + more.stamina, total.stamina),
    )


@rule
def best_blow(arena: Arena, style: Style, me: Fighter, foe: Fighter, energy: Ints) -> Reals:
    """The mean damage of the fighter's best attack that `energy` pays for, on a foe that isn't dodging."""
    numbers = arena.rules.numbers
    hits = with_edge(chance(numbers, me.combat), creature_serves(arena, me), foe.reflex > me.combat)
    hit = aimed_hit(numbers, style, where(energy >= me.aimed_cost, me.aimed_damage, me.punch_damage), me, foe)
    blow = where(foe.reflex <= numbers.auto_hit_reflex, hit, hit * hits)
    if anywhere(energy >= me.saved_cost):
        blow = where(energy >= me.saved_cost, highest(blow, saved_attack(numbers, me, foe)), blow)
    return highest(blow, TINY)


@rule
def survey(arena: Arena, looking: Mask, style: Style, me: Fighter, legs: Legs, forced: Mask) -> Survey:
    """Where the action is `forced`, the fighter's allies stand in for its foes: its controller is choosing."""
    numbers, zero = arena.rules.numbers, reals(0.0)
    among_villains = (me.seat < arena.heroes) ^ forced
    among, energy, span = ~among_villains, supply(me), range_in_force(me, me.energy)
    target, puppet, best, target_threat, puppet_worth, partner_threat = (
        ints(NOBODY),
        ints(NOBODY),
        zero,
        zero,
        zero,
        zero,
    )
    total, foes_hp, side_hp, actions_to_win, weaker = Threat(zero, zero, zero, zero, zero), zero, zero, zero, nowhere()
    for seat in range(len(arena.fighters)):
        if seat == arena.heroes:
            among = among_villains
        other = arena.fighters[seat]
        standing, staying = other.hp > 0, staying_power(style, other)
        foe, friend = looking & standing & among & (me.seat != seat), standing & ~among
        side_hp, weaker = where(friend, side_hp + staying, side_hp), weaker | (friend & (other.hp < me.hp))
        if not anywhere(foe):
            other.menace = ints(0)
            continue
        threat, actions = _threat(arena, style, other, me), staying / best_blow(arena, style, me, other, energy)
        total = _with(total, foe, threat)
        foes_hp, actions_to_win = (
            where(foe, foes_hp + staying, foes_hp),
            where(foe, actions_to_win + actions, actions_to_win),
        )
        partner_threat = where(me.partner == seat, threat.damage, partner_threat)

        priority = (threat.damage + highest(style.threat_floor, TINY)) / (actions + highest(style.finish_off, TINY))
        priority = where(other.dodging, priority * highest(style.hits_dodgers, TINY), priority)
        priority = where(in_hold(other), priority * highest(style.hits_held, TINY), priority)
        controllable = foe & (me.control_range > 0) & ~other.controlled
        if on_field(arena):
            gap = gap_after_moving(me, legs, other)
            needed = lowest(gap.walking, gap.flying)
            priority = where(
                needed <= span,
                priority,
                where(forced, 0.0, priority * highest(style.chases, TINY) / reals(highest(needed - span, 0) + 10)),
            )
            controllable &= needed <= me.control_range
            other.menace = where(foe, truncated(lowest(threat.damage * MENACE_UNIT, MOST_MENACE)), 0)
        better = foe & (priority > best)
        target, best, target_threat = (
            where(better, seat, target),
            where(better, priority, best),
            where(better, threat.damage, target_threat),
        )
        if anywhere(controllable):
            worth = threat.damage * fails_save(numbers, other, me)
            better = controllable & (worth > puppet_worth)
            puppet, puppet_worth = where(better, seat, puppet), where(better, worth, puppet_worth)
    return Survey(
        target, target_threat, puppet, puppet_worth, partner_threat, total, foes_hp, side_hp, actions_to_win, ~weaker
    )
