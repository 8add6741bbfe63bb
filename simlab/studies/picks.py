"""Which fight of a run is worth replaying: a typical one, a loss, the closest or the longest?"""

import numpy as np
from numpy.typing import NDArray

from simlab.engine import falls
from simlab.engine.arena import OUTCOMES
from simlab.engine.matchups import Matchups
from simlab.engine.run import play, play_singly
from simlab.errors import InputError, listed
from simlab.games.contract import Scenario
from simlab.games.loading import Source
from simlab.studies.practising import practised

PICKS = frozendict(
    typical="A typical fight",
    win="A typical win for the heroes",
    loss="A typical loss for the heroes",
    draw="A typical draw",
    closest="The closest fight",
    longest="The longest fight",
    shortest="The shortest fight",
)
AMONG = 10_000
"""Picks are made among this many fights, from the first."""
MOST_SOUGHT = 1_000_000
"""An outcome that none of those had is sought this far."""
_OUTCOME_OF = {"win": 0, "loss": 1, "draw": 2}
_SEATS_AT_ONCE = 20_000


def _each(matchups: Matchups, fights: range, seed: int) -> NDArray[np.int64]:
    """Rows of every fight's outcome, its rounds, and the HP that its winners have left."""
    matchups, parts = falls.watched(matchups), []
    size = max(_SEATS_AT_ONCE // matchups.seats.shape[1], 1)
    for first in range(0, len(fights), size):
        counts = play_singly(matchups, fights[first : first + size], seed)
        left = counts.tallies[:, :, matchups.falls_from + falls.HP].sum(axis=1) if matchups.falls_from else 0
        parts.append(np.broadcast_arrays(counts.outcomes.argmax(axis=1), counts.rounds, left))
    return np.hstack(parts)


def _nearest_the_median(among: NDArray[np.intp], *measures: NDArray[np.int64]) -> int:
    for measure in measures:
        among = among[measure[among] == np.quantile(measure[among], 0.5, method="lower")]
    return int(among[0])


def _typical(matchups: Matchups, seed: int, outcome: int | None) -> int:
    """Of the fights with that outcome, or else the commonest: of median length and then of median HP left."""
    for first in range(0, MOST_SOUGHT, AMONG):
        fights = range(first, first + AMONG)
        counts = play(matchups, fights, seed).outcomes[0]
        if counts[wanted := int(counts.argmax()) if outcome is None else outcome]:
            outcomes, rounds, left = _each(matchups, fights, seed)
            return first + _nearest_the_median(np.flatnonzero(outcomes == wanted), rounds, left)
    lacking = "is a draw" if OUTCOMES[wanted] == "draw" else f"is won by the {OUTCOMES[wanted]}"
    raise InputError(f"none of the first {MOST_SOUGHT:,} fights {lacking}", fix="pick another, such as the closest")


def pick_fight(scenario: Source | Scenario, pick: str, *, seed: int = 0) -> int:
    """The number of the fight that one of `PICKS` names, in the run with that seed."""
    if (word := str(pick).strip().lower()) not in PICKS:
        raise InputError(f"got {pick!r}", fix=f"give a fight's number, or {listed(list(PICKS), 'or')}", place="fight")
    matchups = practised(scenario, seed=seed).lineup.matchups
    if word == "typical" or word in _OUTCOME_OF:
        return _typical(matchups, seed, _OUTCOME_OF.get(word))
    if word == "closest" and not falls.has_falls(matchups):
        raise InputError("this game has no HP to tell a close fight by", fix="pick another", place="fight")
    outcomes, rounds, left = _each(matchups, range(AMONG), seed)
    if word == "closest":  # of equals the longest, and a draw only if nobody ever wins
        return int(np.lexsort([-rounds, left, outcomes == _OUTCOME_OF["draw"]])[0])
    return int(rounds.argmax() if word == "longest" else rounds.argmin())
