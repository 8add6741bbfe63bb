"""Builds against each other, each pair both ways round, so that no side's advantage passes for a build's."""

import numpy as np
from numpy.typing import NDArray

from simlab import stats
from simlab.studies.lab import Lab


def each_way(fights: int) -> int:
    return -(-fights // 2)


def duels(
    lab: Lab, sheets: NDArray[np.int16], pairs: NDArray[np.int32], streams: NDArray[np.int64], fights: int
) -> NDArray[np.int64]:
    """The first of each pair's wins, losses and draws, in `fights` rounded up to an even number."""
    seats, dice = np.vstack([pairs, pairs[:, ::-1]]), np.concatenate([2 * streams, 2 * streams + 1])
    played = lab.runner.play(lab.setting.matchups(sheets, seats, 1, dice), range(each_way(fights))).outcomes
    return played[: len(pairs)] + stats.for_the_other_side(played[len(pairs) :])
