"""Writes one function of LLVM instructions, keeping track of which lanes are active."""

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from llvmlite import ir

from simlab.engine.compiler import masks
from simlab.engine.compiler.instructions import repeated
from simlab.engine.compiler.target import WIDTH
from simlab.engine.compiler.values import Number, Truth, bounds, kind_of, mapped, varies
from simlab.engine.rules import LARGEST, LEAST, OVERFLOW, Place, Real, mistake

WORD, INT, LONG = map(ir.IntType, (16, 32, 64))
_ALONE = {bool: ir.IntType(1), int: INT, float: ir.DoubleType(), Real: ir.FloatType()}
_ON_LANES = {kind: ir.VectorType(alone, WIDTH) for kind, alone in _ALONE.items()}
_ON_LANES |= {bool: masks.VECTOR, int: ir.VectorType(WORD, WIDTH)}
COSTLY = 70
"""Code of this many instructions is jumped over when no lane needs it. Shorter code just runs, and changes nothing."""
SKIPPED = 20
"""What such code counts for in the code around it."""

type Fault = tuple[str, str, Place]


def type_of(kind: type, on_lanes: bool) -> Any:
    return (_ON_LANES if on_lanes else _ALONE)[kind]


class Function(ir.Function):
    """Its blocks are numbered in the order in which they are made."""

    def append_basic_block(self, name: str = "") -> Any:
        block = super().append_basic_block(f"b{len(self.blocks)}")
        block.number = len(self.blocks) - 1
        return block


@dataclass(eq=False)
class Gap:
    """A place in the code that is filled at the end, when all that comes after it is known."""

    block: Any
    then: Any
    fillers: list[Callable[[], None]] = field(default_factory=list)


@dataclass(eq=False)
class Region:
    """Code under a condition, or in a loop."""

    start: Gap | None
    """None for a loop."""
    branches: bool = True
    counted: bool = False
    """Of a loop: whether it goes through a row of things, such as the seats."""


