"""Measures populations to a precision, with intervals over matchups, on shared builds and dice."""

import bisect
import copy
import functools
import itertools
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Annotated, Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pydantic import Field

from simlab import stats
from simlab.engine.matchups import Counts, Matchups
from simlab.errors import InputError, choose, listed
from simlab.files import Model
from simlab.games.loading import game_of
from simlab.games.measures import Bands, Measure, Mix, Population, Tally, mix_of
from simlab.studies.matchups import rates
from simlab.studies.memo import Memo
from simlab.studies.runner import MAX_SEED, Runner
from simlab.studies.sampler import Rows, Sampler, is_strong, key_of
from simlab.studies.spread import spread

Sample = dict[str, NDArray[np.float64]]
"""For each column, a value for each matchup."""
Precision = Annotated[float, Field(ge=0.05, le=25)]
ROUGH_FROM = 4
METAGAME = "the metagame"
_SPREAD_FIGHTS, _CLOSE_FIGHTS, _CLOSE = 128, 512, 0.1
"""Each matchup's fights; and those of one whose score then lies that close to the even band."""
_SEARCH_OFFSET = 3 * 2**40


class Terms(Model):
    """What all studies of a file share, besides its setting."""

    seed: int = Field(default=0, ge=0, le=MAX_SEED)
    precision: Precision = 2
    """In points, either way."""
    headline_precision: Precision | None = None
    """Without this, a quarter of `precision`."""
    builds: dict[str, Any] = Field(default_factory=dict)
    tactics: Any = None
    bands: Bands = Bands()
    deep: bool = False
    """Search for strong builds anew."""


class _Played(NamedTuple):
    """Some matchups of one population."""

    sample: Sample
    tallies: NDArray[np.int64]
    """By matchup, side and column."""
    columns: tuple[str, ...]
    sizes: tuple[int, int]

    @classmethod
    def of(cls, matchups: Matchups, counts: Counts, fights: int) -> _Played:
        sample = rates(counts.outcomes) | {
            "rounds": counts.rounds / fights,
            "fights": np.full(len(matchups), float(fights)),
        }
        heroes, villains = counts.tallies[:, : matchups.heroes], counts.tallies[:, matchups.heroes :]
        tallies = np.stack([heroes.sum(axis=1), villains.sum(axis=1)], axis=1)
        return cls(sample, tallies, matchups.tally_columns, (heroes.shape[1], villains.shape[1]))


def _mean_tally(values: NDArray[np.float64]) -> stats.Estimate:
    """Tallies count things, so an interval stops at 0."""
    estimate = stats.mean(values)
    return estimate._replace(low=np.maximum(estimate.low, np.minimum(estimate.value, 0)))


