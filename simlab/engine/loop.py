"""The fight loop: keep every lane busy with a fight from the batch, and count how each one ends."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simlab.engine.arena import OUTCOMES, Arena, Ledger, Ruleset, luck
from simlab.engine.dice import scramble
from simlab.engine.lanes import Mask, anywhere, first_lane, from_bits, how_many, in_lane, nowhere, rule, to_bits, where

ROUNDS, SQUARED_ROUNDS, COUNT_COLUMNS = range(len(OUTCOMES), len(OUTCOMES) + 3)
MAX_FIGHTS = 10**12
_DIGIT_BITS = 15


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
    lengths: NDArray[np.int64]
    tallies: NDArray[np.int64]
    halt: NDArray[np.bool_]
    """One flag. Another thread may set it, to abandon the batch."""


class Desk(NamedTuple):
    """One thread's scratch space: the arena's memory, and the run of fights that each lane has taken on."""

    fighter_cells: NDArray[np.int16]
    fight_cells: NDArray[np.int16]
    ledger: Ledger
    matchup: NDArray[np.int64]
    next_fight: NDArray[np.int64]
    fights_left: NDArray[np.int64]


Kernel = Callable[[Arena[Any, Any, Any], Batch, Desk], None]


@rule
def _count(fight: Any, batch: Batch, desk: Desk, ended: int) -> None:
    outcome, rounds = fight.outcome, fight.round
    while ended:
        lane = first_lane(ended)
        matchup, length = desk.matchup[lane], in_lane(rounds, lane)
        batch.counts[matchup, in_lane(outcome, lane)] += 1
        batch.counts[matchup, ROUNDS] += length
        batch.counts[matchup, SQUARED_ROUNDS] += length * length
        batch.lengths[length] += 1
        ended &= ended - 1


@rule
def _hand_in(batch: Batch, desk: Desk, lane: int) -> None:
    """Lanes keep their own tallies, since additions to one shared total would each wait for the last."""
    if desk.matchup[lane] >= 0:
        for seat in range(desk.ledger.shape[1]):
            for column in range(desk.ledger.shape[2]):
                batch.tallies[desk.matchup[lane], seat, column] += desk.ledger[lane, seat, column]
                desk.ledger[lane, seat, column] = 0


@rule
def _take_run(batch: Batch, desk: Desk, lane: int, job: int) -> int:
    """Give a lane several fights of one matchup: fewer as the batch runs out, so that all lanes end together."""
    matchup, offset = job // batch.fights, job % batch.fights
    run = min(batch.fights - offset, 1 + (batch.stop - job) // (2 * len(desk.matchup)))
    if desk.matchup[lane] != matchup:
        _hand_in(batch, desk, lane)
        desk.matchup[lane] = matchup
        for seat in range(batch.seats.shape[1]):
            sheet = batch.seats[matchup, seat]
            for word in range(batch.sheets.shape[1]):
                desk.fighter_cells[seat, word, lane] = batch.sheets[sheet, word]
    desk.next_fight[lane], desk.fights_left[lane] = batch.first_fight + offset, run
    return job + run


@rule
def _deal(batch: Batch, desk: Desk, idle: int, job: int) -> tuple[int, int]:
    """Give each idle lane its next fight, while there are any. Returns those lanes, and the first job not taken."""
    dealt = 0
    while idle:
        lane = first_lane(idle)
        if desk.fights_left[lane] == 0 and job < batch.stop:
            job = _take_run(batch, desk, lane, job)
        if desk.fights_left[lane]:
            matchup, number = desk.matchup[lane], desk.next_fight[lane]
            for word in range(4):
                digit = (number >> (_DIGIT_BITS * word)) & ((1 << _DIGIT_BITS) - 1)
                desk.fight_cells[word, lane] = batch.keys[matchup, word] ^ digit
            desk.next_fight[lane] += 1
            desk.fights_left[lane] -= 1
            dealt |= 1 << lane
        idle &= idle - 1
    return dealt, job


@rule
def _draw_luck(fight: Any, fresh: Mask) -> None:
    a, b, c, d = scramble(luck(fight))
    fight.luck0, fight.luck1 = where(fresh, a, fight.luck0), where(fresh, b, fight.luck1)
    fight.luck2, fight.luck3 = where(fresh, c, fight.luck2), where(fresh, d, fight.luck3)


def fight_loop(ruleset: Ruleset, width: int) -> Kernel:
    begin, step, tally = ruleset.begin, ruleset.step, ruleset.tally

    def play(arena: Arena[Any, Any, Any], batch: Batch, desk: Desk) -> None:
        live = uncounted = nowhere()
        job, idled = batch.start, 0
        while not batch.halt[0]:
            # Starting fights costs the same for one lane as for all, so ended lanes wait until they have idled a while.
            if idled >= width or not anywhere(live):
                _count(arena.fight, batch, desk, to_bits(uncounted))
                dealt, job = _deal(batch, desk, to_bits(~live), job)
                uncounted, idled = nowhere(), 0
                if dealt:
                    fresh = from_bits(dealt)
                    _draw_luck(arena.fight, fresh)
                    begin(arena, fresh)
                    live |= fresh
                elif not anywhere(live):
                    break
            ended = step(arena, live)
            if batch.tallies.shape[2]:
                tally(arena, live, ended, desk.ledger)
            live, uncounted = live & ~ended, uncounted | ended
            idled += how_many(uncounted)
        for lane in range(width):
            _hand_in(batch, desk, lane)

    return play
