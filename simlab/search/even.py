"""Which villains give this party the fight that the GM wants?"""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pydantic import Field

from simlab import stats
from simlab.engine.arena import DRAW
from simlab.engine.matchups import Matchups
from simlab.errors import InputError
from simlab.files import merged, to_toml
from simlab.games.loading import load
from simlab.games.measures import MAX_FIGHTERS, Group, Population
from simlab.search.best import as_groups
from simlab.search.budget import Budget, Search
from simlab.search.race import Numbers, Outcomes, race
from simlab.sections import Section, Table, words
from simlab.sections.charts import RATES, scores_chart
from simlab.sections.words import counted, percent
from simlab.studies.about import about, names_in
from simlab.studies.lab import Lab, first_true

_FRESH_SHARE = 0.2
_MOST_TO_CONFIRM = 1_000_000
_RUNGS_TRIED = (-2, -1, 0, 1)
"""From the first that is hard enough on average. Single builds lie well to either side of their average."""


class _Ladder:
    def __init__(self, lab: Lab, populations: Sequence[Population], wanted: float, budget: int) -> None:
        self.lab, self.populations, self.wanted, self.budget = lab, populations, wanted, budget
        self.each = int(np.clip(budget // 600, 4, 64))
        """Oppositions drawn for each rung."""
        self.played = 0

    def _play(self, matchups: Matchups, fights: int) -> Outcomes:
        self.played += fights
        self.lab.count((self.populations[0], self.played), len(matchups) * fights)
        return self.lab.runner.play(matchups, range(self.played - fights, self.played)).outcomes

    def _matchups(self, rung: int) -> Matchups:
        return self.lab.sampler.matchups(self.populations[rung], self.lab.first, self.each)

    def _merit(self, outcomes: Outcomes) -> NDArray[np.float64]:
        stalling = np.maximum(outcomes[:, DRAW] / outcomes.sum(axis=1) - 0.8 * stats.STALLS_ABOVE, 0)
        merit: NDArray[np.float64] = -np.abs(stats.score_of(outcomes) - self.wanted) - stalling / 4
        return merit

    def nearest(self) -> list[dict[str, Any]]:
        """The villains' builds."""

        def hard_enough(rung: int) -> bool:
            return bool(stats.score_of(self._play(self._matchups(rung), 4).sum(axis=0)) <= self.wanted)

        past = first_true(hard_enough, len(self.populations))
        tried = (past + step for step in _RUNGS_TRIED)
        groups = {rung: self._matchups(rung) for rung in tried if 0 <= rung < len(self.populations)}
        candidates = [
            (rung, int(row))
            for rung, matchups in groups.items()
            for row in np.sort(np.unique(matchups.sheets[matchups.seats], return_index=True, axis=0)[1])
        ]

        def play(numbers: Numbers, fights: int) -> Outcomes:
            (rungs, rows), outcomes = np.array(candidates)[numbers].T, np.zeros((len(numbers), 3), np.int64)
            for rung in np.unique(rungs):
                outcomes[rungs == rung] = self._play(groups[rung][rows[rungs == rung]], min(fights, self.budget // 8))
            return outcomes

        rung, row = candidates[race(len(candidates), play, self._merit, self.budget * 9 // 10)[0]]
        return self.lab.sampler.villains(self.populations[rung], self.lab.first + row)


def _section(table: pd.DataFrame) -> Section:
    wanted, within = table.attrs["wanted"], table.attrs["within"]
    aim, hits = f"a score of {100 * wanted:g}%, within {100 * within:g} points", table[table["hits"]]
    shown = hits if len(hits) else table[:1]
    shown = shown.assign(file=[f"{'even' if len(hits) else 'nearest'}-{k + 1}.toml" for k in range(len(shown))])
    party = table.attrs["names"].get("heroes", "this party")
    title = f"{counted(len(hits), 'opposition gives', 'oppositions give')} {party} {aim}"
    if hits.empty:
        title = f"Nothing found gives {party} {aim}; the nearest gives {words.rate(table.iloc[0])}"
    findings = [f"{title}."]
    for row in shown[shown["stalls"]].to_dict("records"):
        findings.append(
            f"The fight against {row['opposition']} stalls: {percent(row['draw'])} of its fights are draws."
        )
    shows = "The party's score against the nearest opposition of each kind, on fresh dice; grey is the aim."
    chart = scores_chart(
        "even-fights", title, shows, table.drop(columns="scenario"), "opposition", (wanted - within, wanted + within)
    )
    proposals = Table.of(
        "The proposals", shown, {"File": "file", "Villains": "villains", **RATES}, "Intervals are 95%."
    )
    return Section(
        "An even fight", findings, [chart], [proposals], dict(zip(shown["file"], shown["scenario"], strict=True))
    )


class Even(Search):
    """Villains that give a party the wanted `score`, in percent."""

    kind = "even"
    section = _section
    first_argument = "scenario"
    heeds = ()
    fights: Budget = 100_000
    scenario: dict[str, Any]
    """With heroes only."""
    score: float = Field(default=50, ge=0, le=100)
    within: float = Field(default=3, gt=0, le=50)

    def about(self, lab: Lab) -> dict[str, Any]:
        words = {"builds": "the party as listed, and the villains proposed", "tactics": "as listed; auto for villains"}
        words |= {} if lab.terms.tactics is None else {"tactics": about(lab)["tactics"]}
        changes = as_groups(lab, self.scenario).changes
        return (
            about(lab, changes or None)
            | words
            | {"names": names_in(self.scenario), "wanted": self.score / 100, "within": self.within / 100}
        )

    def _ladders(self, lab: Lab) -> dict[str, list[Population]]:
        if lab.game.ladders is None:
            raise InputError(f"{lab.game.system} has no opposition to choose from; use a sweep")
        if self.scenario.get("villains") or not self.scenario.get("heroes"):
            raise InputError("scenario: give a file with [[heroes]] only; the search proposes the villains")
        party = as_groups(lab, self.scenario)
        room = MAX_FIGHTERS - sum(group.count for group in party.heroes)

        def fits(side: Sequence[Group]) -> bool:
            return sum(group.count for group in side) <= room

        ladders = lab.game.ladders(lab.sampler.setting(party.changes))
        populations = {
            name: [party._replace(villains=s) for s in filter(fits, sides)] for name, sides in ladders.items()
        }
        return {name: rungs for name, rungs in populations.items() if rungs}

    def run(self, lab: Lab) -> pd.DataFrame:
        """A row for each kind of opposition, nearest first. `scenario` is the text of its file."""
        ladders, searching = self._ladders(lab), lab.for_searching()
        budget = self.fights // len(ladders)
        fresh = int(budget * _FRESH_SHARE)
        # Enough for an interval a third as wide as the aim, and fixed beforehand so that no result steers it.
        fights = max(1, fresh, min(int((300 / self.within) ** 2), _MOST_TO_CONFIRM))

        def propose(name: str) -> dict[str, Any]:
            rows = _Ladder(searching, ladders[name], self.score / 100, budget - fresh).nearest()
            villains = [
                lab.setting.to_entry(row) | ({"count": count} if (count := len(list(alike))) > 1 else {})
                for row, alike in itertools.groupby(rows)
            ]
            table = merged(lab.table, {**self.scenario, "villains": villains})
            outcomes = lab.runner.play(load(table).lineup.matchups, range(fights)).outcomes[0]
            score, draws = stats.score(outcomes), stats.rate(outcomes[DRAW], fights)
            lab.count(table, fights)
            return {
                "opposition": name,
                "villains": "; ".join(f"{v.get('count', 1)} × {lab.setting.describe(v)}" for v in villains),
                "hits": max(score.high - self.score / 100, self.score / 100 - score.low) <= self.within / 100,
                "stalls": draws.value > stats.STALLS_ABOVE,
                **stats.results(outcomes, "win", "draw"),
                "fights": fights,
                "scenario": to_toml(table),
            }

        proposals = lab.runner.each(propose, list(ladders))
        return pd.DataFrame(sorted(proposals, key=lambda row: (not row["hits"], abs(row["score"] - self.score / 100))))
