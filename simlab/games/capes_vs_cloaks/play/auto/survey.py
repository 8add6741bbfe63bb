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
from simlab.engine.records import either
from simlab.games.capes_vs_cloaks.play.auto.odds import (
    TINY,
    affordable_hit,
    affordable_saved_attack,
    best_blow,
    fails_save,
    hits_a_dodger,
    hits_otherwise,
    range_in_force,
    share,
    supply,
)
from simlab.games.capes_vs_cloaks.play.field import Legs, gap_after_moving, gap_between
from simlab.games.capes_vs_cloaks.play.holds import in_hold
from simlab.games.capes_vs_cloaks.play.state import NOBODY, Arena, Fighter, on_field
from simlab.games.capes_vs_cloaks.play.style import Style

MENACE_UNIT = 8
MOST_MENACE = 270  # so that a full table's sum fits a lane


class Threat(NamedTuple):
    """What foes would do to the fighter in a round, if all attacked it."""

    damage: Reals
    dodged: Reals
    """The part that a Dodge would prevent."""
    aimed: Reals
    spent: Reals
    """The part from foes that can no longer pay for a power."""
    attacks_left: Reals
    """`damage`, with each foe's part multiplied by the attacks that it can pay for."""
    attacks_made: Reals
    """Likewise, by those that it made on its last turn."""


class Pick(NamedTuple):
    seat: Ints
    merit: Reals
    lot: Ints


class Survey(NamedTuple):
    target: Ints
    target_threat: Reals
    puppet: Pick
    """The best foe to control."""
    partner_threat: Reals
    threat: Threat
    foes_hp: Reals
    side_hp: Reals
    actions_to_win: Reals
    weakest: Mask
    """Whether no ally has fewer HP."""


@rule
def ranks(arena: Arena) -> int:
    return max(arena.heroes, len(arena.fighters) - arena.heroes)


@rule
def in_rank(arena: Arena, villains: Mask, rank: int) -> tuple[Fighter, Ints, Mask]:
    """Each lane's fighter of that rank on one side, its seat, and whether it is there and standing.

    Going by ranks, the two sides share each pass of a loop that each lane needs only for its foes.
    """
    hero, villain = min(rank, arena.heroes - 1), min(arena.heroes + rank, len(arena.fighters) - 1)
    fighter = either(villains, arena.fighters[villain], arena.fighters[hero])
    there = where(villains, len(arena.fighters) - arena.heroes, arena.heroes) > rank
    return fighter, where(villains, villain, hero), there & (fighter.hp > 0)


@rule
def power_cost(fighter: Fighter) -> Ints:
    return lowest(lowest(fighter.aimed_cost, fighter.saved_cost), 1_000)


@rule
def _threat(arena: Arena, style: Style, counts: Mask, foe: Fighter, me: Fighter) -> Threat:
    numbers, energy = arena.rules.numbers, supply(foe)
    hit, saved = affordable_hit(numbers, foe, me, energy), affordable_saved_attack(numbers, foe, me, energy)
    if_dodging, if_not = hit * hits_a_dodger(arena, foe), hit * hits_otherwise(arena, foe, me)
    pace = reals(where(counts, foe.free_actions, 0))
    if anywhere(in_hold(foe)):
        pace = where(in_hold(foe), pace * share(style.held_threat), pace)
    damage = highest(if_not, saved) * pace
    dodged = damage - highest(if_dodging, saved) * pace
    if on_field(arena):
        reach = range_in_force(foe, energy) + highest(numbers.move, foe.flight)
        dodged = where(gap_between(foe, me) <= reach, dodged, 0.0)
    aimed, spent = where(saved > if_not, 0.0, damage), where(energy < power_cost(foe), damage, 0.0)
    left = damage * energy / reals(power_cost(foe) + 1)
    return Threat(damage, dodged, aimed, spent, left, damage * lowest(foe.attacks_made, 2))


