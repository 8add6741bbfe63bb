"""Dice that depend only on the seed, the matchup's stream, the fight's number, the moment and their purpose.

`scramble` is a Philox-style permutation of four 16-bit words, the width that vector units multiply fastest.
One call serves the four purposes 4k to 4k+3: the compiler merges the repeats.
"""

import numpy as np
from numpy.typing import NDArray

from simlab.engine.journal import show_die
from simlab.engine.lanes import (
    Ints,
    Mask,
    anywhere,
    carries,
    high_product,
    low_product,
    needed_now,
    one_if,
    rule,
    where,
)

Dice = tuple[Ints, Ints, Ints, Ints]

_MULTIPLIERS = (-11693, -12947)


@rule
def _shuffle(words: Dice, salt: int) -> Dice:
    a, b, c, d = words
    return (
        high_product(c, _MULTIPLIERS[1]) ^ b ^ salt,
        low_product(c, _MULTIPLIERS[1]),
        high_product(a, _MULTIPLIERS[0]) ^ d,
        low_product(a, _MULTIPLIERS[0]),
    )


@rule
def scramble(words: Dice) -> Dice:
    words = _shuffle(_shuffle(_shuffle(_shuffle(words, 0x1E37), 0x3C6E), 0x5AA6), 0x78DD)
    return _shuffle(_shuffle(_shuffle(_shuffle(words, 0x1715), 0x354C), 0x5384), 0x71BB)


@rule
def moment(luck: Dice, round_number: Ints | int, seat: Ints | int, beat: Ints | int) -> Dice:
    """The dice of one moment in a fight. No two moments may share all three numbers."""
    return luck[0] ^ seat, luck[1] ^ round_number, luck[2], luck[3] ^ beat


@rule
def _draw(dice: Dice, purpose: int) -> Dice:
    return scramble((dice[0], dice[1], dice[2] ^ (purpose >> 2), dice[3]))


@rule
def shake(dice: Dice, purpose: int) -> None:
    """Changes nothing. Hashing is a long chain, so for dice that most steps roll, it pays to start it early."""
    a, b, c, d = _draw(dice, purpose)
    needed_now(a)
    needed_now(b)
    needed_now(c)
    needed_now(d)


@rule
def roll(dice: Dice, purpose: int, sides: Ints | int) -> Ints:
    """A die from 1 to `sides`, drawn from 32 bits."""
    words = _draw(dice, purpose)
    coarse, fine = words[purpose & 3], words[(purpose + 1) & 3]
    return high_product(coarse, sides) + one_if(carries(low_product(coarse, sides), high_product(fine, sides))) + 1


@rule
def _counted(mask: Mask, face: Ints) -> Ints:
    show_die(mask, face)
    return where(mask, face, 0)


@rule
def _four(mask: Mask, dice: Dice, purpose: int, count: Ints, sides: Ints) -> Ints:
    """The sum of the first four of `count` dice."""
    first = purpose >> 2 << 2  # shows the compiler that they share one scramble
    total = _counted(mask & (count > 0), roll(dice, first, sides))
    total += _counted(mask & (count > 1), roll(dice, first | 1, sides))
    if anywhere(mask & (count > 2)):
        total += _counted(mask & (count > 2), roll(dice, first | 2, sides))
        total += _counted(mask & (count > 3), roll(dice, first | 3, sides))
    return total


@rule
def roll_sum(mask: Mask, dice: Dice, purpose: int, count: Ints, sides: Ints) -> Ints:
    """The sum of `count` dice. They use up that many purposes from `purpose`, a multiple of 4."""
    total, done = _four(mask, dice, purpose, count, sides), 4
    while anywhere(mask & (count > done)):
        total += _four(mask, dice, purpose + done, count - done, sides)
        done += 4
    return total


def stream_keys(seed: int, streams: NDArray[np.integer]) -> NDArray[np.int16]:
    """Four unrelated words for each stream of a seed, by SplitMix64."""
    start = np.random.SeedSequence(seed).generate_state(1, np.uint64)
    keys = start + streams.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    for shift, multiplier in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1):
        keys = (keys ^ (keys >> np.uint64(shift))) * np.uint64(multiplier)
    return keys.astype("<u8").view("<i2").astype(np.int16).reshape(-1, 4)
