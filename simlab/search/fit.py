"""Fit the weights that `auto` plays by, in self-play and against scripts, over generated matchups."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Unpack

import numpy as np
from numpy.typing import NDArray

from simlab import stats
from simlab.errors import InputError, whole
from simlab.games import find_game
from simlab.games.contract import Setting, Trials, WeightFitting
from simlab.games.loading import SettingLike, load_setting, naming, setting_keys, setting_table
from simlab.search.evolve import Weights, evolve
from simlab.studies.matchups import seat
from simlab.studies.runner import Runner, Where

_Group = tuple[Trials, NDArray[np.bool_]]
_MOST_MATCHUPS, _POPULATION, _FIGHTS = 20_000, 42, 2
_CONTESTED = (0.08, 0.92)
# Of a win, a loss and a draw. A draw counts a little under half, so that `auto` would rather finish a close fight.
_MERIT = (1.0, 0.0, 0.4)


@dataclass(frozen=True)
class Fit:
    weights: Weights
    gain: stats.Estimate
    """In score, over the weights that it started from, on matchups and dice that it wasn't fitted to."""
    fights: int


def learners_outcomes(
    runner: Runner,
    trials: Trials,
    villains_learn: NDArray[np.bool_],
    candidates: Sequence[Weights],
    fights: range,
    incumbent: Weights | None = None,
) -> NDArray[np.int64]:
    """The learning side's wins, losses and draws, by candidate and matchup."""
    batches = (candidates[first : first + trials.capacity] for first in range(0, len(candidates), trials.capacity))
    outcomes = np.concatenate([runner.play(trials(batch, incumbent), fights).outcomes for batch in batches])
    outcomes = outcomes.reshape(len(candidates), len(villains_learn), -1)
    return np.where(villains_learn[:, None], stats.for_the_other_side(outcomes), outcomes)


def _contested(runner: Runner, fitting: WeightFitting, setting: Setting, count: int, seed: int) -> Iterator[_Group]:
    """Training matchups, less those so one-sided that play can't change them."""
    for training in fitting.training(setting, count, seed):
        for rows, group in seat(training.setting, training.heroes, training.villains):
            scores = stats.score_of(runner.play(group, range(24)).outcomes)
            kept = (scores > _CONTESTED[0]) & (scores < _CONTESTED[1])
            if kept.any():
                learn = training.villains_learn[rows[kept]]
                yield fitting.trials(group[kept], learn), learn


def refit(runner: Runner, setting: Setting, fights: int) -> Fit:
    if (fitting_of := find_game(setting.system).fitting) is None:
        raise InputError(f"auto has no weights to fit in {setting.system}: it works its choices out from the rules")
    fitting, before = fitting_of(), runner.fights
    start, matchups = fitting.weights(setting), min(max(fights // 2_000, 400), _MOST_MATCHUPS)
    groups = list(_contested(runner, fitting, setting, matchups, 2 * runner.seed))
    if not groups:
        raise InputError("no generated matchup is contested under these rules, so there is nothing to fit to")

    def outcomes(groups: Sequence[_Group], tried: Sequence[Weights], dice: range, rival: Weights) -> NDArray[np.int64]:
        def play(group: _Group) -> NDArray[np.int64]:
            return learners_outcomes(runner, group[0], group[1], tried, dice, rival)

        return np.hstack(runner.each(play, groups))

    def scores(generation: int, candidates: Sequence[Weights], centre: Weights) -> NDArray[np.float64]:
        dice = range((generation + 10) * _FIGHTS, (generation + 11) * _FIGHTS)
        merits: NDArray[np.float64] = (outcomes(groups, candidates, dice, centre) @ _MERIT).mean(axis=1) / _FIGHTS
        return merits

    generations = max(1, fights // (_POPULATION * _FIGHTS * sum(len(learn) for _, learn in groups)))
    best = evolve(start, scores, generations=generations, population=_POPULATION, step=0.1, seed=runner.seed, pull=2e-4)
    fresh = list(_contested(runner, fitting, setting, matchups, 2 * runner.seed + 1))
    old, new = stats.score_of(outcomes(fresh or groups, [start, best], range(10**9, 10**9 + 32), start))
    return Fit(best, stats.mean(new - old), runner.fights - before)


def fit(setting: SettingLike = None, *, fights: int = 100_000_000, seed: int = 0, **where: Unpack[Where]) -> Fit:
    """Refit `auto` for a setting's house rules and rulings, from its present weights, in about that many fights."""
    table = setting_keys(setting_table(setting))
    with naming(setting), Runner(seed, **where) as runner:
        runner.announce("Fitting", whole("fights", fights, 1, 10**12))
        return refit(runner, load_setting(table), fights)
