"""One look round the table: how dangerous each foe is, how hard to bring down, and which to attack."""

from collections.abc import Iterator
from typing import NamedTuple

from simlab.engine.arena import NOBODY
from simlab.engine.rules import Real, rule
from simlab.engine.turns import is_hero
from simlab.games.capes_vs_cloaks.players.auto.odds import (
    ONE,
    TINY,
    ZERO,
    affordable_hit,
    affordable_saved_attack,
    at_least,
    at_most,
    best_blow,
    fails_save,
    hits_a_dodger,
    hits_otherwise,
    power_cost,
    range_in_force,
    share,
    supply,
)
from simlab.games.capes_vs_cloaks.players.auto.style import Style
from simlab.games.capes_vs_cloaks.players.sheet import Arena, Fighter
from simlab.games.capes_vs_cloaks.rules.field import Movement, gap_after_moving, gap_between
from simlab.games.capes_vs_cloaks.rules.holds import in_hold
from simlab.games.capes_vs_cloaks.rules.state import on_field

MENACE_UNIT = 8
MOST_MENACE = 270  # so that a full table's sum fits 16 bits


class Threat(NamedTuple):
    """What foes would do to the fighter in a round, if all attacked it."""

    damage: Real
    dodged: Real
    """The part that a Dodge would prevent."""
    aimed: Real
    spent: Real
    """The part from foes that can no longer pay for a power."""
    attacks_left: Real
    """`damage`, with each foe's part multiplied by the attacks that it can pay for."""
    attacks_made: Real
    """Likewise, by those that it made on its last turn."""


class Pick(NamedTuple):
    seat: int
    merit: Real
    lot: int


class Survey(NamedTuple):
    target: int
    target_threat: Real
    puppet: Pick
    """The best foe to control."""
    partner_threat: Real
    threat: Threat
    foes_hp: Real
    side_hp: Real
    actions_to_win: Real
    weakest: bool
    """Whether no ally has fewer HP."""


@rule
def standing(arena: Arena, heroes: bool) -> Iterator[Fighter]:
    """Those of one side. Going by ranks, fights that want different sides share each pass of the loop."""
    villains = len(arena.fighters) - arena.heroes
    for rank in range(max(arena.heroes, villains)):
        hero, villain = (
            arena.fighters[min(rank, arena.heroes - 1)],
            arena.fighters[arena.heroes + min(rank, villains - 1)],
        )
        fighter, size = (hero, arena.heroes) if heroes else (villain, villains)
        if rank < size and fighter.hp > 0:
            yield fighter


@rule
def _threat(arena: Arena, style: Style, foe: Fighter, me: Fighter) -> Threat:
    numbers, energy = arena.rules.numbers, supply(foe)
    hit, saved = affordable_hit(numbers, foe, me, energy), affordable_saved_attack(numbers, foe, me, energy)
    if_dodging, if_not = hit * hits_a_dodger(arena, foe), hit * hits_otherwise(arena, foe, me)
    pace = foe.free_actions * (share(style.held_threat) if in_hold(foe) else ONE)
    damage = max(if_not, saved) * pace
    dodged = damage - max(if_dodging, saved) * pace
    if on_field(arena) and gap_between(foe, me) > range_in_force(foe, energy) + max(numbers.move, foe.flight):
        dodged = ZERO
    aimed, spent = ZERO if saved > if_not else damage, damage if energy < power_cost(foe) else ZERO
    return Threat(
        damage, dodged, aimed, spent, damage * energy / (power_cost(foe) + 1), damage * min(foe.attacks_made, 2)
    )


@rule
def _sum(a: Threat, b: Threat) -> Threat:
    return Threat(a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3], a[4] + b[4], a[5] + b[5])


@rule
def _better(pick: Pick, fighter: Fighter, merit: Real) -> Pick:
    beats = merit > pick.merit or (merit == pick.merit and merit > 0 and fighter.lot < pick.lot)
    return Pick(fighter.seat, merit, fighter.lot) if beats else pick


@rule
def _priority(arena: Arena, style: Style, foe: Fighter, threat: Threat, actions: Real) -> Real:
    """The most damage stopped for the fewest actions."""
    if len(arena.fighters) == 2:
        return ONE
    stopped = threat.damage + style.hits_attackers * threat.attacks_made + style.threat_floor
    priority = max(stopped, TINY) / (actions + max(style.finish_off, TINY))
    if foe.dodging:
        priority *= max(style.hits_dodgers, TINY)
    return priority * max(style.hits_held, TINY) if in_hold(foe) else priority


@rule
def _range_needed(arena: Arena, me: Fighter, movement: Movement, other: Fighter) -> int:
    gap = gap_after_moving(me, movement, other)
    return min(gap.walking, gap.flying) if on_field(arena) else 0


@rule
def best_ally_to_attack(arena: Arena, me: Fighter, movement: Movement) -> int:
    """For a controlled fighter. With none in reach, its own seat."""
    style, pick = arena.rules.styles[me.style], Pick(me.seat, ZERO, 0)
    for ally in standing(arena, is_hero(arena, me)):
        if ally is not me and _range_needed(arena, me, movement, ally) <= range_in_force(me, me.energy):
            actions = (ally.hp + ally.buffer) / best_blow(arena, me, ally, supply(me))
            pick = _better(pick, ally, _priority(arena, style, ally, _threat(arena, style, ally, me), actions))
    return pick.seat


@rule
def survey(arena: Arena, style: Style, me: Fighter, movement: Movement) -> Survey:
    side_hp, weakest = ZERO, True
    for friend in standing(arena, is_hero(arena, me)):
        side_hp, weakest = side_hp + (friend.hp + friend.buffer), weakest and friend.hp >= me.hp
    energy, span = supply(me), range_in_force(me, me.energy)
    target_threat = partner_threat = foes_hp = actions_to_win = ZERO
    target = puppet = Pick(NOBODY, ZERO, 0)
    total = Threat(ZERO, ZERO, ZERO, ZERO, ZERO, ZERO)
    for foe in standing(arena, not is_hero(arena, me)):
        threat, hp = _threat(arena, style, foe, me), Real(foe.hp + foe.buffer)
        actions = hp / best_blow(arena, me, foe, energy)
        total, foes_hp, actions_to_win = _sum(total, threat), foes_hp + hp, actions_to_win + actions
        if me.partner == foe.seat:
            partner_threat = threat.damage
        priority, needed = _priority(arena, style, foe, threat, actions), _range_needed(arena, me, movement, foe)
        if needed > span:
            priority = priority * at_least(style.chases, TINY) / (needed - span + 10)
        if on_field(arena):
            foe.menace = int(at_most(threat.damage * MENACE_UNIT, MOST_MENACE))
        target = _better(target, foe, priority)
        if target.seat == foe.seat:
            target_threat = threat.damage
        if me.control_range >= max(needed, 1) and not foe.controlled:
            puppet = _better(puppet, foe, threat.damage * fails_save(arena.rules.numbers, foe, me))
    return Survey(target.seat, target_threat, puppet, partner_threat, total, foes_hp, side_hp, actions_to_win, weakest)