def first_true(test: Callable[[int], bool], count: int) -> int:
    """Like bisection, but from the low end: the last rungs of a ladder are slow fights, and seldom needed."""
    bound = next((2**k for k in range(count.bit_length()) if 2**k < count and test(2**k)), count)
    return bisect.bisect_left(range(bound), True, bound // 2, key=test)


class Lab:
    def __init__(self, runner: Runner, table: Mapping[str, Any], terms: Terms) -> None:
        """`table` is the setting, as a file gives it."""
        self.runner, self.table, self.terms, self.game = runner, table, terms, game_of(table)
        self.unit = 512 if terms.precision < ROUGH_FROM else 96
        """Matchups are played this many at a time."""
        self.sampler = Sampler(table, terms.seed, 4 * self.unit, terms.builds, terms.tactics)
        self.setting = self.sampler.setting({})
        self.found: dict[str, Rows] = {}
        """Strong builds under these very rules, by what they were found for."""
        self.notes: set[str] = set()
        self.allowance: int | None = None
        """With this, a row stops short of its precision rather than play more fights."""
        self.first = 0
        """The number of its first matchup."""
        self._played = Memo(1_024)
        self._fights: dict[int, int] = {}

    def under(self, table: Mapping[str, Any], **terms: Any) -> Lab:
        """The same builds and dice, in another setting."""
        other = Lab(self.runner, table, self.terms.model_copy(update=terms))
        other._fights, other.notes, other.first = self._fights, self.notes, self.first
        other.sampler.generated = self.sampler.generated
        return other

    def for_searching(self) -> Lab:
        """The same setting, with builds and dice that no reported result meets."""
        other = self.under(self.table)
        other.learn(self.found)
        other.first += _SEARCH_OFFSET
        return other

    def within(self, allowance: int) -> Lab:
        """The same lab, spending at most about that many fights on a row."""
        other = copy.copy(self)
        other.allowance = allowance
        return other

    def learn(self, found: Mapping[str, Rows]) -> None:
        self.found = dict(found)
        self.sampler.strong = found.get(METAGAME, [])

    def count(self, key: Any, fights: int) -> None:
        self._fights[hash(key_of(self.table, self.terms.builds, self.terms.tactics, key))] = fights

    @property
    def fights(self) -> int:
        """All different fights so far, whether they were played just now or stored."""
        return sum(self._fights.values())

    def _play(self, population: Population, first: int, count: int, tallies: bool) -> _Played:
        matchups = self.sampler.matchups(population, self.first + first, count)
        each = max(4, 32 // matchups.seats.shape[1])
        self.count((population, self.first + first), count * each)
        return _Played.of(matchups, self.runner.play(matchups, range(each), tallies=tallies), each)

    def _population_sample(self, population: Population, tallies: Mapping[str, Tally], units: int) -> Sample:
        key = key_of(population, bool(tallies))
        play = functools.partial(self._play, population, count=self.unit, tallies=bool(tallies))
        parts = [self._played.get((key, k), functools.partial(play, k * self.unit)) for k in range(units)]
        sample = {name: np.concatenate([part.sample[name] for part in parts]) for name in parts[0].sample}

        def total(column: str, villains: bool) -> NDArray[np.float64]:
            columns = parts[0].columns
            named = np.array(columns) == choose(column, columns, f"a tally of {self.game.system}")
            sums = np.concatenate([part.tallies[:, int(villains), named] for part in parts]).sum(axis=1)
            means: NDArray[np.float64] = sums / sample["fights"]
            return means

        for name, (column, per_column, villains) in tallies.items():
            # A ratio of sums, as values whose mean and spread are the ratio's.
            values = total(column, villains)
            per = total(per_column, villains) if per_column else np.full(len(values), float(parts[0].sizes[villains]))
            ratio = values.sum() / per.sum() if per.any() else np.nan
            sample[name] = ratio + (values - ratio * per) / (per.mean() or 1)
        return sample

    def sample(self, populations: Population | Mix | None, tallies: Mapping[str, Tally], units: int) -> Sample:
        """Each matchup's values, for the first `units` of them, mixed by the populations' weights."""
        mixed: Sample = {}
        for weight, population in mix_of(populations):
            for name, values in self._population_sample(population, tallies, units).items():
                mixed[name] = mixed.get(name, 0.0) + (values if name == "fights" else weight * values)
        return mixed

    def results(self, measure: Measure, units: int) -> NDArray[np.float64]:
        """Each matchup's own result."""
        values = self.sample(measure.populations, measure.tallies, units)[measure.of]
        if measure.baseline is None:
            return values
        return values - self.sample(measure.baseline, measure.tallies, units)[measure.of]

    def units_for(self, estimate: Callable[[int], stats.Estimate], measure: Measure) -> int:
        """Add matchups until the interval is narrow enough. Stopping on what it says would bias the answer."""
        terms, units = self.terms, 1
        wanted = (terms.headline_precision or terms.precision / 4 if measure.headline else terms.precision) / 100
        most = np.inf
        if self.allowance is not None:
            most = self.allowance // self.sample(measure.populations, measure.tallies, 1)["fights"].sum()
        while (excess := (now := estimate(units)).margin / max(abs(now.value), 1) / wanted) > 1 and units < most:
            units = int(min(max(units + 1, units * excess**2 * 0.9), 16 * units, most))
        return units

    def _spread(self, population: Population) -> dict[str, float]:
        matchups = self.sampler.matchups(population, self.first, self.unit // 2)
        outcomes = self.runner.play(matchups, range(_SPREAD_FIGHTS)).outcomes.copy()
        scores = stats.score_of(outcomes)
        # The estimate rests on likelihoods alone, which don't depend on why a matchup was played further.
        if (close := (scores > self.even[0] - _CLOSE) & (scores < self.even[1] + _CLOSE)).any():
            outcomes[close] += self.runner.play(matchups[close], range(_SPREAD_FIGHTS, _CLOSE_FIGHTS)).outcomes
        self.count((population, self.first, "spread"), int(outcomes.sum()))
        return spread(outcomes, self.even)

    def _row(self, measure: Measure) -> dict[str, Any]:
        def estimate(units: int) -> stats.Estimate:
            values = self.results(measure, units)
            return stats.mean_share(values) if measure.result == "score" else stats.mean(values)

        units = self.units_for(estimate, measure)
        sample, row = self.sample(measure.populations, measure.tallies, units), dict(measure.labels)
        fights, rounds = sample.pop("fights").sum(), sample.pop("rounds").mean()
        if measure.baseline is not None:
            baseline = self.sample(measure.baseline, measure.tallies, units)
            row |= estimate(units).named("gain") | stats.mean(baseline[measure.of]).named("baseline")
        for name in "score", "win", "draw", *measure.tallies:
            row |= (_mean_tally if name in measure.tallies else stats.mean_share)(sample[name]).named(name)
        if measure.spread:
            population = mix_of(measure.populations)[0][1]
            row |= self._played.get(key_of(population), lambda: self._spread(population))
        return row | {"mean_rounds": rounds, "matchups": units * self.unit, "fights": int(fights)}

    @property
    def even(self) -> tuple[float, float]:
        return self.terms.bands.even[0] / 100, self.terms.bands.even[1] / 100

    def can_measure(self, measure: Measure) -> bool:
        if self.sampler.strong or not any(
            is_strong(g.builds) for c in measure.played for g in (*c.heroes, *c.villains)
        ):
            return True
        self.notes.add("Strong builds are left out: none are known for these rules. --deep searches for them.")
        return False

    def measure(self, measures: Sequence[Measure]) -> pd.DataFrame:
        """A row for each measure: its labels, then the heroes' rates and all else that it asks for."""
        possible = [measure for measure in measures if self.can_measure(measure)]
        if not possible:
            raise InputError(*self.notes or ["there is nothing to measure; list at least one value of each kind"])
        return pd.DataFrame(self.runner.each(self._row, possible))

    def even_rungs(self, rungs: Sequence[Population]) -> list[tuple[float, int]]:
        """Of populations in order of difficulty, the one nearest to an even fight, or two neighbours with weights."""

        def score(rung: int) -> float:
            return float(self.sample(rungs[rung], {}, 2)["score"].mean())

        sign = 1 if score(0) < 0.5 else -1
        past = first_true(lambda rung: sign * (score(rung) - 0.5) >= 0, len(rungs))
        pair = [rung for rung in (past - 1, past) if 0 <= rung < len(rungs)]
        nearest = min(pair, key=lambda rung: abs(score(rung) - 0.5))
        if len(pair) == 1 or abs(score(nearest) - 0.5) <= 0.05:
            return [(1.0, nearest)]
        share = round((0.5 - score(pair[0])) / (score(pair[1]) - score(pair[0])), 1)
        return [(weight, rung) for weight, rung in ((1 - share, pair[0]), (share, pair[1])) if weight]


def case_in_words(measure: Measure, only: Collection[str] = ()) -> str:
    labels = {key: label for key, label in measure.labels.items() if key in only or not only}
    return ", ".join(f"{key}: {label}" for key, label in labels.items() if key != "opposition")


def rungs_in_words(weighted: Sequence[tuple[float, int]], names: Sequence[str]) -> str:
    return listed(
        (names[rung] + (f" ({weight:.0%} of the time)" if weight < 1 else "") for weight, rung in weighted), "or"
    )


def grid(**values: Sequence[Any]) -> list[dict[str, Any]]:
    """Every combination."""
    return [dict(zip(values, each, strict=True)) for each in itertools.product(*values.values())]
