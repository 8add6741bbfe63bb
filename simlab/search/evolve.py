"""Climb a noisy score over named weights, with CMA-ES."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
lazy from cmaes import SepCMA

Weights = dict[str, float]
_BOUND = 8.0


def evolve(
    start: Mapping[str, float],
    scores: Callable[[int, Sequence[Weights], Weights], NDArray[np.float64]],
    *,
    generations: int,
    population: int,
    step: float,
    seed: int,
    pull: float = 0.0,
) -> Weights:
    """`scores(generation, candidates, their centre)` plays them all on the same dice.

    `pull` is the score given up for moving one weight by 1: it keeps weights that hardly matter from drifting.
    The answer is the mean of the last quarter's centres, which is steadier than any one of them.
    """
    origin = np.array(list(start.values()))

    def named(values: NDArray[np.float64]) -> Weights:
        return dict(zip(start, np.clip(values, -_BOUND, _BOUND).round(3).tolist(), strict=True))

    search, centres = SepCMA(origin.copy(), step, population_size=population, seed=seed % 2**32), []
    for generation in range(generations):
        tried = np.array([search.ask() for _ in range(population)])
        merit = scores(generation, [named(each) for each in tried], named(search.mean))
        search.tell(list(zip(tried, pull * ((tried - origin) ** 2).sum(axis=1) - merit, strict=True)))
        centres.append(search.mean.copy())
    return named(np.mean(centres[-max(1, generations // 4) :], axis=0))
