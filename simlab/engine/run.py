"""Play a table of matchups on threads, in short batches whose counts add up to the same whatever their sizes."""

import os
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simlab.engine.book import cells_of
from simlab.engine.dice import DIGIT_BITS, stream_keys
from simlab.engine.matchups import Counts, Matchups
from simlab.engine.records import layout
lazy from simlab.engine import compiler, loop

_BATCH_SECONDS = 0.1
_LEAST_BATCH = _CACHE_LINE = 64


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


def _aligned[T: np.generic](array: NDArray[T]) -> NDArray[T]:
    """A copy that compiled code can read as whole vectors."""
    spare = np.empty(array.nbytes + _CACHE_LINE, np.uint8)
    start = -spare.ctypes.data % _CACHE_LINE
    copy = spare[start : start + array.nbytes].view(array.dtype).reshape(array.shape)
    copy[...] = array
    return copy


class _Run:
    """The work that threads share."""

    def __init__(self, matchups: Matchups, fights: range, seed: int, tallies: bool, halt: Halt) -> None:
        self.matchups, self.fights, self.tallies, self.halt = matchups, fights, tallies, halt
        self.sheets = np.require(matchups.sheets, np.int16, ["C", "W", "A"])
        self.seats = np.require(matchups.seats, np.int32, ["C", "W", "A"])
        self.keys = stream_keys(seed, matchups.streams)
        shape, book = cells_of(matchups.books)
        self.kernel, self.book = compiler.kernel_for(matchups.ruleset, shape), _aligned(book)
        self.counts = matchups.no_counts(tallies)
        self.next_job, self.jobs = 0, len(matchups) * len(fights)
        self.lock = threading.Lock()

    def take(self, size: int) -> range:
        with self.lock:
            jobs = range(self.next_job, min(self.next_job + size, self.jobs))
            self.next_job = jobs.stop
        return jobs

    def lanes(self) -> loop.Lanes:
        kernel, width, seats = self.kernel, compiler.WIDTH, self.matchups.seats.shape[1]
        fight = layout(self.matchups.ruleset.records[1])
        ledger = np.zeros((width, *self.counts.tallies.shape[1:]), np.int64)
        falls_from = self.matchups.falls_from * self.tallies
        return loop.Lanes(
            kernel.begin,
            kernel.step,
            kernel.places,
            DIGIT_BITS,
            fight.fields["outcome"].word,
            fight.fields["round"].word,
            _aligned(np.zeros((seats, kernel.row_words, width), np.int16)),
            _aligned(np.zeros((fight.words, width), np.int16)),
            self.book,
            ledger,
            np.array([seats, self.matchups.heroes, ledger.shape[2], falls_from, 0, 0, 0], np.int64),
            *np.zeros((3, width), np.int64),
        )

    def batch(self, jobs: range) -> tuple[loop.Batch, Counts, slice]:
        """Those jobs, the empty counts that they will fill, and the matchups that they belong to."""
        fights = len(self.fights)
        rows = slice(jobs.start // fights, -(-jobs.stop // fights))
        counts, skipped = self.matchups[rows].no_counts(self.tallies), rows.start * fights
        return loop.Batch(
            self.sheets, self.seats[rows], self.keys[rows], self.fights.start, fights, jobs.start - skipped,
            jobs.stop - skipped, counts.by_matchup, counts.lengths, counts.tallies, self.halt.flag,
        ), counts, rows  # fmt: skip

    def play(self, lanes: loop.Lanes, jobs: range) -> None:
        batch, counts, rows = self.batch(jobs)
        lanes.matchup[:] = -1
        compiler.compiled_loop(batch, lanes)(batch, lanes)
        compiler.check_frame(lanes.frame, self.kernel.faults, self.matchups)
        self.halt.check()
        with self.lock:
            self.counts.add(counts, rows)


def cores() -> int:
    return os.process_cpu_count() or 1


def play_singly(matchups: Matchups, fights: range, seed: int = 0) -> Counts:
    """Those fights of the first matchup, with a row of counts and tallies for each."""
    run = _Run(matchups.repeated(matchups.streams[:1].repeat(len(fights))), range(1), seed, True, Halt())
    digits = np.array(fights)[:, None] >> DIGIT_BITS * np.arange(run.keys.shape[1])
    run.keys ^= (digits % (1 << DIGIT_BITS)).astype(np.int16)  # as dealing a fight mixes its number in
    run.play(run.lanes(), range(len(fights)))
    return run.counts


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
    compiler.compiled_loop(run.batch(range(1))[0], run.lanes())  # before the clock starts

    def work() -> None:
        lanes = run.lanes()
        # Lanes idle as a batch runs out, so even the first is as large as a fight of this size allows.
        size = batch_size or max(_LEAST_BATCH, min(2**17 // matchups.seats.shape[1] ** 2, -(-run.jobs // threads)))
        while jobs := run.take(size):
            began = time.perf_counter()
            run.play(lanes, jobs)
            fitting = int(len(jobs) * _BATCH_SECONDS / max(time.perf_counter() - began, 1e-6))
            size = batch_size or max(_LEAST_BATCH, fitting // 20, min(fitting, (run.jobs - run.next_job) // threads))
            progress(len(jobs))

    began = time.perf_counter()
    run.halt.together([work] * threads, threads)
    run.counts.seconds = time.perf_counter() - began
    return run.counts
