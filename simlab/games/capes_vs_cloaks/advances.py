"""Strong advances, for a build that doesn't list its own."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from simlab.games.capes_vs_cloaks.house_rules import HouseRules
from simlab.games.capes_vs_cloaks.roster import Roster


def with_strong_advances(roster: Roster, rules: HouseRules, unlisted: NDArray[np.bool_]) -> Roster:
    advances = roster.advances.copy()
    advances[unlisted, 3] = roster.level[unlisted]
    return replace(roster, advances=advances)
