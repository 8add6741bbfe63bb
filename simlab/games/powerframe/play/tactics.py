"""Whom to attack, and with what aim: by a script, or as `auto` reckons."""

from simlab.engine.dice import Dice, roll
from simlab.engine.lanes import (
    LARGEST,
    Ints,
    Mask,
    Reals,
    anywhere,
    highest,
    ints,
    lowest,
    one_if,
    reals,
    rule,
    truncated,
    where,
)
from simlab.games.powerframe.play.field import gap
from simlab.games.powerframe.play.odds import chance, share
from simlab.games.powerframe.play.rolls import blow_of, full_steps
from simlab.games.powerframe.play.state import (
    GRAPPLE,
    PUSH,
    RANDOM,
    SUBDUE,
    TARGET_DICE,
    WEAKEST,
    WOUND,
    Arena,
    Blow,
    Book,
    Fighter,
)

_FOR_EVER = 100
_STUN_WORTH = 0.68
"""How much more a point of Stun is worth for each point of penalty that it brings."""


@rule
def _harmful_aim(me: Fighter) -> Ints:
    return where(me.wounds, WOUND, SUBDUE)


@rule
def _harm(book: Book, me: Fighter, foe: Fighter, attack_bonus: Ints) -> Reals:
    return share(book, blow_of(me, foe, _harmful_aim(me), book.numbers), attack_bonus)


@rule
def size_up(arena: Arena, fresh: Mask) -> None:
    """Set each `threat`."""
    for seat in range(len(arena.fighters)):
        me, total = arena.fighters[ints(seat)], reals(0)
        first, last = (arena.heroes, len(arena.fighters)) if seat < arena.heroes else (0, arena.heroes)
        for other in range(first, last):
            total += _harm(arena.rules, me, arena.fighters[ints(other)], ints(0))
        me.threat = where(fresh, truncated(total * (1_000 / (last - first))) + 1, me.threat)


@rule
def choose_target(arena: Arena, live: Mask, dice: Dice, me: Fighter) -> Ints:
    """Of the foes within reach, or else the nearest, the one that the tactics like best; of equals, by lot."""
    chosen, least_walk, best, equals = ints(0), ints(LARGEST), reals(0), ints(0)
    lot, by_lot = ints(0), me.auto | (me.target == WEAKEST)
    thinking, drawing = anywhere(live & me.auto), anywhere(live & (me.target == RANDOM))
    for seat in range(len(arena.fighters)):
        foe = arena.fighters[seat]
        open_to_attack = live & (foe.hp > 0) & ((me.seat < arena.heroes) ^ (ints(seat) < arena.heroes))
        if not anywhere(open_to_attack):
            continue
        walk, merit = highest(gap(me, foe) - me.reach, 0), reals(where(me.target == WEAKEST, -foe.hp, 0))
        if thinking:  # the most threat removed for each turn spent
            merit = where(me.auto, _harm(arena.rules, me, foe, ints(0)) * foe.threat, merit)
        nearer, as_near = open_to_attack & (walk < least_walk), open_to_attack & (walk == least_walk)
        better = nearer | (as_near & ((merit > best) | (by_lot & (merit == best) & (foe.lot < lot))))
        if drawing:
            equals = where(nearer, 1, equals + one_if(as_near))
            better |= as_near & (me.target == RANDOM) & (roll(dice, TARGET_DICE + seat, highest(equals, 1)) == 1)
        chosen, lot = where(better, seat, chosen), where(better, foe.lot, lot)
        least_walk = where(better, walk, least_walk)
        best = where(better, merit, best)
    return chosen


