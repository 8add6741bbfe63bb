"""`credit` on lanes. Each has tallies of its own, since additions to one shared total would each wait for the last."""

import operator
from typing import Any

from numba.core import cgutils

from simlab.engine.arena import NO_SUCH_TALLY
from simlab.engine.compiler import masks
from simlab.engine.compiler.arithmetic import compare
from simlab.engine.compiler.code import Code
from simlab.engine.compiler.instructions import WIDE, repeated
from simlab.engine.compiler.target import WIDTH
from simlab.engine.compiler.values import Number, kind_of
from simlab.engine.rules import mistake


class Ledger:
    def __init__(self, code: Code, cells: Any, seats: Any, columns: Number) -> None:
        """`cells` go by lane, seat and column. There are no columns unless tallies are being kept."""
        self.code, self.cells, self.seats, self.columns = code, cells, seats, columns

    def credit(self, seat: Any, column: Any, amount: Any = 1) -> None:
        code = self.code
        if any(kind_of(each) not in (bool, int) for each in (seat, column, amount)):
            raise mistake("tallies are whole numbers", "use // to divide, or int() or round()")

        def checked() -> None:
            code.check_within(seat, 0, self.seats, *NO_SUCH_TALLY)
            code.check_within(column, 0, self.columns, *NO_SUCH_TALLY)
            self.add(seat, column, amount)

        with code.seldom_run():
            keeping = compare(code, operator.gt, self.columns, 0)
            assert isinstance(keeping, Number)
            code.guarded(keeping, checked, seldom=True)

    def _in_memory(self, vector: Any) -> Any:
        self.code.builder.store(vector, variable := self.code.variable(vector.type))
        return self.code.builder.bitcast(variable, vector.type.element.as_pointer())

    def add(self, seat: Any, column: Any, amount: Any) -> None:
        """Find every lane's place at once, then add to each in turn."""
        code, builder = self.code, self.code.builder
        lanes = masks.to_bits(
            builder, code.cast(code.both(code.active, compare(code, operator.ne, amount, 0)), bool, True)
        )
        place = WIDE(list(range(WIDTH)))
        for size, index in (self.seats, seat), (self.columns, column):
            place = builder.add(
                builder.mul(place, repeated(builder, size.code)), builder.sext(code.cast(index, int, True), WIDE)
            )
        places, amounts, left = (
            self._in_memory(place),
            self._in_memory(code.cast(amount, int, True)),
            code.variable(lanes.type),
        )
        builder.store(lanes, left)
        with cgutils.for_range(builder, builder.ctpop(lanes)):
            bits = builder.load(left)
            lane = builder.cttz(bits, cgutils.true_bit)
            cell = builder.gep(self.cells, [builder.load(builder.gep(places, [lane]))])
            more = builder.sext(builder.load(builder.gep(amounts, [lane])), lanes.type)
            builder.store(builder.add(builder.load(cell), more), cell)
            builder.store(builder.and_(bits, builder.sub(bits, bits.type(1))), left)
