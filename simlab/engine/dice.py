"""Dice that depend only on the seed, the matchup's stream, the fight's number, the moment and their purpose.

`roll` numbers its dice itself. The built-in games number theirs with `die`, so that four share one hash, and so that a
die keeps its face in a variant that rolls other dice before it.

`scramble` is a Philox-style permutation of four 16-bit words, the width that vector units multiply fastest.
"""

import numpy as np
from numpy.typing import NDArray

from simlab.engine.arena import Luck, table, this_arena
from simlab.engine.journal import show
from simlab.engine.rules import LARGEST, LEAST, carries, high_product, known_between, low_product, needed_now, rule

type Moment = tuple[int, int, int, int]

_MULTIPLIERS = (-11693, -12947)
_UNNUMBERED = LEAST
"""The beat of every die that `roll` numbers."""


@rule
def _shuffle(words: Moment, salt: int) -> Moment:
    a, b, c, d = words
    return (
        high_product(c, _MULTIPLIERS[1]) ^ b ^ salt,
        low_product(c, _MULTIPLIERS[1]),
        high_product(a, _MULTIPLIERS[0]) ^ d,
        low_product(a, _MULTIPLIERS[0]),
    )


@rule
def scramble(words: Moment) -> Moment:
    for salt in 0x1E37, 0x3C6E, 0x5AA6, 0x78DD, 0x1715, 0x354C, 0x5384, 0x71BB:
        words = _shuffle(words, salt)
    return words


@rule
def moment(fight: Luck, round_number: int, seat: int, beat: int) -> Moment:
    """The dice of one moment in a fight. No two moments may share all three numbers."""
    return fight.luck0 ^ seat, fight.luck1 ^ round_number, fight.luck2, fight.luck3 ^ beat


@rule
def _draw(now: Moment, number: int) -> Moment:
    return scramble((now[0], now[1], now[2] ^ number, now[3]))


@rule
def _face(coarse: int, fine: int, sides: int) -> int:
    """From 32 bits."""
    carry = carries(low_product(coarse, sides), high_product(fine, sides))
    return known_between(high_product(coarse, sides) + carry + 1, 1, max(sides, 1))


@rule
def hash_early(now: Moment, purpose: int) -> None:
    """Changes nothing. Hashing is a long chain, so for dice that most steps roll, it pays to start before a branch."""
    for word in _draw(now, purpose >> 2):
        needed_now(word)


def note_die(now: Moment, purpose: int) -> None:
    """In Python, where a die that is rolled twice is refused."""
    if playing := table.get(None):
        playing.note_die((*now, purpose))


@rule
def die(now: Moment, purpose: int, sides: int) -> int:
    """From 1 to `sides`. One hash serves the four purposes 4k to 4k+3: the compiler merges the repeats."""
    note_die(now, purpose)
    words, first = _draw(now, purpose >> 2), purpose & 3
    return _face(words[first], words[(first + 1) & 3], sides)


@rule
def _up_to_four(now: Moment, purpose: int, count: int, sides: int) -> int:
    first = purpose & -4  # shows the compiler that they share one hash
    hash_early(now, first)
    total = show(die(now, first, sides)) if count > 0 else 0
    if count > 1:
        total += show(die(now, first | 1, sides))
    if count > 2:
        total += show(die(now, first | 2, sides))
        if count > 3:
            total += show(die(now, first | 3, sides))
    return total


@rule
def sum_of_dice(now: Moment, purpose: int, count: int, sides: int) -> int:
    """They are shown, and use up that many purposes from `purpose`, a multiple of 4."""
    total = _up_to_four(now, purpose, count, sides)
    for done in range(4, count, 4):
        total += _up_to_four(now, purpose + done, count - done, sides)
    return total


@rule
def name_moment(fight: Luck, time: int, seat: int) -> None:
    """From here on, `roll` gives the dice of this moment, which must be a new one. Seats below 0 are the engine's."""
    fight.dice_time, fight.dice_seat, fight.dice_rolled = time, seat, 0


@rule
def _new_die(sides: int, shown: bool) -> int:
    fight = this_arena().fight
    words = _draw(moment(fight, fight.dice_time, fight.dice_seat, _UNNUMBERED), fight.dice_rolled)
    fight.dice_rolled += 1
    face = _face(words[0], words[1], sides)
    return show(face) if shown else face


@rule
def roll(sides: int, count: int = 1, shown: bool = True) -> int:
    """A die from 1 to `sides`, or the sum of `count` of them. Each is a new die."""
    assert sides > 0, "a die needs at least one side; test for that before rolling it"
    if count == 1:
        return _new_die(sides, shown)
    return sum(_new_die(sides, shown) for _ in range(count))


@rule
def start_luck(fight: Luck) -> None:
    """Its luck holds the stream's key and the fight's number."""
    fight.luck0, fight.luck1, fight.luck2, fight.luck3 = scramble(moment(fight, 0, 0, 0))
    name_moment(fight, 0, -1)


@rule
def next_moment(fight: Luck) -> None:
    fight.steps = (fight.steps + 1) & LARGEST
    fight.eras += fight.steps == 0
    name_moment(fight, fight.steps, ~fight.eras)


DIGIT_BITS = 15
"""A fight's number is mixed into the four words of its stream's key, this many bits in each."""


def stream_keys(seed: int, streams: NDArray[np.integer]) -> NDArray[np.int16]:
    """Four unrelated words for each stream of a seed, by SplitMix64."""
    start = np.random.SeedSequence(seed).generate_state(1, np.uint64)
    keys = start + streams.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    for shift, multiplier in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1):
        keys = (keys ^ (keys >> np.uint64(shift))) * np.uint64(multiplier)
    return keys.astype("<u8").view("<i2").astype(np.int16).reshape(-1, 4)
