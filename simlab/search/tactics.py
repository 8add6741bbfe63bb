"""Is there a better way to play one side? What it gains tells how far to trust the odds."""

import tomllib
from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from simlab import stats
from simlab.engine.matchups import Matchups
from simlab.errors import InputError, listed
from simlab.files import lower_keys, merged, one_of, to_toml
from simlab.games.contract import Entry, Scenario, WeightFitting
from simlab.games.labels import spelt_out, value_in_words
from simlab.games.loading import SIDES, load
from simlab.search.budget import Budget, Search
from simlab.search.evolve import Weights, evolve
from simlab.search.fit import learners_outcomes
from simlab.search.race import Numbers, Outcomes, race
from simlab.sections import Section, Table, words
from simlab.sections.charts import RATES, scores_chart
from simlab.sections.words import percent
from simlab.studies.about import about
from simlab.studies.lab import Lab

_TRUSTED_BELOW = 0.03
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

    def for_this_side(self, outcomes: Outcomes) -> Outcomes:
        return stats.for_the_other_side(outcomes) if self.side == "villains" else outcomes

    def best_of(self, plays: Sequence[Play], budget: int) -> Play:
        loaded = [self.matchups(play) for play in plays]

        def play(numbers: Numbers, fights: int) -> Outcomes:
            dice, runner = self.new_dice(fights, len(numbers)), self.lab.runner
            return self.for_this_side(
                np.array(runner.each(lambda k: runner.play(loaded[k], dice).outcomes[0], list(numbers)))
            )

        return plays[int(race(len(plays), play, stats.score_of, budget)[0])]

    def best_scripts(self, budget: int) -> Play:
        """One entry at a time, with the others at their best so far."""
        best, scripts = self.given, self.lab.game.scripts
        for k, entry in enumerate(self.entries[:_MOST_ENTRIES] if scripts else []):
            assert scripts
            others = [[*best[:k], tactics, *best[k + 1 :]] for tactics in ("auto", *scripts(entry, self.scenario))]
            best = self.best_of([best, *others], budget // min(len(self.entries), _MOST_ENTRIES))
        return best

    def best_weights(self, fitting: WeightFitting, budget: int) -> Play:
        standard, learns = fitting.weights(self.scenario), np.array([self.side == "villains"])
        trials = fitting.trials(self.matchups(["auto"] * len(self.entries)), learns)
        generations = int(np.clip((budget / 1_000) ** 0.6, 1, 300))

        def scores(generation: int, candidates: Sequence[Weights], centre: Weights) -> NDArray[np.float64]:
            dice = self.new_dice(max(1, budget // (generations * _POPULATION)), _POPULATION)
            return stats.score_of(learners_outcomes(self.lab.runner, trials, learns, candidates, dice)[:, 0])

        seed = self.lab.terms.seed
        found = evolve(standard, scores, generations=generations, population=_POPULATION, step=0.35, seed=seed)
        return [{"auto": found}] * len(self.entries)


def _mean_tallies(scenario: Scenario, tallies: NDArray[np.int64], side: str, fights: int) -> dict[str, float]:
    matchups = scenario.lineup.matchups
    seats = np.split(tallies[0], [matchups.heroes])[SIDES.index(side)]
    totals = pd.Series(seats.mean(axis=0) / fights).groupby(list(matchups.tally_columns), sort=False).sum()
    return {str(name): float(mean) for name, mean in totals.items()}


def _habits(table: pd.DataFrame) -> list[str]:
    """What the fighters do differently, the largest changes first."""
    old, new = (table.iloc[k, list(table.columns).index("scenario") + 1 :].astype(float) for k in (0, 1))
    change = ((new - old).abs() / (new + old + 1)).drop("survived").sort_values(ascending=False)

    def habit(name: str) -> str:
        what = f"uses of {name[5:]}" if name.startswith("used ") else spelt_out(name)
        return f"{what} from {old[name]:.1f} to {new[name]:.1f}"

    return [habit(name) for name in map(str, change.index[change > 0.04][:6])]


def _way(tactics: object) -> str:
    if isinstance(tactics, dict):
        return "with skill, fitted to this fight" if "auto" in tactics else f"by a script ({value_in_words(tactics)})"
    return "with skill" if tactics == "auto" else str(tactics or "as before")


def _section(table: pd.DataFrame) -> Section:
    (given, found), side = table.to_dict("records"), table.attrs["side"]
    title = f"Better play gains the {side} {words.points(found['gain'])} points"
    title += f": from {percent(given['score'], 1)} to {percent(found['score'], 1)}"
    files = {}
    if found["gain_low"] <= 0:
        title = f"The search found no clearly better way to play the {side}, who score {percent(given['score'], 1)}"
        findings = [f"{title}."]
    else:
        entries = tomllib.loads(found["scenario"])[side]
        ways = [
            f"{entry.get('name', f'entry {k + 1}')} plays {_way(entry.get('tactics'))}"
            for k, entry in enumerate(entries)
        ]
        findings, files = [f"{title}.", words.sentence(f"{listed(ways)}.")], {"better-play.toml": found["scenario"]}
        findings += (
            [f"For each fighter in an average fight, that takes {listed(habits)}."]
            if (habits := _habits(table))
            else []
        )
    trust = "Allow that much for players who know this fight well."
    if found["gain_high"] < _TRUSTED_BELOW:
        trust = "The odds as given are sound, as far as this search can tell."
    findings.append(f"On fresh dice the gain is {words.gain(found)} points (95%). {trust}")
    rows = table.drop(columns="scenario")
    chart = scores_chart(
        "tactics-gain", title, f"The {side}' score, on dice that the search never met.", rows, "play", None
    )
    return Section("Better play", findings, [chart], [Table.of("The odds", rows, {"Play": "play", **RATES})], files)


class Tactics(Search):
    """A better way to play one `side`, and what it gains."""

    kind = "tactics"
    section = _section
    first_argument = "scenario"
    heeds = ()
    fights: Budget = 1_000_000
    scenario: dict[str, Any]
    side: Annotated[str, one_of(*SIDES)] = "heroes"

    def about(self, lab: Lab) -> dict[str, Any]:
        return about(lab, self.scenario) | {"side": self.side}

    def run(self, lab: Lab) -> pd.DataFrame:
        """The side's results as given and as found, on fresh dice, with each of its fighters' mean tallies."""
        if lab.game.scripts is None and lab.game.fitting is None:
            raise InputError(f"{lab.game.system} has no tactics to choose from")
        side = _Side(lab, merged(lab.table, self.scenario), self.side)
        plays = [
            side.given,
            side.best_scripts(int(self.fights * (_SCRIPTS if lab.game.fitting else _SCRIPTS + _WEIGHTS))),
        ]
        if lab.game.fitting:
            plays.append(side.best_weights(lab.game.fitting(), int(self.fights * _WEIGHTS)))
        found = side.best_of(plays, int(self.fights * _FINAL))
        streams = 256
        each, rows, scores = max(1, int(self.fights * _FRESH) // (2 * streams)), [], []
        for name, play in ("as given", side.given), ("as found", found):
            scenario = load(side.played(play))
            lab.notes.update(scenario.lineup.notes)
            counts = lab.runner.play(scenario.lineup.matchups.repeated(np.arange(streams)), range(each), tallies=True)
            lab.count((side.played(play), "fresh"), streams * each)
            scores.append(stats.score_of(side.for_this_side(counts.outcomes)))
            total = side.for_this_side(counts.outcomes.sum(axis=0))
            row = {"play": name, **stats.score(total).named("score")}
            row |= stats.mean(scores[-1] - scores[0], 1 / each if play != side.given else 0).named("gain")
            row |= stats.rate(total[0], total.sum()).named("win") | stats.rate(total[2], total.sum()).named("draw")
            row |= {"fights": total.sum(), "scenario": to_toml(side.played(play))}
            rows.append(
                row | _mean_tallies(scenario, counts.tallies.sum(axis=0, keepdims=True), self.side, int(total.sum()))
            )
        return pd.DataFrame(rows)
