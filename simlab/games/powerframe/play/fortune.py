"""Opposed rolls, and spending Fortune to roll again."""

from simlab.engine.dice import Dice
from simlab.engine.journal import tell
from simlab.engine.lanes import (
    Ints,
    Mask,
    Reals,
    anywhere,
    highest,
    ints,
    one_if,
    reals,
    rule,
    square_root,
    where,
    within,
)
from simlab.games.powerframe.play.odds import share_if_hit
from simlab.games.powerframe.play.rolls import full_steps, open_ended
from simlab.games.powerframe.play.state import (
    ATTACK_ROLL,
    AVOID_ROLL,
    DAMAGE_ROLL,
    ROLL,
    SAMPLE_FACES,
    SUBDUE,
    TOUGHNESS_ROLL,
    Blow,
    Book,
    Fighter,
)

_LAST_POINT_PRICE = 0.2
"""`auto` spends its last point of Fortune for this share of a fighter's remaining Health."""


@rule
def _stake(book: Book, blow: Blow, to_hit: bool, margin: Ints) -> Reals:
    """How much of the job the attacker may expect to do, with this margin."""
    if to_hit:
        criticals = full_steps(margin, book.numbers.critical_margin)
        return where(margin >= book.numbers.hit_margin, share_if_hit(book, blow, criticals), 0.0)
    return reals(within(margin, 0, blow.room)) / blow.room


@rule
def _kept(book: Book, old: Ints, new: Ints) -> Ints:
    return where(book.numbers.reroll_keeps_better, highest(old, new), new)


@rule
def _gain(book: Book, blow: Blow, to_hit: bool, sign: int, margin: Ints, rolled: Ints) -> Reals:
    total = reals(0)
    for sample in range(SAMPLE_FACES):
        change = _kept(book, rolled, book.odds[ints(sample)].face) - rolled
        total += _stake(book, blow, to_hit, margin + change * sign)
    return (total * (1 / SAMPLE_FACES) - _stake(book, blow, to_hit, margin)) * sign


@rule
def _scripted(book: Book, blow: Blow, to_hit: bool, sign: int, margin: Ints) -> Mask:
    hits, foe = margin >= book.numbers.hit_margin, blow.foe
    if not to_hit:
        return foe.rerolls_drop & (blow.aim <= SUBDUE) & (margin >= blow.room) & (ints(sign) < 0)
    if sign > 0:
        return blow.me.rerolls_miss & ~hits
    return (foe.rerolls_hit & hits) | (foe.rerolls_critical & (margin >= book.numbers.critical_margin))


@rule
def _fortune(
    book: Book, mask: Mask, dice: Dice, blow: Blow, roller: Fighter, purpose: int, margin: Ints, rolled: Ints
) -> Ints:
    """The margin, after the roller has re-rolled as it wishes."""
    to_hit = purpose < DAMAGE_ROLL
    sign = 1 if purpose in (ATTACK_ROLL, DAMAGE_ROLL) else -1
    for attempt in range(1, book.rerolls_per_roll + 1):
        mask &= roller.fortune_left > 0
        if not anywhere(mask):
            break
        wanted = _scripted(book, blow, to_hit, sign, margin)
        if anywhere(mask & roller.auto):
            price = _LAST_POINT_PRICE / square_root(reals(highest(roller.fortune_left, 1)))
            wanted |= roller.auto & (_gain(book, blow, to_hit, sign, margin, rolled) > price)
        mask &= wanted
        kept = where(mask, _kept(book, rolled, open_ended(mask, dice, purpose + attempt * ROLL, book.numbers)), rolled)
        margin, rolled = margin + (kept - rolled) * sign, kept
        roller.fortune_left -= one_if(mask)
        tell(
            mask,
            "  {:name} spends Fortune ({} left) and re-rolls {dice}: margin {}.",
            roller.seat,
            roller.fortune_left,
            margin,
        )
    return margin


@rule
def opposed(
    book: Book, mask: Mask, dice: Dice, blow: Blow, to_hit: bool, bonus: Ints, denied: Mask
) -> tuple[Ints, Ints]:
    """The margin of an attack or damage roll: before the defender's re-rolls, and after. `denied`, it has no die."""
    if to_hit:
        mine, theirs, my_roll, their_roll = blow.attack, blow.avoid, ATTACK_ROLL, AVOID_ROLL
    else:
        mine, theirs, my_roll, their_roll = blow.damage, blow.toughness, DAMAGE_ROLL, TOUGHNESS_ROLL
    my_die = open_ended(mask, dice, my_roll, book.numbers)
    tell(mask, "  {:Damage|Attack} {}{:bonus} + {dice} = {}.", int(to_hit), mine, bonus, mine + bonus + my_die)
    their_die = open_ended(mask & ~denied, dice, their_roll, book.numbers)
    margin = mine + bonus + my_die - theirs - their_die
    tell(
        mask & ~denied,
        "  {:Resistance|Avoid} {} + {dice} = {}: margin {}.",
        int(to_hit),
        theirs,
        theirs + their_die,
        margin,
    )
    tell(mask & denied, "  {:Resistance|Avoid} {}, with no roll: margin {}.", int(to_hit), theirs, margin)
    margin = _fortune(book, mask, dice, blow, blow.me, my_roll, margin, my_die)
    return margin, _fortune(book, mask & ~denied, dice, blow, blow.foe, their_roll, margin, their_die)
