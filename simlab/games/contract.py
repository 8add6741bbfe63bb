"""What a game gives the studies: its files, its fighters as engine matchups, and its generated builds."""

import itertools
import tomllib
from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray
lazy import pandas as pd

from simlab.engine.matchups import Matchups
from simlab.files import Model
from simlab.games.measures import Attack, Bands, Claim, Group, Population

MOST_PROBLEMS = 10_000
"""The check of a table stops after about this many."""
Entry = dict[str, Any]
"""One `[[heroes]]` or `[[villains]]` table."""


def numbered(names: Sequence[str]) -> list[str]:
    """The names, with a number after each that is repeated."""
    repeats, taken, unique = Counter(names), set(names), []
    for name in names:
        candidates = (f"{name} {number}" for number in itertools.count(1))
        unique.append(name if repeats[name] == 1 else next(c for c in candidates if c not in taken))
        taken.add(unique[-1])
    return unique


def total(cells: Iterable[object]) -> int:
    """Of those that are whole numbers."""
    return sum(cell for cell in cells if type(cell) is int)


class Column(NamedTuple):
    """What reading a spreadsheet needs to know about one column of a table of builds."""

    kind: Literal["name", "number", "flag", "other"] = "other"
    takes: Callable[[Any], bool] = lambda value: False
    """Whether that value looks made for it. It helps to find it under another heading."""
    default: Any = None
    meaning: str = ""
    is_die: bool = False
    """Whether it holds a die's sides, so that "d8" is 8."""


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
    practised: bool = False
    """Whether it is settled how `auto` plays it."""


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
    def columns(self) -> Mapping[str, Column]:
        """Those that a table of builds may have."""

    @abstractmethod
    def to_row(self, entry: Entry) -> dict[str, Any]:
        """A scenario's entry, less its count, as a row of a table of builds."""

    @abstractmethod
    def to_entry(self, row: Mapping[str, Any]) -> Entry:
        """The reverse. Blank cells are left out of `row`."""

    def syllabus(self) -> Any:
        """What `auto` can learn by practice, if anything."""
        return None

    def is_new(self) -> bool:
        """Whether it holds what the game's own player wasn't made for, so that `auto` practises first."""
        return False

    def scales_with_foes(self) -> bool:
        """Whether `sheets` looks at `foes`."""
        return False

    def describe(self, entry: Entry) -> str:
        """A build in a few words, without its zeros."""
        cells = {key: cell for key, cell in self.to_row(entry).items() if key != "name" and cell != 0}
        return ", ".join(f"{key.removeprefix('abilities.').replace('.', ' ')} {cell}" for key, cell in cells.items())

    def unplayed(self) -> Sequence[str]:
        """Options that a build may take, but that have no rules in a fight. They are never called weak."""
        return ()

    def abilities(self) -> Mapping[str, Mapping[str, Any]]:
        """What `worth` values unless it is given options: each one's label, with its `set` or its `add`."""
        numbers = [name for name, column in self.columns().items() if column.kind == "number" and name != "level"]
        return {
            f"{name.removeprefix('abilities.').replace('.', ' ').replace('_', ' ').capitalize()} +1": {"add": {name: 1}}
            for name in numbers
            if not name.startswith("tactics.")
        }

    def takes(self, entry: Entry, key: str) -> bool:
        """Whether a fighter like this one can have that key. A sweep over a whole side passes over those that can't."""
        return True

    def words_for(self, key: str) -> Sequence[str]:
        """What a form offers for a fighter's key, such as `tactics.target`, where its model doesn't list them."""
        return ()

    def budgets(self, entry: Entry) -> Mapping[str, tuple[int, int]]:
        """What a build has spent and may spend, by what it spends. The entry is as typed, and so may hold anything."""
        return {}

    def changed(self, entry: Entry, key: str) -> Entry:
        """A sweep has just changed this key of an entry: make the rest fit."""
        return entry

    @abstractmethod
    def generate(self, count: int, seed: np.random.SeedSequence, recipe: Any) -> pd.DataFrame:
        """`count` legal builds, one a row. A larger count gives the same builds, and more."""

    def creation_rules(self) -> Any:
        """All of the setting that `generate` depends on, in plain values. Studies share builds where it is equal."""
        return self.model_dump()

    @abstractmethod
    def neighbours(self, builds: pd.DataFrame, seed: np.random.SeedSequence, recipe: Any) -> pd.DataFrame:
        """For each of those generated builds, one like it that the recipe allows too. Searches climb by these."""


