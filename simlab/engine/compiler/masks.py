"""How a mask is held in a register. A mask of single bits, as LLVM's comparisons give, is called flags here.

AVX2 has no registers for flags: a comparison fills each lane with 0 or -1, and a mask is best left that way. LLVM
would rather narrow it, and widen it again at each use, so a fence hides where it came from.
"""

from typing import Any

from llvmlite import ir
from numba.core import cgutils

from simlab.engine.compiler.instructions import intrinsic
from simlab.engine.compiler.target import ONLY_AVX2, WIDTH

_FLAGS, _WORDS = (ir.VectorType(ir.IntType(bits), WIDTH) for bits in (1, 16))
VECTOR: Any = _WORDS if ONLY_AVX2 else _FLAGS
_BYTES = ir.VectorType(ir.IntType(8), 2 * WIDTH)
_FLOATS = ir.VectorType(ir.FloatType(), WIDTH // 2)


def from_flags(builder: Any, flags: Any) -> Any:
    return builder.sext(flags, VECTOR) if ONLY_AVX2 else flags


def _to_flags(builder: Any, mask: Any) -> Any:
    return builder.icmp_signed("<", mask, mask.type(None)) if ONLY_AVX2 else mask


def from_bits(builder: Any, bits: Any) -> Any:
    return from_flags(builder, builder.bitcast(builder.trunc(bits, ir.IntType(WIDTH)), _FLAGS))


def to_bits(builder: Any, mask: Any) -> Any:
    return builder.zext(builder.bitcast(_to_flags(builder, mask), ir.IntType(WIDTH)), cgutils.intp_t)


def compared(builder: Any, sign: str, a: Any, b: Any) -> Any:
    mask = from_flags(builder, builder.icmp_signed(sign, a, b))
    if not ONLY_AVX2:
        return mask
    fenced = intrinsic(builder, f"llvm.arithmetic.fence.v{_FLOATS.count}f32", builder.bitcast(mask, _FLOATS))
    return builder.bitcast(fenced, VECTOR)


def inverted(builder: Any, mask: Any) -> Any:
    return builder.xor(mask, VECTOR([-1] * WIDTH))


def any_set(builder: Any, mask: Any) -> Any:
    flags = _to_flags(builder, builder.bitcast(mask, _BYTES)) if ONLY_AVX2 else mask
    return cgutils.is_not_null(builder, builder.bitcast(flags, ir.IntType(flags.type.count)))


def select(builder: Any, mask: Any, a: Any, b: Any) -> Any:
    if not ONLY_AVX2 or a.type != VECTOR:
        return builder.select(_to_flags(builder, mask), a, b)
    mask, a, b = (builder.bitcast(value, _BYTES) for value in (mask, a, b))
    return builder.bitcast(builder.select(_to_flags(builder, mask), a, b), VECTOR)


def select_by_logic(builder: Any, mask: Any, a: Any, b: Any) -> Any:
    """The same, for choices that LLVM can simplify away: masks, 0, -1 or two constants."""
    if not ONLY_AVX2:
        return builder.select(mask, a, b)
    return builder.or_(builder.and_(mask, a), builder.and_(inverted(builder, mask), b))


def one_if(builder: Any, mask: Any) -> Any:
    return builder.sub(_WORDS(None), mask) if ONLY_AVX2 else builder.zext(mask, _WORDS)
