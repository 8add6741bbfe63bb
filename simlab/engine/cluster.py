"""Play matchups on the workers of a `dask.distributed` cluster. The counts are those of a local run."""

import contextlib
import itertools
import pickle
import time
from dataclasses import replace
from typing import Any

import numpy as np

from simlab.engine.arena import ENGINE_SOURCES
from simlab.engine.run import Counts, Halt, Matchups, play
from simlab.engine.sources import sources_of
from simlab.errors import InputError, quoted

_CONNECT_SECONDS = 5
_IDLE_SECONDS = 30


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
        self._own = isinstance(scheduler, str)
        try:
            if self._own:
                self.client = distributed.Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError):
            fix = "start one with dask scheduler, and give the address that it prints"
            raise InputError(f"scheduler: nothing answers at {quoted(scheduler)}; {fix}") from None
        try:
            self.threads = self._await_workers(_CONNECT_SECONDS)
        except BaseException:
            self.close()
            raise

    def _await_workers(self, seconds: float) -> int:
        try:
            self.client.wait_for_workers(1, timeout=seconds)
        except TimeoutError:
            raise InputError("scheduler: it has no workers; start some with dask worker ADDRESS") from None
        return max(1, sum(self.client.nthreads().values()))

    def close(self) -> None:
        if self._own:
            self.client.close()

    def play(self, matchups: Matchups, fights: range, seed: int, tallies: bool, parts: int, halt: Halt) -> Counts:
        began, counts = time.perf_counter(), matchups.no_counts(tallies)
        fingerprints = {each.module: each.fingerprint for each in (ENGINE_SOURCES, matchups.ruleset.sources)}
        row_parts = 1 if len(fights) >= 8 * parts else min(parts, len(matchups))
        futures = []
        for rows, share in itertools.product(_cut(len(matchups), row_parts), _cut(len(fights), parts // row_parts)):
            used, seats = np.unique(matchups.seats[rows], return_inverse=True)
            part = pickle.dumps(replace(matchups[rows], sheets=matchups.sheets[used], seats=seats))
            task = self.client.submit(_play_part, fingerprints, part, fights[share], seed, tallies, pure=False)
            futures.append((rows, task))
        for rows, future in futures:
            counts.add(self._result(future, halt), rows)
        counts.seconds = time.perf_counter() - began
        return counts

    def _result(self, future: Any, halt: Halt) -> Counts:
        from concurrent.futures import CancelledError

        from distributed import KilledWorker

        try:
            while True:
                halt.check()
                with contextlib.suppress(TimeoutError):
                    counts: Counts = future.result(timeout=0.5)
                    return counts
                self._await_workers(_IDLE_SECONDS)
        except (OSError, CancelledError, KilledWorker, ImportError) as error:
            fix = "check the scheduler, and that its workers have simlab; finished fights are kept"
            raise InputError(f"scheduler: the cluster failed ({type(error).__name__}); {fix}") from None


def _cut(length: int, parts: int) -> list[slice]:
    edges = sorted({length * k // parts for k in range(parts + 1)})
    return list(itertools.starmap(slice, itertools.pairwise(edges)))
