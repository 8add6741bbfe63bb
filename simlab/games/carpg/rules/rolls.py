"""The pool of d8s."""

from simlab.engine.dice import Moment, die, hash_early
from simlab.engine.journal import show, shown, tell
from simlab.engine.rules import rule
from simlab.games.carpg.rules.state import POOL_DICE, REROLLED_DICE, Numbers


@rule
def needed(numbers: Numbers, difficulty: int) -> int:
    return difficulty if numbers.meeting_succeeds else difficulty + 1


@rule
def _throw(numbers: Numbers, now: Moment, purpose: int, count: int) -> tuple[int, int]:
    """The successes, and how many dice showed none."""
    singles = doubles = 0
    for done in range(0, count, 4):
        first = (purpose + done) & -4  # shows the compiler that these four share one hash
        hash_early(now, first)
        for more in 0, 1, 2, 3:
            if count - done > more:
                face = show(die(now, first | more, numbers.die_sides))
                singles += face >= numbers.success_from
                doubles += face >= numbers.double_from
    return singles + doubles, count - singles


@rule
def roll_pool(numbers: Numbers, now: Moment, pool: int, rerolls: int, automatic: int, need: int) -> int:
    """The successes. After a failure, up to `rerolls` dice that showed none are rolled again, once."""
    rolled, failed_dice = _throw(numbers, now, POOL_DICE, pool)
    successes = rolled + automatic
    tell(t"  {shown()}{automatic:bonus}: {successes} of {need} successes needed.")
    again = min(rerolls, failed_dice)
    if successes < need and again > 0:
        successes += _throw(numbers, now, REROLLED_DICE, again)[0]
        tell(t"  Re-roll {shown()}: now {successes}.")
    return successes
