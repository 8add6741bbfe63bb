"""The fight loop, for Numba: keep every lane busy with a fight from the batch, and count how each one ends."""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic, register_jitable
from numpy.typing import NDArray

OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
SEATS, HEROES, COLUMNS, FALLS_FROM, FAULT, LAST_OUTCOME, LAST_ROUND = range(7)
"""The frame: what the rules are told, the check that failed, and how the last fight ended if that can't be."""
BAD_ENDING = -1


class Batch(NamedTuple):
    """Jobs `start` to `stop`, where job j is fight `first_fight + j % fights` of matchup `j // fights`."""

    sheets: NDArray[np.int16]
    seats: NDArray[np.int32]
    keys: NDArray[np.int16]
    first_fight: int
    fights: int
    start: int
    stop: int
    counts: NDArray[np.int64]
    """By matchup: each outcome, then the sum of rounds and of their squares."""
    lengths: NDArray[np.int64]
    tallies: NDArray[np.int64]
    halt: NDArray[np.bool_]
    """One flag. Another thread may set it, to abandon the batch."""


class Lanes(NamedTuple):
    """One thread's fights, the code that plays them, and the run of fights that each lane has taken on."""

    begin: int
    step: int
    places: NDArray[np.int64]
    digit_bits: int
    outcome_word: int
    round_word: int
    fighters: NDArray[np.int16]
    fight: NDArray[np.int16]
    book: NDArray[np.int32]
    ledger: NDArray[np.int64]
    frame: NDArray[np.int64]
    matchup: NDArray[np.int64]
    next_fight: NDArray[np.int64]
    fights_left: NDArray[np.int64]


@intrinsic
def _call_address(typing: Any, address: Any, numbers: Any) -> Any:
    def write(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        given = [builder.extract_value(values[1], place) for place in range(len(numbers))]
        kind = ir.FunctionType(ir.IntType(64), [each.type for each in given])
        return builder.call(builder.inttoptr(values[0], kind.as_pointer()), given)

    return types.int64(address, numbers), write


@intrinsic
def _how_many(typing: Any, bits: Any) -> Any:
    return bits(bits), lambda context, builder, signature, values: builder.ctpop(values[0])


@register_jitable(**OPTIONS)
def _play_rules(address: int, lanes: Lanes, chosen: int) -> int:
    memory = lanes.fighters.ctypes.data, lanes.fight.ctypes.data, lanes.book.ctypes.data, lanes.ledger.ctypes.data
    ended: int = _call_address(address, (*memory, lanes.frame.ctypes.data, chosen))
    return ended


@register_jitable(**OPTIONS)
def _count(batch: Batch, lanes: Lanes, ended: int) -> None:
    outcomes = batch.counts.shape[1] - 2
    while ended:
        lane = trailing_zeros(ended)
        matchup, outcome = lanes.matchup[lane], lanes.fight[lanes.outcome_word, lane]
        length = np.int64(lanes.fight[lanes.round_word, lane])
        if not (0 <= outcome < outcomes and 0 <= length < len(batch.lengths)):
            lanes.frame[FAULT], lanes.frame[LAST_OUTCOME], lanes.frame[LAST_ROUND] = BAD_ENDING, outcome, length
            return
        batch.counts[matchup, outcome] += 1
        batch.counts[matchup, outcomes] += length
        batch.counts[matchup, outcomes + 1] += length * length
        batch.lengths[length] += 1
        ended &= ended - 1


@register_jitable(**OPTIONS)
def _hand_in(batch: Batch, lanes: Lanes, lane: int) -> None:
    if lanes.matchup[lane] >= 0:
        for seat in range(lanes.ledger.shape[1]):
            for column in range(lanes.ledger.shape[2]):
                batch.tallies[lanes.matchup[lane], seat, column] += lanes.ledger[lane, seat, column]
                lanes.ledger[lane, seat, column] = 0


@register_jitable(**OPTIONS)
def _take_run(batch: Batch, lanes: Lanes, lane: int, job: int) -> int:
    """Give a lane several fights of one matchup: fewer as the batch runs out, so that all lanes end together."""
    matchup, offset = job // batch.fights, job % batch.fights
    run = min(batch.fights - offset, 1 + (batch.stop - job) // (2 * len(lanes.matchup)))
    if lanes.matchup[lane] != matchup:
        _hand_in(batch, lanes, lane)
        lanes.matchup[lane] = matchup
        for seat in range(batch.seats.shape[1]):
            sheet = batch.seats[matchup, seat]
            for used in range(len(lanes.places)):
                lanes.fighters[seat, lanes.places[used, 1], lane] = batch.sheets[sheet, lanes.places[used, 0]]
    lanes.next_fight[lane], lanes.fights_left[lane] = batch.first_fight + offset, run
    return job + run


@register_jitable(**OPTIONS)
def _deal(batch: Batch, lanes: Lanes, idle: int, job: int) -> tuple[int, int]:
    """Give each idle lane its next fight, while there are any. Returns those lanes, and the first job not taken."""
    dealt = 0
    while idle:
        lane = trailing_zeros(idle)
        if lanes.fights_left[lane] == 0 and job < batch.stop:
            job = _take_run(batch, lanes, lane, job)
        if lanes.fights_left[lane]:
            matchup, number = lanes.matchup[lane], lanes.next_fight[lane]
            for word in range(4):
                digit = (number >> (lanes.digit_bits * word)) & ((1 << lanes.digit_bits) - 1)
                lanes.fight[word, lane] = batch.keys[matchup, word] ^ digit
            lanes.next_fight[lane] += 1
            lanes.fights_left[lane] -= 1
            dealt |= 1 << lane
        idle &= idle - 1
    return dealt, job


def play(batch: Batch, lanes: Lanes) -> None:
    width = len(lanes.matchup)
    every_lane = ~(-2 << (width - 1))
    live = uncounted = idled = 0
    job = batch.start
    while not (batch.halt[0] or lanes.frame[FAULT]):
        # Starting fights costs the same for one lane as for all, so ended lanes wait until they have idled a while.
        if idled >= width or not live:
            _count(batch, lanes, uncounted)
            dealt, job = _deal(batch, lanes, every_lane & ~live, job)
            uncounted, idled, live = 0, 0, live | dealt
            if dealt:
                _play_rules(lanes.begin, lanes, dealt)
            if not live or lanes.frame[FAULT]:
                break
        ended = _play_rules(lanes.step, lanes, live)
        live, uncounted = live & ~ended, uncounted | ended
        idled += _how_many(uncounted)
    for lane in range(width):
        _hand_in(batch, lanes, lane)
