"""What the engine and a game's rules share: one fight, and the functions that move it on."""

import functools
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from simlab.engine.records import Record, Series
lazy from simlab.engine.decisions import Decision, Player
lazy from simlab.engine.fingerprint import fingerprint

OUTCOMES = ("heroes", "villains", "draw")
HEROES_WIN, VILLAINS_WIN, DRAW = range(3)
MAX_SEATS = 128
NOBODY = -1
"""In place of a seat."""
NO_SUCH_TALLY = "it credits a seat or a tally that isn't there", "count both from 0, and name every tally"


class Luck(Record, memory=True):
    """The engine's own: all that a die depends on."""

    luck0: int
    luck1: int
    luck2: int
    luck3: int
    steps: int
    eras: int
    """How often `steps` has gone round."""
    dice_time: int
    dice_seat: int
    dice_rolled: int


class Fight(Luck):
    """What belongs to a whole fight. A game adds its own fields, and sets `outcome` and `round` by the end."""

    outcome: int
    round: int


class Fighters[R: Record](Protocol):
    def __len__(self) -> int: ...

    def __iter__(self) -> Iterator[R]: ...

    def __getitem__(self, seat: int, /) -> R: ...


_Fighter = TypeVar("_Fighter", bound=Record, covariant=True)
_Fight = TypeVar("_Fight", bound=Fight, covariant=True)
_Book = TypeVar("_Book", covariant=True)


class Arena(NamedTuple, Generic[_Fighter, _Fight, _Book]):  # noqa: UP046  #  mypy would not infer the variance
    fighters: Fighters[_Fighter]
    """One for each seat, in list order. Heroes come first."""
    fight: _Fight
    rules: _Book
    """The game's book."""
    heroes: int
    learned: Any = ()
    """The book of a player that has practised."""


type AnyArena = Arena[Any, Any, Any]
type Players = tuple[Player, ...]


@dataclass(frozen=True)
class Ruleset:
    """A game as the engine sees it."""

    sheet: type[Record]
    """What a fighter brings to a fight."""
    fighter: type[Record]
    """A subclass of the sheet, with all that changes."""
    fight: type[Fight]
    begin: Callable[[Any], None]
    step: Callable[[Any], bool]
    """Play one action, or another small piece of the fight. Returns whether that ended it."""
    players: Players = ()
    """With more than one, a sheet's field `player` says which of them decides for it."""
    syllabus: Any = None
    """What a player may learn by practice: see `simlab.players.learned`."""

    @functools.cached_property
    def records(self) -> tuple[type[Record], type[Fight]]:
        """The fighter and the fight, with the players' memories."""

        def joined(record: type, memories: list[type]) -> Any:
            memories = [each for each in dict.fromkeys(memories) if not issubclass(record, each)]
            bases = [
                each for each in (*memories, record) if not any(m is not each and issubclass(m, each) for m in memories)
            ]
            return type(record.__name__, tuple(bases), {}) if memories else record

        return (
            joined(self.fighter, [player.fighter_memory for player in self.players]),
            joined(self.fight, [player.fight_memory for player in self.players]),
        )

    @property
    def identity(self) -> str:
        """Differs whenever anything that these rules use does."""
        return fingerprint(self.sheet, *self.records, self.begin, self.step, self.players)

    @property
    def home(self) -> str:
        """The module that declares its sheet."""
        return self.sheet.__module__

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "records"}


class Table(Protocol):
    """Whatever is playing a fight in Python."""

    arena: AnyArena
    falls_from: int

    def credit(self, seat: int, column: int, amount: int) -> None: ...

    def ask(self, decision: Decision[..., Any], arguments: tuple[Any, ...]) -> Any: ...

    def announce(self, news: Callable[..., None], arguments: tuple[Any, ...]) -> None: ...

    def note_die(self, die: tuple[int, ...]) -> None: ...


table: ContextVar[Table] = ContextVar("table")


def this_arena() -> AnyArena:
    """The fight that the calling rule is about."""
    return table.get().arena


def credit(seat: int, column: int, amount: int = 1) -> None:
    """Add to one of a fighter's tallies, if they are being kept."""
    table.get().credit(seat, column, amount)


def falls_from() -> int:
    """The first tally of who goes down, or 0 if those aren't being kept. It is the same in every fight of a run."""
    return table.get().falls_from


def seated[R: Record](fighters: list[R]) -> Fighters[R]:
    return Series(fighters)
