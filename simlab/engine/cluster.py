"""Play matchups on the workers of a `dask.distributed` cluster. The counts are those of a local run."""

import contextlib
import functools
import itertools
import pickle
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from dataclasses import replace
from typing import Any

import numpy as np
lazy import distributed

from simlab.engine.matchups import Counts, Matchups
from simlab.engine.run import Halt, play
from simlab.errors import InputError, quoted

_CONNECT_SECONDS = 5
_WORKER_SECONDS = 5
_IDLE_SECONDS = 30
_POLL_SECONDS = 0.5
_MOST_SENDINGS = 25
_TASK_WORK = 2**24
"""Fights, times their seats squared. Short tasks lose little to a dead worker, and soon free a live one."""


def _play_part(home: str, identity: str, pickled: bytes, fights: range, seed: int, tallies: bool) -> Counts:
    """Runs on a worker. The matchups come pickled, so that it can say so if it lacks their game."""
    matchups = None
    with contextlib.suppress(ImportError, AttributeError):
        matchups = pickle.loads(pickled)
    if matchups is None or matchups.ruleset.identity != identity:
        fix = "install the same simlab and the same game there"
        raise InputError(f"a worker's {home} is missing or differs from this one", fix=fix, place="scheduler")
    return play(matchups, fights, seed, threads=1, tallies=tallies)


class Cluster:
    def __init__(self, scheduler: Any) -> None:
        """`scheduler` is an address, or a `distributed.Client`, which is left open."""
        try:
            self._made_client = not isinstance(scheduler, distributed.Client)
        except ImportError:
            raise InputError("scheduler: Dask is not installed; run pip install 'simlab[cluster]'") from None
        self.client: Any = scheduler
        if self._made_client and not (isinstance(scheduler, str) and scheduler.strip()):
            raise InputError(f"scheduler: got {quoted(scheduler)}; give tcp://HOST:PORT, or a distributed.Client")
        try:
            if self._made_client:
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
        try:
            if self.client.status != "running":
                raise ConnectionError
            yield
        except (OSError, CancelledError, ImportError, RuntimeError) as error:
            fix = "check that the scheduler is running, and that it and its workers have simlab installed"
            raise InputError(f"scheduler: the cluster failed ({type(error).__name__}); {fix}") from error

    def close(self) -> None:
        if self._made_client:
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
        rules = matchups.ruleset.home, matchups.ruleset.identity
        tasks, sent = _tasks(matchups, fights, parts), deque[tuple[slice, Callable[[], Any], Any]]()
        try:
            while True:
                with self._reporting_failure():
                    for rows, part, share in itertools.islice(tasks, 3 * parts - len(sent)):
                        arguments = _play_part, *rules, part, share, seed, tallies
                        send = functools.partial(self.client.submit, *arguments, pure=False)
                        sent.append((rows, send, send()))
                    if not sent:
                        break
                    more = self._result(*sent[0][1:], halt)
                counts.add(more, sent.popleft()[0])
                progress(int(more.outcomes.sum()))
        finally:
            sent.clear()  # the scheduler drops tasks that nobody waits for
        counts.seconds = time.perf_counter() - began
        return counts

    def _result(self, send: Callable[[], Any], future: Any, halt: Halt) -> Counts:
        """Dask gives a task up after a few workers have died, even if they only held it. So it is sent again."""
        for _ in range(_MOST_SENDINGS):
            try:
                while True:
                    halt.check()
                    with contextlib.suppress(TimeoutError):
                        counts: Counts = future.result(timeout=_POLL_SECONDS)
                        return counts
                    self._await_workers(_IDLE_SECONDS, halt)
            except distributed.KilledWorker:
                future = send()
        fix = "see their logs for the cause, such as too little memory; running again resumes from the store"
        raise InputError("worker after worker died before it had played the same fights", fix=fix, place="scheduler")


def _tasks(matchups: Matchups, fights: range, parts: int) -> Iterator[tuple[slice, bytes, range]]:
    """A multiple of `parts` short tasks: their rows, those matchups with only the sheets they use, and their fights."""
    parts *= -(-len(fights) * matchups.seats.size * matchups.seats.shape[1] // (_TASK_WORK * parts))
    row_parts = parts if len(matchups) >= 8 * parts or len(fights) < parts else 1
    for rows in _cut(len(matchups), row_parts):
        used, seats = np.unique(matchups.seats[rows], return_inverse=True)
        try:
            part = pickle.dumps(replace(matchups[rows], sheets=matchups.sheets[used], seats=seats.astype(np.int32)))
        except pickle.PicklingError:
            fix = "define its rules at the top of a file, register that last, and load the scenario again"
            raise InputError("this game can't be sent to the workers", fix=fix, place="scheduler") from None
        yield from ((rows, part, fights[share]) for share in _cut(len(fights), parts // row_parts))


def _cut(length: int, parts: int) -> Iterator[slice]:
    parts = min(parts, length)
    return (slice(length * k // parts, length * (k + 1) // parts) for k in range(parts))
