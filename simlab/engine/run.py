"""Play a table of matchups on threads, in short batches whose counts add up to the same whatever their sizes."""

import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simlab.engine.arena import OUTCOMES, Arena, Ruleset
from simlab.engine.dice import stream_keys
from simlab.engine.lanes import WIDTH
from simlab.engine.loop import COUNT_COLUMNS, ROUNDS, SQUARED_ROUNDS, Batch, Desk, Kernel, fight_loop
from simlab.engine.records import Table

# Ctrl-C waits for the batches in progress.
_BATCH_SECONDS = 0.04
_FIRST_BATCH = 4 * WIDTH


@dataclass(frozen=True)
class Matchups:
    """Matchups under one set of rules, all with the same number of seats a side."""

    ruleset: Ruleset
    rules: Any
    sheets: NDArray[np.int16]
    """A packed row for each build."""
    seats: NDArray[np.int32]
    """For each matchup, the row of `sheets` in each seat."""
    heroes: int
    streams: NDArray[np.int64]
    """Matchups with the same stream meet the same dice."""
    longest: int
    """The most rounds that a fight can last."""
    tally_columns: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.seats)


@dataclass
class Counts:
    by_matchup: NDArray[np.int64]
    lengths: NDArray[np.int64]
    """How many fights, of all matchups, lasted each number of rounds."""
    tallies: NDArray[np.int64]
    """By matchup, seat and column. It has no columns unless they were asked for."""
    seconds: float = 0.0

    @property
    def outcomes(self) -> NDArray[np.int64]:
        return self.by_matchup[:, : len(OUTCOMES)]

    @property
    def rounds(self) -> NDArray[np.int64]:
        return self.by_matchup[:, ROUNDS]

    @property
    def squared_rounds(self) -> NDArray[np.int64]:
        return self.by_matchup[:, SQUARED_ROUNDS]

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.by_matchup + other.by_matchup,
            self.lengths + other.lengths,
            self.tallies + other.tallies,
            self.seconds + other.seconds,
        )


class _Run:
    """The work that threads share."""

    def __init__(self, matchups: Matchups, fights: range, seed: int, tallies: bool) -> None:
        self.matchups, self.fights = matchups, fights
        self.sheets = np.ascontiguousarray(matchups.sheets, np.int16)
        self.seats = np.ascontiguousarray(matchups.seats, np.int32)
        self.keys = stream_keys(seed, matchups.streams)
        self.tally_columns = len(matchups.tally_columns) if tallies else 0
        self.counts = self.no_counts(len(matchups))
        self.next_job, self.jobs = 0, len(matchups) * len(fights)
        self.lock = threading.Lock()

    def no_counts(self, matchups: int) -> Counts:
        return Counts(
            np.zeros((matchups, COUNT_COLUMNS), np.int64),
            np.zeros(self.matchups.longest + 1, np.int64),
            np.zeros((matchups, self.matchups.seats.shape[1], self.tally_columns), np.int64),
        )

    def take(self, size: int) -> range:
        with self.lock:
            jobs = range(self.next_job, min(self.next_job + size, self.jobs))
            self.next_job = jobs.stop
        return jobs

    def workplace(self) -> tuple[Arena[Any, Any, Any], Desk]:
        matchups = self.matchups
        fighters = Table(matchups.ruleset.fighter, matchups.seats.shape[1])
        fight = Table(matchups.ruleset.fight, 1)
        # Lanes that never get a fight still compute, so they need sane numbers.
        fighters.cells[:, : matchups.sheets.shape[1]] = matchups.sheets[matchups.seats[0], :, None]
        desk = Desk(fighters.cells, fight.cells[0], *np.zeros((3, WIDTH), np.int64))
        return Arena(fighters, fight[0], matchups.rules, matchups.heroes), desk

    def batch(self, jobs: range) -> tuple[Batch, slice]:
        """Those jobs, with empty counts of their own, and the matchups that they belong to."""
        fights = len(self.fights)
        rows = slice(jobs.start // fights, -(-jobs.stop // fights))
        counts, skipped = self.no_counts(rows.stop - rows.start), rows.start * fights
        return Batch(
            self.sheets, self.seats[rows], self.keys[rows], self.fights.start, fights,
            jobs.start - skipped, jobs.stop - skipped, counts.by_matchup, counts.lengths, counts.tallies,
        ), rows  # fmt: skip

    def play(self, kernel: Kernel, arena: Arena[Any, Any, Any], desk: Desk, jobs: range) -> None:
        batch, rows = self.batch(jobs)
        desk.matchup[:] = -1
        kernel(arena, batch, desk)
        with self.lock:
            self.counts.by_matchup[rows] += batch.counts
            self.counts.tallies[rows] += batch.tallies
            self.counts.lengths += batch.lengths


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def play(
    matchups: Matchups,
    fights: range,
    seed: int = 0,
    *,
    threads: int | None = None,
    tallies: bool = False,
    progress: Callable[[int], object] = lambda fights: None,
    batch_size: int | None = None,
) -> Counts:
    """Play the numbered `fights` of every matchup, compiled."""
    from simlab.engine.compiler import compiled_loop  # Numba takes a while to import

    run, threads = _Run(matchups, fights, seed, tallies), threads or cores()
    sample_arena, sample_desk = run.workplace()
    kernel = compiled_loop(matchups.ruleset, sample_arena, run.batch(range(1))[0], sample_desk)

    def work() -> None:
        arena, desk = run.workplace()
        size = batch_size or _FIRST_BATCH
        while jobs := run.take(size):
            began = time.perf_counter()
            run.play(kernel, arena, desk, jobs)
            rate = len(jobs) / max(time.perf_counter() - began, 1e-6)
            fair_share = max((run.jobs - run.next_job) // threads, int(rate * _BATCH_SECONDS / 20))
            size = batch_size or max(WIDTH, min(int(rate * _BATCH_SECONDS), fair_share))
            with run.lock:
                progress(len(jobs))

    began = time.perf_counter()
    with ThreadPoolExecutor(threads) as pool:
        try:
            helpers = [pool.submit(work) for _ in range(threads - 1)]
            work()
            for helper in helpers:
                helper.result()
        finally:
            run.take(run.jobs)
    run.counts.seconds = time.perf_counter() - began
    return run.counts


def interpret(matchups: Matchups, fights: range, seed: int = 0, *, tallies: bool = False) -> Counts:
    """Play the same fights on NumPy: slowly, but with the journal, a debugger and overflow checks."""
    run = _Run(matchups, fights, seed, tallies)
    run.play(fight_loop(matchups.ruleset), *run.workplace(), range(run.jobs))
    return run.counts
