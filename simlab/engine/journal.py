"""What rules say as they play. A replay listens in Python; compiled code drops every word."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from string.templatelib import Interpolation, Template
from typing import NamedTuple

from simlab.engine.arena import this_arena
from simlab.engine.records import Record


class Seat(int):
    """In an event: the fighter who sits there."""


class Faces(tuple[int, ...]):
    """In an event: what some dice showed."""


class Event(NamedTuple):
    round: int
    told: Template
    """Its words, with the values between them."""


class _Journal(NamedTuple):
    events: list[Event]
    shown: list[int]


_journal: ContextVar[_Journal | None] = ContextVar("journal", default=None)


@contextmanager
def listening() -> Iterator[list[Event]]:
    """Gives the list that the events are added to."""
    with _journal.set(journal := _Journal([], [])):
        yield journal.events


def _as_it_stands(part: str | Interpolation[object]) -> str | Interpolation[object]:
    if isinstance(part, Interpolation) and isinstance(part.value, Record):
        return Interpolation(Seat(part.value.seat), part.expression, part.conversion, part.format_spec)
    return part


def tell(told: Template | str) -> None:
    """Report what happened, as in `tell(t"{me} hits {foe} for {damage}.")`."""
    if journal := _journal.get():
        parts = [told] if isinstance(told, str) else map(_as_it_stands, told)
        journal.events.append(Event(this_arena().fight.round, Template(*parts)))


def show(face: int) -> int:
    """Put a die on the table, for `shown`. Returns its face."""
    if journal := _journal.get():
        journal.shown.append(face)
    return face


def shown() -> Faces:
    """For telling: the dice that were put on the table since this was last asked."""
    faces = (_journal.get() or _Journal([], [])).shown
    taken = Faces(faces)
    faces.clear()
    return taken
