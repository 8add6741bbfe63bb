"""What will players settle on? Grow a pool of duellists by best replies, until no reply gains on its equilibrium."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pydantic import Field
from scipy.optimize import linprog

from simlab import stats
from simlab.errors import InputError
from simlab.files import merged
from simlab.games.cells import Cell, Group, Measure, fixed
from simlab.games.rosters import records
from simlab.search.best import Breeder, Row, as_roster, kind_of
from simlab.search.budget import Budget, Search
from simlab.studies.about import about, builds_in_words
from simlab.studies.lab import Lab

USUAL_FIGHTS = 60_000_000
_MOST_SEARCHES, _REPLIES_A_SEARCH = 40, 5
_FAILURES_TO_STOP = 2
"""One search can miss a reply."""
_LEAST_WEIGHT = 0.005


def equilibrium(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    """The mix of rows that scores most against its worst column."""
    count = len(scores)
    solved = linprog(
        np.append(np.zeros(count), -1),
        A_ub=np.column_stack([-scores.T, np.ones(count)]),
        b_ub=np.zeros(count),
        A_eq=np.append(np.ones(count), 0)[None],
        b_eq=[1],
    )
    shares = np.asarray(solved.x)[:count]
    shares[shares < _LEAST_WEIGHT] = 0
    weights: NDArray[np.float64] = (shares / shares.sum()).round(4)
    return weights


class _Pool:
    """Builds, and how each has fared against each other one."""

    def __init__(self, lab: Lab, fights: int) -> None:
        self.lab, self.fights = lab, fights
        self.rows: list[Row] = []
        self.outcomes = np.zeros((0, 0, 3), np.int64)

    def add(self, rows: Sequence[Row]) -> None:
        known = len(self.rows)
        self.rows += [row for row in rows if row not in self.rows]
        if (count := len(self.rows)) == known:
            return
        sheets = self.lab.setting.sheets(pd.DataFrame(self.rows), villains=False, foes=np.ones(count, np.int64))
        pairs = np.array([(new, old) for new in range(known, count) for old in range(new + 1)], np.int32)
        streams = self.lab.first - 1 - pairs @ np.array([2**16, 1])
        played = self.lab.runner.play(self.lab.setting.matchups(sheets, pairs, 1, streams), range(self.fights)).outcomes
        self.lab.count(("pool", self.lab.first, self.rows), len(pairs) * self.fights)
        self.outcomes = np.pad(self.outcomes, [(0, count - known), (0, count - known), (0, 0)])
        self.outcomes[pairs[:, 0], pairs[:, 1]] += played
        self.outcomes[pairs[:, 1], pairs[:, 0]] += stats.for_the_other_side(played)

    def mix(self) -> list[Row]:
        """The builds of its equilibrium with their weights, the most played first."""
        weights = equilibrium(stats.score_of(self.outcomes))
        return [self.rows[k] | {"weight": float(weights[k])} for k in np.argsort(-weights, kind="stable") if weights[k]]


class Settled(NamedTuple):
    mix: list[Row]
    gain: stats.Estimate
    """What the best reply found gains on the mix, on fresh dice."""
    tried: int


def settle(lab: Lab, among: Mapping[str, Any], fights: int = USUAL_FIGHTS, tolerance: float = 0.02) -> Settled:
    """It leaves two searches' share of the budget, for the caller to score the mix with."""
    if not lab.game.symmetric:
        raise InputError(f"in {lab.game.system} the two sides play by different rules, so it has no metagame; use best")
    breeder, spent = Breeder(lab, among), lab.fights
    share = fights // int(np.clip(fights // 500_000, 8, _MOST_SEARCHES))
    pool = _Pool(breeder.lab, max(100, share // 200))
    pool.add(breeder.search(Cell([Group()], [Group()]), share, 2 * _REPLIES_A_SEARCH))
    failures = 0
    while True:
        foes = [Group(builds={"roster": pool.mix()})]
        replies = breeder.search(Cell([Group()], foes), share * 3 // 4, _REPLIES_A_SEARCH, pool.rows)
        fresh = lab.within(share // 50).measure([Measure({}, Cell([fixed(r)], foes), headline=True) for r in replies])
        gains = fresh[["score", "score_low", "score_high"]] - 0.5
        best = stats.Estimate(*gains.iloc[int(gains["score"].argmax())])
        failures = failures + 1 if best.value <= tolerance else 0
        if failures == _FAILURES_TO_STOP or lab.fights - spent + 3 * share > fights:
            return Settled(pool.mix(), best, len(pool.rows))
        if not failures:
            pool.add([reply for reply, gain in zip(replies, gains["score_low"], strict=True) if gain > 0])


class Metagame(Search):
    fights: Budget = USUAL_FIGHTS
    among: dict[str, Any] = Field(default_factory=dict)
    tolerance: float = Field(default=2, gt=0, le=50)
    """In points: stop once no reply gains more."""

    def about(self, lab: Lab) -> dict[str, Any]:
        space = merged(lab.game.search_space, self.among)
        drawn = records(lab.casting.builds({}, Group(builds=space), (0, 0, 0, 0)))
        options = {option for row in drawn for cell in kind_of(row) for option in cell.split(", ")}
        return about(lab) | {
            "builds": f"searched among {builds_in_words(lab, space)}",
            "options": sorted(options - set(lab.setting.unplayed())),
            "unplayed": list(lab.setting.unplayed()),
            "tolerance": self.tolerance / 100,
        }

    def run(self, lab: Lab) -> pd.DataFrame:
        """A row for each build of the mix against each, on fresh dice. `reply_gain` is the last best reply's."""
        mix, gain, tried = settle(lab, self.among, self.fights, self.tolerance / 100)
        unweighted = [{key: cell for key, cell in row.items() if key != "weight"} for row in mix]
        builds = as_roster(lab, unweighted, "Build").assign(weight=[row["weight"] for row in mix])
        again = _Pool(lab, int(np.clip(self.fights // (10 * len(mix) ** 2), 100, 40_000)))
        again.add(unweighted)
        rows, foes = np.array(list(itertools.product(range(len(mix)), repeat=2))).T
        outcomes = again.outcomes[rows, foes]
        fights = outcomes.sum(axis=1)
        results = {"foe": builds["name"].to_numpy()[foes], **stats.score(outcomes).named("score")}
        results |= stats.rate(outcomes[:, 2], fights).named("draw") | gain.named("reply_gain")
        return builds.take(rows).reset_index(drop=True).assign(**results, pool=tried, fights=fights // 2)
