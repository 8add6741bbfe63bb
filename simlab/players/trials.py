"""What practice learns from: one choice of a fight, with each option played out on the same dice."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simlab.engine.arena import DRAW, HEROES_WIN
from simlab.engine.matchups import Counts, Matchups
from simlab.engine.records import layout, pack
from simlab.engine.rules import LARGEST
from simlab.players.learned import CHOSEN, HERO, LESSON, NOTES, OPTIONS, Trial

MOST_OPTIONS = 6
"""Of more, it tries the one that it would take, and others at random."""
type Play = Callable[[Matchups, range, bool], Counts]
"""Gets whether to keep tallies."""


class Tried(NamedTuple):
    """Choices of one lesson. All but the first array go by choice and option."""

    situations: NDArray[np.int16]
    options: NDArray[np.int16]
    offered: NDArray[np.bool_]
    scores: NDArray[np.float32]
    """Of the side that chose."""


def scores_of(counts: Counts) -> NDArray[np.float64]:
    """The heroes', in each matchup."""
    outcomes = counts.outcomes
    scores: NDArray[np.float64] = (outcomes[:, HEROES_WIN] + outcomes[:, DRAW] / 2) / outcomes.sum(axis=1)
    return scores


class _Stories:
    def __init__(self, matchups: Matchups, count: int, rng: np.random.Generator, play: Play) -> None:
        self.matchups, self.play = matchups[rng.integers(len(matchups), size=count)], play
        self.stories, self.volumes = rng.integers(1, LARGEST, (2, count))
        self.streams, self.choices = rng.integers(2**62, size=count), np.zeros(count, int)

    def played(
        self, rows: NDArray[np.intp], options: NDArray[np.intp], fights: int, notes: int | None = None
    ) -> Counts:
        """Those stories, each taking that option. With `notes`, its tallies are the trial's own."""
        matchups, first = self.matchups[rows], 0 if notes is None else len(self.matchups.tally_columns)
        numbers = self.stories[rows], self.volumes[rows], self.choices[rows], options
        trial = dict(zip(layout(Trial).fields, numbers, strict=True))
        marked = matchups.sheets[matchups.seats[:, 0]]
        marked[:, -layout(Trial).words :] = pack(Trial, len(rows), trial)
        used, others = np.unique(matchups.seats[:, 1:], return_inverse=True)
        matchups = replace(
            matchups,
            sheets=np.vstack([marked, matchups.sheets[used]]),
            seats=np.column_stack([np.arange(len(rows)), len(rows) + others]).astype(np.int32),
            streams=self.streams[rows],
            tally_columns=("",) * (first + NOTES + (notes or 0)),
            learned=matchups.learned._replace(first_tally=first),
        )
        counts = self.play(matchups, range(fights), notes is not None)
        return replace(counts, tallies=counts.tallies[:, 0, first:])


def try_options(matchups: Matchups, count: int, fights: int, rng: np.random.Generator, play: Play) -> dict[int, Tried]:
    """By lesson: a choice from each of `count` new fights of matchups that are `taught`, less those that have none."""
    stories, lessons = _Stories(matchups, count, rng, play), len(matchups.ruleset.syllabus.lessons)
    census = stories.played(np.arange(count), np.zeros(count, np.intp), 1, 3 * lessons).tallies[:, NOTES:]
    asked = census[:, ::3].sum(axis=1)
    if not (rows := np.flatnonzero(asked)).size:
        return {}
    totals = census.sum(axis=0).reshape(lessons, 3)
    widths = totals[:, 1:] // np.maximum(totals[:, :1], 1)
    stories.choices[rows] = 1 + rng.integers(np.minimum(asked[rows], LARGEST - 1))

    notes = int(widths.sum(axis=1).max())
    found = stories.played(rows, np.full(len(rows), -1), 1, 0).tallies
    order = rng.random((len(rows), max(int(found[:, OPTIONS].max()), MOST_OPTIONS)))
    order[np.arange(order.shape[1]) >= found[:, OPTIONS, None]] = 2
    order[np.arange(order.shape[1]) == found[:, CHOSEN, None]] = -1
    options = order.argsort(axis=1)[:, :MOST_OPTIONS]
    offered = options < found[:, OPTIONS, None]
    each = rows[offered.nonzero()[0]], options[offered]
    seen, scores = np.zeros((*offered.shape, notes), np.int16), np.zeros(offered.shape, np.float32)
    seen[offered] = stories.played(*each, 1, notes).tallies[:, NOTES:]
    scores[offered] = scores_of(stories.played(*each, fights))
    scores = np.where(found[:, HERO, None], scores, 1 - scores)
    return {
        lesson: Tried(seen[its, 0, :start], seen[its, :, start : start + width], offered[its], scores[its])
        for lesson, (start, width) in enumerate(widths)
        if (its := found[:, LESSON] == lesson).any()
    }
