"""Vector instructions. Those that LLVM has no portable name for have a slower way, for processors that lack them."""

import functools
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils

from simlab.engine.book import CATALOG_ROWS, WEIGHT_ROWS
from simlab.engine.compiler.target import AVX512, ONLY_AVX2, WIDTH

_WORD, _BYTE = ir.IntType(16), ir.IntType(8)
WIDE = ir.VectorType(ir.IntType(32), WIDTH)


def intrinsic(builder: Any, name: str, *values: Any) -> Any:
    """Call an LLVM function whose result has the type of its first argument."""
    kind = ir.FunctionType(values[0].type, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)


def repeated(builder: Any, scalar: Any, count: int = WIDTH) -> Any:
    first = builder.insert_element(ir.VectorType(scalar.type, count)(ir.Undefined), scalar, cgutils.int32_t(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), count)(None))


def load_unchanging(builder: Any, pointer: Any) -> Any:
    """The compiler may merge such loads, whatever is stored between them."""
    value = builder.load(pointer, align=4)
    value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return value


def high_product(builder: Any, a: Any, b: Any, signed: bool = False) -> Any:
    if AVX512 or ONLY_AVX2:
        kind = "pmulh" if signed else "pmulhu"
        size, name = (32, f"avx512.{kind}.w.512") if AVX512 else (16, f"avx2.{kind}.w")
        return _in_parts(builder, size, functools.partial(intrinsic, builder, f"llvm.x86.{name}"), a, b)
    widen = builder.sext if signed else builder.zext
    product = builder.mul(widen(a, WIDE), widen(b, WIDE))
    return builder.trunc(builder.lshr(product, WIDE([16] * WIDTH)), a.type)


def work_out_here(builder: Any, words: Any) -> None:
    """An empty instruction that needs them in registers."""
    if AVX512 or ONLY_AVX2:
        size = 32 if AVX512 else 16
        for part in (_part(builder, words, range(first, first + size)) for first in range(0, WIDTH, size)):
            builder.asm(ir.FunctionType(ir.VoidType(), [part.type]), "", "v", [part], side_effect=True)


def look_up_ints(builder: Any, entries: Any, index: Any) -> Any:
    """Each lane's own entry of the catalog's field that `entries` points to."""
    if ONLY_AVX2:
        return _by_bytes(builder, entries, index)
    vector = _read(builder, entries, _WORD, CATALOG_ROWS)
    if AVX512:
        look_up = functools.partial(intrinsic, builder, "llvm.x86.avx512.permvar.hi.512", vector)
        return _in_parts(builder, CATALOG_ROWS, look_up, index)
    return _one_by_one(builder, vector, index)


def look_up_reals(builder: Any, entries: Any, index: Any) -> Any:
    index = builder.zext(index, WIDE)
    if AVX512 or ONLY_AVX2:
        size, name = (16, "avx512.permvar.sf.512") if AVX512 else (8, "avx2.permps")
        vector = _read(builder, entries, ir.FloatType(), size)
        return _in_parts(builder, size, functools.partial(intrinsic, builder, f"llvm.x86.{name}", vector), index)
    return _one_by_one(builder, _read(builder, entries, ir.FloatType(), WEIGHT_ROWS), index)


def _read(builder: Any, entries: Any, element: Any, count: int, part: int = 0) -> Any:
    parts = builder.bitcast(entries, ir.VectorType(element, count).as_pointer())
    return load_unchanging(builder, builder.gep(parts, [cgutils.intp_t(part)]))


def _by_bytes(builder: Any, entries: Any, index: Any) -> Any:
    """AVX2 looks up only bytes, and only among 16. It gives 0 for an index whose top bit is set."""
    among_first = builder.add(index, index.type([0x8070] * WIDTH))
    among_rest = builder.xor(among_first, index.type([0x0080] * WIDTH))

    def look_up(part: int, among: Any) -> Any:
        twice = _part(builder, _read(builder, entries, _BYTE, 16, part), [*range(16)] * 2)
        found = intrinsic(builder, "llvm.x86.avx2.pshuf.b", twice, builder.bitcast(among, twice.type))
        return builder.bitcast(found, index.type)

    # The catalog keeps its entries' low bytes in parts 4 and 5, and their high ones in 6 and 7.
    low, high = (builder.or_(look_up(part, among_first), look_up(part + 1, among_rest)) for part in (4, 6))
    return builder.or_(low, builder.shl(high, index.type([8] * WIDTH)))


def _one_by_one(builder: Any, entries: Any, index: Any) -> Any:
    result = ir.VectorType(entries.type.element, WIDTH)(ir.Undefined)
    for lane in map(cgutils.int32_t, range(WIDTH)):
        entry = builder.extract_element(entries, builder.extract_element(index, lane))
        result = builder.insert_element(result, entry, lane)
    return result


def _in_parts(builder: Any, size: int, instruction: Callable[..., Any], *values: Any) -> Any:
    lanes = values[0].type.count
    if lanes == size:
        return instruction(*values)
    halves = (
        _in_parts(builder, size, instruction, *(_part(builder, value, half) for value in values))
        for half in (range(lanes // 2), range(lanes // 2, lanes))
    )
    return builder.shuffle_vector(*halves, _order(range(lanes)))


def _order(lanes: Any) -> Any:
    return ir.VectorType(ir.IntType(32), len(lanes))(list(lanes))


def _part(builder: Any, vector: Any, lanes: Any) -> Any:
    return builder.shuffle_vector(vector, vector, _order(lanes))
