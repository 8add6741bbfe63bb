"""Named fields on lanes. A record class declares them; a `Table` or a `Catalog` holds the values.

Memory is one int16 array of (rows, words, lanes). `Ints` take a word each, and `Mask` fields share words as bits.
"""

import functools
import inspect
from collections.abc import Callable, Mapping, Sequence
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from simlab.engine.lanes import LARGEST, WIDTH, Ints, Mask, Reals

SERIES_LENGTH = 16
CATALOG_ROWS = 32
WEIGHT_ROWS = 8
_FLAGS_PER_WORD = 15
_LANES = np.arange(WIDTH)


class Record:
    """Subclass this, and annotate each field as `Ints`, `Mask` or `Series`."""

    if TYPE_CHECKING:
        seat: Ints
        """On a row that was picked from a table, the index that picked it."""


class Series:
    """A read-only field of `SERIES_LENGTH` numbers, indexed by a plain integer."""

    def __init__(self, values: NDArray[np.int32]) -> None:
        self._values = values

    def __getitem__(self, index: int) -> Ints:
        if index < 0:
            raise IndexError(index)
        return Ints(self._values[:, index])


class Field(NamedTuple):
    kind: type
    word: int
    bit: int = 0


class Layout(NamedTuple):
    fields: dict[str, Field]
    words: int


def _layout(record: type) -> Layout:
    """Where each field lies. A base class's fields come first, in words of their own."""
    fields, words = {}, 0
    for base in reversed(record.__mro__):
        flags = flag_word = 0
        for name, kind in inspect.get_annotations(base, eval_str=True).items():
            if kind is Mask:
                if flags % _FLAGS_PER_WORD == 0:
                    flag_word, words = words, words + 1
                fields[name] = Field(Mask, flag_word, 1 << flags % _FLAGS_PER_WORD)
                flags += 1
            else:
                fields[name] = Field(kind, words)
                words += layout(kind).words if issubclass(kind, Record) else SERIES_LENGTH if kind is Series else 1
    return Layout(fields, words)


layout: Callable[[type], Layout] = functools.cache(_layout)


def pack(record: type[Record], rows: int, columns: Mapping[str, ArrayLike]) -> NDArray[np.int16]:
    """Lay out one value, or one for each row, of every field as an array of (rows, words)."""
    packed = np.zeros((rows, layout(record).words), np.int16)
    write_fields(record, packed, {name: columns[name] for name in layout(record).fields})
    return packed


def write_fields(record: type[Record], packed: NDArray[np.int16], columns: Mapping[str, ArrayLike]) -> None:
    for name, column in columns.items():
        (kind, word, bit), values = layout(record).fields[name], np.asarray(column)
        if kind is Mask:
            packed[:, word] = packed[:, word] & ~bit | values.astype(bool) * np.int16(bit)
        elif np.abs(values).max(initial=0) > LARGEST:
            raise OverflowError(f"{name} doesn't fit a 16-bit lane")
        else:
            unpack(record, packed, name)[...] = values


def unpack(record: type[Record], packed: NDArray[np.int16], name: str) -> NDArray[np.int16]:
    """One field of packed rows. Unless it is a mask, writing to the result changes them."""
    kind, word, bit = layout(record).fields[name]
    if kind is Series:
        return packed[:, word : word + SERIES_LENGTH]
    return packed[:, word] & np.int16(bit) if kind is Mask else packed[:, word]


def _aligned_zeros(rows: int, words: int, width: int = WIDTH) -> NDArray[np.int16]:
    size = rows * words * width
    spare = np.zeros(size + WIDTH, np.int16)
    start = -spare.ctypes.data % (2 * WIDTH) // 2
    return spare[start : start + size].reshape(rows, words, width)


