"""Tallies of who goes down and when, and of what the winners have left, for every game whose fighters take turns.

They follow a game's own tallies, and only `watched` matchups keep them.
"""

from dataclasses import replace

from simlab.engine.arena import HEROES_WIN, MAX_SEATS, VILLAINS_WIN, AnyArena, credit, falls_from, this_arena
from simlab.engine.matchups import Matchups
from simlab.engine.records import Record
from simlab.engine.rules import known_between, rule, within

ROUNDS = 50
"""The last of these also takes all that comes later."""
STANDS, HP, HIGH_SQUARED, HIGH_BY_LOW, LOW_SQUARED, SO_MANY_STAND, FALLS_IN = range(7)
"""The first six count a side's wins alone. `SO_MANY_STAND` goes to the side's nth seat when n of it are standing."""
FALLS_FIRST_IN = FALLS_IN + ROUNDS
"""It is the first of its side to go down, in that round. Of several at once, only one is counted."""
COLUMNS = FALLS_FIRST_IN + ROUNDS
HP_BASE = 181
"""The square of an HP would overflow, so it is tallied from its two digits in this base."""


class Watched(Record):
    seen_standing: bool
    seen_down: bool


def has_falls(matchups: Matchups) -> bool:
    return issubclass(matchups.ruleset.fighter, Watched) and bool(matchups.tally_columns)


def watched(matchups: Matchups) -> Matchups:
    """With these tallies too, if its game has them."""
    if not has_falls(matchups):
        return matchups
    columns = matchups.tally_columns
    return replace(matchups, tally_columns=(*columns, *[""] * COLUMNS), falls_from=len(columns))


@rule
def note_falls(arena: AnyArena) -> None:
    """Only its first fall counts, and one that has yet to arrive is not down."""
    if first := falls_from():
        when = first + within(arena.fight.round, 1, ROUNDS) - 1
        hero_fell = villain_fell = False
        for fighter in arena.fighters:
            hero_fell = hero_fell or (fighter.seen_down and fighter.seat < arena.heroes)
            villain_fell = villain_fell or (fighter.seen_down and fighter.seat >= arena.heroes)
        for fighter in arena.fighters:
            is_hero = fighter.seat < arena.heroes
            if fighter.hp > 0:
                fighter.seen_standing = True
            elif fighter.seen_standing and not fighter.seen_down:
                credit(fighter.seat, when + FALLS_IN)
                credit(fighter.seat, when + FALLS_FIRST_IN, not (hero_fell if is_hero else villain_fell))
                fighter.seen_down = True
                hero_fell, villain_fell = hero_fell or is_hero, villain_fell or not is_hero


@rule
def note_ending(outcome: int) -> None:
    if first := falls_from():
        arena, standing = this_arena(), 0
        for fighter in arena.fighters:
            if fighter.hp > 0 and outcome == (HEROES_WIN if fighter.seat < arena.heroes else VILLAINS_WIN):
                standing = known_between(standing + 1, 0, MAX_SEATS)
                high, low = divmod(fighter.hp, HP_BASE)
                credit(fighter.seat, first + STANDS)
                credit(fighter.seat, first + HP, fighter.hp)
                credit(fighter.seat, first + HIGH_SQUARED, high * high)
                credit(fighter.seat, first + HIGH_BY_LOW, high * low)
                credit(fighter.seat, first + LOW_SQUARED, low * low)
        if standing:
            credit((0 if outcome == HEROES_WIN else arena.heroes) + standing - 1, first + SO_MANY_STAND)
