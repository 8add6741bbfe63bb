"""Python's operators on numbers. A whole number's bounds are followed, and it is checked where they allow overflow."""

import operator
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from llvmlite import ir

from simlab.engine.compiler import instructions, masks
from simlab.engine.compiler.code import INT, Code, type_of
from simlab.engine.compiler.values import (
    KINDS,
    Number,
    Truth,
    Unknown,
    View,
    bounds,
    is_fixed,
    is_number,
    is_strict,
    kind_of,
    known,
    rebuilt,
    shape_of,
    varies,
)
from simlab.engine.rules import LARGEST, LEAST, OVERFLOW, Real, mistake

_BY_ZERO = "it divides by zero", "test for zero first, or divide by max(1, ...)"
_BAD_SHIFT = "it shifts by a number outside 0 to 14", "keep the shift within those"
_MAY_BE_WIDER = (
    "a number here is sometimes a Real and sometimes not, so Python would round it otherwise",
    "put Real(...) round it",
)
SIGNS = {operator.lt: "<", operator.le: "<=", operator.gt: ">", operator.ge: ">=", operator.eq: "==", operator.ne: "!="}
_ON_FRACTIONS = {operator.add: "fadd", operator.sub: "fsub", operator.mul: "fmul", operator.truediv: "fdiv"}
_ON_BITS = {operator.and_: "and_", operator.or_: "or_", operator.xor: "xor"}


def _meeting(*values: Any, least: type = int) -> type:
    return max(least, *map(kind_of, values), key=KINDS.index)


def _rounded_alike(*values: Any, least: type = int) -> type:
    """The kind in which to reckon with these."""
    kind = _meeting(*values, least=least)
    if kind is Real and not any(map(is_strict, values)):
        raise mistake(*_MAY_BE_WIDER)
    return kind


def _whole(code: Code, instruction: str, a: Any, b: Any, least: int = LEAST, most: int = LARGEST) -> Number:
    on_lanes = varies(a, b)
    result = getattr(code.builder, instruction)(code.cast(a, int, on_lanes), code.cast(b, int, on_lanes))
    return Number(int, result, on_lanes, max(least, LEAST), min(most, LARGEST))


def named(name: str, value: Any) -> str:
    """LLVM's name for one of its functions, on this type."""
    element = getattr(value.type, "element", value.type)
    return f"llvm.{name}." + (f"v{value.type.count}" if element is not value.type else "") + str(element.intrinsic_name)


def truth(code: Code, value: Any) -> Truth:
    if not isinstance(known(value), (Number, View)):
        return bool(value)
    return value if kind_of(value) is bool else compare(code, operator.ne, value, 0)


def compare(code: Code, test: Callable[[Any, Any], bool], a: Any, b: Any) -> Truth:
    if is_fixed(a) and is_fixed(b):
        return test(a, b)
    if isinstance(a, tuple) and isinstance(b, tuple) and len(a) == len(b) and test in (operator.eq, operator.ne):
        differ = code.any_of(*(compare(code, operator.ne, *pair) for pair in zip(a, b, strict=True)))
        return differ if test is operator.ne else code.negated(differ)
    if isinstance(a, View) and isinstance(b, View) and a.family == b.family and test in (operator.eq, operator.ne):
        if not hasattr(a, "seat"):
            raise mistake("it compares two of the book's rows", "compare their numbers")
        return compare(code, test, a.key, b.key)
    kind, on_lanes, builder = _rounded_alike(a, b), varies(a, b), code.builder
    if kind_of(a) is kind_of(b) is bool and test in (operator.eq, operator.ne):
        unlike = Number(bool, builder.xor(code.cast(a, bool, on_lanes), code.cast(b, bool, on_lanes)), on_lanes)
        return unlike if test is operator.ne else code.negated(unlike)
    if kind is int:
        (a_least, a_most), (b_least, b_most) = bounds(a), bounds(b)
        settled = test(a_least, b_most) == test(a_most, b_least)
        if settled and (test not in (operator.eq, operator.ne) or a_most < b_least or b_most < a_least):
            return test(a_least, b_most)
    x, y, sign = code.cast(a, kind, on_lanes), code.cast(b, kind, on_lanes), SIGNS[test]
    if kind is int:
        return Number(
            bool, masks.compared(builder, sign, x, y) if on_lanes else builder.icmp_signed(sign, x, y), on_lanes
        )
    flags = (builder.fcmp_unordered if sign == "!=" else builder.fcmp_ordered)(sign, x, y)
    return Number(bool, masks.from_flags(builder, flags) if on_lanes else flags, on_lanes)


