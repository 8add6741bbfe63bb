"""Records and rows of them, as a rule that is being compiled sees them: all is read and written as 16-bit words."""

import operator
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from llvmlite import ir

from simlab.engine.book import CATALOG_CELLS, CATALOG_ROWS, READ_ONLY, WEIGHT_ROWS, Catalog, Constants, Part, Switch
from simlab.engine.compiler import instructions
from simlab.engine.compiler.arithmetic import binary, compare, select, truth
from simlab.engine.compiler.code import INT, WORD, Code, type_of
from simlab.engine.compiler.target import WIDTH
from simlab.engine.compiler.values import Number, View, bounded, kind_of, varies
from simlab.engine.compiler.weighing import Address
from simlab.engine.network import Network
from simlab.engine.records import NO_SUCH_PLACE, SERIES_LENGTH, Field, Record, Series
from simlab.engine.rules import Real, mistake

type Change = Callable[[Any], Any]
"""Gives a word's new value from its old one."""


@dataclass(frozen=True)
class Counted:
    """Things that a loop can go through by number."""

    count: Any
    item: Callable[[Any], Any]
    """For a number that is known to be in range."""
    used_once: bool = False
    """Whether Python would find it empty a second time."""


class RecordView(View):
    code: Code
    record: type[Record]

    @abstractmethod
    def word(self, number: Any) -> Any:
        """`number` doesn't vary."""

    def update(self, word: int, change: Change) -> None:
        raise mistake(*READ_ONLY)

    def with_key(self, key: Any) -> View:
        return self

    def read(self, field: Field) -> Any:
        code = self.code
        if field.kind is Series:
            return SeriesView(self, field)
        if field.kind is bool:
            return compare(code, operator.ne, binary(code, operator.and_, self.word(field.word), field.bit), 0)
        if field.kind is int:
            return bounded(self.word(field.word), field.span[0], field.span[-1])
        words = [self.word(word) for word in field.words]
        bits = _integers(16 * len(words), varies(*words))
        whole = bits(0)
        for place, word in enumerate(words):
            part = code.builder.zext(word.code if word.varies else code.builder.trunc(word.code, WORD), bits)
            whole = code.builder.or_(whole, code.builder.shl(part, bits(16 * place)))
        return Number(field.kind, code.builder.bitcast(whole, type_of(field.kind, varies(*words))), varies(*words))

    def write(self, field: Field, value: Any) -> None:
        code, builder = self.code, self.code.builder
        if field.kind is bool:
            bit = select(code, truth(code, value), field.bit, 0)
            self.update(
                field.word, lambda old: binary(code, operator.or_, binary(code, operator.and_, old, ~field.bit), bit)
            )
        elif field.kind is int:
            code.check_within(value, field.span.start, field.span.stop, *field.outside)
            number = Number(int, code.cast(value, int, True), True)
            self.update(field.word, lambda old: number)
        else:
            bits = builder.bitcast(code.cast(value, Real, True), _integers(32, True))
            for word, half in zip(field.words, (bits, builder.lshr(bits, bits.type(16))), strict=True):
                number = Number(int, builder.trunc(half, _integers(16, True)), True)
                self.update(word, lambda old, number=number: number)  # type: ignore[misc]


def _integers(bits: int, on_lanes: bool) -> Any:
    return ir.VectorType(ir.IntType(bits), WIDTH) if on_lanes else ir.IntType(bits)


class SeriesView(View):
    def __init__(self, owner: RecordView, field: Field) -> None:
        self.owner, self.field = owner, field
        self.family, self.key, self.born = (owner.family, field), owner.key, owner.born

    def with_key(self, key: Any) -> View:
        owner = self.owner.with_key(key)
        assert isinstance(owner, RecordView)
        return SeriesView(owner, self.field)

    def counted(self) -> Counted:
        code = self.owner.code

        def item(place: Any) -> Any:
            if varies(place):
                return among(code, [self.owner.word(word) for word in self.field.words], place)
            # Where no lane is active, a place that doesn't vary may be any number.
            return self.owner.word(
                binary(code, operator.add, binary(code, operator.mod, place, SERIES_LENGTH), self.field.word)
            )

        return Counted(SERIES_LENGTH, item)


