"""95% intervals. Each function takes arrays as well as numbers."""

from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Z = 1.959963984540054
EVEN = (0.45, 0.55)
STALLS_ABOVE = 0.10
_EXACT_DIGITS = 14
"""Beyond these, a share differs from 0 or 1 by rounding alone."""


class Estimate(NamedTuple):
    value: Any
    low: Any
    high: Any

    @classmethod
    def of(cls, row: Any, name: str) -> Estimate:
        """From a table's columns, or a row's."""
        return cls(row[name], row[f"{name}_low"], row[f"{name}_high"])

    @property
    def margin(self) -> Any:
        return np.maximum(self.high - self.value, self.value - self.low)

    def named(self, name: str) -> dict[str, Any]:
        """As a table's columns."""
        return {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}

    def picked_from(self, count: int) -> Estimate:
        """A share's interval, widened to hold even if it was picked as the best of that many (Bonferroni)."""
        wider = NormalDist().inv_cdf(1 - 0.025 / count) / Z
        ends = (np.clip(self.value + wider * (end - self.value), 0, 1) for end in (self.low, self.high))
        return Estimate(self.value, *ends)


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


def results(outcomes: NDArray[np.int64], *rates: str) -> dict[str, Any]:
    """As a table's columns: the score, and any of the rates "win" and "draw"."""
    columns = score(outcomes).named("score")
    for name in rates:
        columns |= rate(outcomes[..., {"win": 0, "draw": 2}[name]], outcomes.sum(axis=-1)).named(name)
    return columns


def _unseen(count: int) -> float:
    """The share of a population that a sample of that many may well have missed altogether."""
    return Z**2 / (count + Z**2)


def mean_share(shares: NDArray[np.float64]) -> Estimate:
    """The mean, along the last axis, of independent matchups' own rates."""
    count = shares.shape[-1]
    if count == 1:
        return Estimate(shares[..., 0][()], 0.0, 1.0)
    share, low, high = _bounded(shares.mean(axis=-1), shares.var(axis=-1, ddof=1), count)
    unseen = _unseen(count)
    return Estimate(share, np.minimum(low, share * (1 - unseen)), np.maximum(high, share + (1 - share) * unseen))


def mean(values: NDArray[np.float64], reach: float = 1.0) -> Estimate:
    """The mean, along the last axis, of many independent values, such as paired differences.

    `reach` is how far from the rest a rare value could lie. The interval allows for such values though none was
    drawn, and widens where a few make up most of the spread, as Wilson's does.
    """
    count, average = values.shape[-1], values.mean(axis=-1)
    if count == 1:
        return Estimate(average, average - np.inf, average + np.inf)
    apart = values - average[..., None]
    squares = (apart**2).sum(axis=-1)
    skew = (apart**3).sum(axis=-1) / np.maximum(squares, 1e-12)
    half = np.maximum(Z * np.sqrt((squares / (count - 1) + (Z * skew) ** 2 / count) / count), reach * _unseen(count))
    return Estimate(average, average - half, average + half)


def verdict(heroes_score: float, draws: float, even: tuple[float, float] = EVEN) -> str:
    if draws > STALLS_ABOVE:
        return "stalls"
    return (
        "favours the villains" if heroes_score < even[0] else "favours the heroes" if heroes_score > even[1] else "even"
    )


def rounded(value: float, digits: int) -> float:
    """With more digits where it would otherwise become 0 or 1, and so pass for a certainty."""
    while digits < _EXACT_DIGITS and round(value, digits) in (0, 1):
        digits += 1
    return round(value, digits)


def percent(share: float, digits: int = 0) -> str:
    """Never rounded to a certainty."""
    text = f"{share:.{digits}%}"
    if 0 < round(share, _EXACT_DIGITS) < 1 and float(text[:-1]) in (0, 100):
        return f"under {10**-digits:g}%" if share < 0.5 else f"over {100 - 10**-digits:g}%"
    return text


def interval(low: float, high: float, digits: int = 0) -> str:
    """As in "99.2% to 99.98%": an end gets the digits that it needs to differ from a certainty."""

    def written(share: float) -> str:
        return np.format_float_positional(round(100 * rounded(share, digits + 2), 12), min_digits=digits).rstrip(".")

    return f"{written(low)}% to {written(high)}%"
