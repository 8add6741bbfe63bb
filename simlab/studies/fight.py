"""Who wins this fight, how long does it take, and what does each fighter do in it?"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray
lazy import pandas as pd

from simlab import stats
from simlab.engine import falls
from simlab.engine.arena import DRAW, OUTCOMES
from simlab.engine.matchups import MAX_FIGHTS, Counts, Matchups
from simlab.errors import InputError, whole
from simlab.games.contract import Lineup, Scenario
from simlab.games.loading import Source, load
from simlab.studies.attacks import ATTACK_COLUMNS, attack_rows
from simlab.studies.falls import COLUMNS, Falls, Rows
from simlab.studies.practising import as_practised
from simlab.studies.runner import Runner, Where

_FIRST_LOOK = 20_000
_QUANTILES = (0.1, 0.25, 0.5, 0.75, 0.9)


def _in_full(value: float) -> str:
    return np.format_float_positional(value, min_digits=4)


def rounded_table(table: pd.DataFrame, digits: int) -> pd.DataFrame:
    """No number in it is rounded to 0 or 1."""
    result = table.round(digits)
    for name in table.select_dtypes(float).columns:
        if (lost := result[name].isin([0, 1]) & (result[name] != table[name])).any():
            result.loc[lost, name] = [stats.rounded(value, digits) for value in table.loc[lost, name]]
    return result


@dataclass(frozen=True)
class FightResult:
    scenario: Scenario
    counts: Counts
    seed: int

    @property
    def lineup(self) -> Lineup:
        return self.scenario.lineup

    @property
    def fights(self) -> int:
        return int(self.counts.outcomes.sum())

    @property
    def score(self) -> stats.Estimate:
        """The heroes' wins plus half the draws."""
        return stats.score(self.counts.outcomes[0])

    @property
    def outcomes(self) -> pd.DataFrame:
        """Who won: the count, the rate and its 95% interval."""
        count = self.counts.outcomes[0]
        return pd.DataFrame({"outcome": OUTCOMES, "count": count, **stats.rate(count, self.fights).named("rate")})

    @property
    def lengths(self) -> pd.DataFrame:
        """How many fights lasted each number of rounds."""
        rounds = np.flatnonzero(self.counts.lengths)
        count = self.counts.lengths[rounds]
        return pd.DataFrame({"rounds": rounds, "count": count, **stats.rate(count, self.fights).named("rate")})

    @property
    def fighters(self) -> pd.DataFrame:
        """For each fighter, its survival rate, and the mean per fight of all else that the game tallies."""
        return pd.DataFrame(self._fighter_columns())

    @property
    def has_falls(self) -> bool:
        """Whether it has the next four tables: it needs tallies, and a game whose fighters have HP."""
        return bool(self.counts.tallies.size) and falls.has_falls(self.lineup.matchups)

    @property
    def downs(self) -> pd.DataFrame:
        """The chance that anyone on a side goes down, that each fighter does, and the median round of that."""
        return self._of_falls("downs").astype({"median_round": "Int64"})

    @property
    def downs_by_round(self) -> pd.DataFrame:
        """The chance that each first goes down in each round."""
        return self._of_falls("downs_by_round")

    @property
    def standing(self) -> pd.DataFrame:
        """The share of each side's wins that end with so many of it standing."""
        return self._of_falls("standing")

    @property
    def after_win(self) -> pd.DataFrame:
        """Over each side's wins: how many of it stand and their HP in all, and the same for each fighter."""
        return self._of_falls("after_win")

    @cached_property
    def attack_rows(self) -> dict[str, Rows]:
        """The next two tables, in plain values. They are worked out when first asked for, apart from the fights."""
        return attack_rows(self.scenario, self.seed)

    @property
    def attacks(self) -> pd.DataFrame:
        """Each attack's chance to hit each foe, and the damage of a hit. It is empty if the game can't tell."""
        table = pd.DataFrame(self.attack_rows["attacks"], columns=list(ATTACK_COLUMNS["attacks"]))
        return table.astype(dict.fromkeys(("least", "p10", "median", "p90", "most"), "Int64"))

    @property
    def damage(self) -> pd.DataFrame:
        """The share of each attack's hits that deal each amount."""
        return pd.DataFrame(self.attack_rows["damage"], columns=list(ATTACK_COLUMNS["damage"]))

    def _fall_rows(self, table: str) -> Rows:
        self._need_tallies()
        if not self.has_falls:
            raise InputError("this game's fighters have no HP, so nobody goes down", fix="see the table `fighters`")
        rows: Rows = getattr(Falls(self.lineup, self.counts), table)()
        return rows

    def _of_falls(self, table: str) -> pd.DataFrame:
        return pd.DataFrame(self._fall_rows(table), columns=list(COLUMNS[table]))

    def _need_tallies(self) -> None:
        if not self.counts.tallies.size:
            raise InputError("these fights were played without tallies; pass tallies=True")

    def _fighter_columns(self) -> dict[str, NDArray[Any]]:
        self._need_tallies()
        totals: dict[str, Any] = {}
        for column, total in zip(self.lineup.matchups.tally_columns, self.counts.tallies[0].T, strict=False):
            totals[column] = totals.get(column, 0) + total
        seats = np.arange(len(self.lineup.names))
        return {
            "side": np.where(seats < self.lineup.matchups.heroes, "heroes", "villains"),
            "name": np.array(self.lineup.names, object),
            **stats.rate(totals.pop("survived"), self.fights).named("survival"),
            **{name: n / self.fights for name, n in totals.items() if n.any() or not name.startswith("used ")},
        }

    def summary(self) -> dict[str, Any]:
        """The result in plain values, as `simlab fight --json` prints it."""
        fights, count = self.fights, self.counts.outcomes[0]
        mean_rounds = int(self.counts.rounds[0]) / fights
        rounds = np.arange(len(self.counts.lengths))
        deviation = math.sqrt(((rounds - mean_rounds) ** 2 * self.counts.lengths).sum() / max(fights - 1, 1))
        quantiles = np.searchsorted(self.counts.lengths.cumsum(), np.array(_QUANTILES) * fights)
        rates = stats.rate(count, fights)
        summary = {
            "fights": fights,
            "seed": self.seed,
            "wins": dict(zip(OUTCOMES, count.tolist(), strict=True)),
            "intervals_95": {name: [float(rates.low[k]), float(rates.high[k])] for k, name in enumerate(OUTCOMES)},
            **{name: float(value) for name, value in self.score.named("score").items()},
            "verdict": stats.verdict(self.score.value, count[DRAW] / fights),
            "mean_rounds": mean_rounds,
            "sd_rounds": deviation,
            "rounds_percentiles": {f"{q * 100:.0f}": int(r) for q, r in zip(_QUANTILES, quantiles, strict=True)},
            "longest": int(np.flatnonzero(self.counts.lengths)[-1]),
            "seconds": self.counts.seconds,
            "notes": self.lineup.notes,
        }
        if self.counts.tallies.size:
            columns = self._fighter_columns()
            rows = zip(*(column.tolist() for column in columns.values()), strict=True)
            summary["fighters"] = [dict(zip(columns, row, strict=True)) for row in rows]
        return summary | {table: self._fall_rows(table) for table in COLUMNS if self.has_falls}

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """Every table of the fights themselves, by name."""
        names = ["outcomes", "lengths", *["fighters"] * bool(self.counts.tallies.size), *[*COLUMNS] * self.has_falls]
        return {name: getattr(self, name) for name in names}

    def _tables(self) -> list[pd.DataFrame]:
        brief = (table for name, table in self.tables.items() if name in ("outcomes", "fighters", "downs", "after_win"))
        return [rounded_table(table.drop(columns="anyone", errors="ignore"), 4) for table in brief if len(table)]

    def __repr__(self) -> str:
        return "\n\n".join(table.to_string(index=False, float_format=_in_full) for table in self._tables())

    def _repr_html_(self) -> str:
        tables = (
            table.to_html(index=False, float_format=_in_full, classes="tex2jax_ignore mathjax_ignore")
            for table in self._tables()
        )
        return f"<p>{self.fights:,} fights; low and high bound 95% intervals.</p>" + "".join(tables)


