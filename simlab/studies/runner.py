"""Where studies get their fights played: the seed, threads or a cluster, the store and the progress bar."""

import functools
import sys
import threading
from collections.abc import Callable, Sequence
from types import TracebackType
from typing import Any, Self, TypedDict

lazy from tqdm.auto import tqdm

from simlab.engine.cluster import Cluster
from simlab.engine.run import Counts, Halt, Matchups, cores, play
from simlab.engine.store import Store
from simlab.errors import whole

MAX_SEED = 2**64 - 1
MAX_THREADS = 1_024


class Where(TypedDict, total=False):
    """How fights get played. None of these changes a result."""

    threads: int | None
    scheduler: Any
    """A Dask scheduler's address, or a `distributed.Client`."""
    store: bool
    """False neither reads nor saves stored counts."""
    progress: bool


class Runner:
    def __init__(
        self,
        seed: int = 0,
        threads: int | None = None,
        scheduler: Any = None,
        store: bool = True,
        progress: bool = False,
    ) -> None:
        self.seed = whole("seed", seed, 0, MAX_SEED)
        self.threads = cores() if threads is None else whole("threads", threads, 1, MAX_THREADS)
        self.store = Store() if store else None
        self.fights = 0
        """How many it has been asked for so far, stored or not."""
        self._cluster = None if scheduler is None else Cluster(scheduler)
        if self._cluster:
            self.threads = 3 * self._cluster.threads  # tasks queue at each worker while others travel
        self._halt, self._lock, self._alone = Halt(), threading.Lock(), threading.local()
        self._progress, self._label = progress, "Playing"
        self._total: int | None = None
        self._bar: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        if self._bar is not None:
            self._bar.close()
        if self._cluster:
            self._cluster.close()

    def announce(self, label: str, total: int | None = None) -> None:
        """`total` is the number of fights that the whole job should come to."""
        self._label, self._total = label, total

    def _advance(self, fights: int) -> None:
        with self._lock:
            self.fights += fights
            if self._progress:
                if self._bar is None:  # only now, so that compiling isn't timed or drawn over
                    self._bar = tqdm(
                        unit=" fights",
                        unit_scale=True,
                        delay=1,
                        mininterval=0.5 if sys.stderr.isatty() else 5,
                        leave=False,
                    )
                self._bar.set_description_str(self._label, refresh=False)
                self._bar.total = self._total and max(self._total, self.fights)
                self._bar.update(fights)

    def each[T, R](self, task: Callable[[T], R], items: Sequence[T]) -> list[R]:
        """The task's result for each item. Many small tasks run side by side, each playing on a single thread."""
        if len(items) < 2 * self.threads or hasattr(self._alone, "playing"):
            return [task(item) for item in items]

        def alone(item: T) -> R:
            self._alone.playing = True
            return task(item)

        return self._halt.together([functools.partial(alone, item) for item in items], self.threads)

    def play(self, matchups: Matchups, fights: range, *, tallies: bool = False) -> Counts:
        threads = 1 if hasattr(self._alone, "playing") else self.threads

        def really(part: Matchups, stretch: range) -> Counts:
            if not self._cluster:
                return play(
                    part, stretch, self.seed, threads=threads, tallies=tallies, progress=self._advance, halt=self._halt
                )
            return self._cluster.play(part, stretch, self.seed, tallies, -(-threads // 3), self._halt, self._advance)

        self._halt.check()
        if self.store is None:
            return really(matchups, fights)
        return self.store.play(matchups, fights, self.seed, tallies, really, self._advance)
