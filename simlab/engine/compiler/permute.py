"""Look each lane's index up in a short list. LLVM has no portable instruction for it."""

import functools
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils

from simlab.engine.compiler.lanes import intrinsic
from simlab.engine.compiler.target import WIDTH, has
from simlab.engine.records import CATALOG_ROWS, WEIGHT_ROWS

_HALF = ir.VectorType(ir.IntType(16), 16)
_BYTES = ir.VectorType(ir.IntType(8), 32)


def look_up_ints(builder: Any, vector: Any, index: Any) -> Any:
    entries = _part(builder, vector, range(CATALOG_ROWS))
    if has("avx512bw"):
        return _in_parts(
            builder, index, 32, lambda part: intrinsic(builder, "llvm.x86.avx512.permvar.hi.512", entries, part)
        )
    if has("avx2"):
        return _in_parts(builder, index, 16, lambda part: _by_bytes(builder, entries, part))
    return _one_by_one(builder, entries, index)


def look_up_reals(builder: Any, vector: Any, index: Any) -> Any:
    floats = builder.bitcast(vector, ir.VectorType(ir.FloatType(), vector.type.count // 2))
    index = builder.zext(index, ir.VectorType(ir.IntType(32), WIDTH))
    for feature, size, name in ("avx512f", 16, "avx512.permvar.sf.512"), ("avx2", 8, "avx2.permps"):
        if has(feature):
            look_up = functools.partial(intrinsic, builder, f"llvm.x86.{name}", _part(builder, floats, range(size)))
            return _in_parts(builder, index, size, look_up)
    return _one_by_one(builder, _part(builder, floats, range(WEIGHT_ROWS)), index)


def _one_by_one(builder: Any, entries: Any, index: Any) -> Any:
    result = ir.VectorType(entries.type.element, WIDTH)(ir.Undefined)
    for lane in map(cgutils.int32_t, range(WIDTH)):
        result = builder.insert_element(
            result, builder.extract_element(entries, builder.extract_element(index, lane)), lane
        )
    return result


def _in_parts(builder: Any, index: Any, size: int, look_up: Callable[[Any], Any]) -> Any:
    lanes = index.type.count
    if lanes == size:
        return look_up(index)
    halves = _part(builder, index, range(lanes // 2)), _part(builder, index, range(lanes // 2, lanes))
    return builder.shuffle_vector(*(_in_parts(builder, half, size, look_up) for half in halves), _order(range(lanes)))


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
        found = builder.bitcast(intrinsic(builder, "llvm.x86.avx2.pshuf.b", eight, byte_index), _HALF)
        result = (
            builder.select(builder.icmp_signed(">=", index, _HALF([start] * 16)), found, result) if start else found
        )
    return result
