"""Values of 64 fights side by side, as plain Python runs them. `compiler` gives the same names vector code.

The types are immutable and strict: whatever would differ from compiled code, or go wrong silently there, raises.
"""

import operator
from collections.abc import Callable
from typing import Any, NoReturn, overload

import numpy as np
from numpy.typing import NDArray

WIDTH = 64
LARGEST = 32767

RULES: list[Callable[..., Any]] = []


def rule[Function: Callable[..., Any]](function: Function) -> Function:
    """Mark a function as one that compiled code may call."""
    RULES.append(function)
    return function


class _Lanes:
    __slots__ = ("values",)

    def __init__(self, values: NDArray[Any]) -> None:
        self.values = values

    def __bool__(self) -> NoReturn:
        raise TypeError("lanes have no single truth value: use anywhere(mask) or where(mask, a, b)")

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.values.tolist()})"


class Mask(_Lanes):
    """Yes or no in each lane."""

    __slots__ = ()

    def __and__(self, other: Mask) -> Mask:
        return Mask(self.values & _flags(other))

    def __or__(self, other: Mask) -> Mask:
        return Mask(self.values | _flags(other))

    def __xor__(self, other: Mask) -> Mask:
        return Mask(self.values ^ _flags(other))

    def __invert__(self) -> Mask:
        return Mask(~self.values)

    def __eq__(self, other: object) -> NoReturn:
        raise TypeError("compare masks with ^")


def _flags(mask: Mask) -> NDArray[np.bool_]:
    if type(mask) is not Mask:
        raise TypeError(f"expected a mask, not {mask!r}")
    return mask.values


def _wide(number: Ints | int) -> Any:
    if type(number) is Ints:
        return number.values
    if type(number) is bool or not isinstance(number, (int, np.integer)):
        raise TypeError(f"expected whole numbers, not {number!r}")
    if not -LARGEST - 1 <= number <= LARGEST:
        raise OverflowError(f"{number} doesn't fit a 16-bit lane")
    return np.int32(number)


def _checked(values: NDArray[np.int32]) -> Ints:
    if np.count_nonzero(values.astype(np.int16) != values):
        raise OverflowError(f"a result doesn't fit a 16-bit lane: {values.tolist()}")
    return Ints(values)


def _arithmetic(apply: Callable[[Any, Any], Any]) -> Callable[[Ints, Ints | int], Ints]:
    return lambda a, b: NotImplemented if type(b) is Reals else _checked(apply(a.values, _wide(b)))  # type: ignore[comparison-overlap]


def _comparison(apply: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Mask]:
    def compare(a: Any, b: Any) -> Mask:
        read = _reader(a, b)
        return Mask(apply(read(a), read(b)))

    return compare


def _shift(apply: Callable[[Any, Any], Any]) -> Callable[[Ints, Ints | int], Ints]:
    def shift(a: Ints, by: Ints | int) -> Ints:
        if np.count_nonzero(_wide(by) & ~15):
            raise OverflowError(f"can't shift a 16-bit lane by {by}")
        return _checked(apply(a.values, _wide(by)))

    return shift


class _Numbers(_Lanes):
    __slots__ = ()
    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)
    __eq__: Callable[[Any, Any], Mask] = _comparison(operator.eq)  # type: ignore[assignment]
    __ne__: Callable[[Any, Any], Mask] = _comparison(operator.ne)  # type: ignore[assignment]


class Ints(_Numbers):
    """A signed 16-bit number in each lane. `>>` rounds down."""

    __slots__ = ()
    __add__ = __radd__ = _arithmetic(operator.add)
    __mul__ = __rmul__ = _arithmetic(operator.mul)
    __and__ = __rand__ = _arithmetic(operator.and_)
    __or__ = __ror__ = _arithmetic(operator.or_)
    __xor__ = __rxor__ = _arithmetic(operator.xor)
    __sub__, __rsub__ = _arithmetic(operator.sub), _arithmetic(lambda a, b: b - a)
    __lshift__, __rshift__ = _shift(operator.lshift), _shift(operator.rshift)

    def __neg__(self) -> Ints:
        return 0 - self


def _single(number: Reals | Ints | float) -> Any:
    if isinstance(number, _Numbers):
        return number.values.astype(np.float32, copy=False)
    if type(number) is bool:
        raise TypeError(f"expected numbers, not {number!r}")
    return np.float32(number)


def _real_arithmetic(apply: Callable[[Any, Any], Any]) -> Callable[[Reals, Reals | Ints | float], Reals]:
    def calculate(a: Reals, b: Reals | Ints | float) -> Reals:
        with np.errstate(all="raise", under="ignore"):
            return Reals(apply(a.values, _single(b)))

    return calculate


