"""What a rule is: ordinary Python about one fight. docs/writing-rules.md says what one may use."""

import annotationlib
import contextlib
import ctypes
import difflib
import functools
import inspect
import math
import operator
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeGuard

from simlab.errors import InputError, Problem, printable

LEAST, LARGEST = -32_768, 32_767
"""Whole numbers have 16 bits, so that a vector register holds many fights."""
OVERFLOW = f"a number here goes outside {LEAST:,} to {LARGEST:,}", "divide first, or give its inputs lower limits"


class Place(NamedTuple):
    file: str
    line: int
    text: str

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}"


class RuleError(InputError):
    """A mistake in a rule. It prints with the line that it is on."""

    def __str__(self) -> str:
        places = (part for problem in self.problems for part in problem.place if isinstance(part, Place))
        return "\n".join([super().__str__(), *(f"    {printable(place.text.strip())}" for place in places)])


def mistake(cause: str, fix: str, *place: object) -> RuleError:
    return RuleError(Problem(cause, fix, place))


def nearest(name: str, names: Iterable[str]) -> str:
    close = difflib.get_close_matches(name, [each for each in names if each[0].isalpha()], 1, cutoff=0.5)
    return f"did you mean {close[0]}?" if close else "declare it first"


def rule[Function: Callable[..., Any]](function: Function) -> Function:
    """Mark a function as part of a game's rules. It stays an ordinary function, and can also be compiled."""
    lines: list[str] = []
    with contextlib.suppress(OSError):  # read now, since the file may be edited before it is compiled
        lines = inspect.findsource(function)[0]
    vars(function)["source_lines"] = lines
    return function


def is_rule(value: object) -> TypeGuard[Callable[..., Any]]:
    return inspect.isfunction(value) and "source_lines" in vars(value)


def place_in(function: Callable[..., Any], line: int) -> Place:
    return Place(function.__code__.co_filename, line, "".join(vars(function)["source_lines"][line - 1 : line]))


@functools.lru_cache(4_096)
def signature_of(function: Callable[..., Any]) -> inspect.Signature:
    return inspect.signature(function, annotation_format=annotationlib.Format.FORWARDREF)


def is_simlabs(function: Callable[..., Any]) -> bool:
    return str(function.__module__).startswith("simlab.")


def _in_32_bits(apply: Callable[[float, float], Any], gives: Callable[[Any], Any] | None = None) -> Any:
    return lambda a, b: (gives or Real)(apply(float(a), ctypes.c_float(b).value))


class Real(float):
    """A number with a fraction, in 32 bits: twice as fast as a `float` when compiled, and the same in Python."""

    def __new__(cls, value: float = 0.0) -> Real:
        return super().__new__(cls, ctypes.c_float(value).value)

    __add__: Callable[[Real, float], Real] = _in_32_bits(operator.add)
    __sub__: Callable[[Real, float], Real] = _in_32_bits(operator.sub)
    __mul__: Callable[[Real, float], Real] = _in_32_bits(operator.mul)
    __truediv__: Callable[[Real, float], Real] = _in_32_bits(operator.truediv)
    __radd__, __rmul__ = __add__, __mul__
    __rsub__: Callable[[Real, float], Real] = _in_32_bits(lambda a, b: b - a)
    __rtruediv__: Callable[[Real, float], Real] = _in_32_bits(lambda a, b: b / a)
    __lt__, __le__ = _in_32_bits(operator.lt, bool), _in_32_bits(operator.le, bool)
    __gt__, __ge__ = _in_32_bits(operator.gt, bool), _in_32_bits(operator.ge, bool)
    __eq__, __ne__ = _in_32_bits(operator.eq, bool), _in_32_bits(operator.ne, bool)
    __hash__ = float.__hash__

    def __neg__(self) -> Real:
        return Real(-float(self))

    def __abs__(self) -> Real:
        return Real(abs(float(self)))


def square_root(number: Real) -> Real:
    return Real(math.sqrt(number))


@rule
def within[N: float](number: N, least: N, most: N) -> N:
    return max(min(number, most), least)


def _signed(bits: int) -> int:
    return ((bits - LEAST) & 0xFFFF) + LEAST


def high_product(a: int, b: int) -> int:
    """The upper 16 bits of the product, with both read as unsigned."""
    return _signed((a & 0xFFFF) * (b & 0xFFFF) >> 16)


def low_product(a: int, b: int) -> int:
    return _signed(a * b)


def carries(a: int, b: int) -> bool:
    """Whether the sum, with both read as unsigned, passes 16 bits."""
    return (a & 0xFFFF) + (b & 0xFFFF) > 0xFFFF


def needed_now(number: int) -> None:
    """Has compiled code work this out here. It would otherwise wait for the first use."""


def known_between(number: int, least: int, most: int) -> int:
    """The engine's promise to the compiler, which then leaves out checks for overflow. Python checks it."""
    assert least <= number <= most
    return number
