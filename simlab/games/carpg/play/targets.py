"""Whom a fighter goes for."""

from simlab.engine.arena import luck
from simlab.engine.dice import moment, roll
from simlab.engine.lanes import (
    LARGEST,
    Ints,
    Mask,
    Reals,
    anywhere,
    highest,
    ints,
    lowest,
    reals,
    rule,
    truncated,
    where,
)
from simlab.games.carpg.play.harm import armour_against, moves_short
from simlab.games.carpg.play.odds import hit_chance, power_threat, ready_power, threat
from simlab.games.carpg.play.state import AUTO, FIRST, RANDOM, STRONGEST, TARGET_DIE, WEAKEST, Fighter, Scene


@rule
def _is_foe(arena: Scene, me: Fighter, seat: int) -> Mask:
    return (me.seat < arena.heroes) ^ (ints(seat) < arena.heroes)


@rule
def _urgency(arena: Scene, me: Fighter, foe: Fighter, by_power: Reals) -> Ints:
    """The harm that felling it prevents, for each action that this takes."""
    numbers = arena.rules.numbers
    harm = highest(reals(me.harm - armour_against(foe, me.weight)) + 1.0, 0.3)
    pace = (hit_chance(numbers, me, foe, ints(0)) + 0.02) / highest(foe.hp / harm + 0.4, 1.0)
    pace = highest(pace, lowest(by_power / highest(foe.hp, 1), 1.0))
    danger = threat(numbers, me, foe) + power_threat(foe)
    return truncated(lowest(danger * pace * 2000.0, 30000.0))


@rule
def choose_target(arena: Scene, mask: Mask, me: Fighter) -> Ints:
    """The standing foe that its tactics prefer, of those in reach or else the nearest. Of equals, by lot."""
    fight, seats = arena.fight, len(arena.fighters)
    chosen, nearest, best = where(me.seat < arena.heroes, arena.heroes, 0), ints(LARGEST), ints(0)
    least_lot = ints(0)
    for seat in range(seats):
        if (arena.heroes if seat < arena.heroes else seats - arena.heroes) == 1:
            continue
        foe = arena.fighters[seat]
        is_open = mask & _is_foe(arena, me, seat) & (foe.hp > 0)
        if not anywhere(is_open):
            continue
        liking = where(me.targeting == WEAKEST, -foe.hp, where(me.targeting == STRONGEST, foe.hp, 0))
        if anywhere(is_open & (me.targeting == RANDOM)):
            lot = roll(moment(luck(fight), fight.round, me.seat, fight.beat), TARGET_DIE + seat, LARGEST)
            liking = where(me.targeting == RANDOM, lot, liking)
        short = moves_short(me, foe)
        if anywhere(is_open & (me.targeting == AUTO)):
            by_power = ready_power(arena.rules.numbers, is_open, me)[0]
            liking = where(me.targeting == AUTO, _urgency(arena, me, foe, by_power), liking)
            short = where((me.targeting == AUTO) & (by_power >= reals(me.harm)), 0, short)
        preferred = (liking > best) | ((liking == best) & (me.targeting != FIRST) & (foe.lot < least_lot))
        better = is_open & ((short < nearest) | ((short == nearest) & preferred))
        least_lot = where(better, foe.lot, least_lot)
        chosen, nearest, best = where(better, seat, chosen), where(better, short, nearest), where(better, liking, best)
    return chosen


@rule
def second_target(arena: Scene, me: Fighter, first: Ints) -> Ints:
    """For a hero's Cleave: the weakest other foe in reach, or -1."""
    chosen, least, lot = ints(-1), ints(LARGEST), ints(0)
    for seat in range(arena.heroes, len(arena.fighters)):
        foe = arena.fighters[seat]
        weaker = (first != seat) & (foe.hp > 0) & (moves_short(me, foe) == 0)
        weaker &= (foe.hp < least) | ((foe.hp == least) & (foe.lot < lot))
        lot = where(weaker, foe.lot, lot)
        chosen, least = where(weaker, seat, chosen), where(weaker, foe.hp, least)
    return chosen


@rule
def neediest_ally(arena: Scene, me: Fighter) -> tuple[Ints, Ints]:
    """Who of its side, itself too, is standing and has lost the most Health; and how much."""
    chosen, most, lot = me.seat, ints(0), ints(0)
    for seat in range(len(arena.fighters)):
        ally = arena.fighters[seat]
        needier = ~_is_foe(arena, me, seat) & (ally.hp > 0)
        needier &= (ally.health - ally.hp > most) | ((ally.health - ally.hp == most) & (most > 0) & (ally.lot < lot))
        lot = where(needier, ally.lot, lot)
        chosen, most = where(needier, seat, chosen), where(needier, ally.health - ally.hp, most)
    return chosen, most
