"""Fit the weights that `auto` plays by, in self-play and against scripts, over generated matchups."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from simlab import stats
from simlab.errors import InputError, whole
from simlab.games import find_game
from simlab.games.contract import Coach, Setting, Trials
from simlab.games.loading import load_setting
from simlab.search.evolve import Weights, evolve
from simlab.studies.matchups import SettingLike, seat
from simlab.studies.runner import Runner

_MATCHUPS, _POPULATION, _FIGHTS = 16_000, 42, 4
_CONTESTED = (0.08, 0.92)


@dataclass(frozen=True)
class Fit:
    weights: Weights
    gain: stats.Estimate
    """In score, over the weights that it started from, on matchups and dice that it wasn't fitted to."""
    fights: int


def learners_scores(
    runner: Runner,
    trials: Trials,
    villains_learn: NDArray[np.bool_],
    candidates: Sequence[Weights],
    fights: range,
    incumbent: Weights | None = None,
) -> NDArray[np.float64]:
    """The learning side's score, by candidate and matchup."""
    parts = []
    for first in range(0, len(candidates), trials.capacity):
        counts = runner.play(trials(candidates[first : first + trials.capacity], incumbent), fights)
        parts.append(stats.score_of(counts.outcomes).reshape(-1, len(villains_learn)))
    scores = np.concatenate(parts)
    return np.where(villains_learn, 1 - scores, scores)


def _contested(runner: Runner, coach: Coach, setting: Setting, seed: int) -> Iterator[tuple[Trials, NDArray[np.bool_]]]:
    """Sparring matchups, less those so one-sided that play can't change them."""
    for sparring in coach.sparring(setting, _MATCHUPS, seed):
        for rows, group in seat(sparring.setting, sparring.heroes, sparring.villains):
            scores = stats.score_of(runner.play(group, range(24)).outcomes)
            kept = (scores > _CONTESTED[0]) & (scores < _CONTESTED[1])
            if kept.any():
                learn = sparring.villains_learn[rows[kept]]
                yield coach.trials(replace(group, seats=group.seats[kept], streams=group.streams[kept]), learn), learn


def fit(
    setting: SettingLike = None,
    *,
    fights: int = 300_000_000,
    seed: int = 0,
    threads: int | None = None,
    progress: bool = False,
) -> Fit:
    """Refit `auto` for a setting's house rules and rulings, from its present weights, in about that many fights."""
    setting = load_setting(setting)
    coach = find_game(setting.system).coach()
    if not (start := coach.weights(setting)):
        raise InputError(f"auto has no weights to fit in {setting.system}: it works its choices out from the rules")
    with Runner(seed, threads, progress) as runner:
        runner.announce("Fitting", whole("fights", fights, 1, 10**12))
        groups = list(_contested(runner, coach, setting, 2 * runner.seed))
        if not groups:
            raise InputError("no generated matchup is contested under these rules, so there is nothing to fit to")

        def scores(generation: int, candidates: Sequence[Weights], centre: Weights) -> NDArray[np.float64]:
            dice = range((generation + 10) * _FIGHTS, (generation + 11) * _FIGHTS)
            return np.hstack([learners_scores(runner, *group, candidates, dice, centre) for group in groups]).mean(
                axis=1
            )

        per_generation = _POPULATION * _FIGHTS * sum(len(learn) for _, learn in groups)
        generations = max(1, fights // per_generation)
        best = evolve(
            start, scores, generations=generations, population=_POPULATION, step=0.12, seed=runner.seed, pull=2e-4
        )
        fresh = _contested(runner, coach, setting, 2 * runner.seed + 1)
        before, after = np.hstack(
            [learners_scores(runner, *group, [start, best], range(10**9, 10**9 + 32)) for group in fresh]
        )
        return Fit(best, stats.mean(after - before), runner.fights)