def select(code: Code, condition: Truth, a: Any, b: Any) -> Any:
    """`a` where the condition holds, and elsewhere `b`."""
    if not isinstance(condition, Number):
        return a if condition else b
    if a is b or (is_fixed(a) and type(a) is type(b) and not isinstance(a, tuple) and repr(a) == repr(b)):
        return a
    if isinstance(a, tuple) and type(a) is type(b) and len(a) == len(b):
        return rebuilt(a, [select(code, condition, *pair) for pair in zip(a, b, strict=True)])
    if isinstance(a, View) and shape_of(a) == shape_of(b):
        return a if a.key is None else a.or_else(condition, b, select(code, condition, a.key, b.key))
    if not (is_number(a) and is_number(b)):
        return _mismatch(a, b)
    kind, on_lanes = _meeting(a, b, least=bool), varies(condition, a, b)
    if kind is bool:
        if isinstance(a, bool):
            return code.any_of(condition, b) if a else code.both(code.negated(condition), b)
        if isinstance(b, bool):
            return code.any_of(code.negated(condition), a) if b else code.both(condition, a)
    x, y = code.cast(a, kind, on_lanes), code.cast(b, kind, on_lanes)
    fixed = [value for value in (a, b) if is_fixed(value)]
    by_logic = kind is bool or (kind is int and (len(fixed) == 2 or 0 in fixed or -1 in fixed))
    pick = masks.select_by_logic if by_logic else masks.select
    result = pick(code.builder, condition.code, x, y) if condition.varies else code.builder.select(condition.code, x, y)
    return _one_of(kind, result, on_lanes, a, b, min, max)


def _mismatch(a: Any, b: Any) -> Unknown:
    if unknown := [value for value in (a, b) if isinstance(value, Unknown)]:
        return unknown[0]
    if a is None or b is None:
        return Unknown("this is None in some cases", "give it a value in every case, and return one on every path")
    if isinstance(a, str) and isinstance(b, str):
        return Unknown("words can't vary in a fight", "use numbers, or an IntEnum")
    return Unknown("this is one sort of thing in some cases, and another in others", "keep to one sort")


def _one_of(kind: type, result: Any, on_lanes: bool, a: Any, b: Any, low: Any, high: Any) -> Number:
    if kind is int:
        return Number(int, result, on_lanes, low(bounds(a)[0], bounds(b)[0]), high(bounds(a)[1], bounds(b)[1]))
    return Number(kind, result, on_lanes, loose=kind is Real and not (is_strict(a) and is_strict(b)))


def extreme(code: Code, which: Callable[[Any, Any], Any], a: Any, b: Any) -> Any:
    """`min` or `max`."""
    if is_fixed(a) and is_fixed(b):
        return which(a, b)
    kind, on_lanes, builder = _meeting(a, b), varies(a, b), code.builder
    if kind is int and is_fixed(b) and all(which(end, b) == end for end in bounds(a)):
        return a
    x, y = code.cast(a, kind, on_lanes), code.cast(b, kind, on_lanes)
    beats = (builder.icmp_signed if kind is int else builder.fcmp_ordered)("<" if which is min else ">", y, x)
    return _one_of(kind, builder.select(beats, y, x), on_lanes, a, b, which, which)


def _sum_or_product(code: Code, apply: Callable[[int, int], int], a: Any, b: Any, wrap: bool) -> Number:
    ends = [apply(x, y) for x in bounds(a) for y in bounds(b)]
    result = _whole(code, apply.__name__, a, b, min(ends), max(ends))
    if min(ends) >= LEAST and max(ends) <= LARGEST:
        return result
    if wrap:
        return replace(result, least=LEAST, most=LARGEST)
    if result.varies:
        code.check(_wrapped(code, apply, a, b, result.code), *OVERFLOW)
    else:
        outside = code.builder.icmp_unsigned(">", code.builder.sub(result.code, INT(LEAST)), INT(LARGEST - LEAST))
        code.check(Number(bool, outside, False), *OVERFLOW)
    return result


