"""Successive halving: drop the weak candidates early, and spend their fights on the rest."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.intp]
Outcomes = NDArray[np.int64]
_CUT = 3


def race(
    count: int,
    play: Callable[[Numbers, int], Outcomes],
    merit: Callable[[Outcomes], NDArray[np.float64]],
    budget: int,
    finalists: int = 1,
) -> Numbers:
    """All the candidates' numbers, best first: by how long each lasted, and then by its merit.

    `play(numbers, fights)` gives each of them about that many new fights, all on the same dice.
    """
    rounds = 1 + max(0, math.ceil(math.log(count / (_CUT * finalists), _CUT)))
    order, alive, totals = np.arange(count), count, np.zeros((count, 3), np.int64)
    for _ in range(rounds):
        running = order[:alive]
        totals[running] += play(running, max(1, budget // (rounds * alive)))
        order[:alive] = running[np.argsort(-merit(totals[running]), kind="stable")]
        alive = min(alive, max(finalists, -(-alive // _CUT)))
    return order
