"""A game's book: a named tuple of all that its fights share, and that no rule changes.

Its parts are data, so a house rule never needs compiling. Only a `Switch` is fixed when compiling.
"""

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from simlab.engine.network import Network
from simlab.engine.records import Record, layout, pack, unpacked
from simlab.engine.rules import LARGEST, Real, mistake

CATALOG_ROWS, WEIGHT_ROWS = 32, 8
CATALOG_CELLS = 32
"""Of 32 bits, for each word: its rows, then their low bytes and their high ones, for processors that look up bytes."""
READ_ONLY = "a rule can't change the book's numbers", "keep what changes in a field of the fighter or the fight"


class Switch(NamedTuple):
    """A truth that is fixed when compiling. Each setting gets its own kernel, without the code that it skips."""

    on: bool

    def __bool__(self) -> bool:
        return self.on


class _Page:
    """Cells that compiled code reads, and the same as objects for Python."""

    record: type[Record]
    cells: NDArray[np.int32]

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "in_python"}


def _frozen(record: type) -> type[Record]:
    def refuse(*_: object) -> None:
        raise mistake(*READ_ONLY)

    return type(record.__name__, (record,), {"__setattr__": refuse})


_read_only: Callable[[type], type[Record]] = functools.cache(_frozen)


class Constants(_Page):
    """One record's worth of numbers. Each word fills a cell twice, which is what vector units spread fastest."""

    def __init__(self, record: type[Record], values: Mapping[str, ArrayLike]) -> None:
        self.record, self._packed = record, pack(record, 1, values)
        self.cells = self._packed[0].repeat(2).view(np.int32)

    @functools.cached_property
    def in_python(self) -> Record:
        return _read_only(self.record).of(unpacked(self.record, self._packed)[0])

    def __getattr__(self, name: str) -> Any:
        if "record" not in vars(self):
            raise AttributeError(name)
        return getattr(self.in_python, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name not in ("record", "_packed", "cells"):
            raise mistake(*READ_ONLY)
        vars(self)[name] = value


def constants[R: Record](record: type[R], values: Mapping[str, ArrayLike]) -> R:
    """To a rule, they are the record itself."""
    return cast(R, Constants(record, values))


class Catalog[R: Record](_Page):
    """Up to `CATALOG_ROWS` rows of whole numbers and truths. Looking a field up is one instruction."""

    def __init__(self, record: type[R], rows: int, columns: Mapping[str, ArrayLike]) -> None:
        self.record, self._packed = record, np.zeros((CATALOG_ROWS, layout(record).words), np.int16)
        self._packed[:rows] = pack(record, rows, columns)
        words = np.ascontiguousarray(self._packed.T)
        in_bytes = np.hstack([words, words >> 8]).astype(np.int8).view(np.int16)
        self.cells = np.hstack([words, in_bytes]).view(np.int32).ravel()

    @functools.cached_property
    def in_python(self) -> list[Any]:
        return [_read_only(self.record).of(row) for row in unpacked(self.record, self._packed)]

    def __getitem__(self, index: int) -> R:
        """Only the index's low five bits count, so the others may carry something else."""
        row: R = self.in_python[index % CATALOG_ROWS]
        return row


def _weight_names(record: type, prefix: str = "") -> tuple[str, ...]:
    """In order. A field of an inner record is named as in `outer_inner`."""
    fields = layout(record).fields.items()
    return tuple(
        n for name, f in fields for n in ([prefix + name] if f.kind is Real else _weight_names(f.kind, f"{name}_"))
    )


weight_names: Callable[[type], tuple[str, ...]] = functools.cache(_weight_names)


def _weighted(record: type[Record], row: Mapping[str, float], prefix: str = "") -> Any:
    return _read_only(record).of(
        {
            name: Real(row[prefix + name]) if field.kind is Real else _weighted(field.kind, row, f"{name}_")
            for name, field in layout(record).fields.items()
        }
    )


class Weights[R: Record](_Page):
    """Like a `Catalog`, for up to `WEIGHT_ROWS` rows of a record whose fields are `Real`, or records of them."""

    def __init__(self, record: type[R], rows: Sequence[Mapping[str, float]]) -> None:
        self.record, self.rows, names = record, rows, weight_names(record)
        cells = np.zeros((len(names), 2 * WEIGHT_ROWS), np.float32)
        cells[:, : len(rows)] = np.transpose([list(map(row.__getitem__, names)) for row in rows])
        self.cells = cells.view(np.int32).ravel()

    @functools.cached_property
    def in_python(self) -> list[Any]:
        rows = [*self.rows, *[dict.fromkeys(weight_names(self.record), 0.0)] * WEIGHT_ROWS]
        return [_weighted(self.record, row) for row in rows[:WEIGHT_ROWS]]

    def __getitem__(self, index: int) -> R:
        row: R = self.in_python[index % WEIGHT_ROWS]
        return row


class Part(NamedTuple):
    """One part of a book, as the compiler needs to know it."""

    kind: type
    cell: int = 0
    holds: Any = None
    """A page's record, a switch's truth, or a tuple's parts."""


def cells_of(book: tuple[Any, ...]) -> tuple[Part, NDArray[np.int32]]:
    """The book's shape, and all its numbers in one row of cells. Each page starts a line of the processor's cache."""
    pages: list[NDArray[np.int32]] = [np.zeros(0, np.int32)]

    def part(value: Any) -> Part:
        if isinstance(value, Switch):
            return Part(Switch, holds=bool(value))
        if isinstance(value, tuple):
            return Part(type(value), holds=tuple(map(part, value)))
        cell = sum(map(len, pages))
        if isinstance(value, (_Page, Network)):
            pages.extend([np.zeros(-cell % 16, np.int32), value.cells])
            return Part(type(value), cell + -cell % 16, value.record)
        if not (isinstance(value, (int, np.integer, np.bool_)) and abs(int(value)) <= LARGEST):
            raise mistake(f"the book holds {value!r}", f"give it pages, truths and whole numbers within ±{LARGEST:,}")
        pages.append(np.full(2, value, np.int16).view(np.int32))
        return Part(bool if isinstance(value, (bool, np.bool_)) else int, cell)

    return part(book), np.concatenate(pages)
