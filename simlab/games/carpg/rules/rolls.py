"""The pool of d8s."""

from simlab.engine.dice import Moment, die, hash_early
from simlab.engine.journal import show, shown, tell
from simlab.engine.rules import rule
from simlab.games.carpg.rules.state import POOL_DICE, REROLLED_DICE, Numbers


@rule
def needed(numbers: Numbers, difficulty: int) -> int:
    return difficulty if numbers.meeting_succeeds else difficulty + 1


@rule
def _read(numbers: Numbers, now: Moment, purpose: int, so_far: tuple[int, int]) -> tuple[int, int]:
    face = show(die(now, purpose, numbers.die_sides))
    return so_far[0] + (face >= numbers.success_from), so_far[1] + (face >= numbers.double_from)


@rule
def _up_to_four(numbers: Numbers, now: Moment, purpose: int, count: int) -> tuple[int, int]:
    """How many dice are a success, and how many a second one."""
    first = purpose & -4  # shows the compiler that they share one hash
    hash_early(now, first)
    scored = _read(numbers, now, first, (0, 0)) if count > 0 else (0, 0)
    if count > 1:
        scored = _read(numbers, now, first | 1, scored)
    if count > 2:
        scored = _read(numbers, now, first | 2, scored)
        if count > 3:
            scored = _read(numbers, now, first | 3, scored)
    return scored


@rule
def _throw(numbers: Numbers, now: Moment, purpose: int, count: int) -> tuple[int, int]:
    """The successes, and how many dice showed none."""
    singles, doubles = _up_to_four(numbers, now, purpose, count)
    if count > 4:
        for done in range(4, count, 4):
            more = _up_to_four(numbers, now, purpose + done, count - done)
            singles, doubles = singles + more[0], doubles + more[1]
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
