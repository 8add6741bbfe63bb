"""The dice are uniform, and independent across all that tells two of them apart."""

import numpy as np
import pytest
from scipy import stats
from simlab.engine.lanes import Ints, Mask

from simlab.engine.dice import moment, roll, roll_sum, scramble, stream_keys

FIGHTS = 200_000
RARE = 1e-5


def lanes_of(values):
    return Ints(np.broadcast_to(values, FIGHTS).astype(np.int32))


def dice_of(seed=0, stream=0, fight=0, round_number=1, seat=0, beat=0):
    """A moment of each of many fights in a row, keyed as the fight loop keys them."""
    key, fights = stream_keys(seed, np.array([stream]))[0], fight + np.arange(FIGHTS)
    luck = scramble(tuple(lanes_of(key[k] ^ (fights >> 15 * k & 0x7FFF)) for k in range(4)))
    return moment(luck, round_number, seat, beat)


def faces(sides, purpose=0, **place):
    return roll(dice_of(**place), purpose, sides).values - 1


def assert_uniform(values, kinds):
    counts = np.bincount(values, minlength=kinds)
    assert len(counts) == kinds and RARE < stats.chisquare(counts).pvalue < 1 - RARE


@pytest.mark.parametrize("sides", [2, 3, 6, 8, 20, 100, 1_000, 30_000])
def test_each_face_is_as_likely(sides):
    assert_uniform(faces(sides, purpose=sides % 7), sides)


@pytest.mark.parametrize(
    "other",
    [{"purpose": k} for k in (1, 2, 3, 4, 5, 8, 128)]
    + [{key: k} for key in ("seat", "beat", "round_number") for k in (2, 3, 33, 1_025)]
    + [{"fight": k} for k in (1, 2, 64, 2**15, 2**30, 2**32)]
    + [{"stream": k} for k in (1, 2**32)]
    + [{"seed": k} for k in (1, 2**32, 2**63)],
    ids=str,
)
def test_two_dice_are_independent(other):
    assert_uniform(faces(20) * 20 + faces(20, **other), 400)


def test_the_four_dice_of_one_scramble_are_jointly_independent():
    assert_uniform(sum(faces(6, purpose) * 6**purpose for purpose in range(4)), 6**4)


def test_the_moments_of_one_fight_are_independent():
    luck = tuple(lanes_of(word.values[0]) for word in dice_of())
    turn = np.arange(FIGHTS)
    rolls = roll(moment(luck, lanes_of(turn // 400), lanes_of(turn // 4 % 100), lanes_of(turn % 4)), 0, 10).values - 1
    assert_uniform(rolls[::2] * 10 + rolls[1::2], 100)


def test_the_first_fights_of_many_streams_are_independent():
    luck = scramble(tuple(map(lanes_of, stream_keys(0, np.arange(FIGHTS)).T)))
    rolls = roll(luck, 0, 10).values - 1
    assert_uniform(rolls[::2] * 10 + rolls[1::2], 100)


def test_a_sum_of_dice_has_the_exact_odds(monkeypatch):
    monkeypatch.setattr("simlab.engine.lanes.WIDTH", FIGHTS)
    sums = roll_sum(Mask(np.ones(FIGHTS, bool)), dice_of(), 8, lanes_of(5), lanes_of(4)).values
    ways = (np.polynomial.Polynomial([1] * 4) ** 5).coef
    assert stats.chisquare(np.bincount(sums - 5), ways / ways.sum() * FIGHTS).pvalue > RARE
