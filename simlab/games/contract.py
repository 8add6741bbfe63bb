"""What a game gives the studies: its files, its fighters as engine matchups, and its generated builds."""

from __future__ import annotations

import itertools
from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from simlab.engine.run import Matchups
from simlab.files import Model

if TYPE_CHECKING:
    import pandas as pd

MAX_FIGHTERS = 120


def numbered(names: Sequence[str]) -> list[str]:
    """The names, with a number after each that is repeated."""
    repeats, taken, unique = Counter(names), set(names), []
    for name in names:
        candidates = (f"{name} {number}" for number in itertools.count(1))
        unique.append(name if repeats[name] == 1 else next(c for c in candidates if c not in taken))
        taken.add(unique[-1])
    return unique


@dataclass(frozen=True)
class Lineup:
    """A scenario, checked and ready to play."""

    matchups: Matchups
    names: Sequence[str]
    """One for each seat, and all different: see `numbered`."""
    vocabulary: dict[str, Sequence[str]]
    """For replays: `{0:action}` in a template looks the number up under "action"."""
    notes: list[str] = field(default_factory=list)
    """What the designer should know about how the file was read."""


class Setting(Model):
    """All of a scenario but its fighters: house rules, rulings and the like."""

    system: str

    @abstractmethod
    def sheets(self, builds: pd.DataFrame, *, villains: bool, foes: NDArray[np.int64]) -> NDArray[np.int16]:
        """Check a table of builds, and pack each for the engine. `foes` is how many each one faces."""

    @abstractmethod
    def matchups(
        self, sheets: NDArray[np.int16], seats: NDArray[np.int32], heroes: int, streams: NDArray[np.int64]
    ) -> Matchups:
        """Those builds, seated."""

    @abstractmethod
    def generate(self, count: int, seed: np.random.SeedSequence, recipe: Model) -> pd.DataFrame:
        """`count` legal builds, one a row. A larger count gives the same builds, and more."""


class Scenario(Setting):
    """A setting with `heroes` and `villains` in it."""

    @cached_property
    @abstractmethod
    def lineup(self) -> Lineup:
        """Raises `InputError` for whatever the model's types alone can't refuse."""


class Sparring(NamedTuple):
    """Matchups to fit `auto` on, as tables of builds."""

    setting: Setting
    heroes: pd.DataFrame
    villains: pd.DataFrame
    villains_learn: NDArray[np.bool_]
    """For each matchup, which side tries the new weights."""


class Coach(Protocol):
    """What the searches for better play need. Weights are numbers of about 1 in size."""

    def weights(self, setting: Setting) -> dict[str, float]:
        """Those that `auto` plays by in this setting. Empty if it has none."""

    def trials(self, matchups: Matchups, villains_learn: NDArray[np.bool_]) -> Trials:
        """The learning side of each matchup must be on `auto`."""

    def scripts(self, fighter: Mapping[str, Any], scenario: Scenario) -> list[Any]:
        """Simple `tactics` values that are worth a try for this entry of a scenario."""

    def sparring(self, setting: Setting, count: int, seed: int) -> Iterator[Sparring]:
        """About `count` matchups of all kinds, under this setting's rules."""


class Trials(Protocol):
    capacity: int

    def __call__(
        self, candidates: Sequence[Mapping[str, float]], incumbent: Mapping[str, float] | None = None
    ) -> Matchups:
        """The matchups once for each of up to `capacity` candidates. `incumbent` replaces plain `auto` on the other side."""


@dataclass(frozen=True)
class Game:
    system: str
    title: str
    credit: str
    setting: type[Setting]
    scenario: type[Scenario]
    recipe: type[Model]
    """The constraints that generated builds take."""
    starter: Callable[[], str]
    """A commented scenario file."""
    coach: Callable[[], Coach]
