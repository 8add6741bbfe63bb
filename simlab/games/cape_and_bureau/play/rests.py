"""Resting, which comes between rounds."""

from simlab.engine.journal import tell
from simlab.engine.lanes import Ints, Mask, highest, ints, lowest, nowhere, rule, where
from simlab.games.cape_and_bureau.play.state import Hero, Story


@rule
def best_drive(arena: Story) -> Ints:
    best = ints(0)
    for seat in range(len(arena.fighters)):
        best = highest(best, arena.fighters[seat].drive)
    return best


@rule
def could_fail(arena: Story) -> Mask:
    """Whether bad rolls could put everyone out of action before the next chance to rest."""
    numbers = arena.rules.numbers
    return best_drive(arena) <= numbers.rolls_between_rests * numbers.drive_lost


@rule
def calls_for_rest(hero: Hero, in_danger: Mask, new_act: Mask, act: Ints) -> Mask:
    planned = new_act & (act == hero.rest_before_act)
    return planned | (hero.drive < hero.rest_below) | (hero.rest_to_last & in_danger)


@rule
def take_a_rest(arena: Story, live: Mask, new_act: Mask) -> None:
    """Nobody takes a rest that would restore nothing."""
    numbers, act, in_danger = arena.rules.numbers, arena.fight.act, could_fail(arena)
    may_rest, called, least = live & (new_act | numbers.rests_within_acts), nowhere(), numbers.full_drive
    for seat in range(len(arena.fighters)):
        hero = arena.fighters[seat]
        hero.rested = may_rest & calls_for_rest(hero, in_danger, new_act, act)
        called, least = called | hero.rested, lowest(least, hero.drive)
    shared = numbers.whole_team_rests & called & (least < numbers.full_drive)
    tell(shared, "The team rests, and the situation worsens. Everyone is back at Drive {}.", numbers.full_drive)
    for seat in range(len(arena.fighters)):
        hero = arena.fighters[seat]
        hero.rested = shared | (hero.rested & (hero.drive < numbers.full_drive))
        hero.drive = where(hero.rested, numbers.full_drive, hero.drive)
        tell(hero.rested & ~shared, "{:name} rests, back to Drive {}, and the situation worsens.", seat, hero.drive)