def _play_to_precision(runner: Runner, matchups: Matchups, margin: float, tallies: bool) -> Counts:
    """Stop on the intervals' width alone: stopping on what they say would bias the answer."""
    played, counts = _FIRST_LOOK, runner.play(matchups, range(_FIRST_LOOK), tallies=tallies)
    while (widest := stats.rate(counts.outcomes[0], played).margin.max()) > margin:
        needed = math.ceil(played * (widest / margin) ** 2 / _FIRST_LOOK) * _FIRST_LOOK
        runner.announce("Playing", needed)
        counts.add(runner.play(matchups, range(played, needed), tallies=tallies))
        played = needed
    return counts


def fight(
    scenario: Source,
    fights: int | None = None,
    *,
    seed: int = 0,
    tallies: bool = True,
    precision: float = 0.1,
    **where: Unpack[Where],
) -> FightResult:
    """Play a scenario `fights` times or, without that, until every outcome is known to ±`precision` points.

    A given number of fights is always really played, whatever is stored.
    """
    loaded = load(scenario)
    if fights is not None:
        whole("fights", fights, 1, MAX_FIGHTS)
    elif not 0.001 <= precision <= 50:
        raise InputError(f"precision is {precision}; give from 0.001 to 50 points")
    with Runner(seed, **where) as runner:
        played = as_practised(loaded, runner)
        matchups = falls.watched(played.lineup.matchups)
        if fights is None:
            counts = _play_to_precision(runner, matchups, precision / 100, tallies)
        else:
            runner.announce("Playing", fights)
            counts = runner.play_afresh(matchups, range(fights), tallies)
        return FightResult(played, counts, runner.seed)