def among(code: Code, items: Any, place: Any) -> Any:
    """The item at a place that is known to be in range."""
    found = items[-1]
    for number in range(len(items) - 1):
        found = select(code, compare(code, operator.eq, place, number), items[number], found)
    return found


def item_of(code: Code, things: Counted, place: Any) -> Any:
    if kind_of(place) not in (bool, int):
        raise mistake("a place in a row is a whole number", "use // to divide, or int()")
    code.check_within(place, 0, things.count, *NO_SUCH_PLACE)
    return things.item(place)


def _cell(code: Code, book: Any, number: Any) -> Any:
    return code.builder.gep(book, [code.cast(number, int, False)], inbounds=True)


def _constant(code: Code, cell: Any) -> Number:
    twice = instructions.load_unchanging(code.builder, cell)
    spread = code.builder.bitcast(instructions.repeated(code.builder, twice, WIDTH // 2), type_of(int, True))
    return Number(int, code.builder.ashr(twice, INT(16)), False, spread=spread)


class _ConstantsView(RecordView):
    def __init__(self, code: Code, cells: Any, record: type[Record]) -> None:
        self.code, self.cells, self.record, self.family = code, cells, record, object()

    def word(self, number: Any) -> Any:
        return _constant(self.code, _cell(self.code, self.cells, number))


class CatalogView(View):
    """A `Catalog`, or `Weights`."""

    def __init__(self, code: Code, cells: Any, part: Part) -> None:
        self.code, self.cells, self.part, self.family = code, cells, part, object()

    def with_key(self, key: Any) -> View:
        return self

    def row(self, index: Any) -> View:
        rows = CATALOG_ROWS if self.part.kind is Catalog else WEIGHT_ROWS
        return _Entry(self, self.part.holds, 0, binary(self.code, operator.mod, index, rows))


class _Entry(RecordView):
    def __init__(self, catalog: CatalogView, record: type[Record], first: int, index: Any) -> None:
        self.code, self.catalog, self.record, self.first = catalog.code, catalog, record, first
        self.family, self.key, self.born = (catalog.family, first, record), index, catalog.code.now

    def with_key(self, key: Any) -> View:
        return _Entry(self.catalog, self.record, self.first, key)

    def _look_up(self, cell: Any, kind: type) -> Number:
        code, builder = self.code, self.code.builder
        entries = _cell(code, self.catalog.cells, cell)
        if varies(self.key):
            look_up = instructions.look_up_ints if kind is int else instructions.look_up_reals
            return Number(kind, look_up(builder, entries, self.key.code), True)
        entries = builder.bitcast(entries, (WORD if kind is int else type_of(Real, False)).as_pointer())
        row = builder.and_(code.cast(self.key, int, False), INT(CATALOG_ROWS - 1 if kind is int else WEIGHT_ROWS - 1))
        found = builder.load(builder.gep(entries, [row]))
        return Number(kind, builder.sext(found, INT) if kind is int else found, False)

    def word(self, number: Any) -> Any:
        return self._look_up(binary(self.code, operator.mul, number, CATALOG_CELLS, wrap=True), int)

    def read(self, field: Field) -> Any:
        if self.catalog.part.kind is Catalog:
            return super().read(field)
        if field.kind is Real:
            return self._look_up((self.first + field.word) * WEIGHT_ROWS, Real)
        return _Entry(self.catalog, field.kind, self.first + field.word, self.key)


def open_book(code: Code, book: Any, part: Part) -> Any:
    """That part of the book whose cells `book` points to."""
    if part.kind is Switch:
        return part.holds
    if issubclass(part.kind, tuple):
        return getattr(part.kind, "_make", tuple)([open_book(code, book, inner) for inner in part.holds])
    cells = code.builder.gep(book, [INT(part.cell)], inbounds=True)
    if part.kind is Network:
        return Address(cells)
    if part.kind in (int, bool):
        return _constant(code, cells) if part.kind is int else truth(code, _constant(code, cells))
    return _ConstantsView(code, cells, part.holds) if part.kind is Constants else CatalogView(code, cells, part)
