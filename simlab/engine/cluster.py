"""Play matchups on the workers of a `dask.distributed` cluster. The counts are those of a local run."""

import contextlib
import itertools
import pickle
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from dataclasses import replace
from typing import Any

import numpy as np

from simlab.engine.arena import ENGINE_SOURCES
from simlab.engine.run import Counts, Halt, Matchups, play
from simlab.engine.sources import sources_of
from simlab.errors import InputError, quoted

_CONNECT_SECONDS = 5
_WORKER_SECONDS = 5
_IDLE_SECONDS = 30
_POLL_SECONDS = 0.5
_TASK_WORK = 2**24
"""Fights, times their seats squared. Short tasks lose little to a dead worker, and soon free a live one."""


def _play_part(fingerprints: dict[str, str], matchups: bytes, fights: range, seed: int, tallies: bool) -> Counts:
    """Runs on a worker. The matchups come pickled, so that its code is checked before it reads them."""
    for module, fingerprint in fingerprints.items():
        with contextlib.suppress(ImportError, KeyError):
            if sources_of(module).fingerprint == fingerprint:
                continue
        raise InputError(f"scheduler: a worker's {module} is missing or differs from this one; install the same there")
    return play(pickle.loads(matchups), fights, seed, threads=1, tallies=tallies)


class Cluster:
    def __init__(self, scheduler: Any) -> None:
        """`scheduler` is an address, or a `distributed.Client`, which is left open."""
        try:
            import distributed
        except ImportError:
            raise InputError("scheduler: Dask is not installed; run pip install 'simlab[cluster]'") from None
        self.client: Any = scheduler
        self._own = not isinstance(scheduler, distributed.Client)
        if self._own and not (isinstance(scheduler, str) and scheduler.strip()):
            raise InputError(f"scheduler: got {quoted(scheduler)}; give tcp://HOST:PORT, or a distributed.Client")
        try:
            if self._own:
                self.client = distributed.Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
        except OSError, ValueError, TypeError:
            fix = "start one with dask scheduler, and give the address that it prints"
            raise InputError(f"scheduler: nothing answers at {quoted(scheduler)}; {fix}") from None
        try:
            self.threads = self._await_workers(_WORKER_SECONDS, Halt())
        except BaseException:
            self.close()
            raise

    def _await_workers(self, seconds: float, halt: Halt) -> int:
        """How many threads they have."""
        deadline = time.monotonic() + seconds
        with self._reporting_failure():
            while not (threads := sum(self.client.nthreads().values())):
                if time.monotonic() > deadline:
                    raise InputError("scheduler: it has no workers; start some with dask worker ADDRESS")
                halt.check()
                time.sleep(_POLL_SECONDS)
        return int(threads)

    @contextlib.contextmanager
    def _reporting_failure(self) -> Iterator[None]:
        from distributed import KilledWorker

        try:
            if self.client.status != "running":
                raise ConnectionError
            yield
        except (OSError, CancelledError, KilledWorker, ImportError, RuntimeError) as error:
            fix = "check that the scheduler is running, and that it and its workers have simlab installed"
            raise InputError(f"scheduler: the cluster failed ({type(error).__name__}); {fix}") from error

    def close(self) -> None:
        if self._own:
            self.client.close()

    def play(
        self,
        matchups: Matchups,
        fights: range,
        seed: int,
        tallies: bool,
        parts: int,
        halt: Halt,
        progress: Callable[[int], object],
    ) -> Counts:
        """`parts` is how many workers' threads to keep busy."""
        began, counts = time.perf_counter(), matchups.no_counts(tallies)
        fingerprints = {each.module: each.fingerprint for each in (ENGINE_SOURCES, matchups.ruleset.sources)}
        tasks, sent = _tasks(matchups, fights, parts), deque[tuple[slice, Any]]()
        try:
            while True:
                with self._reporting_failure():
                    for rows, part, share in itertools.islice(tasks, 3 * parts - len(sent)):
                        arguments = fingerprints, part, share, seed, tallies
                        sent.append((rows, self.client.submit(_play_part, *arguments, pure=False)))
                    if not sent:
                        break
                    more = self._result(sent[0][1], halt)
                counts.add(more, sent.popleft()[0])
                progress(int(more.outcomes.sum()))
        finally:
            sent.clear()  # the scheduler drops tasks that nobody waits for
        counts.seconds = time.perf_counter() - began
        return counts

    def _result(self, future: Any, halt: Halt) -> Counts:
        while True:
            halt.check()
            with contextlib.suppress(TimeoutError):
                counts: Counts = future.result(timeout=_POLL_SECONDS)
                return counts
            self._await_workers(_IDLE_SECONDS, halt)


def _tasks(matchups: Matchups, fights: range, parts: int) -> Iterator[tuple[slice, bytes, range]]:
    """A multiple of `parts` short tasks: their rows, those matchups with only the sheets they use, and their fights."""
    parts *= -(-len(fights) * matchups.seats.size * matchups.seats.shape[1] // (_TASK_WORK * parts))
    row_parts = parts if len(matchups) >= 8 * parts or len(fights) < parts else 1
    for rows in _cut(len(matchups), row_parts):
        used, seats = np.unique(matchups.seats[rows], return_inverse=True)
        part = pickle.dumps(replace(matchups[rows], sheets=matchups.sheets[used], seats=seats.astype(np.int32)))
        yield from ((rows, part, fights[share]) for share in _cut(len(fights), parts // row_parts))


def _cut(length: int, parts: int) -> Iterator[slice]:
    parts = min(parts, length)
    return (slice(length * k // parts, length * (k + 1) // parts) for k in range(parts))
