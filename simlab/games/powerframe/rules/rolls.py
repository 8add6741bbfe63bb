"""The open-ended die, and the numbers that go with it."""

from simlab.engine.dice import Moment, die
from simlab.engine.journal import show
from simlab.engine.rules import LARGEST, known_between, rule
from simlab.games.powerframe.rules.state import (
    BLUDGEONING,
    CUTTING,
    GRAPPLE,
    LONGEST_CHAIN,
    MOST,
    MOST_SIDES,
    PIERCING,
    PUSH,
    SUBDUE,
    Blow,
    Fighter,
    Numbers,
)


@rule
def _up_to_two(now: Moment, purpose: int, sides: int, again_on: int) -> tuple[int, bool]:
    """Their sum, and whether the chain goes on. Making the second die at once is faster than a branch."""
    first = known_between(show(die(now, purpose, sides)), 1, MOST_SIDES)
    second = known_between(die(now, purpose | 1, sides), 1, MOST_SIDES)
    if first != again_on:
        return first, False
    return first + show(second), second == again_on


@rule
def _chain(now: Moment, purpose: int, numbers: Numbers) -> int:
    """The highest face is rolled again and added."""
    sides = numbers.die_sides
    total, again_on = 0, sides if numbers.open_upward else 0
    for done in range(0, LONGEST_CHAIN, 4):
        first = (purpose + done) & -4  # shows the compiler that these four share one hash
        added, again = _up_to_two(now, first, sides, again_on)
        if again:
            more, again = _up_to_two(now, first | 2, sides, again_on)
            added += more
        total += added
        if not again:
            break
    return known_between(total, 1, LONGEST_CHAIN * MOST_SIDES)


@rule
def open_ended(now: Moment, purpose: int, numbers: Numbers) -> int:
    """Running downward, a first 1 has another open-ended roll taken off it."""
    total = _chain(now, purpose, numbers)
    if numbers.open_downward and total == 1:
        total -= _chain(now, purpose + LONGEST_CHAIN, numbers)
    return total


@rule
def full_steps(number: int, step: int) -> int:
    """How many whole steps fit into a number; none into a negative one."""
    return max(number, 0) // known_between(step, 1, LARGEST)


@rule
def _modest(number: int) -> int:
    """The limits on files see to this. Saying so spares the sums that follow their checks for overflow."""
    return known_between(number, -10 * MOST, 10 * MOST)


@rule
def penalty(fighter: Fighter, numbers: Numbers) -> int:
    """On every roll but those for damage and against it."""
    stunned = known_between(fighter.stun, 0, MOST) * known_between(numbers.stun_penalty, 0, MOST)
    held = known_between(numbers.grapple_penalty, 0, MOST) if fighter.held_turns > 0 else 0
    return _modest(stunned + held)


@rule
def _protection(foe: Fighter, damage_type: int) -> int:
    if damage_type == CUTTING:
        return foe.against_cutting
    if damage_type == PIERCING:
        return foe.against_piercing
    return foe.against_bludgeoning if damage_type == BLUDGEONING else foe.against_energy


@rule
def blow_of(me: Fighter, foe: Fighter, aim: int, numbers: Numbers) -> Blow:
    attack, damage, toughness, room = me.attack, me.damage, _protection(foe, me.damage_type), foe.hp
    if aim == SUBDUE:
        damage, room = _modest(damage) - _modest(me.subdue_penalty), _modest(numbers.knockout_stun) - _modest(foe.stun)
    elif aim == GRAPPLE:
        attack, damage, toughness, room = me.grapple_attack, me.grapple_force, foe.against_grapple, 1
    elif aim == PUSH:
        attack, damage, toughness, room = me.push_attack, me.push_force, foe.against_push, 1
    attack, avoid = _modest(attack) - penalty(me, numbers), _modest(foe.avoid) - penalty(foe, numbers)
    return Blow(me, foe, aim, attack, avoid, _modest(damage), _modest(toughness), max(_modest(room), 1))