class Scenario(Setting):
    """A setting with `heroes` and `villains` in it."""

    @cached_property
    @abstractmethod
    def lineup(self) -> Lineup:
        """Raises `InputError` for whatever the model's types alone can't refuse."""


type _Table = pd.DataFrame  # a field's annotation is evaluated at once, which would import pandas


class TrainingSet(NamedTuple):
    """Matchups to fit `auto` on, as tables of builds."""

    setting: Setting
    heroes: _Table
    villains: _Table
    villains_learn: NDArray[np.bool_]
    """For each matchup, which side tries the new weights."""


class WeightFitting(Protocol):
    """For a game whose `auto` plays by fitted weights: numbers of about 1 in size."""

    def weights(self, setting: Setting) -> dict[str, float]:
        """Those that `auto` plays by in this setting."""

    def trials(self, matchups: Matchups, villains_learn: NDArray[np.bool_]) -> Trials:
        """The learning side of each matchup must be on `auto`."""

    def training(self, setting: Setting, count: int, seed: int) -> Iterator[TrainingSet]:
        """About `count` matchups of all kinds, under this setting's rules."""


class Trials(Protocol):
    capacity: int

    def __call__(
        self, candidates: Sequence[Mapping[str, float]], incumbent: Mapping[str, float] | None = None
    ) -> Matchups:
        """The matchups once for each of up to `capacity` candidates. `incumbent` replaces plain `auto`."""


@dataclass(frozen=True)
class Game:
    system: str
    title: str
    credit: str
    setting: type[Setting]
    scenario: type[Scenario]
    starter: Callable[[], str]
    """A commented scenario file."""
    recipe: type[Model] = Model
    """The constraints that generated builds take."""
    search_space: Mapping[str, Any] = field(default_factory=dict)
    """The recipe that allows every legal build, if the default one doesn't."""
    specialities: Callable[[Any], Mapping[str, Population]] | None = None
    """Given a setting, the fights whose best heroes its studies use, by name."""
    default_tactics: str = "auto"
    """What captions call the play of a fighter with no `tactics`."""
    symmetric: bool = True
    """Whether a mirror match is even."""
    scripts: Callable[[Entry, Any], Sequence[Any]] | None = None
    """Given an entry and its scenario, the `tactics` values that a search should try for it."""
    attacks: Callable[[Any, int, int], Iterable[Attack]] | None = None
    """Given a scenario and the seats of two foes, each attack of the first on the second."""
    fitting: Callable[[], WeightFitting] | None = None
    ladders: Callable[[Any], Mapping[str, Iterable[Sequence[Group]]]] | None = None
    """Given a setting, kinds of opposition, each as ever harder sides. Even fights are sought among them."""
    claims: Callable[[Any, Bands], Sequence[Claim]] | None = None
    assumptions: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    """Rulings that fill gaps in the public rules, each with the values that are as likely as its default."""
    studies: Sequence[type] | Callable[[], Sequence[type]] = ()
    """Its own kinds of study: subclasses of `Study`. A function puts off importing them until one is asked for."""
    rule_keys: Collection[str] = ("rules", "rulings")
    """The keys of its setting that change the game itself, and so which builds are strong."""
    peers_share: Collection[str] = ("level",)
    """The keys of a recipe in which a build's fair opponents are like it."""
    all_alike: Callable[[Mapping[str, Any]], bool] = lambda recipe: False
    """Whether a recipe allows one build alone, which then needs packing only once."""
    study: Path | None = None
    """Its full study file. Without one, the report plays its starter, studies its builds and sweeps its rules."""
    strong_builds: Path | None = None
    """What `search.strong` found under the printed rules."""
    glossary: Mapping[str, str] = field(default_factory=dict)
    """Words that its reports use and its book doesn't, each with its meaning. In one, # stands for any number."""

    def starter_table(self) -> dict[str, Any]:
        return tomllib.loads(self.starter())
