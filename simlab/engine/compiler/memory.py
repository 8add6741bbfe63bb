"""The fighters and the fight in memory: for each seat and word, a vector with that word of every lane.

Where lanes mean different seats, reading takes a pass over all the seats. One pass fetches all that will be read of a
picked fighter, and every later write keeps such copies true, so two names for one fighter behave as in Python.
"""

import operator
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from numba.core import cgutils

from simlab.engine.arena import MAX_SEATS, Ruleset
from simlab.engine.compiler.arithmetic import compare, select
from simlab.engine.compiler.code import COSTLY, INT, Code, Region, type_of
from simlab.engine.compiler.values import Number, View, bounds, is_fixed, varies
from simlab.engine.compiler.views import Change, Counted, RecordView
from simlab.engine.records import Record, layout, pack

_FETCH_COST = 25


class Usage:
    """The words that any of a kernel's functions reads or writes."""

    def __init__(self, ruleset: Ruleset) -> None:
        self.fighter, self.fight = ruleset.records
        self.sheet_words, self.words = layout(ruleset.sheet).words, layout(self.fighter).words
        self.read: dict[type, set[int]] = defaultdict(set)
        self.written: dict[type, set[int]] = defaultdict(set)
        self.read[self.fight] |= {layout(self.fight).fields[name].word for name in ("outcome", "round")}

    def note_read(self, record: type, word: Any) -> None:
        least, most = bounds(word)
        self.read[record].update(range(least, most + 1))

    @property
    def row_words(self) -> int:
        """A fighter's own words, and then room for those of its sheet that a fight changes, as they were at first."""
        return self.words + self.sheet_words

    def places(self) -> list[tuple[int, int]]:
        """Each word of the sheet that matters, and the word of the row that it is copied to."""
        used = sorted(word for word in self.read[self.fighter] if word < self.sheet_words)
        return [(word, word + self.words * (word in self.written[self.fighter])) for word in used]


def first_words(record: type[Record]) -> list[int]:
    """As they are when a fight starts."""
    starts = {name: np.asarray(field.start or 0) for name, field in layout(record).fields.items()}
    return list(map(int, pack(record, 1, starts)[0]))


class _Write(NamedTuple):
    view: FighterView
    word: int
    change: Change
    active: Any
    regions: tuple[Region, ...]
    time: int


def _branching(regions: tuple[Region, ...]) -> tuple[Region, ...]:
    return tuple(region for region in regions if region.branches)


class Memory:
    def __init__(self, code: Code, usage: Usage, fighters: Any, fight: Any, seats: Number) -> None:
        self.code, self.usage, self.seats = code, usage, seats
        self._fighters, self.picks = fighters, list["_Picked"]()
        self.fight = _FightView(self, fight)
        self.fighters = Counted(seats, self.fighter)

    def fighter(self, seat: Any) -> FighterView:
        """The seat is in range in every active lane."""
        if not is_fixed(seat):
            least, most = bounds(seat)
            seat = Number(
                int, self.code.cast(seat, int, seat.varies), seat.varies, max(least, 0), min(most, MAX_SEATS - 1)
            )
        return _Picked(self, seat) if varies(seat) else _Seated(self, seat)

    def row(self, seat: Any) -> Any:
        builder = self.code.builder
        return builder.gep(self._fighters, [builder.mul(seat, INT(self.usage.row_words), flags=["nsw"])], inbounds=True)

    def cell(self, row: Any, word: Any) -> Any:
        return self.code.builder.gep(row, [self.code.cast(word, int, False)], inbounds=True)

    def load(self, cell: Any) -> Number:
        return Number(int, self.code.builder.load(cell, align=32), True)

    def store(self, cell: Any, where: Any, change: Change) -> None:
        old = self.load(cell)
        self.code.builder.store(self.code.cast(select(self.code, where, change(old), old), int, True), cell, align=32)

    @contextmanager
    def each_row(self, first: int = 0) -> Iterator[Any]:
        with cgutils.for_range(self.code.builder, self.seats.code, INT(first), INT) as loop:
            yield self.row(loop.index)

    @contextmanager
    def each_row_meant(self, seat: Number, first: int) -> Iterator[tuple[Any, Any]]:
        """Gives each row, and the lanes that mean it."""
        code = self.code
        countdown = code.variable(seat.code.type)
        code.builder.store(code.builder.sub(seat.code, seat.code.type(first)), countdown)
        with self.each_row(first) as row:
            left = Number(int, code.builder.load(countdown), True)
            yield row, compare(code, operator.eq, left, 0)
            code.builder.store(code.builder.sub(left.code, left.code.type(1)), countdown)

    def fetch(self, seat: Number, copies: dict[Any, Any]) -> None:
        """In one pass, copy each lane's own value of each word to its variable."""
        for word, copy in copies.items():
            self.code.builder.store(self.load(self.cell(self._fighters, word)).code, copy)
        with self.each_row_meant(seat, 1) as (row, mine):
            for word, copy in copies.items():
                self.store(copy, mine, lambda old, word=word: self.load(self.cell(row, word)))  # type: ignore[misc]

    def write(self, view: FighterView, word: int, change: Change) -> None:
        """Once the table is written: bring the copies up to date, when it is known which there are."""
        code = self.code
        self.usage.written[self.usage.fighter].add(word)
        write, picks = _Write(view, word, change, code.active, code.regions, code.now), list(self.picks)
        code.gap().fillers.append(lambda: self._pass_on(write, picks))

    def _pass_on(self, write: _Write, picks: list[_Picked]) -> None:
        code, regions = self.code, _branching(write.regions)
        for pick in (pick for pick in picks if write.word in pick.copies):
            home = _branching(pick.regions)
            looping = any(region.start is None for region in regions[len(home) :])
            if regions[: len(home)] == home and (looping or pick.last_read[write.word] > write.time):
                same = pick.key.code is getattr(write.view.key, "code", None) or compare(
                    code, operator.eq, pick.key, write.view.key
                )
                self.store(pick.copies[write.word], code.both(write.active, same), write.change)

    def finish(self) -> None:
        for pick in self.picks:
            pick.place_fetches()

    def reset(self, kept: range) -> None:
        """Make the active lanes' fights new, but for the fight's `kept` words. It needs all the usage to be known."""
        usage, active = self.usage, self.code.active

        def start(record: type[Record], row: Any, words: set[int]) -> None:
            starts = first_words(record)
            for word in sorted(words):
                self.store(self.cell(row, word), active, lambda old, word=word: starts[word])  # type: ignore[misc]

        start(usage.fight, self.fight.row, usage.read[usage.fight].difference(kept))
        with self.each_row() as row:
            start(usage.fighter, row, {word for word in usage.read[usage.fighter] if word >= usage.sheet_words})
            for word, place in usage.places():
                if place != word:
                    self.store(self.cell(row, word), active, lambda old, place=place: self.load(self.cell(row, place)))  # type: ignore[misc]


