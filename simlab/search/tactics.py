"""Is there a better way to play one side? What it gains tells how far to trust the odds."""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simlab import stats
from simlab.engine.matchups import Matchups
from simlab.errors import InputError
from simlab.files import lower_keys, merged, one_of, to_toml
from simlab.games.contract import Coach, Entry, Scenario
from simlab.games.loading import SIDES, load
from simlab.search.budget import Budget, Search
from simlab.search.evolve import Weights, evolve
from simlab.search.fit import learners_outcomes
from simlab.search.race import Numbers, Outcomes, race
from simlab.studies.about import about
from simlab.studies.lab import Lab

Play = list[Any]
"""A `tactics` value for each entry of the side. None is the game's default."""
_SCRIPTS, _WEIGHTS, _FINAL, _FRESH = 0.10, 0.72, 0.06, 0.12
_POPULATION = 21
_SEARCH_DICE = 10**11
_MOST_ENTRIES = 12


class _Side:
    def __init__(self, lab: Lab, table: dict[str, Any], side: str) -> None:
        self.lab, self.table, self.side, self.scenario = lab, table, side, load(table)
        if not table.get(side):
            raise InputError(f"side: the scenario lists no {side} at its top level; search for the other side")
        self.entries: list[Entry] = [lower_keys(entry) for entry in table[side]]
        self.given: Play = [entry.get("tactics") for entry in self.entries]
        self.next_fight = _SEARCH_DICE

    def played(self, play: Play) -> dict[str, Any]:
        entries = [
            {key: value for key, value in {**entry, "tactics": tactics}.items() if value is not None}
            for entry, tactics in zip(self.entries, play, strict=True)
        ]
        return {**self.table, self.side: entries}

    def matchups(self, play: Play) -> Matchups:
        return load(self.played(play)).lineup.matchups

    def new_dice(self, fights: int, candidates: int) -> range:
        self.next_fight += fights
        self.lab.count((self.table, self.side, self.next_fight), fights * candidates)
        return range(self.next_fight - fights, self.next_fight)

    def own(self, outcomes: Outcomes) -> Outcomes:
        return stats.for_the_other_side(outcomes) if self.side == "villains" else outcomes

    def best_of(self, plays: Sequence[Play], budget: int) -> Play:
        loaded = [self.matchups(play) for play in plays]

        def play(numbers: Numbers, fights: int) -> Outcomes:
            dice, runner = self.new_dice(fights, len(numbers)), self.lab.runner
            return self.own(np.array(runner.each(lambda k: runner.play(loaded[k], dice).outcomes[0], list(numbers))))

        return plays[int(race(len(plays), play, stats.score_of, budget)[0])]

    def best_scripts(self, budget: int) -> Play:
        """One entry at a time, with the others at their best so far."""
        best, scripts = self.given, self.lab.game.scripts
        for k, entry in enumerate(self.entries[:_MOST_ENTRIES] if scripts else []):
            assert scripts
            others = [[*best[:k], tactics, *best[k + 1 :]] for tactics in ("auto", *scripts(entry, self.scenario))]
            best = self.best_of([best, *others], budget // min(len(self.entries), _MOST_ENTRIES))
        return best

    def best_weights(self, coach: Coach, budget: int) -> Play:
        standard, learns = coach.weights(self.scenario), np.array([self.side == "villains"])
        trials = coach.trials(self.matchups(["auto"] * len(self.entries)), learns)
        generations = int(np.clip((budget / 1_000) ** 0.6, 1, 300))

        def scores(generation: int, candidates: Sequence[Weights], centre: Weights) -> NDArray[np.float64]:
            dice = self.new_dice(max(1, budget // (generations * _POPULATION)), _POPULATION)
            return stats.score_of(learners_outcomes(self.lab.runner, trials, learns, candidates, dice)[:, 0])

        seed = self.lab.terms.seed
        found = evolve(standard, scores, generations=generations, population=_POPULATION, step=0.35, seed=seed)
        return [{"auto": found}] * len(self.entries)


def _habits(scenario: Scenario, tallies: NDArray[np.int64], side: str, fights: int) -> dict[str, float]:
    matchups = scenario.lineup.matchups
    seats = np.split(tallies[0], [matchups.heroes])[SIDES.index(side)]
    totals = pd.Series(seats.mean(axis=0) / fights).groupby(list(matchups.tally_columns), sort=False).sum()
    return {str(name): float(mean) for name, mean in totals.items()}


class Tactics(Search):
    fights: Budget = 1_000_000
    scenario: dict[str, Any]
    side: Annotated[str, one_of(*SIDES)] = "heroes"

    def about(self, lab: Lab) -> dict[str, Any]:
        return about(lab, self.scenario) | {"side": self.side}

    def run(self, lab: Lab) -> pd.DataFrame:
        """The side's results as given and as found, on fresh dice, with each of its fighters' mean tallies."""
        if lab.game.scripts is None and lab.game.coach is None:
            raise InputError(f"{lab.game.system} has no tactics to choose from")
        side = _Side(lab, merged(lab.table, self.scenario), self.side)
        plays = [
            side.given,
            side.best_scripts(int(self.fights * (_SCRIPTS if lab.game.coach else _SCRIPTS + _WEIGHTS))),
        ]
        if lab.game.coach:
            plays.append(side.best_weights(lab.game.coach(), int(self.fights * _WEIGHTS)))
        found = side.best_of(plays, int(self.fights * _FINAL))
        streams = 256
        each, rows, scores = max(1, int(self.fights * _FRESH) // (2 * streams)), [], []
        for name, play in ("as given", side.given), ("as found", found):
            scenario = load(side.played(play))
            lab.notes.update(scenario.lineup.notes)
            counts = lab.runner.play(scenario.lineup.matchups.repeated(np.arange(streams)), range(each), tallies=True)
            lab.count((side.played(play), "fresh"), streams * each)
            scores.append(stats.score_of(side.own(counts.outcomes)))
            total = side.own(counts.outcomes.sum(axis=0))
            row = {"play": name, **stats.score(total).named("score")}
            row |= stats.mean(scores[-1] - scores[0], 1 / each * (play != side.given)).named("gain")
            row |= stats.rate(total[0], total.sum()).named("win") | stats.rate(total[2], total.sum()).named("draw")
            row |= {"fights": total.sum(), "scenario": to_toml(side.played(play))}
            rows.append(row | _habits(scenario, counts.tallies.sum(axis=0, keepdims=True), self.side, int(total.sum())))
        return pd.DataFrame(rows)
