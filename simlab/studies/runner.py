"""Where studies get their fights played: the seed, the threads and the progress bar in one place."""

from __future__ import annotations

from dataclasses import dataclass, field
from types import TracebackType
from typing import Any, Self

from simlab.engine.run import Counts, Matchups, play
from simlab.errors import whole

MAX_SEED = 2**64 - 1
MAX_THREADS = 1_024


@dataclass
class Runner:
    seed: int = 0
    threads: int | None = None
    progress: bool = False
    fights: int = field(default=0, init=False)
    """How many it has been asked for so far."""
    _bar: Any = field(default=None, init=False)

    def __post_init__(self) -> None:
        self.seed = whole("seed", self.seed, 0, MAX_SEED)
        if self.threads is not None:
            self.threads = whole("threads", self.threads, 1, MAX_THREADS)

    def __enter__(self) -> Self:
        if self.progress:
            from tqdm.auto import tqdm

            self._bar = tqdm(unit=" fights", unit_scale=True, delay=1, mininterval=0.5, leave=False)
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        if self._bar is not None:
            self._bar.close()

    def announce(self, label: str, total: int | None = None) -> None:
        if self._bar is not None:
            self._bar.set_description(label, refresh=False)
            self._bar.total = total

    def play(self, matchups: Matchups, fights: range, *, tallies: bool = False) -> Counts:
        self.fights += len(matchups) * len(fights)
        advance = self._bar.update if self._bar is not None else lambda fights: None
        return play(matchups, fights, self.seed, threads=self.threads, tallies=tallies, progress=advance)
