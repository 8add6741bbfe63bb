"""How far matchups' true scores lie apart, once each one's own luck is allowed for.

A population is a weight for each narrow range of scores. Its likelihood is that of every matchup's wins, and an
interval spans the populations that are nearly as likely as the likeliest.
"""

import bisect
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy from scipy import optimize, special

from simlab import stats

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
_PLAUSIBLE = 3.0
"""In log likelihood, below the best. The usual 1.92 covers too seldom at 0% and 100%."""
_BROAD, _NARROW, _ALIKE = 1.0, 4.0, 14.0
"""The logarithms of humps' concentrations. A narrow one has a standard deviation of up to 7 points."""
_SHARES_TRIED = 1_000
_FIRM = 1e3


def _edges(even: tuple[float, float]) -> Floats:
    """Closer together where little luck blurs a score, and where it matters on which side one lies."""
    fine = np.array([0, 1e-5, 1e-4, 1e-3, 3e-3])
    around = [end + sign * fine for end in (0, 0.5, 1, *even) for sign in (-1, 1)]
    edges = np.concatenate([np.sin(np.linspace(0, np.pi / 2, 160)) ** 2, *around])
    unique: Floats = np.unique(edges.clip(0, 1).round(9))
    return unique


class _Evidence:
    def __init__(self, outcomes: NDArray[np.int64], even: tuple[float, float]) -> None:
        # A tossed coin for each draw makes the wins binomial, with the score as their chance.
        outcomes = outcomes[np.lexsort(outcomes.T)]
        heads = np.random.default_rng(0).binomial(outcomes[:, 2], 0.5)
        results = np.column_stack([outcomes[:, 0] + heads, outcomes[:, 1] + outcomes[:, 2] - heads])
        results, self.counts = np.unique(results, axis=0, return_counts=True)
        self.edges, (wins, losses) = _edges(even), results.T[..., None]
        self.middles = (self.edges[1:] + self.edges[:-1]) / 2
        self.is_even = (self.middles > even[0]) & (self.middles < even[1])
        chances = np.diff(special.betainc(wins + 1, losses + 1, self.edges)) / np.diff(self.edges)
        self.chances = np.maximum(chances / chances.max(axis=1, keepdims=True), 1e-12)
        """Of each result, in each range."""
        self.best = self._climb(np.diff(self.edges), np.ones(len(self.middles), bool), 1, np.inf)
        self.most = self._likelihood(self.best)

    def _likelihood(self, weights: Floats) -> float:
        return float(self.counts @ np.log(self.chances @ weights))

    def _climb(self, start: Floats, part: Mask, share: float, enough: float) -> Floats:
        """The likeliest weights with that share in `part`, or the first likely `enough`, by Newton's method."""
        weights = start + 1e-3 * np.diff(self.edges)
        for ranges, total in (part, share), (~part, 1 - share):
            weights[ranges] *= total / (weights[ranges].sum() or 1)
        root, now = np.sqrt(self.counts / self.counts.sum()), self._likelihood(weights)
        wanted = np.append(2 * root, [_FIRM * share, _FIRM * (1 - share)])
        while now < enough:
            ratios = self.chances * (root / (self.chances @ weights))[:, None]
            aim = optimize.nnls(np.vstack([ratios, _FIRM * part, _FIRM * ~part]), wanted, maxiter=10_000)[0]
            steps = (weights + (aim / aim.sum() - weights) * size for size in (1, 0.9, 0.5, 0.1, 0.01))
            better, before = max(steps, key=self._likelihood), now
            if (now := self._likelihood(better)) > before:
                weights = better
            if now < before + 0.003:
                break
        return weights

    def allows(self, part: Mask, share: float) -> bool:
        """Whether the matchups in `part` may be that share of all."""
        if part.all() or not part.any():
            return share == part.all()
        least = self.most - _PLAUSIBLE
        return self._likelihood(self._climb(self.best, part, share, least)) >= least

    def simplest(self) -> Floats:
        """One score for all, or else one smooth hump, if the fights bear that out. The likeliest weights are spiky."""

        def hump(shape: Any) -> Floats:
            a, b = np.exp(shape[1]) * special.expit([shape[0], -shape[0]])
            weights: Floats = np.maximum(np.diff(special.betainc(a, b, self.edges)), 1e-300)
            return weights

        def misfit(shape: Any) -> float:
            """Where the fights are too few to tell, a broad hump is the modest guess."""
            return float(0.02 * (shape[1] - _BROAD) ** 2 - self._likelihood(hump(shape)))

        start = np.array([special.logit(np.clip(self.best @ self.middles, 1e-4, 1 - 1e-4)), _BROAD])
        fitted = optimize.minimize(misfit, start, method="Nelder-Mead", bounds=[(-15, 15), (-5, _ALIKE)]).x
        humps = [hump([fitted[0], concentration]) for concentration in (fitted[1], _NARROW, _ALIKE)]
        smooth, narrow, alike = map(self._likelihood, humps)
        # Each weight that is free to fit the luck gains up to about 1 on the true population.
        if max(smooth, alike) < self.most - _PLAUSIBLE - np.count_nonzero(self.best > 1e-3):
            return self.best
        return humps[2] if narrow < max(smooth, alike) - _PLAUSIBLE < alike else humps[0]

    def even_share(self, weights: Floats) -> float:
        return float(np.clip(weights @ self.is_even, 0, 1).round(9))


def _first(test: Callable[[int], bool], count: int) -> int:
    return bisect.bisect_left(range(count), True, key=test)


def _share_even(evidence: _Evidence, weights: Floats) -> stats.Estimate:
    value, best, shares = evidence.even_share(weights), evidence.even_share(evidence.best), _SHARES_TRIED

    def allowed(k: int) -> bool:
        return evidence.allows(evidence.is_even, k / shares)

    low = max(_first(lambda k: k >= best * shares or allowed(k), shares) - 1, 0)
    high = _first(lambda k: k > best * shares and not allowed(k), shares)
    return stats.Estimate(value, min(low / shares, value), max(high / shares, value))


def _percentile(evidence: _Evidence, weights: Floats, share: float) -> stats.Estimate:
    edges, below = evidence.edges, np.append(0, evidence.best.cumsum())
    value = float(np.interp(share, np.append(0, weights.cumsum()), edges))

    def allowed(k: int) -> bool:
        return evidence.allows(evidence.middles < edges[k], share)

    low = max(_first(lambda k: below[k] >= share or allowed(k), len(edges) - 1) - 1, 0)
    high = _first(lambda k: below[k] > share and not allowed(k), len(edges) - 1)
    return stats.Estimate(value, min(float(edges[low]), value), max(float(edges[high]), value))


def share_even(outcomes: NDArray[np.int64], even: tuple[float, float] = stats.EVEN) -> float:
    """The estimate alone."""
    evidence = _Evidence(outcomes, even)
    return evidence.even_share(evidence.simplest())


def spread(outcomes: NDArray[np.int64], even: tuple[float, float] = stats.EVEN) -> dict[str, float]:
    """`p10`, `p90` and `share_even`, with their intervals, from each matchup's wins, losses and draws."""
    evidence = _Evidence(outcomes, even)
    weights = evidence.simplest()
    columns = _percentile(evidence, weights, 0.1).named("p10") | _percentile(evidence, weights, 0.9).named("p90")
    return columns | _share_even(evidence, weights).named("share_even")
