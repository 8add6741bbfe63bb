"""Who goes down in a scenario's fights and when, and what the winners have left: the engine's tallies, as rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from simlab import stats
from simlab.engine import falls
from simlab.engine.arena import OUTCOMES
from simlab.engine.matchups import Counts
from simlab.games.contract import Lineup

type Rows = list[dict[str, Any]]
_RATE = "rate", "rate_low", "rate_high"
COLUMNS = {
    "downs": ("side", "name", "anyone", *_RATE, "median_round"),
    "downs_by_round": ("side", "name", "anyone", "round", *_RATE),
    "standing": ("side", "standing", *_RATE),
    "after_win": ("side", "name", "anyone", "standing", "standing_low", "standing_high", "hp", "hp_low", "hp_high"),
}
"""Of each table. They are there even if it has no rows."""


class _Side(NamedTuple):
    name: str
    anyone: str
    names: list[str]
    tallies: NDArray[np.int64]
    wins: int


def plain(estimate: stats.Estimate, name: str) -> dict[str, float]:
    return {key: float(value) for key, value in estimate.named(name).items()}


def _mean(total: float, squares: float, count: int) -> stats.Estimate:
    """Of values from 0 up. One more value of 0 keeps a few that are alike from claiming certainty."""
    mean = total / count
    half = stats.Z * np.sqrt(max(squares - total**2 / (count + 1), 0)) / count
    return stats.Estimate(mean, max(mean - half, 0), mean + half)


@dataclass(frozen=True)
class Falls:
    lineup: Lineup
    counts: Counts

    def _sides(self) -> Iterator[_Side]:
        heroes, tallies = self.lineup.matchups.heroes, self.counts.tallies[0, :, -falls.COLUMNS :]
        for k, (anyone, seats) in enumerate({"Any hero": slice(heroes), "Any villain": slice(heroes, None)}.items()):
            wins = int(self.counts.outcomes[0, k])
            yield _Side(OUTCOMES[k], anyone, list(self.lineup.names[seats]), tallies[seats], wins)

    def _by_round(self) -> Iterator[tuple[dict[str, Any], NDArray[np.int64]]]:
        for side in self._sides():
            firsts = side.tallies[:, falls.FALLS_FIRST_IN :].sum(axis=0)
            yield {"side": side.name, "name": side.anyone, "anyone": True}, firsts
            for name, counts in zip(side.names, side.tallies[:, falls.FALLS_IN : falls.FALLS_FIRST_IN], strict=True):
                yield {"side": side.name, "name": name, "anyone": False}, counts

    def _rate(self, count: ArrayLike) -> dict[str, float]:
        return plain(stats.rate(count, self.counts.outcomes.sum()), "rate")

    def downs(self) -> Rows:
        rows = []
        for who, counts in self._by_round():
            median = int(np.searchsorted(counts.cumsum(), counts.sum() / 2)) + 1 if counts.any() else None
            rows.append(who | self._rate(counts.sum()) | {"median_round": median})
        return rows

    def downs_by_round(self) -> Rows:
        last = min(int(np.flatnonzero(self.counts.lengths)[-1]), falls.ROUNDS)
        return [who | {"round": k + 1} | self._rate(counts[k]) for who, counts in self._by_round() for k in range(last)]

    def standing(self) -> Rows:
        rows: Rows = []
        for side in (side for side in self._sides() if side.wins):
            counts = side.tallies[:, falls.SO_MANY_STAND]
            rows += [
                {"side": side.name, "standing": standing, **plain(stats.rate(count, side.wins), "rate")}
                for standing, count in enumerate([side.wins - counts.sum(), *counts])
                if standing or count  # in some games, a side can win as its last fighter falls
            ]
        return rows

    def after_win(self) -> Rows:
        rows: Rows = []
        for side in (side for side in self._sides() if side.wins):
            tallies, sizes = side.tallies.T.astype(float), np.arange(1, len(side.names) + 1)
            high, mixed, low = tallies[[falls.HIGH_SQUARED, falls.HIGH_BY_LOW, falls.LOW_SQUARED]]
            squares = (high * falls.HP_BASE + 2 * mixed) * falls.HP_BASE + low
            hps = [_mean(*each, side.wins) for each in zip(tallies[falls.HP], squares, strict=True)]
            many = _mean(tallies[falls.SO_MANY_STAND] @ sizes, tallies[falls.SO_MANY_STAND] @ sizes**2, side.wins)
            many = many._replace(high=min(many.high, len(sizes)))
            # The ends of the fighters' intervals add up to one that holds however their HP go together.
            whole = f"All the {side.name}", True, many, stats.Estimate(*np.sum(hps, axis=0))
            stand = (stats.rate(count, side.wins) for count in tallies[falls.STANDS])
            rows += [
                {"side": side.name, "name": name, "anyone": anyone, **plain(up, "standing"), **plain(hp, "hp")}
                for name, anyone, up, hp in [whole, *zip(side.names, [False] * len(sizes), stand, hps, strict=True)]
            ]
        return rows
