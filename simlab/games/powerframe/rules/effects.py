"""Wounds, Stun, Bleed, holds and detailed criticals."""

from simlab.engine.arena import NOBODY, credit
from simlab.engine.dice import Moment, die
from simlab.engine.journal import tell
from simlab.engine.rules import rule
from simlab.games.powerframe.rules import tallies
from simlab.games.powerframe.rules.rolls import full_steps
from simlab.games.powerframe.rules.state import (
    BLUDGEONING,
    BY_GRAPPLE,
    CRITICAL_DIE,
    LOCATION_DIE,
    SUBDUE,
    WOUND,
    Arena,
    Blow,
    Fighter,
    Numbers,
)

_MOST_BLEED = 1_000
"""No fighter has more Health."""
_NOTHING, _MINOR, _SERIOUS, _FATAL = range(4)


@rule
def wound(fighter: Fighter, amount: int) -> int:
    """Returns the Health lost."""
    lost = min(max(amount, 0), fighter.hp)
    if lost > 0:
        fighter.hp -= lost
        credit(fighter.seat, tallies.TAKEN, lost)
        tell(t"  {fighter} loses {lost} Health: {fighter.hp} left{fighter.hp == 0:|, and is down}.")
    return lost


@rule
def stun(fighter: Fighter, amount: int, numbers: Numbers) -> int:
    """All the Stun of one blow. Returns the Health that it cost."""
    total = fighter.stun + amount
    fighter.stun = min(total, numbers.knockout_stun)
    tell(t"  {fighter} takes {amount} Stun: {total} in all.")
    lost = wound(fighter, full_steps(amount, numbers.stun_per_health))
    if total >= numbers.knockout_stun and fighter.hp > 0:
        fighter.hp = 0
        tell(t"  {fighter} is knocked out.")
    return lost


@rule
def _grade(now: Moment, blow: Blow, result: int, numbers: Numbers) -> int:
    if result >= numbers.minor_from:
        return _FATAL if result >= numbers.fatal_from else _SERIOUS if result >= numbers.serious_from else _MINOR
    if result < numbers.glancing_from:
        return _NOTHING
    if blow.me.damage_type == BLUDGEONING and blow.aim <= SUBDUE:
        return _MINOR
    location = die(now, LOCATION_DIE, numbers.hit_locations)
    head = location <= numbers.head_locations
    tell(t"  Location [{location}]: {head:not the head|the head}.")
    return _MINOR if head else _NOTHING


@rule
def detailed_critical(now: Moment, blow: Blow, criticals: int, margin: int, numbers: Numbers) -> int:
    """Returns the Stun that it adds to the blow."""
    me, foe = blow.me, blow.foe
    face, bonus = die(now, CRITICAL_DIE, numbers.critical_die_sides), (criticals - 1) * numbers.critical_step_bonus
    result = face + margin + bonus
    grade = _grade(now, blow, result, numbers)
    tell(t"  Critical [{face}]{margin:bonus}{bonus:bonus} = {result}: {grade:nothing|minor|serious|out of the fight}.")
    if margin <= 0:
        credit(me.seat, tallies.BLOODLESS)
        credit(me.seat, tallies.BLOODLESS_AND_MILD, grade < _SERIOUS)
    if grade == _FATAL:
        foe.hp = 0
        credit(me.seat, tallies.FATAL)
        credit(me.seat, tallies.FATAL_AND_DEEP, margin >= numbers.fatal_from - numbers.critical_die_sides)
    if grade == _NOTHING or foe.hp == 0:
        return 0
    if me.draws_blood and blow.aim == WOUND:
        foe.bleed = min(foe.bleed + (numbers.serious_bleed if grade == _SERIOUS else numbers.minor_bleed), _MOST_BLEED)
        tell(t"  {foe} has Bleed {foe.bleed}.")
        return 0
    return numbers.serious_stun if grade == _SERIOUS else numbers.minor_stun


@rule
def grapple(me: Fighter, foe: Fighter, margin: int, numbers: Numbers) -> None:
    """A new hold replaces any other."""
    foe.held_turns, foe.held_by = numbers.grapple_turns, me.seat
    foe.immobile, foe.pinned = margin >= numbers.immobilises_from, me.hold_off == BY_GRAPPLE
    tell(t"  {foe} is held{foe.immobile:|, and can't act}.")


@rule
def let_go(arena: Arena, fallen: Fighter) -> None:
    """Whoever falls holds nobody, and holds nobody off."""
    for fighter in arena.fighters:
        if fighter.held_by == fallen.seat:
            fighter.held_turns = 0
        if fighter.held_off_by == fallen.seat:
            fighter.held_off_by = NOBODY


@rule
def _stun_fades(me: Fighter, numbers: Numbers) -> None:
    if me.stun > 0 and me.hp > 0:
        me.stun = max(me.stun - numbers.stun_fades, 0)
        tell(t"{me} is down to {me.stun} Stun.")


@rule
def start_of_turn(arena: Arena, me: Fighter) -> None:
    numbers = arena.rules.numbers
    if me.bleed > 0:
        tell(t"{me} bleeds.")
        wound(me, me.bleed)
        me.bleed = max(me.bleed - numbers.bleed_fades, 0)
        if me.hp == 0:
            let_go(arena, me)
    if numbers.stun_fades_first:
        _stun_fades(me, numbers)


@rule
def end_of_turn(me: Fighter, numbers: Numbers) -> None:
    if not numbers.stun_fades_first:
        _stun_fades(me, numbers)
    if me.held_turns > 0:
        me.held_turns -= 1
        if me.held_turns == 0 and me.hp > 0:
            tell(t"{me} is free of the hold.")
    me.held_off_by = NOBODY
