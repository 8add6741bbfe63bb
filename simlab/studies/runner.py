"""Where studies get their fights played: the seed, threads or a cluster, the store, progress and cancelling."""

import functools
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from types import TracebackType
from typing import Any, Self, TypedDict

lazy from tqdm.auto import tqdm

from simlab.engine.cluster import Cluster
from simlab.engine.matchups import Counts, Matchups
from simlab.engine.network import Network
from simlab.engine.run import Halt, cores, play
from simlab.engine.store import Store
from simlab.errors import InputError, whole
from simlab.players.learned import taught

MAX_SEED = 2**64 - 1
MAX_THREADS = 1_024
Progress = Callable[[str, int, int | None], object]
"""Given what is being done, the fights so far, and their total if that is known."""
Cancel = Callable[[], object]


class Cancelled(Exception):
    """A call's `cancel` returned true. Counts that were finished stay stored, and no report is written."""


def check_cancel(cancel: Cancel | None) -> None:
    if cancel is not None and cancel():
        raise Cancelled("the run was cancelled")


class _Bar:
    def __init__(self) -> None:
        self._bar: Any = None

    @staticmethod
    def is_seen() -> bool:
        """In a terminal or a notebook, but not in a pipe or a log."""
        return sys.stderr is not None and (sys.stderr.isatty() or type(sys.stderr).__module__.startswith("ipykernel"))

    def __call__(self, doing: str, done: int, total: int | None) -> None:
        if self._bar is None:  # only now, so that compiling isn't timed or drawn over
            self._bar = tqdm(unit=" fights", unit_scale=True, delay=1, mininterval=0.5, leave=False)
        self._bar.set_description_str(doing, refresh=False)
        self._bar.total = total
        self._bar.update(done - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


class Where(TypedDict, total=False):
    """How fights get played. Only `practice` can change a result."""

    practice: int | None
    """Millions of turns for `auto` to practise first. Without this, it practises on new material alone."""
    threads: int | None
    scheduler: Any
    """A Dask scheduler's address, or a `distributed.Client`."""
    store: bool
    """False neither reads nor saves stored counts."""
    progress: bool | Progress
    """True shows a bar."""
    cancel: Cancel | None
    """Asked between batches of fights. Once it returns true, the call raises `Cancelled`."""


class Runner:
    def __init__(
        self,
        seed: int = 0,
        threads: int | None = None,
        scheduler: Any = None,
        store: bool = True,
        progress: bool | Progress = False,
        cancel: Cancel | None = None,
        practice: int | None = None,
    ) -> None:
        self.seed = whole("seed", seed, 0, MAX_SEED)
        self.threads = cores() if threads is None else whole("threads", threads, 1, MAX_THREADS)
        if cancel is not None and not callable(cancel):
            raise InputError("cancel: give a function that returns true to stop, such as an Event's is_set")
        self.store = Store() if store else None
        self.practice = practice
        self.network: Network | None = None
        """What `auto` has learned for this run."""
        self.fights = 0
        """How many it has been asked for so far, stored or not."""
        self._cluster = None if scheduler is None else Cluster(scheduler)
        if self._cluster:
            self.threads = 3 * self._cluster.threads  # tasks queue at each worker while others travel
        self._halt, self._lock, self._alone = Halt(), threading.Lock(), threading.local()
        self._bar, self.cancel, self._label = _Bar(), cancel, "Playing"
        self._progress = progress if callable(progress) else self._bar if progress and _Bar.is_seen() else None
        self._total: int | None = None
        self._stopped_by: Exception | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self._bar.close()
        if self._cluster:
            self._cluster.close()
        if self._stopped_by is not None and self._stopped_by is not error:
            raise self._stopped_by from None  # rather than the interruption of another thread

    def announce(self, label: str, total: int | None = None) -> None:
        """`total` is the number of fights that the whole job should come to."""
        self._label, self._total = label, total

    def _advance(self, fights: int) -> None:
        with self._lock:
            self._halt.check()
            self.fights += fights
            try:
                if self._progress and fights:
                    self._progress(self._label, self.fights, self._total and max(self._total, self.fights))
                check_cancel(self.cancel)
            except Exception as error:
                self._stopped_by, self._halt.flag[0] = error, True
                raise

    def each[T, R](self, task: Callable[[T], R], items: Sequence[T]) -> list[R]:
        """The task's result for each item. Many small tasks run side by side, each playing on a single thread."""
        if len(items) < 2 * self.threads or hasattr(self._alone, "playing"):
            return [task(item) for item in items]

        def alone(item: T) -> R:
            self._alone.playing = True
            return task(item)

        return self._halt.together([functools.partial(alone, item) for item in items], self.threads)

    @contextmanager
    def aside(self, label: str) -> Iterator[None]:
        """Fights played inside are no part of the answer."""
        before = self._label, self._total, self.fights
        self.announce(label)
        yield
        self._label, self._total, self.fights = before

    def play_afresh(self, matchups: Matchups, fights: range, tallies: bool) -> Counts:
        threads = 1 if hasattr(self._alone, "playing") else self.threads
        if self._cluster:
            tasks = -(-threads // 3)
            return self._cluster.play(matchups, fights, self.seed, tallies, tasks, self._halt, self._advance)
        return play(
            matchups, fights, self.seed, threads=threads, tallies=tallies, progress=self._advance, halt=self._halt
        )

    def play(self, matchups: Matchups, fights: range, *, tallies: bool = False) -> Counts:
        self._advance(0)
        matchups = taught(matchups, self.network) if self.network else matchups
        if self.store is None:
            return self.play_afresh(matchups, fights, tallies)
        afresh = functools.partial(self.play_afresh, tallies=tallies)
        return self.store.play(matchups, fights, self.seed, tallies, afresh, self._advance)