class Code:
    def __init__(self, function: Function, faults: list[Fault], place: Callable[[], Place]) -> None:
        """`faults` gets what each check means, at the `place` where it is made."""
        self.function, self.faults, self.place = function, faults, place
        self.builder = ir.IRBuilder(function.append_basic_block())
        self.failed = function.append_basic_block()
        """Where a check that fails goes. `fault` is then its number, from 1."""
        self.fault = ir.IRBuilder(self.failed).phi(LONG)
        self.active: Truth = True
        self.regions: tuple[Region, ...] = ()
        self.checking = True
        self.hidden_cost = 0
        self._gaps: list[Gap] = []

    @property
    def now(self) -> int:
        return int(self.builder.block.number)

    def new_block(self) -> Any:
        """Go on in a new block. The caller says how it is reached."""
        self.builder.position_at_end(block := self.function.append_basic_block())
        return block

    def next_block(self) -> Any:
        """Go straight on in a new block. Returns the one that it leaves."""
        left, block = self.builder.block, self.function.append_basic_block()
        self.builder.branch(block)
        self.builder.position_at_end(block)
        return left

    def gap(self) -> Gap:
        block = self.builder.block
        self._gaps.append(gap := Gap(block, self.new_block()))
        return gap

    def fill_gaps(self) -> None:
        for gap in self._gaps:
            self.builder.position_at_end(gap.block)
            for fill in gap.fillers:
                fill()
            self.builder.branch(gap.then)

    def phi(self, block: Any, like: Number, *incoming: tuple[Any, Any]) -> Number:
        builder = ir.IRBuilder(block)
        builder.position_at_start(block)
        phi = builder.phi(like.code.type)
        for value, source in incoming:
            phi.add_incoming(value, source)
        return replace(like, code=phi, spread=None)

    def variable(self, kind: Any) -> Any:
        resume = self.builder.block
        self.builder.position_at_start(self.function.blocks[0])
        variable = self.builder.alloca(kind)
        self.builder.position_at_end(resume)
        return variable

    def cast(self, value: Any, kind: type, on_lanes: bool) -> Any:
        """A number's code, as that kind or a later one."""
        builder, wanted, had = self.builder, type_of(kind, on_lanes), kind_of(value)
        if not isinstance(value, Number):
            if kind is int and not LEAST <= value <= LARGEST:
                raise mistake(*OVERFLOW)
            plain = -int(value) if kind is bool else int(value) if kind is int else float(kind(value))
            return wanted(plain)
        code = value.code
        if had is bool and kind is not bool:
            code, had = masks.one_if(builder, code) if value.varies else builder.zext(code, INT), int
        if had is not kind:
            convert = builder.sitofp if had is int else builder.fptrunc if kind is Real else builder.fpext
            code = convert(code, type_of(kind, value.varies))
        if value.varies or not on_lanes:
            return code
        if kind is bool:
            return builder.select(code, wanted(-1), wanted(0))
        if kind is int:
            return value.spread or repeated(builder, builder.trunc(code, WORD))
        return repeated(builder, code)

    def widest(self, value: Any) -> Number:
        """As a number that could be any of its kind."""
        kind = kind_of(value)
        return Number(kind, self.cast(value, kind, True), True, loose=getattr(value, "loose", False))

    def both(self, a: Truth, b: Truth) -> Truth:
        if not (isinstance(a, Number) and isinstance(b, Number)):
            return False if a is False or b is False else b if a is True else a
        on_lanes = varies(a, b)
        return Number(bool, self.builder.and_(self.cast(a, bool, on_lanes), self.cast(b, bool, on_lanes)), on_lanes)

    def any_of(self, *truths: Truth) -> Truth:
        return functools.reduce(self._either, truths) if truths else False

    def _either(self, a: Truth, b: Truth) -> Truth:
        if not (isinstance(a, Number) and isinstance(b, Number)):
            return True if a is True or b is True else b if a is False else a
        on_lanes = varies(a, b)
        return Number(bool, self.builder.or_(self.cast(a, bool, on_lanes), self.cast(b, bool, on_lanes)), on_lanes)

    def negated(self, truth: Truth) -> Truth:
        if not isinstance(truth, Number):
            return not truth
        return replace(truth, code=self.builder.xor(truth.code, truth.code.type(-1)))

    def anywhere(self, truth: Truth) -> Any:
        """One bit: whether it holds in an active lane. If it doesn't vary, just whether it holds."""
        if not varies(truth):
            return self.cast(truth, bool, False)
        return masks.any_set(self.builder, self.cast(self.both(self.active, truth), bool, True))

    def check(self, wrong: Truth, cause: str, fix: str) -> None:
        """Stop the kernel if this holds in an active lane."""
        if wrong is False or not self.checking:
            return
        self.faults.append((cause, fix, self.place()))
        builder, fine = self.builder, self.function.append_basic_block()
        if not varies(wrong) and varies(self.active):
            builder.cbranch(self.anywhere(wrong), doubtful := self.function.append_basic_block(), fine).set_weights(
                [1, 9999]
            )
            builder.position_at_end(doubtful)
            wrong = self.active
        builder.cbranch(self.anywhere(wrong), self.failed, fine).set_weights([1, 9999])
        self.fault.add_incoming(LONG(len(self.faults)), builder.block)
        builder.position_at_end(fine)

    def check_within(self, number: Any, least: Any, beyond: Any, cause: str, fix: str) -> None:
        """That `least` <= `number` < `beyond`."""
        if bounds(least)[1] <= bounds(number)[0] and bounds(number)[1] < bounds(beyond)[0]:
            return
        if not isinstance(number, Number) and not isinstance(beyond, Number):
            self.check(True, cause, fix)
            return
        on_lanes = varies(number)
        value, low, high = (self.cast(each, int, on_lanes) for each in (number, least, beyond))
        outside = self.builder.icmp_unsigned(">=", self.builder.sub(value, low), self.builder.sub(high, low))
        self.check(Number(bool, masks.from_flags(self.builder, outside) if on_lanes else outside, on_lanes), cause, fix)

    def _cost_since(self, first: int) -> int:
        return sum(max(len(block.instructions) - 1, 0) for block in self.function.blocks[first:])

    @contextmanager
    def seldom_run(self) -> Iterator[None]:
        """What is written inside doesn't count toward the cost of the code around it."""
        self.next_block()
        first, hidden = self.now, self.hidden_cost
        yield
        self.hidden_cost = hidden - self._cost_since(first) + 2

    @contextmanager
    def inside(self, region: Region, condition: Truth) -> Iterator[None]:
        active, regions = self.active, self.regions
        self.active, self.regions = self.both(active, condition) if varies(condition) else active, (*regions, region)
        try:
            yield
        finally:
            self.active, self.regions = active, regions

    def guarded[T](self, condition: Number, write: Callable[[], T], seldom: bool = False) -> T:
        """Write code that has effects only where the condition holds. Elsewhere, what it gives is meaningless."""
        builder, hidden = self.builder, self.hidden_cost
        before, first = builder.block, self.new_block()
        with self.inside(region := Region(self.gap()), condition):
            result = write()
        cost = self._cost_since(first.number) + self.hidden_cost - hidden
        last = builder.block
        region.branches = cost >= COSTLY if condition.varies else self.now > first.number + 1 or bool(last.instructions)
        builder.position_at_end(before)
        if not region.branches:
            builder.branch(first)
            builder.position_at_end(last)
            return result
        if condition.varies:
            self.hidden_cost -= max(cost - SKIPPED, 0)
        branch = builder.cbranch(self.anywhere(condition), first, join := self.function.append_basic_block())
        if seldom:
            branch.set_weights([1, 99])
        builder.position_at_end(last)
        builder.branch(join)
        builder.position_at_end(join)
        self.next_block()

        def carried_out(number: Any) -> Any:
            block = getattr(getattr(number, "code", None), "parent", None)
            if getattr(block, "number", -1) < first.number:
                return number
            return self.phi(join, number, (number.code, last), (number.code.type(None), before))

        exported: T = mapped(result, carried_out, first.number)
        return exported
