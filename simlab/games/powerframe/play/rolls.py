"""The open-ended die, and the numbers that go with it."""

from simlab.engine.dice import Dice, roll
from simlab.engine.journal import show_die
from simlab.engine.lanes import Ints, Mask, anywhere, highest, ints, reals, rule, truncated, where
from simlab.games.powerframe.play.state import (
    BLUDGEONING,
    CUTTING,
    GRAPPLE,
    LONGEST_CHAIN,
    PIERCING,
    PUSH,
    SUBDUE,
    WOUND,
    Blow,
    Fighter,
    Numbers,
)


@rule
def _added(total: Ints, going: Mask, face: Ints, again_on: Ints) -> tuple[Ints, Mask]:
    show_die(going, face)
    return total + where(going, face, 0), going & (face == again_on)


@rule
def _chain(going: Mask, dice: Dice, purpose: int, numbers: Numbers) -> Ints:
    sides, total, done = numbers.die_sides, ints(0), 0
    again_on = where(numbers.open_upward, sides, 0)
    while anywhere(going) and done < LONGEST_CHAIN:
        first = (purpose + done) >> 2 << 2  # shows the compiler that these four share one scramble
        total, going = _added(total, going, roll(dice, first, sides), again_on)
        total, going = _added(total, going, roll(dice, first | 1, sides), again_on)
        if anywhere(going):
            total, going = _added(total, going, roll(dice, first | 2, sides), again_on)
            total, going = _added(total, going, roll(dice, first | 3, sides), again_on)
        done += 4
    return total


@rule
def open_ended(mask: Mask, dice: Dice, purpose: int, numbers: Numbers) -> Ints:
    """0 outside the mask. Running downward, a first 1 has another open-ended roll taken off it."""
    total = _chain(mask, dice, purpose, numbers)
    return total - _chain(numbers.open_downward & (total == 1), dice, purpose + LONGEST_CHAIN, numbers)


@rule
def full_steps(number: Ints, step: Ints) -> Ints:
    """How many whole steps fit into a number; none into a negative one."""
    return truncated((reals(highest(number, 0)) + 0.5) / step)


@rule
def penalty(fighter: Fighter, numbers: Numbers) -> Ints:
    """On every roll but those for damage and against it."""
    return fighter.stun * numbers.stun_penalty + where(fighter.held_turns > 0, numbers.grapple_penalty, 0)


@rule
def protection(foe: Fighter, damage_type: Ints) -> Ints:
    blunt = where(damage_type == BLUDGEONING, foe.against_bludgeoning, foe.against_energy)
    return where(
        damage_type == CUTTING, foe.against_cutting, where(damage_type == PIERCING, foe.against_piercing, blunt)
    )


@rule
def _by_aim(aim: Ints, weapon: Ints, grapple: Ints, push: Ints) -> Ints:
    return where(aim == GRAPPLE, grapple, where(aim == PUSH, push, weapon))


@rule
def blow_of(me: Fighter, foe: Fighter, aim: Ints, numbers: Numbers) -> Blow:
    damage = me.damage - where(aim == SUBDUE, me.subdue_penalty, 0)
    return Blow(
        me,
        foe,
        aim,
        _by_aim(aim, me.attack, me.grapple_attack, me.push_attack) - penalty(me, numbers),
        foe.avoid - penalty(foe, numbers),
        _by_aim(aim, damage, me.grapple_force, me.push_force),
        _by_aim(aim, protection(foe, me.damage_type), foe.against_grapple, foe.against_push),
        highest(where(aim == WOUND, foe.hp, where(aim == SUBDUE, numbers.knockout_stun - foe.stun, 1)), 1),
    )