def _wrapped(code: Code, apply: Callable[[int, int], int], a: Any, b: Any, result: Any) -> Number:
    builder = code.builder
    if apply is operator.add and bounds(b)[0] < 0 <= bounds(a)[0]:
        a, b = b, a
    x, y = code.cast(a, int, True), code.cast(b, int, True)
    if apply is operator.mul:
        high = instructions.high_product(builder, x, y, signed=True)
        sign, x = "!=", builder.ashr(result, result.type(15))
        result = high
    elif bounds(b)[0] >= 0:
        sign = "<" if apply is operator.add else ">"
    else:
        sign, x = "!=", instructions.intrinsic(builder, named(f"s{apply.__name__}.sat", x), x, y)
    return Number(bool, masks.compared(builder, sign, result, x), True)


def _on_bits(code: Code, apply: Callable[[int, int], int], a: Any, b: Any) -> Any:
    if kind_of(a) is kind_of(b) is bool:
        if apply is operator.xor:
            return compare(code, operator.ne, a, b)
        return code.both(a, b) if apply is operator.and_ else code.any_of(a, b)
    tops = [most for least, most in (bounds(a), bounds(b)) if least >= 0]
    if apply is operator.and_ and tops:
        return _whole(code, "and_", a, b, 0, min(tops))
    span = (0, 2 ** max(tops).bit_length() - 1) if len(tops) == 2 else ()
    return _whole(code, _ON_BITS[apply], a, b, *span)


def _shifted(code: Code, apply: Callable[[int, int], int], a: Any, by: Any, wrap: bool) -> Any:
    code.check_within(by, 0, 15, *_BAD_SHIFT)
    by = binary(code, operator.and_, by, 15)
    if apply is operator.lshift:
        return binary(code, operator.mul, a, 1 << by if is_fixed(by) else _whole(code, "shl", 1, by, 1, 1 << 14), wrap)
    ends = [x >> y for x in bounds(a) for y in bounds(by)]
    return _whole(code, "ashr", a, by, min(ends), max(ends))


