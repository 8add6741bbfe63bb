"""How often does each attack land on each foe, and how hard?"""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simlab import stats
from simlab.engine.arena import HEROES_WIN, OUTCOMES
from simlab.engine.rules import within
from simlab.engine.run import play
from simlab.games import find_game
from simlab.games.contract import Scenario
from simlab.studies.falls import Rows, plain

_WHO = "side", "attacker", "attack", "target"
_QUANTILES = {"least": 0.0, "p10": 0.1, "median": 0.5, "p90": 0.9, "most": 1.0}
ATTACK_COLUMNS = {
    "attacks": (*_WHO, *(f"{name}{end}" for name in ("hit", "damage") for end in ("", "_low", "_high")), *_QUANTILES),
    "damage": (*_WHO, "damage", "rate", "rate_low", "rate_high"),
}
_MOST_TRIES, _LEAST_TRIES, _TRIES_IN_ALL = 1_000_000, 10_000, 20_000_000


def _different(scenario: Scenario) -> list[list[int]]:
    """For each side, the first seat of each entry."""
    matchups = scenario.lineup.matchups
    firsts = sorted(np.unique(matchups.seats[0], return_index=True)[1].tolist())
    return [[seat for seat in firsts if (seat < matchups.heroes) == heroes] for heroes in (True, False)]


def pairs_in(scenario: Scenario) -> list[tuple[int, int]]:
    """Each attacker's seat with each target's, if the game can try an attack by itself."""
    heroes, villains = _different(scenario) if find_game(scenario.system).attacks else ([], [])
    return [*itertools.product(heroes, villains), *itertools.product(villains, heroes)]


def _spread(counts: NDArray[np.int64]) -> dict[str, float]:
    hits, amounts = counts.sum(), np.arange(len(counts))
    mean = amounts @ counts / hits
    half = stats.Z * np.sqrt((amounts - mean) ** 2 @ counts) / hits
    marks = {name: int(np.searchsorted(counts.cumsum(), max(q * hits, 1))) for name, q in _QUANTILES.items()}
    return plain(stats.Estimate(mean, mean - half, mean + half), "damage") | marks


def _tried(scenario: Scenario, seed: int) -> Iterator[tuple[dict[str, Any], stats.Estimate, NDArray[np.int64]]]:
    """Each attack, its chance to land, and how many of those that did dealt each amount."""
    lineup, attacks, pairs = scenario.lineup, find_game(scenario.system).attacks, pairs_in(scenario)
    for attacker, target in pairs:
        assert attacks
        tries = within(_TRIES_IN_ALL // len(pairs) // 4, _LEAST_TRIES, _MOST_TRIES)
        for name, harms, duel in attacks(scenario, attacker, target):
            counts, side = play(duel, range(tries), seed, threads=1), OUTCOMES[attacker >= lineup.matchups.heroes]
            hits = int(counts.outcomes[0, HEROES_WIN])
            counts.lengths[0] -= tries - hits
            who = dict(zip(_WHO, (side, lineup.names[attacker], name, lineup.names[target]), strict=True))
            yield who, stats.rate(hits, tries), np.trim_zeros(counts.lengths * harms, "b")


def attack_rows(scenario: Scenario, seed: int) -> dict[str, Rows]:
    """For each of `ATTACK_COLUMNS`. An attack that deals no damage has none of those numbers."""
    attacks: Rows = []
    damage: Rows = []
    for who, hit, counts in _tried(scenario, seed):
        known = who | plain(hit, "hit") | (_spread(counts) if counts.any() else {})
        attacks.append(dict.fromkeys(ATTACK_COLUMNS["attacks"]) | known)
        amounts = np.flatnonzero(counts)
        rates = np.transpose(stats.rate(counts[amounts], max(int(counts.sum()), 1)))
        damage += [
            who | {"damage": int(amount)} | plain(stats.Estimate(*rate), "rate")
            for amount, rate in zip(amounts, rates, strict=True)
        ]
    return {"attacks": attacks, "damage": damage}
