"""The dice are uniform, and independent across all that tells two of them apart."""

from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

from simlab.engine import dice
from simlab.engine.dice import die, moment, next_moment, roll, start_luck, stream_keys, sum_of_dice

FIGHTS = 200_000
RARE = 1e-5


@pytest.fixture(autouse=True)
def _on_arrays(monkeypatch):
    """The dice are plain sums, so they can be rolled for many fights at once."""
    monkeypatch.setattr(dice, "known_between", lambda number, least, most: number)


def luck_of(words):
    fight = SimpleNamespace(steps=0, eras=0, **{f"luck{k}": word.astype(np.int64) for k, word in enumerate(words)})
    start_luck(fight)
    return fight


def fights_in_a_row(seed=0, stream=0, first=0):
    """Keyed as the fight loop keys them."""
    key, fights = stream_keys(seed, np.array([stream]))[0], first + np.arange(FIGHTS)
    return luck_of(key[k] ^ (fights >> 15 * k & 0x7FFF) for k in range(4))


def dice_of(seed=0, stream=0, fight=0, round_number=1, seat=0, beat=0):
    return moment(fights_in_a_row(seed, stream, fight), round_number, seat, beat)


def faces(sides, purpose=0, **place):
    return die(dice_of(**place), purpose, sides) - 1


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
    luck = luck_of(stream_keys(0, np.arange(1)).T)
    turn = np.arange(FIGHTS)
    rolls = die(moment(luck, turn // 400, turn // 4 % 100, turn % 4), 0, 10) - 1
    assert_uniform(rolls[::2] * 10 + rolls[1::2], 100)


def test_the_first_fights_of_many_streams_are_independent():
    luck = luck_of(stream_keys(0, np.arange(FIGHTS)).T)
    rolls = die(moment(luck, 0, 0, 0), 0, 10) - 1
    assert_uniform(rolls[::2] * 10 + rolls[1::2], 100)


def test_dice_that_number_themselves_are_independent_within_a_step_and_across_steps(monkeypatch):
    fight = fights_in_a_row()
    monkeypatch.setattr(dice, "this_arena", lambda: SimpleNamespace(fight=fight))
    rolls = [roll(6), roll(6)]
    next_moment(fight)
    rolls += [roll(6), roll(6)]
    assert_uniform(sum((face - 1) * 6**k for k, face in enumerate(rolls)), 6**4)


def test_a_sum_of_dice_has_the_exact_odds():
    sums = sum_of_dice(dice_of(), 8, 5, 4)
    ways = (np.polynomial.Polynomial([1] * 4) ** 5).coef
    assert stats.chisquare(np.bincount(sums - 5), ways / ways.sum() * FIGHTS).pvalue > RARE
