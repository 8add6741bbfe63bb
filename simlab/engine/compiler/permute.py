"""Look each lane's index up in the first 32 numbers of a vector. LLVM has no portable instruction for it."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils

from simlab.engine.compiler.lanes import INTS
from simlab.engine.lanes import WIDTH
from simlab.engine.records import CATALOG_ROWS

_HALF = ir.VectorType(ir.IntType(16), 16)
_BYTES = ir.VectorType(ir.IntType(8), 32)


def permute(context: Any, builder: Any, vector: Any, index: Any) -> Any:
    """`index` runs from 0 to 31."""
    features = context.codegen().magic_tuple()[2].split(",")
    entries = _part(builder, vector, range(CATALOG_ROWS))
    if "+avx512bw" in features:
        return _in_parts(builder, index, 32, lambda part: _call(builder, "llvm.x86.avx512.permvar.hi.512", entries, part))
    if "+avx2" in features:
        return _in_parts(builder, index, 16, lambda part: _by_bytes(builder, entries, part))
    result = INTS.vector(ir.Undefined)
    for lane in map(cgutils.int32_t, range(WIDTH)):
        result = builder.insert_element(result, builder.extract_element(entries, builder.extract_element(index, lane)), lane)
    return result


def _in_parts(builder: Any, index: Any, size: int, look_up: Callable[[Any], Any]) -> Any:
    lanes = index.type.count
    if lanes == size:
        return look_up(index)
    halves = _part(builder, index, range(lanes // 2)), _part(builder, index, range(lanes // 2, lanes))
    return builder.shuffle_vector(*(_in_parts(builder, half, size, look_up) for half in halves), _order(range(lanes)))


def _call(builder: Any, name: str, a: Any, b: Any) -> Any:
    return builder.call(cgutils.get_or_insert_function(builder.module, ir.FunctionType(a.type, [a.type] * 2), name), [a, b])


def _order(lanes: Any) -> Any:
    return ir.VectorType(ir.IntType(32), len(lanes))(list(lanes))


def _part(builder: Any, vector: Any, lanes: Any) -> Any:
    return builder.shuffle_vector(vector, vector, _order(lanes))


def _by_bytes(builder: Any, vector: Any, index: Any) -> Any:
    """AVX2 shuffles the bytes of only eight numbers at once, so look in each eight in turn."""
    pairs = builder.mul(builder.and_(index, _HALF([7] * 16)), _HALF([0x0202] * 16))
    byte_index = builder.bitcast(builder.add(pairs, _HALF([0x0100] * 16)), _BYTES)
    result = None
    for start in range(0, CATALOG_ROWS, 8):
        eight = builder.bitcast(_part(builder, vector, [*range(start, start + 8)] * 2), _BYTES)
        found = builder.bitcast(_call(builder, "llvm.x86.avx2.pshuf.b", eight, byte_index), _HALF)
        result = builder.select(builder.icmp_signed(">=", index, _HALF([start] * 16)), found, result) if start else found
    return result
