"""Differential evolution over whole numbers. It crosses ridges and follows valleys that stop steps along one axis."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

Point = tuple[int, ...]
_MEMBERS = 30


class DifferentialEvolution:
    def __init__(self, ranges: Sequence[tuple[int, int]], seed: int) -> None:
        self.rng, self.turn = np.random.default_rng(seed), 0
        self.least, self.most = np.array(ranges).T
        self.places = self.rng.uniform(self.least - 0.5, self.most + 0.5, (_MEMBERS, len(ranges)))
        self.costs = np.full(_MEMBERS, np.inf)
        self.trials: list[tuple[int, NDArray[np.float64], Point]] = []

    def ask(self) -> Point:
        member, self.turn = self.turn % _MEMBERS, self.turn + 1
        place = self.places[member]
        if self.turn > _MEMBERS:
            leader = self.places[self.rng.choice(self.costs.argsort(kind="stable")[: _MEMBERS // 3])]
            a, b = self.places[self.rng.choice(_MEMBERS, 2, replace=False)]
            place = place + self.rng.uniform(0.4, 1) * (leader - place + a - b)
            place = np.clip(place, self.least - 0.49, self.most + 0.49)
        self.trials.append((member, place, tuple(np.clip(place.round(), self.least, self.most).astype(int).tolist())))
        return self.trials[-1][2]

    def tell(self, cost: Callable[[Point], float]) -> None:
        for member, place, point in self.trials:
            if cost(point) <= self.costs[member]:
                self.places[member], self.costs[member] = place, cost(point)
        self.trials.clear()
