"""One round: each hero in action rolls once, alone or with others."""

from simlab.engine.arena import luck
from simlab.engine.dice import Dice, moment, roll
from simlab.engine.journal import show_die, tell
from simlab.engine.lanes import Ints, Mask, anywhere, highest, ints, lowest, nowhere, one_if, rule, where
from simlab.games.cape_and_bureau.play.state import (
    ACTION_DIE,
    EARNED_DIE,
    HERO_BEAT,
    INTEL_DIE,
    TEAM_UP_BEAT,
    Hero,
    Numbers,
    Story,
)


@rule
def dice_earned(hero: Hero, dice: Dice, most_dice: int) -> Ints:
    habit, earned = roll(dice, EARNED_DIE, hero.habits), ints(0)
    for number in range(most_dice):
        earned += one_if(habit > hero.habits_up_to[number])
    return earned


@rule
def action_die(rolling: Mask, dice: Dice, purpose: int, numbers: Numbers) -> Ints:
    """Its face, or 0 where it isn't rolled."""
    face = roll(dice, purpose, numbers.action_die)
    show_die(rolling, face)
    return where(rolling, face, 0)


@rule
def action_dice(rolling: Mask, dice: Dice, pool: Ints, intel_die: Ints, numbers: Numbers) -> tuple[Ints, Mask]:
    """The successes, and whether any die matches the Intel die."""
    successes, matched, least, done = ints(0), nowhere(), numbers.success_from, 0
    while anywhere(rolling & (pool > done)):
        first = (ACTION_DIE + done) >> 2 << 2  # shows the compiler that these four share one scramble
        a = action_die(rolling & (pool > done), dice, first, numbers)
        b = action_die(rolling & (pool > done + 1), dice, first | 1, numbers)
        c = action_die(rolling & (pool > done + 2), dice, first | 2, numbers)
        d = action_die(rolling & (pool > done + 3), dice, first | 3, numbers)
        successes += one_if(a >= least) + one_if(b >= least) + one_if(c >= least) + one_if(d >= least)
        matched |= (a == intel_die) | (b == intel_die) | (c == intel_die) | (d == intel_die)
        done += 4
    return successes, matched


@rule
def result_of(successes: Ints, numbers: Numbers) -> Ints:
    """From 0, a bad outcome, to 3, a success with an extra effect."""
    at_least_clean = one_if(successes >= numbers.clean_from) + one_if(successes >= numbers.extra_from)
    return one_if(successes >= numbers.cost_from) + at_least_clean


@rule
def lose_drive(hero: Hero, failed: Mask, numbers: Numbers) -> None:
    hero.drive = where(failed, highest(hero.drive - numbers.drive_lost, 0), hero.drive)
    tell(failed, "  Drive falls to {}{:|: out of action}.", hero.drive, hero.drive == 0)


@rule
def take_action(arena: Story, seat: int, rolling: Mask) -> Ints:
    """A hero's own roll, with its Intel and what it costs in Drive. Returns the successes."""
    hero, numbers = arena.fighters[seat], arena.rules.numbers
    dice = moment(luck(arena.fight), arena.fight.round, seat, HERO_BEAT)
    earned, intel_die = dice_earned(hero, dice, arena.rules.most_dice), roll(dice, INTEL_DIE, numbers.intel_die)
    successes, matched = action_dice(rolling, dice, lowest(earned, hero.drive), intel_die, numbers)
    hero.rolled, hero.intel = rolling, matched
    tell(
        rolling, "{:name} earns {} {:dice|die} at Drive {}, and rolls {dice}: {} {:successes|success}.",
        seat, earned, earned == 1, hero.drive, successes, successes == 1,
    )  # fmt: skip
    tell(rolling, "  Intel die {}: {:no match|a match, and Intel}.", intel_die, matched)
    lose_drive(hero, rolling & (successes < numbers.cost_from), numbers)
    return successes


@rule
def is_willing(hero: Hero, live: Mask, occasion: Ints) -> Mask:
    return live & (hero.drive > 0) & (occasion <= hero.team_up_percent)


@rule
def working_together(arena: Story) -> None:
    """The last to roll of each group holds its pooled successes: hand those back to the others."""
    pooled = ints(0)
    for seat in range(len(arena.fighters) - 1, -1, -1):
        hero = arena.fighters[seat]
        pooled = where(hero.together & ~hero.waits, hero.successes, pooled)
        hero.successes = where(hero.waits, pooled, hero.successes)


@rule
def roll_in_turn(arena: Story, live: Mask) -> None:
    """One d100 for the team says who is willing to team up this round. They form groups in list order."""
    numbers = arena.rules.numbers
    occasion, to_come, group, pooled = ints(100), ints(0), ints(0), ints(0)
    if arena.rules.anyone_teams_up:
        occasion = roll(moment(luck(arena.fight), arena.fight.round, 0, TEAM_UP_BEAT), 0, 100)
        for seat in range(len(arena.fighters)):
            to_come += one_if(is_willing(arena.fighters[seat], live, occasion))
    for seat in range(len(arena.fighters)):
        hero = arena.fighters[seat]
        joins = is_willing(hero, live, occasion)
        own = take_action(arena, seat, live & (hero.drive > 0))
        to_come, group, pooled = to_come - one_if(joins), group + one_if(joins), pooled + where(joins, own, 0)
        hero.waits = joins & (to_come > 0) & (group < numbers.most_together)
        hero.together, hero.successes = hero.waits | (joins & (group > 1)), where(joins, pooled, own)
        result, closes = result_of(hero.successes, numbers), joins & ~hero.waits
        tell(hero.rolled & ~hero.together, "  The result: {:result}.", result)
        tell(closes & hero.together, "{} heroes work together, and pool {}: {:result}.", group, pooled, result)
        group, pooled = where(closes, 0, group), where(closes, 0, pooled)
    if arena.rules.anyone_teams_up:
        working_together(arena)