@rule
def _sum(a: Threat, b: Threat) -> Threat:
    return Threat(a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3], a[4] + b[4], a[5] + b[5])


@rule
def _better(pick: Pick, other: Pick) -> Pick:
    beats = (other.merit > pick.merit) | ((other.merit == pick.merit) & (other.lot < pick.lot) & (other.merit > 0.0))
    return Pick(
        where(beats, other.seat, pick.seat), highest(other.merit, pick.merit), where(beats, other.lot, pick.lot)
    )


@rule
def _priority(style: Style, foe: Fighter, threat: Threat, actions: Reals) -> Reals:
    """The most damage stopped for the fewest actions."""
    stopped = threat.damage + style.hits_attackers * threat.attacks_made + style.threat_floor
    priority = highest(stopped, TINY) / (actions + highest(style.finish_off, TINY))
    priority = where(foe.dodging, priority * highest(style.hits_dodgers, TINY), priority)
    return where(in_hold(foe), priority * highest(style.hits_held, TINY), priority)


@rule
def _note_menace(arena: Arena, rank: int, menace: Ints) -> None:
    if rank < arena.heroes:
        arena.fighters[rank].menace = menace
    if arena.heroes + rank < len(arena.fighters):
        arena.fighters[arena.heroes + rank].menace = menace


@rule
def survey(arena: Arena, looking: Mask, style: Style, me: Fighter, legs: Legs, forced: Mask) -> Survey:
    """Where the action is `forced`, the fighter's allies stand in for its foes: its controller is choosing."""
    among_villains, energy, span = (me.seat < arena.heroes) ^ forced, supply(me), range_in_force(me, me.energy)
    zero = target_threat = partner_threat = foes_hp = side_hp = actions_to_win = reals(0.0)
    target = puppet = Pick(ints(NOBODY), zero, ints(0))
    total, weaker = Threat(zero, zero, zero, zero, zero, zero), nowhere()
    for rank in range(ranks(arena)):
        friend, _, standing = in_rank(arena, ~among_villains, rank)
        side_hp += where(standing, friend.hp + friend.buffer, 0)
        weaker |= standing & (friend.hp < me.hp)
        foe, seat, standing = in_rank(arena, among_villains, rank)
        counts = looking & standing & (seat != me.seat)
        if not anywhere(counts):
            _note_menace(arena, rank, ints(0))
            continue
        threat, hp = _threat(arena, style, counts, foe, me), reals(where(counts, foe.hp + foe.buffer, 0))
        actions = hp / best_blow(arena, me, foe, energy)
        total, foes_hp, actions_to_win = _sum(total, threat), foes_hp + hp, actions_to_win + actions
        partner_threat = where(counts & (me.partner == seat), threat.damage, partner_threat)

        priority = _priority(style, foe, threat, actions) if ranks(arena) > 1 else reals(1.0)
        controllable = counts & (me.control_range > 0) & ~foe.controlled
        if on_field(arena):
            gap = gap_after_moving(me, legs, foe)
            needed = lowest(gap.walking, gap.flying)
            if anywhere(counts & (needed > span)):
                chasing = priority * highest(style.chases, TINY) / reals(highest(needed - span, 0) + 10)
                priority = where(needed <= span, priority, where(forced, 0.0, chasing))
            controllable &= needed <= me.control_range
            _note_menace(arena, rank, truncated(lowest(threat.damage * MENACE_UNIT, MOST_MENACE)))
        priority = where(counts, priority, 0.0)
        target = _better(target, Pick(seat, priority, foe.lot))
        target_threat = where(counts & (target.seat == seat), threat.damage, target_threat)
        if anywhere(controllable):
            worth = threat.damage * fails_save(arena.rules.numbers, foe, me)
            puppet = _better(puppet, Pick(seat, where(controllable, worth, 0.0), foe.lot))
    return Survey(target.seat, target_threat, puppet, partner_threat, total, foes_hp, side_hp, actions_to_win, ~weaker)
