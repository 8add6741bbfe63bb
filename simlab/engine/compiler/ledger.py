"""Teaches Numba `arena.credit`: find every lane's place at once, then add to each in turn."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from simlab.engine.arena import credit
from simlab.engine.compiler import masks
from simlab.engine.compiler.instructions import WIDE, repeated
from simlab.engine.compiler.lanes import INTS, MASK, define
from simlab.engine.compiler.target import WIDTH


def _in_memory(builder: Any, vector: Any) -> Any:
    return builder.bitcast(cgutils.alloca_once_value(builder, vector), vector.type.element.as_pointer())


def _credit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    ledger = context.make_array(signature.args[0])(context, builder, values[0])
    mask, seat, column, amount = values[1:]
    with builder.if_then(masks.any_set(builder, mask)):
        place = ir.Constant(WIDE, list(range(WIDTH)))
        for size, index in zip(cgutils.unpack_tuple(builder, ledger.shape)[1:], (seat, column), strict=True):
            sizes = repeated(builder, builder.trunc(size, WIDE.element))
            place = builder.add(builder.mul(place, sizes), builder.sext(index, WIDE))
        places, amounts = _in_memory(builder, place), _in_memory(builder, amount)
        lanes_left = cgutils.alloca_once_value(builder, masks.to_bits(builder, mask))
        with cgutils.for_range(builder, builder.ctpop(builder.load(lanes_left))):
            bits = builder.load(lanes_left)
            lane = builder.cttz(bits, cgutils.true_bit)
            cell = builder.gep(ledger.data, [builder.load(builder.gep(places, [lane]))])
            more = builder.sext(builder.load(builder.gep(amounts, [lane])), cell.type.pointee)
            builder.store(builder.add(builder.load(cell), more), cell)
            builder.store(builder.and_(bits, builder.sub(bits, bits.type(1))), lanes_left)
    return context.get_dummy_value()


define(credit, lambda ledger, *lanes: types.none if lanes == (MASK, INTS, INTS, INTS) else None, _credit)
