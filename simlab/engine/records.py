"""Named fields. In Python a record is an ordinary object; for compiled code it is packed into 16-bit words."""

import functools
import inspect
from collections.abc import Callable, Iterator, Mapping
from contextvars import ContextVar
from typing import Any, ClassVar, NamedTuple, Self, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from simlab.engine.rules import LARGEST, LEAST, OVERFLOW, Real, mistake, nearest

SERIES_LENGTH = 16
NO_SUCH_PLACE = "it asks for a place that isn't there", "count from 0, and test for nobody before looking"
NOT_ITS_MEMORY = "a player may change only its own memory", "leave that to the rule that asks, or use a memory's field"
deciding = ContextVar("deciding", default=False)
"""Whether a player's rule is running in Python."""
_FLAGS_PER_WORD = 15
_ANY_NUMBER = range(LEAST, LARGEST + 1)


class Series(tuple[Any, ...]):
    """A row of things, counted from 0 alone. As a field, `SERIES_LENGTH` numbers that never change."""

    def __getitem__(self, index: Any) -> Any:
        if not 0 <= index < len(self):
            raise mistake(*NO_SUCH_PLACE)
        return super().__getitem__(index)


class Gauge(NamedTuple):
    """As in `Annotated[int, Gauge("Energy")]`: a fighter's field that replays show."""

    label: str
    is_place: bool = False
    """It says where the fighter is, and not how much it has."""


class Record:
    """Subclass this, and annotate each field as `int`, `bool`, `Real` or `Series`.

    A field that no sheet fills starts each fight at its default, or else at 0. One that is annotated as in
    `Annotated[int, range(101)]` is kept within that, and sums of such fields need no checks for overflow.
    """

    seat: int
    """Of a fighter: its place in the list, from 0."""
    name: str
    """Of a fighter, for telling."""
    is_memory: ClassVar[bool] = False

    def __init_subclass__(cls, memory: bool = False) -> None:
        """With `memory`, the fields that this class adds are the only ones that a player may change."""
        cls.is_memory = memory

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> Self:
        record = cls()
        vars(record).update({name: field.start for name, field in layout(cls).fields.items()}, **values)
        return record

    def __setattr__(self, name: str, value: Any) -> None:
        field = field_to_set(type(self), name, isinstance(value, float))
        if not field.is_memory and deciding.get():
            raise mistake(*NOT_ITS_MEMORY)
        if field.kind is int and value not in field.span:
            raise mistake(*field.outside)
        vars(self)[name] = field.kind(value)

    def __str__(self) -> str:
        return str(vars(self).get("name", type(self).__name__))


class Field(NamedTuple):
    kind: type
    word: int
    bit: int
    start: Any
    is_memory: bool
    span: range

    @property
    def outside(self) -> tuple[str, str]:
        if self.span == _ANY_NUMBER:
            return OVERFLOW
        return f"a field goes outside {self.span[0]:,} to {self.span[-1]:,}", "keep it within those, or widen its range"

    @property
    def words(self) -> range:
        kind = self.kind
        size = (
            layout(kind).words if issubclass(kind, Record) else {Series: SERIES_LENGTH, Real: 2, float: 4}.get(kind, 1)
        )
        return range(self.word, self.word + size)


class Layout(NamedTuple):
    fields: dict[str, Field]
    words: int


def _own_fields(record: type) -> Iterator[tuple[str, type, range]]:
    for name, annotation in inspect.get_annotations(record, eval_str=True).items():
        kind, *notes = get_args(annotation) if hasattr(annotation, "__metadata__") else [annotation]
        span = next((note for note in notes if isinstance(note, range)), _ANY_NUMBER)
        if name in inspect.get_annotations(Record):
            raise mistake(f"{record.__name__} has a field {name}, which simlab keeps for itself", "rename it")
        if not (isinstance(kind, type) and issubclass(kind, (int, float, Series, Record))):
            raise mistake(f"{record.__name__}.{name} is not a number", "declare it as int or bool")
        yield name, int if issubclass(kind, int) and kind is not bool else kind, span