class Reals(_Numbers):
    """A 32-bit float in each lane. Only exactly rounded operations exist, so every CPU gives the same bits."""

    __slots__ = ()
    __add__ = __radd__ = _real_arithmetic(operator.add)
    __mul__ = __rmul__ = _real_arithmetic(operator.mul)
    __sub__, __rsub__ = _real_arithmetic(operator.sub), _real_arithmetic(lambda a, b: b - a)
    __truediv__, __rtruediv__ = _real_arithmetic(operator.truediv), _real_arithmetic(lambda a, b: b / a)

    def __neg__(self) -> Reals:
        return Reals(-self.values)


def _reader(a: Any, b: Any) -> Callable[[Any], Any]:
    return _single if isinstance(a, (Reals, float)) or isinstance(b, (Reals, float)) else _wide


@overload
def where(mask: Mask, a: Mask, b: Mask) -> Mask: ...
@overload
def where(mask: Mask, a: Ints | int, b: Ints | int) -> Ints: ...
@overload
def where(mask: Mask, a: Reals | float, b: Reals | float) -> Reals: ...
def where(mask: Mask, a: Any, b: Any) -> Any:
    if type(a) is Mask:
        return Mask(np.where(_flags(mask), a.values, _flags(b)))
    read = _reader(a, b)
    return (Reals if read is _single else Ints)(np.where(_flags(mask), read(a), read(b)))


@overload
def lowest(a: Ints, b: Ints | int) -> Ints: ...
@overload
def lowest(a: Reals, b: Reals | float) -> Reals: ...
def lowest(a: Any, b: Any) -> Any:
    return where(a < b, a, b)


@overload
def highest(a: Ints, b: Ints | int) -> Ints: ...
@overload
def highest(a: Reals, b: Reals | float) -> Reals: ...
def highest(a: Any, b: Any) -> Any:
    return where(a > b, a, b)


def ints(number: int) -> Ints:
    return Ints(np.full(WIDTH, _wide(number)))


def reals(number: Ints | float) -> Reals:
    return Reals(np.full(WIDTH, _single(number)))


def square_root(number: Reals) -> Reals:
    with np.errstate(all="raise"):
        return Reals(np.sqrt(number.values))


def truncated(number: Reals) -> Ints:
    return _checked(np.clip(number.values, -1e6, 1e6).astype(np.int32))


def needed_now(number: Ints) -> None:
    """Has compiled code work this out here. It would otherwise wait for the first use."""


def anywhere(mask: Mask) -> bool:
    return bool(np.count_nonzero(_flags(mask)))


def how_many(mask: Mask) -> int:
    return int(np.count_nonzero(_flags(mask)))


def to_bits(mask: Mask) -> int:
    """The mask as one number, with lane 0 in its lowest bit."""
    return int.from_bytes(np.packbits(_flags(mask), bitorder="little").tobytes(), "little")


def from_bits(bits: int) -> Mask:
    return Mask(np.unpackbits(np.frombuffer(bits.to_bytes(WIDTH // 8, "little"), np.uint8), bitorder="little") == 1)


def first_lane(bits: int) -> int:
    return (bits & -bits).bit_length() - 1


def in_lane(numbers: Ints, lane: int) -> int:
    return int(numbers.values[lane])


def _unsigned(number: Ints | int) -> Any:
    return (_wide(number) & 0xFFFF).astype(np.uint32)


def _wrapped(values: NDArray[np.uint32]) -> Ints:
    return Ints(values.astype(np.int16).astype(np.int32))


def high_product(a: Ints, b: Ints | int) -> Ints:
    """The upper 16 bits of the product, with both read as unsigned."""
    return _wrapped(_unsigned(a) * _unsigned(b) >> 16)


def low_product(a: Ints, b: Ints | int) -> Ints:
    return _wrapped(_unsigned(a) * _unsigned(b))


def carries(a: Ints, b: Ints) -> Mask:
    """Whether the sum, with both read as unsigned, passes 16 bits."""
    return Mask(_unsigned(a) + _unsigned(b) > 0xFFFF)


@rule
def nowhere() -> Mask:
    return from_bits(0)


def one_if(mask: Mask) -> Ints:
    return where(mask, 1, 0)


@rule
def magnitude(number: Ints) -> Ints:
    return highest(number, -number)


@overload
def within(number: Ints, least: Ints | int, most: Ints | int) -> Ints: ...
@overload
def within(number: Reals, least: Reals | float, most: Reals | float) -> Reals: ...
@rule
def within(number: Any, least: Any, most: Any) -> Any:
    return highest(lowest(number, most), least)
