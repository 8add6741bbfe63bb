"""Differential evolution over whole numbers. It crosses ridges and follows valleys that stop steps along one axis."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

Point = tuple[int, ...]
_BIRDS = 30


class Flock:
    def __init__(self, ranges: Sequence[tuple[int, int]], seed: int) -> None:
        self.rng, self.turn = np.random.default_rng(seed), 0
        self.least, self.most = np.array(ranges).T
        self.places = self.rng.uniform(self.least - 0.5, self.most + 0.5, (_BIRDS, len(ranges)))
        self.costs = np.full(_BIRDS, np.inf)
        self.trials: list[tuple[int, NDArray[np.float64], Point]] = []

    def ask(self) -> Point:
        bird, self.turn = self.turn % _BIRDS, self.turn + 1
        place = self.places[bird]
        if self.turn > _BIRDS:
            leader = self.places[self.rng.choice(self.costs.argsort(kind="stable")[: _BIRDS // 3])]
            a, b = self.places[self.rng.choice(_BIRDS, 2, replace=False)]
            place = place + self.rng.uniform(0.4, 1) * (leader - place + a - b)
            place = np.clip(place, self.least - 0.49, self.most + 0.49)
        self.trials.append((bird, place, tuple(np.clip(place.round(), self.least, self.most).astype(int).tolist())))
        return self.trials[-1][2]

    def tell(self, cost: Callable[[Point], float]) -> None:
        for bird, place, point in self.trials:
            if cost(point) <= self.costs[bird]:
                self.places[bird], self.costs[bird] = place, cost(point)
        self.trials.clear()
