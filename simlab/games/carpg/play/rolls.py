"""The pool of d8s."""

from simlab.engine.dice import Dice, roll
from simlab.engine.journal import show_die, tell
from simlab.engine.lanes import Ints, Mask, anywhere, ints, lowest, one_if, rule, where
from simlab.games.carpg.play.state import POOL_DICE, REROLLED_DICE, Numbers


@rule
def needed(numbers: Numbers, difficulty: Ints) -> Ints:
    return difficulty + one_if(~numbers.meeting_succeeds)


@rule
def _read(numbers: Numbers, mask: Mask, face: Ints, so_far: tuple[Ints, Ints]) -> tuple[Ints, Ints]:
    show_die(mask, face)
    face = where(mask, face, 0)
    scores = one_if(face >= numbers.success_from)
    return so_far[0] + scores + one_if(face >= numbers.double_from), so_far[1] - scores


@rule
def _throw(numbers: Numbers, dice: Dice, purpose: int, count: Ints) -> tuple[Ints, Ints]:
    """The successes, and how many dice showed none."""
    result, done, sides = (ints(0), count), 0, numbers.die_sides
    while anywhere(count > done):
        first = (purpose + done) >> 2 << 2  # shows the compiler that these four share one scramble
        result = _read(numbers, count > done, roll(dice, first, sides), result)
        result = _read(numbers, count > done + 1, roll(dice, first | 1, sides), result)
        if anywhere(count > done + 2):
            result = _read(numbers, count > done + 2, roll(dice, first | 2, sides), result)
            result = _read(numbers, count > done + 3, roll(dice, first | 3, sides), result)
        done += 4
    return result


@rule
def roll_pool(numbers: Numbers, mask: Mask, dice: Dice, pool: Ints, rerolls: Ints, automatic: Ints, need: Ints) -> Ints:
    """The successes. After a failure, up to `rerolls` dice that showed none are rolled again, once."""
    rolled, blanks = _throw(numbers, dice, POOL_DICE, where(mask, pool, 0))
    successes = rolled + automatic
    tell(mask, "  {dice}{:bonus}: {} of {} successes needed.", automatic, successes, need)
    again = where(successes < need, lowest(rerolls, blanks), 0)
    successes += _throw(numbers, dice, REROLLED_DICE, again)[0]
    tell(again > 0, "  Re-roll {dice}: now {}.", successes)
    return successes