class _FightView(RecordView):
    def __init__(self, memory: Memory, row: Any) -> None:
        self.code, self.memory, self.row = memory.code, memory, row
        self.record = self.family = memory.usage.fight

    def word(self, number: Any) -> Any:
        self.memory.usage.note_read(self.record, number)
        return self.memory.load(self.memory.cell(self.row, number))

    def update(self, word: int, change: Change) -> None:
        self.memory.store(self.memory.cell(self.row, word), self.code.active, change)


class FighterView(RecordView):
    def __init__(self, memory: Memory, seat: Any) -> None:
        self.code, self.memory, self.key, self.born = memory.code, memory, seat, memory.code.now
        self.record = self.family = memory.usage.fighter

    @property
    def seat(self) -> Any:
        return self.key

    def with_key(self, key: Any) -> View:
        return self.memory.fighter(key)


class _Seated(FighterView):
    """The same seat in every lane."""

    def _cell(self, word: Any) -> Any:
        builder, seat = self.code.builder, self.code.cast(self.key, int, False)
        # With no lane active, a seat that isn't there passes its check.
        there = builder.select(builder.icmp_unsigned("<", seat, self.memory.seats.code), seat, INT(0))
        self.code.hidden_cost -= 5
        return self.memory.cell(self.memory.row(there), word)

    def word(self, number: Any) -> Any:
        self.memory.usage.note_read(self.record, number)
        return self.memory.load(self._cell(number))

    def update(self, word: int, change: Change) -> None:
        self.memory.store(self._cell(word), self.code.active, change)
        self.memory.write(self, word, change)

    def or_else(self, condition: Number, other: View, key: Any) -> View:
        return (
            _OneOfTwo(condition, self, other, key) if isinstance(other, _Seated) and varies(key) else self.with_key(key)
        )


class _OneOfTwo(FighterView):
    """Needs no pass over the seats."""

    def __init__(self, condition: Number, first: _Seated, second: _Seated, seat: Number) -> None:
        super().__init__(first.memory, seat)
        self.condition, self.first, self.second = condition, first, second

    def word(self, number: Any) -> Any:
        return select(self.code, self.condition, self.first.word(number), self.second.word(number))

    def update(self, word: int, change: Change) -> None:
        for view, where in (self.first, self.condition), (self.second, self.code.negated(self.condition)):
            with self.code.inside(Region(None, branches=False), where):
                view.update(word, change)


class _Picked(FighterView):
    """Each lane's own seat."""

    def __init__(self, memory: Memory, seat: Number) -> None:
        super().__init__(memory, seat)
        self.regions, self.gap = self.code.regions, self.code.gap()
        self.copies: dict[int, Any] = {}
        self.read_in: dict[int, list[tuple[Region, ...]]] = defaultdict(list)
        self.last_read: dict[int, int] = {}
        memory.picks.append(self)

    def word(self, number: Any) -> Any:
        code = self.code
        self.memory.usage.note_read(self.record, number)
        if not is_fixed(number):
            code.hidden_cost += COSTLY
            self.memory.fetch(self.key, {number: (copy := code.variable(type_of(int, True)))})
            return self.memory.load(copy)
        if number not in self.copies:
            self.copies[number] = code.variable(type_of(int, True))
            code.hidden_cost += _FETCH_COST
        self.read_in[number].append(code.regions)
        self.last_read[number] = len(code.function.blocks)
        return self.memory.load(self.copies[number])

    def update(self, word: int, change: Change) -> None:
        code, memory = self.code, self.memory
        code.hidden_cost += COSTLY
        seat = select(code, code.active, self.key, -1)
        with memory.each_row_meant(seat, 0) as (row, mine):
            memory.store(memory.cell(row, word), mine, change)
        memory.write(self, word, change)

    def place_fetches(self) -> None:
        """Each word is fetched in the innermost branch that holds all its reads, but outside any `for` loop."""
        depth, passes = len(_branching(self.regions)), defaultdict[Region | None, dict[int, Any]](dict)
        for word, reads in self.read_in.items():
            best = None
            for regions in zip(*(_branching(read)[depth:] for read in reads), strict=False):
                if regions[0].counted or len(set(regions)) > 1:
                    break
                best = regions[0] if regions[0].start else best
            passes[best][word] = self.copies[word]
        for region, copies in passes.items():
            gap = region.start if region and region.start else self.gap
            gap.fillers.append(lambda copies=copies: self.memory.fetch(self.key, copies))  # type: ignore[misc]
