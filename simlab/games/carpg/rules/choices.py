"""Every choice that a fighter has, and what is on offer."""

from collections.abc import Iterator
from typing import NamedTuple

from simlab.engine.arena import NOBODY
from simlab.engine.decisions import decision
from simlab.engine.rules import rule
from simlab.engine.turns import are_foes, standing_foes
from simlab.games.carpg.rules.harm import in_reach
from simlab.games.carpg.rules.state import (
    CLEAVE,
    DAMAGE,
    DIE,
    EXTRA_ATTACK,
    HEALS,
    NO_POWER,
    TRICK,
    TYPE_COUNT,
    Fighter,
    Numbers,
    Power,
    Scene,
    power_of,
)

PASS, ATTACK, MOVE, USE_POWER, REVIVE = range(5)
PRICES = (0, 1, 2, 2, 3)
"""In extra successes, of each of `SPENDS`. Damage takes however many there are."""
_TOP_ROW = max(PRICES)


class Action(NamedTuple):
    kind: int
    target: int = NOBODY
    """A seat; for a Move, the place that it leads to."""
    power: Power = NO_POWER


@decision
def attack_type(arena: Scene, me: Fighter) -> Iterator[int]:
    """A hero declares one for each round."""
    yield from range(TYPE_COUNT)


@rule
def has_ready(arena: Scene, me: Fighter, power: Power) -> bool:
    """Whether it could use the power, given the actions."""
    return power.cost <= me.power and not (me.spent_powers | arena.fight.used_powers) & (1 << power.number)


@rule
def usable_powers(arena: Scene, me: Fighter) -> Iterator[Power]:
    for number in range(me.power_count):
        power = power_of(me, number)
        if has_ready(arena, me, power) and power.actions <= arena.fight.actions:
            yield power


@rule
def wounded_allies(arena: Scene, me: Fighter) -> Iterator[Fighter]:
    """Itself too."""
    for ally in arena.fighters:
        if not are_foes(arena, me, ally) and 0 < ally.hp < ally.health:
            yield ally


@rule
def revivable(arena: Scene, me: Fighter) -> Iterator[Fighter]:
    """One player's character may revive another in the same place."""
    if arena.rules.numbers.revive_health and me.rolls and arena.fight.actions > 0:
        for ally in arena.fighters:
            if ally.rolls and ally.hp == 0 and ally.place == me.place:
                yield ally


@rule
def may_attack(arena: Scene) -> bool:
    fight = arena.fight
    return fight.free_attack or (fight.actions > 0 and fight.attacks > 0)


@decision
def action(arena: Scene, me: Fighter) -> Iterator[Action]:
    """Passing ends the turn. An extra attack is made at once or passed up, and the turn goes on either way."""
    yield Action(PASS)
    for foe in standing_foes(arena, me):
        if may_attack(arena) and in_reach(arena, me, foe):
            yield Action(ATTACK, foe.seat)
    if arena.fight.free_attack:
        return
    for place in me.place - 1, me.place + 1:
        if arena.fight.actions > 0 and 0 <= place <= arena.rules.numbers.distance:
            yield Action(MOVE, place)
    for power in usable_powers(arena, me):
        if power.flags & HEALS:
            for ally in wounded_allies(arena, me):
                yield Action(USE_POWER, ally.seat, power)
        else:
            for foe in standing_foes(arena, me):
                yield Action(USE_POWER, foe.seat, power)
    for ally in revivable(arena, me):
        yield Action(REVIVE, ally.seat)


@rule
def others_in_reach(arena: Scene, me: Fighter, foe: Fighter) -> Iterator[Fighter]:
    """Of a hero's foes."""
    for seat in range(arena.heroes, len(arena.fighters)):
        other = arena.fighters[seat]
        if other is not foe and other.hp > 0 and in_reach(arena, me, other):
            yield other


@rule
def _affords(numbers: Numbers, extra: int, price: int) -> bool:
    return extra >= price if numbers.extra_successes_split else min(extra, _TOP_ROW) == price


@rule
def for_sale(arena: Scene, me: Fighter, foe: Fighter, extra: int, spend: int) -> bool:
    """Whether that many extra successes can buy this in place of damage."""
    numbers = arena.rules.numbers
    if not _affords(numbers, extra, PRICES[spend]):
        return False
    if spend == CLEAVE:
        return numbers.cleave_percent > 0 and any(True for _ in others_in_reach(arena, me, foe))
    if spend == TRICK:
        return numbers.trick_actions > 0
    return spend == DIE or arena.fight.bought_attacks < numbers.extra_attacks_per_action


@decision
def purchase(arena: Scene, me: Fighter, foe: Fighter, harm: int, extra: int) -> Iterator[int]:
    """What the extra successes of a hit for that much Harm buy: one of `SPENDS`."""
    yield DAMAGE
    for spend in DIE, CLEAVE, TRICK, EXTRA_ATTACK:
        if for_sale(arena, me, foe, extra, spend):
            yield spend


@decision
def cleave_target(arena: Scene, me: Fighter, foe: Fighter) -> Iterator[int]:
    for other in others_in_reach(arena, me, foe):
        yield other.seat
