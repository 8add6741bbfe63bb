"""What the engine and a game's rules share: the fights in the lanes, and the functions that move them on."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simlab.engine.dice import Dice
from simlab.engine.lanes import Ints, Mask, rule
from simlab.engine.records import Record, Table
from simlab.engine.sources import Sources

OUTCOMES = ("heroes", "villains", "draw")
HEROES_WIN, VILLAINS_WIN, DRAW = range(3)
MAX_SEATS = 128


class Fight(Record):
    """What belongs to a whole fight. A game adds its own fields, and sets `outcome` and `round` by the end."""

    luck0: Ints
    luck1: Ints
    luck2: Ints
    luck3: Ints
    outcome: Ints
    round: Ints


class Arena[FighterT: Record, FightT: Fight, RulesT](NamedTuple):
    fighters: Table[FighterT]
    """A row for each seat, in list order. Heroes come first."""
    fight: FightT
    rules: RulesT
    """The game's own tuple of constants, catalogs and plain numbers."""
    heroes: int


Ledger = NDArray[np.int64]
"""What each lane has tallied for its present matchup: by lane, seat and the game's own columns."""


@dataclass(frozen=True)
class Ruleset:
    """A game as the engine sees it. Each function changes only the lanes of its mask."""

    fighter: type[Record]
    """Its leading words come from the matchup's sheet; `begin` sets the rest."""
    fight: type[Fight]
    begin: Callable[[Any, Mask], None]
    step: Callable[[Any, Mask], Mask]
    """Play one action, or another small piece of the fight. Returns the lanes whose fight it ended."""
    tally: Callable[[Any, Mask, Mask, Ledger], None]
    """After a step, given the lanes that played it and those that it ended, `credit` what happened."""
    sources: Sources
    """Every file that these functions draw on."""

    @property
    def identity(self) -> tuple[str, ...]:
        """Differs whenever the code that plays a fight does."""
        return ENGINE_SOURCES.fingerprint, self.sources.fingerprint, self.step.__module__, self.step.__qualname__


ENGINE_SOURCES = Sources("simlab.engine")


@rule
def luck(fight: Fight) -> Dice:
    return fight.luck0, fight.luck1, fight.luck2, fight.luck3


def credit(ledger: Ledger, mask: Mask, seat: Ints, column: Ints, amount: Ints) -> None:
    """Add to a tally. Compiled code doesn't check the seat or the column."""
    lanes = np.flatnonzero(mask.values)
    if (seat.values[lanes] < 0).any() or (column.values[lanes] < 0).any():
        raise IndexError("a tally's seat and column count from 0")
    ledger[lanes, seat.values[lanes], column.values[lanes]] += amount.values[lanes]
