"""What rules say as they play. A replay listens to lane 0; compiled code drops every call."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Protocol

from simlab.engine.lanes import Ints, Mask, Reals


class Listener(Protocol):
    def hear(self, template: str, values: list[float]) -> None: ...
    def see_die(self, face: int) -> None: ...


_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def tell(mask: Mask, template: str, *values: Ints | Reals | Mask | int) -> None:
    """Report something that happened where `mask` holds. `template` is a format string over `values`."""
    listener = _listener.get()
    if listener and mask.values[0]:
        listener.hear(template, [v.values[0].item() if isinstance(v, (Ints, Reals, Mask)) else v for v in values])


def show_die(mask: Mask, face: Ints) -> None:
    """Put a die on the table, for the `{dice}` in a later template."""
    listener = _listener.get()
    if listener and mask.values[0]:
        listener.see_die(int(face.values[0]))
