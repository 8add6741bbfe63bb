"""Play a table of matchups on threads, in short batches whose counts add up to the same whatever their sizes."""

import os
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simlab.engine.arena import OUTCOMES, Arena, Ruleset
from simlab.engine.dice import stream_keys
from simlab.engine.lanes import WIDTH
from simlab.engine.loop import COUNT_COLUMNS, ROUNDS, Batch, Desk, Kernel, fight_loop
from simlab.engine.records import Table
lazy from simlab.engine import compiler

_BATCH_SECONDS = 0.1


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

    def __getitem__(self, rows: slice | NDArray[Any]) -> Matchups:
        return replace(self, seats=self.seats[rows], streams=self.streams[rows])

    def repeated(self, streams: NDArray[np.int64]) -> Matchups:
        """The first matchup, once for each of those streams of dice."""
        return replace(self, seats=self.seats[:1].repeat(len(streams), axis=0), streams=streams)

    def no_counts(self, tallies: bool) -> Counts:
        return Counts(
            np.zeros((len(self), COUNT_COLUMNS), np.int64),
            np.zeros(self.longest + 1, np.int64),
            np.zeros((*self.seats.shape, len(self.tally_columns) * tallies), np.int64),
        )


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

    def add(self, more: Counts, rows: slice = slice(None)) -> None:
        """Count in further fights of the matchups in `rows`."""
        self.by_matchup[rows] += more.by_matchup
        self.tallies[rows] += more.tallies
        self.lengths += more.lengths
        self.seconds += more.seconds


class Halt:
    """Stops every thread of a job at once, kernels included, so that Ctrl-C and errors don't wait."""

    def __init__(self) -> None:
        self.flag = np.zeros(1, np.bool_)

    def check(self) -> None:
        if self.flag[0]:
            raise KeyboardInterrupt

    def together[T](self, tasks: Sequence[Callable[[], T]], threads: int) -> list[T]:
        """The tasks' results, in order."""
        # Only the main thread sees Ctrl-C, so it stays out of the kernels.
        if threads == 1 and threading.current_thread() is not threading.main_thread():
            return [task() for task in tasks]
        with ThreadPoolExecutor(threads) as pool:
            try:
                futures = [pool.submit(task) for task in tasks]
                while (state := wait(futures, 0.5, FIRST_EXCEPTION)).not_done:
                    _results(future for future in futures if future in state.done)
                return _results(futures)
            except BaseException:
                self.flag[0] = True
                pool.shutdown(cancel_futures=True)
                raise


def _results(futures: Iterable[Any]) -> list[Any]:
    return [future.result() for future in futures]


class _Run:
    """The work that threads share."""

    def __init__(self, matchups: Matchups, fights: range, seed: int, tallies: bool, halt: Halt) -> None:
        self.matchups, self.fights, self.tallies, self.halt = matchups, fights, tallies, halt
        self.sheets = np.require(matchups.sheets, np.int16, ["C", "W", "A"])
        self.seats = np.require(matchups.seats, np.int32, ["C", "W", "A"])
        self.keys = stream_keys(seed, matchups.streams)
        self.counts = matchups.no_counts(tallies)
        self.next_job, self.jobs = 0, len(matchups) * len(fights)
        self.lock = threading.Lock()

    def take(self, size: int) -> range:
        with self.lock:
            jobs = range(self.next_job, min(self.next_job + size, self.jobs))
            self.next_job = jobs.stop
        return jobs

    def workplace(self, width: int) -> tuple[Arena[Any, Any, Any], Desk]:
        matchups = self.matchups
        fighters = Table(matchups.ruleset.fighter, matchups.seats.shape[1], width)
        fight = Table(matchups.ruleset.fight, 1, width)
        # Lanes that never get a fight still compute, so they need sane numbers.
        fighters.cells[:, : matchups.sheets.shape[1]] = matchups.sheets[matchups.seats[0], :, None]
        ledger = np.zeros((width, *self.counts.tallies.shape[1:]), np.int64)
        desk = Desk(fighters.cells, fight.cells[0], ledger, *np.zeros((3, width), np.int64))
        return Arena(fighters, fight[0], matchups.rules, int(matchups.heroes)), desk

    def batch(self, jobs: range) -> tuple[Batch, Counts, slice]:
        """Those jobs, the empty counts that they will fill, and the matchups that they belong to."""
        fights = len(self.fights)
        rows = slice(jobs.start // fights, -(-jobs.stop // fights))
        counts, skipped = self.matchups[rows].no_counts(self.tallies), rows.start * fights
        return Batch(
            self.sheets, self.seats[rows], self.keys[rows], self.fights.start, fights, jobs.start - skipped,
            jobs.stop - skipped, counts.by_matchup, counts.lengths, counts.tallies, self.halt.flag,
        ), counts, rows  # fmt: skip

    def arguments(self, width: int) -> tuple[Arena[Any, Any, Any], Batch, Desk]:
        arena, desk = self.workplace(width)
        return arena, self.batch(range(1))[0], desk

    def play(self, kernel: Kernel, arena: Arena[Any, Any, Any], desk: Desk, jobs: range) -> None:
        batch, counts, rows = self.batch(jobs)
        desk.matchup[:] = -1
        kernel(arena, batch, desk)
        self.halt.check()
        with self.lock:
            self.counts.add(counts, rows)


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
    halt: Halt | None = None,
) -> Counts:
    """Play the numbered `fights` of every matchup, compiled."""
    run, threads = _Run(matchups, fights, seed, tallies, halt or Halt()), threads or cores()
    kernel = compiler.compiled_loop(matchups.ruleset, matchups.rules, lambda: run.arguments(compiler.WIDTH))

    def work() -> None:
        arena, desk = run.workplace(compiler.WIDTH)
        # Lanes idle as a batch runs out, so even the first is as large as a fight of this size allows.
        size = batch_size or max(WIDTH, min(2**17 // matchups.seats.shape[1] ** 2, -(-run.jobs // threads)))
        while jobs := run.take(size):
            began = time.perf_counter()
            run.play(kernel, arena, desk, jobs)
            fitting = int(len(jobs) * _BATCH_SECONDS / max(time.perf_counter() - began, 1e-6))
            size = batch_size or max(WIDTH, fitting // 20, min(fitting, (run.jobs - run.next_job) // threads))
            progress(len(jobs))

    began = time.perf_counter()
    run.halt.together([work] * threads, threads)
    run.counts.seconds = time.perf_counter() - began
    return run.counts


def interpret(matchups: Matchups, fights: range, seed: int = 0, *, tallies: bool = False) -> Counts:
    """Play the same fights on NumPy: slowly, but with the journal, a debugger and overflow checks."""
    run = _Run(matchups, fights, seed, tallies, Halt())
    run.play(fight_loop(matchups.ruleset, WIDTH), *run.workplace(WIDTH), range(run.jobs))
    return run.counts