class Cells:
    """Memory that compiled code reads as whole vectors, so it must stay aligned, in a pickled copy too."""

    record: type[Record]
    cells: NDArray[Any]

    @property
    def address(self) -> int:
        return self.cells.ctypes.data

    def __setstate__(self, state: dict[str, Any]) -> None:
        cells = state["cells"]
        aligned = _aligned_zeros(1, cells.nbytes // (2 * WIDTH)).view(cells.dtype).reshape(cells.shape)
        aligned[...] = cells
        vars(self).update(state, cells=aligned)


class Row(Cells):
    """One row of a table, the same in every lane. Fields are read and written in place."""

    def __init__(self, record: type[Record], cells: NDArray[np.int16]) -> None:
        vars(self).update(record=record, cells=cells)

    def __getattr__(self, name: str) -> Any:
        if name not in layout(self.record).fields:
            raise AttributeError(name)
        kind, word, bit = layout(self.record).fields[name]
        if kind is Series:
            return Series(self.cells[word : word + SERIES_LENGTH].T.astype(np.int32))
        return Mask(self.cells[word] & bit != 0) if kind is Mask else Ints(self.cells[word].astype(np.int32))

    def __setattr__(self, name: str, value: Ints | Mask) -> None:
        field = layout(self.record).fields[name]
        self.cells[field.word] = _written(field, self.cells[field.word], value)


def _written(field: Field, word: NDArray[np.int16], value: Ints | Mask) -> NDArray[Any]:
    if type(value) is not field.kind:
        raise TypeError(f"expected {field.kind.__name__}, not {value!r}")
    return np.where(value.values, word | field.bit, word & ~field.bit) if field.kind is Mask else value.values


class Constants(Row):
    """A row that is never written, which lets the compiler read it once."""


class _Picked(Row):
    """Each lane's own row, as it was when picked. A write changes both this copy and the table.

    A lane whose index is outside the table reads row 0 and writes nothing to the table.
    """

    def __init__(self, table: Table[Any], index: Ints) -> None:
        inside = (index.values >= 0) & (index.values < len(table))
        super().__init__(table.record, table.cells[np.where(inside, index.values, 0), :, _LANES].T)
        vars(self).update(seat=index, table=table.cells, rows=index.values[inside], lanes=_LANES[inside])

    def __setattr__(self, name: str, value: Ints | Mask) -> None:
        super().__setattr__(name, value)
        field = layout(self.record).fields[name]
        stored = np.zeros(WIDTH, np.int16)
        stored[self.lanes] = self.table[self.rows, field.word, self.lanes]
        self.table[self.rows, field.word, self.lanes] = _written(field, stored, value)[self.lanes]


class Table[R: Record](Cells):
    """Rows that differ from lane to lane. `table[3]` is row 3 everywhere; `table[seat]` picks each lane's own."""

    def __init__(self, record: type[R], rows: int, width: int = WIDTH) -> None:
        self.record, self.rows = record, rows
        self.cells = _aligned_zeros(rows, layout(record).words, width)

    def __len__(self) -> int:
        return self.rows

    def __getitem__(self, index: Ints | int) -> R:
        if isinstance(index, Ints):
            return cast(R, _Picked(self, index))
        if index < 0:
            raise IndexError(index)
        return cast(R, Row(self.record, self.cells[index]))


class Catalog[R: Record](Cells):
    """Up to `CATALOG_ROWS` read-only rows that all lanes share. Looking a field up is one instruction."""

    def __init__(self, record: type[R], rows: int, columns: Mapping[str, ArrayLike]) -> None:
        self.record = record
        self.cells = _aligned_zeros(1, layout(record).words)[0]
        self.cells[:, :rows] = pack(record, rows, columns).T
        # For processors that look up only bytes, the rows' low bytes follow, and then their high ones.
        values = self.cells[:, :CATALOG_ROWS]
        self.cells[:, CATALOG_ROWS:] = np.hstack([values, values >> 8]).astype(np.int8).view(np.int16)

    def __getitem__(self, index: Ints) -> R:
        """Only the index's low five bits count, so the others may carry something else."""
        cells = self.cells[:, index.values % CATALOG_ROWS]
        cells.flags.writeable = False
        return cast(R, Row(self.record, cells))


def _weight_names(record: type, prefix: str = "") -> tuple[str, ...]:
    """Word by word. A field of an inner record is named as in `outer_inner`."""
    fields = layout(record).fields.items()
    return tuple(
        n for name, f in fields for n in ([prefix + name] if f.kind is Reals else _weight_names(f.kind, f"{name}_"))
    )


weight_names: Callable[[type], tuple[str, ...]] = functools.cache(_weight_names)


def _weights_at(record: type, values: NDArray[np.float32]) -> SimpleNamespace:
    return SimpleNamespace(
        **{
            name: Reals(values[word]) if kind is Reals else _weights_at(kind, values[word:])
            for name, (kind, word, _) in layout(record).fields.items()
        }
    )


class Weights[R: Record](Cells):
    """Like a `Catalog`, for up to `WEIGHT_ROWS` rows of a record whose fields are `Reals`, or records of them."""

    def __init__(self, record: type[R], rows: Sequence[Mapping[str, float]]) -> None:
        self.record, self.rows, names = record, rows, weight_names(record)
        self.cells = _aligned_zeros(1, len(names))[0].view(np.float32)
        self.cells[:, : len(rows)] = np.transpose([list(map(row.__getitem__, names)) for row in rows])

    def __getitem__(self, index: Ints) -> R:
        return cast(R, _weights_at(self.record, self.cells[:, index.values % WEIGHT_ROWS]))


def either[R: Record](mask: Mask, row: R, other: R) -> R:
    """A copy, for reading, of one row where `mask` holds and of the other elsewhere."""
    a, b = cast(Row, row), cast(Row, other)
    cells = np.where(mask.values, a.cells, b.cells)
    cells.flags.writeable = False
    return cast(R, Row(a.record, cells))


class Switch:
    """A truth value that is fixed when compiling. Each setting gets its own kernel, without the code that it skips."""

    def __init__(self, on: object) -> None:
        self.on = bool(on)

    def __bool__(self) -> bool:
        return self.on

    def __repr__(self) -> str:
        return f"Switch({self.on})"


def constants[R: Record](record: type[R], values: Mapping[str, ArrayLike]) -> R:
    """One row with the same values in every lane."""
    table = Table(record, 1)
    table.cells[0] = pack(record, 1, values).T
    table.cells.flags.writeable = False
    return cast(R, Constants(record, table.cells[0]))