@rule
def _subdue_worth(book: Book, me: Fighter, foe: Fighter) -> Reals:
    """On the scale of `_harm`. Stun must outrun its fading, but it also spoils the foe's rolls."""
    numbers = book.numbers
    blow = blow_of(me, foe, ints(SUBDUE), numbers)
    lands = share(book, Blow(me, foe, blow.aim, blow.attack, blow.avoid, blow.damage, blow.toughness, ints(1)), ints(0))
    faded = lands * numbers.stun_fades / (reals(blow.room) * numbers.attacks_per_turn)
    return (share(book, blow, ints(0)) - faded) * (reals(numbers.stun_penalty) * _STUN_WORTH + 1)


@rule
def _grapple_worth(book: Book, me: Fighter, foe: Fighter, allies: Ints, harm: Reals) -> Reals:
    """The turns that a hold saves, each worth `harm`."""
    numbers = book.numbers
    blow = blow_of(me, foe, ints(GRAPPLE), numbers)
    spared = 1.0 - _harm(book, foe, me, -numbers.grapple_penalty) / _harm(book, foe, me, ints(0))
    edge = blow.damage - blow.toughness
    helpless = chance(book, edge - numbers.immobilises_from + 1) / highest(chance(book, edge), 0.01)
    spared += (1.0 - spared) * helpless
    eased = _harm(book, me, foe, numbers.grapple_penalty)
    turns = lowest(reals(numbers.grapple_turns), 1.0 / (eased * allies) + 1)
    gained = (eased - harm) * (turns * allies - 1) + harm * spared * turns * allies
    return where(foe.held_turns > 0, 0.0, share(book, blow, ints(0)) * gained * numbers.attacks_per_turn)


@rule
def _turns_to_close(book: Book, fighter: Fighter, hexes: Ints) -> Ints:
    """The attacks that it loses by starting this far away."""
    walk = highest(hexes - fighter.reach, 0)
    turns = where(fighter.speed > 0, full_steps(walk + fighter.speed - 1, highest(fighter.speed, 1)), _FOR_EVER)
    return where(walk > 0, turns - one_if(book.numbers.attack_after_moving), 0)


@rule
def _push_worth(book: Book, me: Fighter, foe: Fighter, harm: Reals) -> Reals:
    now = gap(me, foe)
    after = now + book.numbers.push_hexes
    saved = _turns_to_close(book, foe, after) - _turns_to_close(book, foe, now) - _turns_to_close(book, me, after)
    return share(book, blow_of(me, foe, ints(PUSH), book.numbers), ints(0)) * lowest(harm * saved, 1.0)


@rule
def _better(aim: Ints, best: Reals, mask: Mask, other: int, worth: Reals) -> tuple[Ints, Reals]:
    mask &= worth > best
    return where(mask, other, aim), where(mask, worth, best)


@rule
def _auto_aim(arena: Arena, me: Fighter, foe: Fighter) -> Ints:
    book, harm = arena.rules, _harm(arena.rules, me, foe, ints(0))
    allies = highest(where(me.seat < arena.heroes, arena.fight.heroes_up, arena.fight.villains_up), 1)
    aim, best = _better(_harmful_aim(me), harm, me.wounds & me.subdues, SUBDUE, _subdue_worth(book, me, foe))
    if book.grapples:
        aim, best = _better(aim, best, me.auto, GRAPPLE, _grapple_worth(book, me, foe, allies, harm))
    if book.pushes:
        aim, best = _better(aim, best, me.auto, PUSH, _push_worth(book, me, foe, harm))
    return aim


@rule
def choose_aim(arena: Arena, mask: Mask, me: Fighter, foe: Fighter) -> Ints:
    """A script turns to its weapon while its target is held already, or can't reach it."""
    needless = ((me.aim == GRAPPLE) & (foe.held_turns > 0)) | ((me.aim == PUSH) & (gap(me, foe) > foe.reach))
    aim = where(needless, _harmful_aim(me), me.aim)
    manoeuvres = arena.rules.grapples or arena.rules.pushes
    if anywhere(mask & me.auto if manoeuvres else mask & me.auto & me.subdues & me.wounds):
        aim = where(me.auto, _auto_aim(arena, me, foe), aim)
    return aim
