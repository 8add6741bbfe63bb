"""One attack, from the Stealth roll to its effects."""

from simlab.engine.arena import credit
from simlab.engine.dice import Moment
from simlab.engine.journal import shown, tell
from simlab.engine.rules import rule
from simlab.games.powerframe.rules import effects, field, tallies
from simlab.games.powerframe.rules.fortune import opposed
from simlab.games.powerframe.rules.rolls import full_steps, open_ended, penalty
from simlab.games.powerframe.rules.state import (
    GRAPPLE,
    PUSH,
    STEALTH_ROLL,
    SUBDUE,
    WITS_ROLL,
    WOUND,
    Arena,
    Blow,
    Fighter,
    Numbers,
)


@rule
def _stealth_margin(now: Moment, me: Fighter, foe: Fighter, numbers: Numbers) -> int:
    if not me.stealth_is_rolled:
        tell(t"  The Stealth margin is {me.stealth_margin}.")
        return me.stealth_margin
    stealth, wits = me.stealth - penalty(me, numbers), foe.wits - penalty(foe, numbers)
    mine = stealth + open_ended(now, STEALTH_ROLL, numbers)
    tell(t"  Stealth {stealth} + {shown()} = {mine}.")
    theirs = wits + open_ended(now, WITS_ROLL, numbers)
    tell(t"  Wits {wits} + {shown()} = {theirs}: margin {mine - theirs}.")
    return mine - theirs


@rule
def _lasting_effects(arena: Arena, now: Moment, blow: Blow, criticals: int, margin: int) -> int:
    """Of a hit with this damage margin. Returns the Health that they cost."""
    numbers, me, foe = arena.rules.numbers, blow.me, blow.foe
    stun = max(margin, 0) if blow.aim == SUBDUE else 0
    if arena.rules.detailed and criticals > 0:
        stun += effects.detailed_critical(now, blow, criticals, margin, numbers)
    lost = effects.stun(foe, stun, numbers) if stun > 0 and foe.hp > 0 else 0
    if foe.hp == 0:
        effects.let_go(arena, foe)
    elif blow.aim == GRAPPLE and margin > 0:
        effects.grapple(me, foe, margin, numbers)
    elif blow.aim == PUSH and margin > 0:
        field.push(arena, me, foe)
    return lost


@rule
def _hit(arena: Arena, now: Moment, blow: Blow, criticals: int, no_toughness: bool) -> int:
    """Returns the Health lost."""
    numbers = arena.rules.numbers
    bonus = criticals * numbers.critical_damage if numbers.basic_criticals else 0
    _, margin = opposed(arena, now, blow, False, bonus, no_toughness)
    lost = effects.wound(blow.foe, margin) if blow.aim == WOUND else 0
    if arena.rules.lasting:
        lost += _lasting_effects(arena, now, blow, criticals, margin)
    return lost


@rule
def attack(arena: Arena, now: Moment, blow: Blow) -> None:
    book, numbers, me, foe = arena.rules, arena.rules.numbers, blow.me, blow.foe
    tell(t"{me} attacks {foe} to {blow.aim:aim}{me.unseen:|, unseen}.")
    credit(me.seat, tallies.ATTACKS)
    credit(me.seat, tallies.FIRST_AIM + blow.aim)
    no_avoid = no_toughness = False
    if by_stealth := book.any_hidden and me.unseen:
        stealth = _stealth_margin(now, me, foe, numbers)
        no_avoid, no_toughness = stealth >= numbers.stealth_denies_avoid, stealth >= numbers.stealth_denies_toughness
        me.unseen = False
    threatened, margin = opposed(arena, now, blow, True, 0, no_avoid)
    hit, criticals = margin >= numbers.hit_margin, full_steps(margin, numbers.critical_margin)
    tell(t"  {2 if criticals else int(hit):A miss|A hit|A critical hit}.")
    if threatened >= numbers.critical_margin:
        credit(foe.seat, tallies.FACED)
        credit(foe.seat, tallies.AVERTED, criticals == 0)
    unhurt, lost = foe.hp == foe.health and foe.stun == 0, 0
    if hit:
        lost = _hit(arena, now, blow, criticals, no_toughness)
        credit(me.seat, tallies.HITS)
        credit(me.seat, tallies.CRITICALS, criticals > 0)
        credit(me.seat, tallies.DEALT, lost)
        credit(me.seat, tallies.TAKEDOWNS, unhurt and foe.hp == 0)
    if by_stealth:
        first = tallies.BLOODLESS_AND_MILD + 1 if book.detailed else tallies.FATAL
        for place, happened in enumerate((True, criticals > 0, unhurt and foe.hp == 0)):
            credit(me.seat, first + place, happened)
    if book.field and blow.aim <= SUBDUE:
        field.hold_off(me, foe, lost > 0)