def _layout(record: type) -> Layout:
    """Where each field lies. A base class's fields come first, in words of their own; truths share words as bits."""
    fields: dict[str, Field] = {}
    words = 0
    for base in (base for base in reversed(record.__mro__) if issubclass(base, Record) and base is not Record):
        flags = flag_word = 0
        for name, kind, span in _own_fields(base):
            if name in fields:
                raise mistake(f"{base.__name__} declares {name}, which it has already", "rename one of them")
            field = Field(kind, words, 0, kind(*[vars(base)[name]] if name in vars(base) else ()), base.is_memory, span)
            if kind is bool:
                flag_word = flag_word if flags % _FLAGS_PER_WORD else words
                field, flags = field._replace(word=flag_word, bit=1 << flags % _FLAGS_PER_WORD), flags + 1
            fields[name], words = field, max(words, field.words.stop)
    return Layout(fields, words)


layout: Callable[[type], Layout] = functools.cache(_layout)


def field_of(record: type, name: str) -> Field:
    fields = layout(record).fields
    if name not in fields:
        raise mistake(f"{record.__name__} has no field {name}", nearest(name, fields))
    return fields[name]


def field_to_set(record: type, name: str, to_fraction: bool) -> Field:
    field = field_of(record, name)
    if field.kind not in (int, bool, Real):
        raise mistake(f"{name} can't change in a fight", "keep what changes in a field of its own, an int or a bool")
    if to_fraction and field.kind is int:
        raise mistake(
            f"{name} is a whole number, and this may have a fraction", "use // to divide, or int() or round()"
        )
    return field


def pack(record: type[Record], rows: int, columns: Mapping[str, ArrayLike]) -> NDArray[np.int16]:
    """Lay out one value, or one for each row, of every field as an array of (rows, words)."""
    packed = np.zeros((rows, layout(record).words), np.int16)
    write_fields(record, packed, {name: columns[name] for name in layout(record).fields})
    return packed


def write_fields(record: type[Record], packed: NDArray[np.int16], columns: Mapping[str, ArrayLike]) -> None:
    for name, column in columns.items():
        field, values = field_of(record, name), np.asarray(column)
        if field.kind is bool:
            packed[:, field.word] = packed[:, field.word] & ~field.bit | values.astype(bool) * np.int16(field.bit)
        elif field.kind in (int, Series) and not _fit(values, field.span):
            span = f"{field.span[0]:,} to {field.span[-1]:,}"
            raise mistake(f"{name} is not a whole number from {span}", "round it, or give it lower limits")
        else:
            unpack(record, packed, name)[...] = values


def _fit(values: NDArray[Any], span: range) -> bool:
    whole = values.dtype.kind in "bi" or not (values % 1).any()
    return whole and (not values.size or (span.start <= int(values.min()) and int(values.max()) < span.stop))


def unpack(record: type[Record], packed: NDArray[np.int16], name: str) -> NDArray[Any]:
    """One field of packed rows. Unless it is a truth, writing to the result changes them."""
    field = field_of(record, name)
    words = packed[:, field.word : field.words.stop]
    if field.kind in (Real, float):
        return words.view(np.float32 if field.kind is Real else np.float64)[:, 0]
    return words if field.kind is Series else words[:, 0] & np.int16(field.bit) if field.kind is bool else words[:, 0]


def unpacked(record: type[Record], packed: NDArray[np.int16]) -> list[dict[str, Any]]:
    """Each row's fields, as rules find them in Python."""
    fields = layout(record).fields
    columns = [map(field.kind, unpack(record, packed, name).tolist()) for name, field in fields.items()]
    return [dict(zip(fields, row, strict=True)) for row in zip(*columns, strict=True)] if fields else [{}] * len(packed)
