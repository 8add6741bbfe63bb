"""What will players settle on? Grow a pool of duellists by best replies, until no reply gains on its equilibrium."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pydantic import Field
lazy from scipy.optimize import linprog

from simlab import stats
from simlab.errors import InputError, listed
from simlab.files import merged
from simlab.games.measures import Group, Population
from simlab.games.tables import records
from simlab.search.best import BuildSearch, Row, as_roster, kind_of, own_columns
from simlab.search.budget import Budget, Search
from simlab.sections import Section, Table, words
from simlab.sections.charts import matrix_chart
from simlab.sections.words import counted, percent
from simlab.studies.about import about, builds_in_words
from simlab.studies.duels import duels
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


def _played(lab: Lab, rows: Sequence[Row], pairs: NDArray[np.int32], dice: int, fights: int) -> NDArray[np.int64]:
    """Each number of `dice` gives other fights."""
    sheets = lab.setting.sheets(pd.DataFrame(rows), villains=False, foes=np.ones(len(rows), np.int64))
    outcomes = duels(lab, sheets, pairs, -1 - lab.first - dice * 2**28 - pairs @ np.array([2**14, 1]), fights)
    lab.count(("duels", lab.first, dice, rows), int(outcomes.sum()))
    return outcomes


def _unweighted(mix: Sequence[Row]) -> list[Row]:
    return [{key: value for key, value in row.items() if key != "weight"} for row in mix]


def gain_on(mix: Sequence[Row], reply: Row, lab: Lab, dice: int, fights: int) -> stats.Estimate:
    """How far a build's score against the mix lies above a half, from about that many fights."""
    weights = np.array([row["weight"] for row in mix])
    weights, pairs = weights / weights.sum(), np.array([(0, k + 1) for k in range(len(mix))], np.int32)
    scores = stats.score(_played(lab, [reply, *_unweighted(mix)], pairs, dice, max(100, fights // len(mix))))
    gain, margin = weights @ scores.value - 0.5, np.linalg.norm(weights * scores.margin)
    return stats.Estimate(gain, gain - margin, gain + margin)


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
        pairs = np.array([(new, old) for new in range(known, count) for old in range(new + 1)], np.int32)
        played = _played(self.lab, self.rows, pairs, 0, self.fights)
        self.outcomes = np.pad(self.outcomes, [(0, count - known), (0, count - known), (0, 0)])
        self.outcomes[pairs[:, 1], pairs[:, 0]] = stats.for_the_other_side(played)
        self.outcomes[pairs[:, 0], pairs[:, 1]] = played

    def mix(self) -> list[Row]:
        """The builds of its equilibrium with their weights, the most played first."""
        scores = stats.score_of(self.outcomes)
        np.fill_diagonal(scores, 0.5)
        weights = equilibrium(scores)
        return [self.rows[k] | {"weight": float(weights[k])} for k in np.argsort(-weights, kind="stable") if weights[k]]


class Settled(NamedTuple):
    mix: list[Row]
    gain: stats.Estimate
    """What the best reply found gains on the mix, on dice that had no part in choosing it."""
    tried: int
    settled: bool


def settle(lab: Lab, among: Mapping[str, Any], fights: int = USUAL_FIGHTS, tolerance: float = 0.02) -> Settled:
    """It leaves two searches' share of the budget, for the caller to score the mix with."""
    if not lab.game.symmetric:
        raise InputError(f"in {lab.game.system} the two sides play by different rules, so it has no metagame; use best")
    build_search, spent = BuildSearch(lab, among), lab.fights
    share = fights // int(np.clip(fights // 500_000, 8, _MOST_SEARCHES))
    pool = _Pool(build_search.lab, max(100, share // 200))
    pool.add(build_search.search(Population([Group()], [Group()]), share, 2 * _REPLIES_A_SEARCH))
    failures, dice, each = 0, itertools.count(1), share // 30
    while True:
        mix = pool.mix()
        duel = Population([Group()], [Group(builds={"roster": mix})])
        replies = build_search.search(duel, share * 3 // 4, _REPLIES_A_SEARCH, pool.rows)
        gains = [gain_on(mix, reply, build_search.lab, next(dice), each) for reply in replies]
        best = int(np.argmax([gain.value for gain in gains]))
        failures = failures + 1 if gains[best].value <= tolerance else 0
        if (settled := failures == _FAILURES_TO_STOP) or lab.fights - spent + 3 * share > fights:
            return Settled(mix, gain_on(mix, replies[best], lab, 1, 4 * each), len(pool.rows), settled)
        if not failures:
            pool.add([reply for reply, gain in zip(replies, gains, strict=True) if gain.low > 0])


def _section(table: pd.DataFrame) -> Section:
    mix = table.drop_duplicates("name")
    first, about = mix.iloc[0], table.attrs
    title = (
        f"Players who duel to win would settle on {counted(len(mix), 'build')}; "
        f"{percent(first['weight'])} would pick {first['build']}"
    )
    settled = "The search has settled" if first["settled"] else "The budget ran out before the search settled"
    reply = (
        "the best new build that it found against this mix beats an even score by "
        f"{words.gain(first, 'reply_gain')} points"
    )
    findings = [f"{title}.", f"{settled}: after {first['pool']} contenders, {reply}."]
    draws = (table["draw"] * table["weight"] * table["foe"].map(mix.set_index("name")["weight"])).sum()
    stalls = ", so it stalls" if draws > stats.STALLS_ABOVE else ""
    findings.append(f"{words.sentence(percent(draws))} of the fights within the mix are draws{stalls}.")
    taken = {
        option for cell in own_columns(mix).drop(columns="name").to_numpy().ravel() for option in str(cell).split(", ")
    }
    if unused := [option for option in about["options"] if option not in taken]:
        findings.append(
            f"No build in the mix takes {listed(unused, 'or')}. That is about duels between the strongest "
            "builds on this field alone; other fights may favour them."
        )
    if about["unplayed"]:
        findings.append(f"With no combat rules, {listed(about['unplayed'])} can't be judged.")

    def countered_by(row: words.Row) -> str:
        foes = table[(table["name"] == row["name"]) & (table["score_high"] < words.band(table)[0])].sort_values("score")
        return listed(f"{foe['foe']} ({percent(1 - foe['score'])})" for foe in foes[:3].to_dict("records")) or "none"

    columns = {"Name": "name", "Build": "build", "Share": lambda row: percent(row["weight"], 1)}
    note = "A counter is a build of the mix that clearly beats it, with that build's score."
    labels = [f"{k}. {build}" for k, build in enumerate(mix["build"], 1)]
    files = {"metagame-roster.csv": own_columns(mix)}
    chart = matrix_chart("metagame-matrix", title, table, list(mix["name"]), labels)
    builds = Table.of("The mix", mix, columns | {"Countered by": countered_by}, note)
    return Section("The metagame", findings, [chart], [builds], files)


class Metagame(Search):
    """The mix of duellists that no reply gains on, and its matchups."""

    kind = "metagame"
    section = _section
    heeds = ("builds", "precision", "headline_precision")
    fights: Budget = USUAL_FIGHTS
    among: dict[str, Any] = Field(default_factory=dict)
    tolerance: float = Field(default=2, gt=0, le=50)
    """In points: stop once no reply gains more."""

    def about(self, lab: Lab) -> dict[str, Any]:
        space = merged(lab.game.search_space, self.among)
        drawn = records(lab.sampler.builds({}, Group(builds=space), (0, 0, 0, 0)))
        options = {option for row in drawn for listing in kind_of(row) for option in listing.split(", ")}
        return about(lab) | {
            "builds": f"searched among {builds_in_words(lab, space)}",
            "options": sorted(options - set(lab.setting.unplayed())),
            "unplayed": list(lab.setting.unplayed()),
            "tolerance": self.tolerance / 100,
        }

    def run(self, lab: Lab) -> pd.DataFrame:
        """A row for each build of the mix against each, on fresh dice. `reply_gain` is the last best reply's."""
        mix, gain, tried, settled = settle(lab, self.among, self.fights, self.tolerance / 100)
        unweighted = _unweighted(mix)
        builds = as_roster(lab, unweighted, "Build").assign(weight=[row["weight"] for row in mix])
        again = _Pool(lab, int(np.clip(self.fights // (10 * len(mix) ** 2), 100, 40_000)))
        again.add(unweighted)
        rows, foes = np.array(list(itertools.product(range(len(mix)), repeat=2))).T
        outcomes = again.outcomes[rows, foes]
        fights = outcomes.sum(axis=1)
        results = {
            "foe": builds["name"].to_numpy()[foes],
            **stats.results(outcomes, "draw"),
            **gain.named("reply_gain"),
        }
        return builds.take(rows).reset_index(drop=True).assign(**results, pool=tried, settled=settled, fights=fights)
