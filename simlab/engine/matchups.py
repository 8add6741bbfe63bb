"""What the engine is asked to play, and the counts that it gives back."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simlab.engine.arena import OUTCOMES, Ruleset
from simlab.engine.rules import mistake

ROUNDS, SQUARED_ROUNDS, COUNT_COLUMNS = range(len(OUTCOMES), len(OUTCOMES) + 3)
MAX_FIGHTS = 10**12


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
    falls_from: int = 0
    """The first of the columns that `falls.watched` adds, or 0."""
    learned: Any = ()

    @property
    def books(self) -> tuple[Any, Any]:
        return self.rules, self.learned

    def __len__(self) -> int:
        return len(self.seats)

    def __getitem__(self, rows: slice | NDArray[Any]) -> Matchups:
        return replace(self, seats=self.seats[rows], streams=self.streams[rows])

    def with_streams(self, streams: NDArray[np.int64]) -> Matchups:
        return replace(self, streams=streams)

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


def check_ending(matchups: Matchups, outcome: int, rounds: int) -> None:
    if not (0 <= outcome < len(OUTCOMES) and 0 <= rounds <= matchups.longest):
        fix = f"end each with an outcome from 0 to {len(OUTCOMES) - 1}, by round {matchups.longest:,}"
        raise mistake(f"a fight ended in round {rounds:,} with outcome {outcome}", fix, matchups.ruleset.home)