def _divided(code: Code, apply: Callable[[int, int], int], a: Any, b: Any) -> Any:
    if is_fixed(b) and 0 < b <= LARGEST and b.bit_count() == 1:
        if apply is operator.mod:
            return binary(code, operator.and_, a, b - 1)
        return binary(code, operator.rshift, a, b.bit_length() - 1)
    code.check(zero := compare(code, operator.eq, b, 0), *_BY_ZERO)
    b = select(code, zero, 1, b)
    if apply is operator.floordiv:
        code.check(code.both(compare(code, operator.eq, a, LEAST), compare(code, operator.eq, b, -1)), *OVERFLOW)
    # 32 bits tell every quotient of two such numbers from the next whole one.
    on_lanes = varies(a, b)
    ratio = code.builder.fdiv(code.cast(a, Real, on_lanes), code.cast(b, Real, on_lanes))
    quotient = _to_whole(code, instructions.intrinsic(code.builder, named("floor", ratio), ratio), on_lanes)
    if apply is operator.mod:
        span = (0, bounds(b)[1] - 1) if bounds(b)[0] > 0 else ()
        return _whole(code, "sub", a, _whole(code, "mul", quotient, b), *span)
    ends = [x // y for x in bounds(a) for y in bounds(b)] if bounds(b)[0] > 0 else (LEAST, LARGEST)
    return replace(quotient, least=min(ends), most=max(ends))


def _to_whole(code: Code, fraction: Any, on_lanes: bool) -> Number:
    wide = code.builder.fptosi(fraction, instructions.WIDE if on_lanes else INT)
    return Number(int, code.builder.trunc(wide, type_of(int, True)) if on_lanes else wide, on_lanes)


def made_whole(code: Code, rounding: str, value: Any) -> Number:
    """By LLVM's trunc, floor, ceil or rint."""
    kind, builder = _rounded_alike(value), code.builder
    if kind is int:
        return _whole(code, "add", value, 0, *bounds(value))
    if rounding != "trunc":
        value = replace(value, code=instructions.intrinsic(builder, named(rounding, value.code), value.code))
    fits = code.both(compare(code, operator.gt, value, LEAST - 1.0), compare(code, operator.lt, value, LARGEST + 1.0))
    code.check(code.negated(fits), *OVERFLOW)
    return _to_whole(code, select(code, fits, value, kind(0)).code, value.varies)


def _power(code: Code, a: Any, b: Any) -> Any:
    if not (type(b) is int and 1 <= b <= 15 and kind_of(a) in (bool, int)):
        raise mistake("** takes only a whole number to a fixed power from 1 to 15", "multiply, or use a loop")
    return binary(code, operator.mul, a, 1 if b == 1 else _power(code, a, b - 1))


def binary(code: Code, apply: Callable[[Any, Any], Any], a: Any, b: Any, wrap: bool = False) -> Any:
    """With `wrap`, only the result's low bits matter, or it is promised to fit."""
    if is_fixed(a) and is_fixed(b):
        return apply(a, b)
    if apply in (operator.add, operator.sub) and type(b) is int and b == 0 and kind_of(a) is int:
        return a
    if apply is operator.pow:
        return _power(code, a, b)
    kind = _rounded_alike(a, b, least=float if apply is operator.truediv else int)
    if kind is not int:
        if apply not in _ON_FRACTIONS:
            raise mistake("this operator needs whole numbers", "put int() or round() round the one with a fraction")
        if apply is operator.truediv:
            code.check(compare(code, operator.eq, as_kind(code, b, kind), 0), *_BY_ZERO)
        on_lanes = varies(a, b)
        result = getattr(code.builder, _ON_FRACTIONS[apply])(code.cast(a, kind, on_lanes), code.cast(b, kind, on_lanes))
        return Number(kind, result, on_lanes)
    if apply in _ON_BITS:
        return _on_bits(code, apply, a, b)
    if apply in (operator.lshift, operator.rshift):
        return _shifted(code, apply, a, b, wrap)
    if apply in (operator.floordiv, operator.mod):
        return _divided(code, apply, a, b)
    return _sum_or_product(code, apply, a, b, wrap)


def as_kind(code: Code, value: Any, kind: type) -> Any:
    """As a `float` or a `Real`."""
    if is_fixed(value):
        return kind(value)
    if kind is float and kind_of(value) is Real:
        _rounded_alike(value)
    return Number(kind, code.cast(value, kind, value.varies), value.varies)


def negative(code: Code, value: Any) -> Any:
    if is_fixed(value) or kind_of(value) in (bool, int):
        return -value if is_fixed(value) else binary(code, operator.sub, 0, value)
    return replace(value, code=code.builder.fneg(value.code))


def size(code: Code, value: Any) -> Any:
    if kind_of(value) not in (bool, int):
        return replace(value, code=instructions.intrinsic(code.builder, named("fabs", value.code), value.code))
    code.check(compare(code, operator.eq, value, LEAST), *OVERFLOW)
    either_way = extreme(code, max, value, _whole(code, "sub", 0, value))
    return replace(either_way, least=0, most=min(max(map(abs, bounds(value))), LARGEST))


def square_root(code: Code, value: Any, kind: type) -> Number:
    value = as_kind(code, value, kind if _rounded_alike(value) is not Real or kind is float else Real)
    code.check(compare(code, operator.lt, value, 0), "it takes the root of a negative number", "use max(0, ...)")
    return Number(kind, instructions.intrinsic(code.builder, named("sqrt", value.code), value.code), value.varies)


def _unsigned(code: Code, value: Any) -> Any:
    return code.builder.and_(code.cast(value, int, False), INT(0xFFFF))


def _signed(code: Code, bits: Any) -> Number:
    return Number(int, code.builder.sext(code.builder.trunc(bits, ir.IntType(16)), INT), False)


def high_product(code: Code, a: Any, b: Any) -> Number:
    if varies(a, b):
        return Number(
            int, instructions.high_product(code.builder, code.cast(a, int, True), code.cast(b, int, True)), True
        )
    return _signed(code, code.builder.lshr(code.builder.mul(_unsigned(code, a), _unsigned(code, b)), INT(16)))


def low_product(code: Code, a: Any, b: Any) -> Number:
    product = _whole(code, "mul", a, b)
    return product if product.varies else _signed(code, product.code)


def carries(code: Code, a: Any, b: Any) -> Number:
    builder = code.builder
    if not varies(a, b):
        return Number(
            bool, builder.icmp_unsigned(">", builder.add(_unsigned(code, a), _unsigned(code, b)), INT(0xFFFF)), False
        )
    x, y = code.cast(a, int, True), code.cast(b, int, True)
    return Number(bool, masks.from_flags(builder, builder.icmp_unsigned("<", builder.add(x, y), x)), True)
