"""95% intervals. Each function takes arrays as well as numbers."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Z = 1.959963984540054
EVEN = (0.45, 0.55)
STALLS_ABOVE = 0.10


class Estimate(NamedTuple):
    value: Any
    low: Any
    high: Any

    @property
    def margin(self) -> Any:
        return np.maximum(self.high - self.value, self.value - self.low)

    def named(self, name: str) -> dict[str, Any]:
        """As a table's columns."""
        return {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}


def _wilson(share: Any, trials: Any) -> Estimate:
    centre = (share + Z**2 / (2 * trials)) / (1 + Z**2 / trials)
    half = Z * np.sqrt(share * (1 - share) / trials + Z**2 / (4 * trials**2)) / (1 + Z**2 / trials)
    return Estimate(share, np.clip(centre - half, 0, share), np.clip(centre + half, share, 1))


def rate(hits: ArrayLike, trials: ArrayLike) -> Estimate:
    """A share of independent trials, by Wilson's interval, which holds near 0 and 1 too."""
    trials = np.asarray(trials, float)
    return _wilson(np.asarray(hits) / trials, trials)


def _bounded(share: Any, variance: Any, trials: Any) -> Estimate:
    """The mean of values from 0 to 1: Wilson's interval, for as many coin tosses as would be that precise."""
    coin = share * (1 - share)
    # One more value that is as noisy as a coin keeps a sample with no spread from claiming certainty.
    variance = (variance * trials + coin) / (trials + 1)
    return _wilson(share, trials * np.divide(coin, variance, out=np.ones_like(coin), where=variance > 0))


def for_the_other_side(outcomes: NDArray[np.int64]) -> NDArray[np.int64]:
    """With wins and losses swapped."""
    return outcomes[..., [1, 0, 2]]


def score_of(outcomes: NDArray[np.int64]) -> NDArray[np.float64]:
    """Wins plus half the draws, as a share. The last axis holds wins, losses and draws."""
    score: NDArray[np.float64] = (outcomes[..., 0] + outcomes[..., 2] / 2) / outcomes.sum(axis=-1)
    return score


def score(outcomes: NDArray[np.int64]) -> Estimate:
    """The score of one matchup's independent fights."""
    fights, share = outcomes.sum(axis=-1).astype(float), np.asarray(score_of(outcomes))
    return _bounded(share[()], np.maximum(share * (1 - share) - outcomes[..., 2] / fights / 4, 0), fights)


def mean_share(shares: NDArray[np.float64]) -> Estimate:
    """The mean, along the last axis, of independent matchups' own rates."""
    count = shares.shape[-1]
    if count == 1:
        return Estimate(shares[..., 0][()], 0.0, 1.0)
    return _bounded(shares.mean(axis=-1), shares.var(axis=-1, ddof=1), count)


def mean(values: NDArray[np.float64], grain: float = 0.0) -> Estimate:
    """The mean, along the last axis, of many independent values, such as paired differences.

    `grain` is the least by which one could differ. It keeps a sample with no spread from claiming certainty.
    """
    count, average = values.shape[-1], values.mean(axis=-1)
    half = Z * np.sqrt((values.var(axis=-1, ddof=1) + 2 * grain**2 / count) / count) if count > 1 else np.inf
    return Estimate(average, average - half, average + half)


def verdict(heroes_score: float, draws: float, even: tuple[float, float] = EVEN) -> str:
    if draws > STALLS_ABOVE:
        return "stalls"
    return (
        "favours the villains" if heroes_score < even[0] else "favours the heroes" if heroes_score > even[1] else "even"
    )


def spread(scores: NDArray[np.float64], even: tuple[float, float] = EVEN) -> dict[str, float]:
    """How far matchups' own scores lie apart. Each needs enough fights for its luck to be small beside that."""
    low, high = np.quantile(scores, [0.1, 0.9])
    share_even = rate(np.count_nonzero((scores >= even[0]) & (scores <= even[1])), len(scores)).named("share_even")
    return {"p10": float(low), "p90": float(high), **{name: float(value) for name, value in share_even.items()}}
