"""Play a table of matchups on a GPU, by the same rules and to the same counts."""

import threading
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from simlab.engine import loop
from simlab.engine.arena import MAX_SEATS
from simlab.engine.book import cells_of
from simlab.engine.compiler import check_frame, compiled_once
from simlab.engine.dice import stream_keys
from simlab.engine.gpu.card import Card, the_card
from simlab.engine.gpu.kernel import BLOCK, WARP, compile_rules
from simlab.engine.gpu.memory import DUEL
from simlab.engine.matchups import Counts, Matchups

_ROOMS = (8, 32, MAX_SEATS)
"""Each thread keeps room for the most seats that its kernel takes."""
_WARPS = 2**14
"""Enough to keep the largest card busy several times over, so that all of it finishes together."""
_LAUNCH_SECONDS = 0.2
_MOST_JOBS = 2**30
_COUNTERS, _MOST_COPIES = 2**16, 256
"""Additions to one counter wait for each other, so a few matchups get many copies of theirs."""

_lock = threading.Lock()
_kernels: dict[tuple[Any, ...], tuple[Any, list[Any]]] = {}


def _kernel(card: Card, matchups: Matchups, book: Any) -> tuple[Any, list[Any]]:
    seats = matchups.seats.shape[1]
    room = DUEL if seats == DUEL else min(room for room in _ROOMS if room >= seats)
    with _lock:
        if (key := (card, matchups.ruleset.identity, book, room)) not in _kernels:
            ptx, faults = compiled_once(compile_rules, matchups.ruleset, book, room)
            _kernels[key] = card.load(ptx), faults
        return _kernels[key]


def play(
    matchups: Matchups,
    fights: range,
    seed: int = 0,
    *,
    tallies: bool = False,
    progress: Callable[[int], object] = lambda fights: None,
) -> Counts:
    """Play the numbered `fights` of every matchup. `progress` may raise, to stop."""
    card, (shape, book), counts = the_card(), cells_of(matchups.books), matchups.no_counts(tallies)
    kernel, faults = _kernel(card, matchups, shape)
    began, totals = time.perf_counter(), (counts.by_matchup, counts.lengths, counts.tallies)
    copies = min(max(_COUNTERS // sum(total.size for total in totals), 1), _MOST_COPIES)
    results = [np.zeros((copies, *total.shape), np.int64) for total in totals]
    frame = np.zeros(loop.LAST_ROUND + 1, np.int64)
    given = np.ascontiguousarray(matchups.sheets, np.int16), np.ascontiguousarray(matchups.seats, np.int32)
    seats, columns = counts.tallies.shape[1:]
    with card.holding([*given, stream_keys(seed, matchups.streams), book, *results, frame]) as addresses:
        size, first = max(2**24 // seats**2, _WARPS), fights.start
        while first < fights.stop:  # the kernel counts jobs in 32 bits
            each = min(fights.stop - first, max(_MOST_JOBS // len(matchups), 1))
            done, jobs = 0, each * len(matchups)
            while done < jobs:
                launched, size = time.perf_counter(), min(size, _MOST_JOBS)
                batch = min(size, jobs - done)
                a_warp = max(-(-batch // _WARPS), WARP)
                told = seats, matchups.heroes, columns, matchups.falls_from * tallies
                numbers = *told, matchups.longest, len(matchups), copies, each, done, batch
                card.launch(
                    kernel, -(-batch * WARP // (a_warp * BLOCK)), BLOCK, [*addresses, first], [*numbers, a_warp]
                )
                card.read(addresses[-1], frame)
                check_frame(frame, faults, matchups)
                size = max(int(batch * _LAUNCH_SECONDS / (time.perf_counter() - launched)), size)
                done += batch
                progress(batch)
            first += each
        for address, result, total in zip(addresses[4:], results, totals, strict=False):
            card.read(address, result)
            total += result.sum(axis=0)
    counts.seconds = time.perf_counter() - began
    return counts
