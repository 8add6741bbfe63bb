"""One thread's fight. What changes is the thread's own, and the rest is read from the sheets that all threads share."""

import operator
from typing import Any

from numba.core import cgutils

from simlab.engine.arena import MAX_SEATS
from simlab.engine.compiler.arithmetic import compare, select
from simlab.engine.compiler.code import INT, LONG, Code
from simlab.engine.compiler.ledger import Ledger
from simlab.engine.compiler.memory import Usage, first_words
from simlab.engine.compiler.values import Number, View, bounded, is_fixed
from simlab.engine.compiler.views import Change, Counted, RecordView

DUEL = 2
"""With so few seats, all fits in registers."""


def shared(builder: Any, array: Any, place: Any) -> Any:
    """An item of an array that no thread changes."""
    item = builder.load(builder.gep(array, [place], inbounds=True))
    item.set_metadata("invariant.load", builder.module.add_metadata([]))
    return item


def add_to(builder: Any, array: Any, place: Any, amount: Any) -> None:
    builder.atomic_rmw("add", builder.gep(array, [place]), builder.sext(amount, LONG), "monotonic")


class ThreadLedger(Ledger):
    """Its cells are one matchup's, by seat and column."""

    def add(self, seat: Any, column: Any, amount: Any) -> None:
        code, builder = self.code, self.code.builder
        seat, column, amount = (code.cast(each, int, False) for each in (seat, column, amount))
        with builder.if_then(cgutils.is_not_null(builder, amount)):
            add_to(builder, self.cells, builder.add(builder.mul(seat, self.columns.code), column), amount)


class ThreadMemory:
    def __init__(self, code: Code, usage: Usage, changing: list[int], seats: Any, *arrays: Any) -> None:
        """`changing` are the words of a fighter that the rules write to. `seating` has each seat's row of `sheets`."""
        self.code, self.usage, self.changing, self.seats = code, usage, changing, seats
        self.rows, self.fight_words, self.sheets, self.seating = arrays
        self.first = first_words(usage.fighter)
        self.fight, self.fighters = _FightView(self), Counted(seats, lambda seat: _FighterView(self, seat))

    def cell(self, seat: Any, word: int) -> Any:
        builder = self.code.builder
        row = builder.mul(self.code.cast(seat, int, False), INT(len(self.changing)), flags=["nsw"])
        return builder.gep(self.rows, [builder.add(row, INT(self.changing.index(word)), flags=["nsw"])], inbounds=True)

    def load(self, cell: Any) -> Number:
        return Number(int, self.code.builder.load(cell), False)

    def store(self, cell: Any, value: Any) -> None:
        self.code.builder.store(self.code.cast(value, int, False), cell)

    def at_first(self, seat: Any, word: Any) -> Any:
        if is_fixed(word) and word >= self.usage.sheet_words:
            return Number(int, INT(self.first[word]), False)
        code, builder = self.code, self.code.builder
        row = builder.zext(shared(builder, self.seating, code.cast(seat, int, False)), LONG)
        sheet = builder.gep(self.sheets, [builder.mul(row, LONG(self.usage.sheet_words))], inbounds=True)
        return Number(int, builder.sext(shared(builder, sheet, code.cast(word, int, False)), INT), False)

    def reset(self, kept: range) -> None:
        for word, start in enumerate(first_words(self.usage.fight)):
            if word not in kept:
                self.fight.update(word, lambda old, start=start: start)  # type: ignore[misc]
        with cgutils.for_range(self.code.builder, self.code.cast(self.seats, int, False), intp=INT) as loop:
            seat = Number(int, loop.index, False)
            for word in self.changing:
                self.store(self.cell(seat, word), self.at_first(seat, word))


class _FightView(RecordView):
    def __init__(self, memory: ThreadMemory) -> None:
        self.code, self.memory = memory.code, memory
        self.record = self.family = memory.usage.fight

    def _cell(self, word: Any) -> Any:
        return self.code.builder.gep(self.memory.fight_words, [self.code.cast(word, int, False)], inbounds=True)

    def word(self, number: Any) -> Any:
        self.memory.usage.note_read(self.record, number)
        return self.memory.load(self._cell(number))

    def update(self, word: int, change: Change) -> None:
        self.memory.store(self._cell(word), change(self.memory.load(self._cell(word))))


class _FighterView(RecordView):
    def __init__(self, memory: ThreadMemory, seat: Any) -> None:
        self.code, self.memory, self.born = memory.code, memory, memory.code.now
        self.key = self.seat = seat if is_fixed(seat) else bounded(seat, 0, MAX_SEATS - 1)
        self.record = self.family = memory.usage.fighter
        self._is_either = memory.seats == DUEL and not is_fixed(seat)

    def with_key(self, key: Any) -> View:
        return _FighterView(self.memory, key)

    def word(self, number: Any) -> Any:
        code, memory = self.code, self.memory
        memory.usage.note_read(self.record, number)
        if not is_fixed(number) or number not in memory.changing:
            return memory.at_first(self.seat, number)
        if not self._is_either:
            return memory.load(memory.cell(self.seat, number))
        first, second = (memory.load(memory.cell(seat, number)) for seat in range(DUEL))
        return select(code, compare(code, operator.eq, self.seat, 0), first, second)

    def update(self, word: int, change: Change) -> None:
        code, memory = self.code, self.memory
        memory.usage.written[self.record].add(word)
        if word not in memory.changing:  # this is the trial that finds which do
            return
        new = change(self.word(word))
        if not self._is_either:
            memory.store(memory.cell(self.seat, word), new)
            return
        for seat in range(DUEL):
            cell = memory.cell(seat, word)
            memory.store(cell, select(code, compare(code, operator.eq, self.seat, seat), new, memory.load(cell)))
