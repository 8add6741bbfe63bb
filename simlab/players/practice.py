"""`auto` plays itself on a question: try options, fit the network to what came of them, and again with the new one."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simlab.engine.matchups import Matchups
from simlab.engine.network import Network
from simlab.players.learned import taught, untaught
from simlab.players.trials import Play, Tried, scores_of, try_options
lazy from simlab.players.training import fitted

METHOD = [file.read_text("utf-8") for file in sorted(Path(__file__).parent.glob("*.py"))]
"""A stored player is used only while this stays the same."""
_SHARES = (0.1, 0.1, 0.15, 0.2, 0.3)
"""Of the turns, for each pass. The rest test the result."""
_FIGHTS_AN_OPTION, _USUAL_OPTIONS = 8, 3
_MOST_CHOICES, _FEWEST_CHOICES = 200_000, 16
_SEATS_AT_ONCE = 10_000
"""Trials keep large tallies."""
_TEST_ROWS = 256


class Practised(NamedTuple):
    network: Network | None
    """None unless it proved better."""
    gain: float
    margin: float
    """In score, for a side that plays by it against one that doesn't; and that figure's 95% interval, either way."""


def _turns_a_fight(matchups: Matchups, play: Play) -> float:
    """A turn takes longer with every seat that must be looked at."""
    seats, some = len(matchups.seats[0]), matchups[np.arange(64) % len(matchups)].with_streams(np.arange(64))
    return max(float(play(some, range(4), False).rounds.mean()) / 4, 1) * seats * (seats + 6) / 8


def _gains(
    matchups: Matchups, network: Network, fights: int, rng: np.random.Generator, play: Play
) -> NDArray[np.float64]:
    rows = matchups[rng.integers(len(matchups), size=_TEST_ROWS)].with_streams(rng.integers(2**62, size=_TEST_ROWS))
    as_heroes, as_villains = (
        scores_of(play(taught(rows, network, side, not side), range(-(-fights // _TEST_ROWS)), False))
        for side in (True, False)
    )
    return (as_heroes - as_villains) / 2


def practise(
    question: Sequence[Matchups], turns: int, seed: int, play: Play, starting: Callable[[], object]
) -> Practised | None:
    """Each table of matchups gets an equal share of the turns. None if `auto` has no choice to make in them."""
    rng, syllabus = np.random.default_rng([seed, turns]), question[0].ruleset.syllabus
    network = untaught(syllabus)
    question = [each for each in question if try_options(taught(each, network), 256, 1, rng, play)]
    if not question:
        return None
    starting()
    fights = [turns / len(question) / _turns_a_fight(taught(each, network), play) for each in question]
    earlier: dict[int, list[Tried]] = {}
    for share in _SHARES:
        tried = defaultdict[int, list[Tried]](list)
        for matchups, affordable in zip(question, fights, strict=True):
            choices = share * min(affordable / _FIGHTS_AN_OPTION / _USUAL_OPTIONS, _MOST_CHOICES / len(question))
            parts, player = 1 + int(choices) * matchups.seats.shape[1] // _SEATS_AT_ONCE, taught(matchups, network)
            for _ in range(parts):
                count = max(int(choices / parts), _FEWEST_CHOICES)
                for lesson, found in try_options(player, count, _FIGHTS_AN_OPTION, rng, play).items():
                    tried[lesson].append(found)
        layers = list(network.layers)
        for lesson, found_now in tried.items():
            both = Tried(*map(np.concatenate, zip(*found_now, *earlier.get(lesson, ()), strict=True)))
            layers[2 * lesson : 2 * lesson + 2] = fitted(both, rng)
        network, earlier = Network(layers), tried
    most = _MOST_CHOICES * _FIGHTS_AN_OPTION / len(question)
    tests = [int(min(affordable * (1 - sum(_SHARES)), most) / 2) + 1 for affordable in fights]
    gains = np.array([_gains(m, network, n, rng, play) for m, n in zip(question, tests, strict=True)]).mean(0)
    gain, margin = float(gains.mean()), float(1.97 * gains.std(ddof=1) / _TEST_ROWS**0.5)
    return Practised(network if gain > margin else None, gain, margin)
