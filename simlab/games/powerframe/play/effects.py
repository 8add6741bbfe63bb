"""Wounds, Stun, Bleed, holds and detailed criticals."""

from simlab.engine.dice import Dice, roll
from simlab.engine.journal import tell
from simlab.engine.lanes import Ints, Mask, anywhere, highest, lowest, one_if, rule, where
from simlab.games.powerframe.play.rolls import full_steps
from simlab.games.powerframe.play.state import (
    BLUDGEONING,
    BY_GRAPPLE,
    CRITICAL_DIE,
    LOCATION_DIE,
    NOBODY,
    SUBDUE,
    WOUND,
    Arena,
    Blow,
    Fighter,
    Numbers,
)

_MOST_BLEED = 1_000
"""No fighter has more Health."""


@rule
def wound(mask: Mask, fighter: Fighter, amount: Ints) -> Ints:
    """Returns the Health lost."""
    lost = where(mask, lowest(highest(amount, 0), fighter.hp), 0)
    fighter.hp -= lost
    tell(
        lost > 0,
        "  {:name} loses {} Health: {} left{:|, and is down}.",
        fighter.seat,
        lost,
        fighter.hp,
        fighter.hp == 0,
    )
    return lost


@rule
def stun(mask: Mask, fighter: Fighter, amount: Ints, numbers: Numbers) -> Ints:
    """All the Stun of one blow. Returns the Health that it cost."""
    mask &= (amount > 0) & (fighter.hp > 0)
    total = fighter.stun + where(mask, amount, 0)
    fighter.stun = lowest(total, numbers.knockout_stun)
    tell(mask, "  {:name} takes {} Stun: {} in all.", fighter.seat, amount, total)
    lost = wound(mask, fighter, full_steps(amount, numbers.stun_per_health))
    knocked_out = mask & (total >= numbers.knockout_stun) & (fighter.hp > 0)
    fighter.hp = where(knocked_out, 0, fighter.hp)
    tell(knocked_out, "  {:name} is knocked out.", fighter.seat)
    return lost


@rule
def detailed_critical(arena: Arena, mask: Mask, dice: Dice, blow: Blow, criticals: Ints, margin: Ints) -> Ints:
    """Returns the Stun that it adds to the blow."""
    numbers, fight, foe = arena.rules.numbers, arena.fight, blow.foe
    die, bonus = roll(dice, CRITICAL_DIE, numbers.critical_die_sides), (criticals - 1) * numbers.critical_step_bonus
    result, location = die + margin + bonus, roll(dice, LOCATION_DIE, numbers.hit_locations)
    glancing = (result >= numbers.glancing_from) & (result < numbers.minor_from)
    head, blunt = location <= numbers.head_locations, (blow.me.damage_type == BLUDGEONING) & (blow.aim <= SUBDUE)
    minor = mask & ((result >= numbers.minor_from) | (glancing & (head | blunt)))
    serious, fatal = mask & (result >= numbers.serious_from), mask & (result >= numbers.fatal_from)
    tell(mask & glancing & ~blunt, "  Location [{}]: {:not the head|the head}.", location, head)
    grade = one_if(minor) + one_if(serious) + one_if(fatal)
    tell(
        mask,
        "  Critical [{}]{:bonus}{:bonus} = {}: {:nothing|minor|serious|out of the fight}.",
        die,
        margin,
        bonus,
        result,
        grade,
    )
    fight.fatal, fight.deep = fatal, margin >= numbers.fatal_from - numbers.critical_die_sides
    fight.bloodless, fight.mild = mask & (margin <= 0), ~serious
    foe.hp = where(fatal, 0, foe.hp)
    bleeds = minor & blow.me.draws_blood & (blow.aim == WOUND)
    more = where(bleeds, where(serious, numbers.serious_bleed, numbers.minor_bleed), 0)
    foe.bleed = lowest(foe.bleed + more, _MOST_BLEED)
    tell(bleeds & (foe.hp > 0), "  {:name} has Bleed {}.", foe.seat, foe.bleed)
    return where(minor & ~bleeds, where(serious, numbers.serious_stun, numbers.minor_stun), 0)


@rule
def grapple(mask: Mask, blow: Blow, margin: Ints, numbers: Numbers) -> None:
    """A new hold replaces any other."""
    foe = blow.foe
    foe.held_turns = where(mask, numbers.grapple_turns, foe.held_turns)
    foe.held_by = where(mask, blow.me.seat, foe.held_by)
    foe.immobile = where(mask, margin >= numbers.immobilises_from, foe.immobile)
    foe.pinned = where(mask, blow.me.hold_off == BY_GRAPPLE, foe.pinned)
    tell(mask, "  {:name} is held{:|, and can't act}.", foe.seat, foe.immobile)


@rule
def let_go(arena: Arena, fallen: Mask, seat: Ints) -> None:
    """Whoever falls holds nobody, and holds nobody off."""
    if anywhere(fallen):
        for other in range(len(arena.fighters)):
            fighter = arena.fighters[other]
            fighter.held_turns = where(fallen & (fighter.held_by == seat), 0, fighter.held_turns)
            fighter.held_off_by = where(fallen & (fighter.held_off_by == seat), NOBODY, fighter.held_off_by)


@rule
def _stun_fades(mask: Mask, me: Fighter, numbers: Numbers) -> None:
    mask &= (me.stun > 0) & (me.hp > 0)
    me.stun = where(mask, highest(me.stun - numbers.stun_fades, 0), me.stun)
    tell(mask, "{:name} is down to {} Stun.", me.seat, me.stun)


@rule
def start_of_turn(arena: Arena, mask: Mask, me: Fighter) -> None:
    numbers, bleeding = arena.rules.numbers, mask & (me.bleed > 0)
    tell(bleeding, "{:name} bleeds.", me.seat)
    arena.fight.bled = wound(bleeding, me, me.bleed)
    me.bleed = where(bleeding, highest(me.bleed - numbers.bleed_fades, 0), me.bleed)
    let_go(arena, bleeding & (me.hp == 0), me.seat)
    _stun_fades(mask & numbers.stun_fades_first, me, numbers)


@rule
def end_of_turn(mask: Mask, me: Fighter, numbers: Numbers) -> None:
    _stun_fades(mask & ~numbers.stun_fades_first, me, numbers)
    tell(mask & (me.held_turns == 1) & (me.hp > 0), "{:name} is free of the hold.", me.seat)
    me.held_turns -= one_if(mask & (me.held_turns > 0))
    me.held_off_by = where(mask, NOBODY, me.held_off_by)
