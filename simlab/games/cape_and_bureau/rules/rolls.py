"""Each hero in action rolls once a round."""

from simlab.engine.dice import Moment, die, moment
from simlab.engine.journal import show, shown, tell
from simlab.engine.records import SERIES_LENGTH
from simlab.engine.rules import known_between, rule
from simlab.games.cape_and_bureau.rules import tallies
from simlab.games.cape_and_bureau.rules.state import (
    ACTION_DIE,
    ALONE,
    EARNED_DIE,
    HERO_BEAT,
    INTEL_DIE,
    Hero,
    Numbers,
    Story,
)


@rule
def _dice_earned(hero: Hero, now: Moment, most_dice: int) -> int:
    habit, earned = die(now, EARNED_DIE, hero.habits), 1
    for number in range(1, known_between(most_dice, 1, SERIES_LENGTH)):
        if habit > hero.habits_up_to[number]:
            earned = number + 1
    return earned


@rule
def _up_to_four(now: Moment, purpose: int, pool: int, intel_die: int, numbers: Numbers) -> tuple[int, bool]:
    successes, matched, first = 0, False, purpose & -4  # shows the compiler that they share one hash
    for more in 0, 1, 2, 3:
        face = die(now, first | more, numbers.action_die)  # making it anyway is faster than a branch
        rolled = pool > more
        if rolled:
            show(face)
        successes += rolled and face >= numbers.success_from
        matched |= rolled and face == intel_die
    return successes, matched


@rule
def _action_dice(now: Moment, pool: int, intel_die: int, numbers: Numbers) -> tuple[int, bool]:
    """The successes, and whether any die matches the Intel die."""
    successes, matched = _up_to_four(now, ACTION_DIE, pool, intel_die, numbers)
    if pool > 4:
        for done in range(4, pool, 4):
            more, matches = _up_to_four(now, ACTION_DIE + done, pool - done, intel_die, numbers)
            successes, matched = successes + more, matched or matches
    return successes, matched


@rule
def result_of(successes: int, numbers: Numbers) -> int:
    """From 0, a bad outcome, to 3, a success with an extra effect."""
    return (successes >= numbers.cost_from) + (successes >= numbers.clean_from) + (successes >= numbers.extra_from)


@rule
def _take_action(arena: Story, hero: Hero) -> int:
    """A hero's own roll, with its Intel and what it costs in Drive. Returns the successes."""
    numbers, now = arena.rules.numbers, moment(arena.fight, arena.fight.round, hero.seat, HERO_BEAT)
    earned, intel_die = _dice_earned(hero, now, arena.rules.most_dice), die(now, INTEL_DIE, numbers.intel_die)
    successes, matched = _action_dice(now, min(earned, hero.drive), intel_die, numbers)
    tell(
        t"{hero} earns {earned} {earned == 1:dice|die} at Drive {hero.drive}, and rolls {shown()}: "
        t"{successes} {successes == 1:successes|success}."
    )
    tell(t"  Intel die {intel_die}: {matched:no match|a match, and Intel}.")
    tallies.count(arena, hero, tallies.ROLLS)
    if matched:
        tallies.count(arena, hero, tallies.INTEL)
    if successes < numbers.cost_from:
        hero.drive = max(hero.drive - numbers.drive_lost, 0)
        tell(t"  Drive falls to {hero.drive}{hero.drive == 0:|: out of action}.")
    return successes


@rule
def roll_in_turn(arena: Story) -> None:
    for hero in arena.fighters:
        if hero.drive > 0:
            hero.successes = _take_action(arena, hero)
            if hero.group == ALONE:
                result = result_of(hero.successes, arena.rules.numbers)
                tell(t"  The result: {result:result}.")
                tallies.count(arena, hero, tallies.BAD + result)
