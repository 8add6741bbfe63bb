"""What a rule's names stand for while it is compiled.

A value that is known already is just itself: 3, True, a tuple, a rule. Any other is a `Number` or a `View`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from simlab.engine.rules import LARGEST, LEAST, Real, RuleError, mistake

KINDS: tuple[type, ...] = (bool, int, float, Real)
"""Two kinds meet in the later one."""


@dataclass(frozen=True, eq=False, slots=True)
class Number:
    kind: type
    code: Any
    varies: bool
    """Whether it has a value for each lane, or one for all."""
    least: int = LEAST
    most: int = LARGEST
    loose: bool = False
    """Of a `Real`: in Python it may be a plain number, whose own sums would have more bits."""
    spread: Any = None
    """The same in every lane, if that is to be had more cheaply than by copying `code`."""


type Truth = bool | Number


class View(ABC):
    """A record, or part of one, which its `key` picks from its `family`."""

    family: object
    key: Any = None
    born: int = 0
    """The number of the block of code in which it was made."""

    @abstractmethod
    def with_key(self, key: Any) -> View: ...

    def or_else(self, condition: Number, other: View, key: Any) -> View:
        """This one where the condition holds, and elsewhere the other. `key` is already so."""
        return self.with_key(key)


@dataclass(frozen=True)
class Unknown:
    """No value, for this reason. That is a mistake only if the rule goes on to use it."""

    cause: str
    fix: str


def known(value: Any) -> Any:
    if isinstance(value, Unknown):
        raise mistake(value.cause, value.fix)
    return value


def is_number(value: Any) -> bool:
    return isinstance(value, (Number, int, float))


def is_fixed(value: Any) -> bool:
    if isinstance(value, tuple):
        return all(map(is_fixed, value))
    return not isinstance(value, (Number, View, Unknown))


def varies(*values: Any) -> bool:
    return any(isinstance(value, Number) and value.varies for value in values)


def kind_of(value: Any) -> type:
    if isinstance(value, Number):
        return value.kind
    if not is_number(known(value)):
        raise not_a_number(value)
    return next(kind for kind in (bool, int, Real, float) if isinstance(value, kind))


def not_a_number(value: Any) -> RuleError:
    if isinstance(value, View):
        return mistake("it uses a record as a number", "name one of its fields, as in foe.hp")
    if value is None:
        return mistake("it uses None as a number", "return a value from the rule that it calls")
    return mistake(f"it uses a {type(value).__name__} as a number", "rules reckon with numbers and truths alone")


def is_strict(value: Any) -> bool:
    """Whether it is sure to be a `Real` in Python too."""
    return kind_of(value) is Real and not getattr(value, "loose", False)


def bounds(value: Any) -> tuple[int, int]:
    if not isinstance(value, Number):
        return int(value), int(value)
    return (0, 1) if value.kind is bool else (value.least, value.most)


def rebuilt(like: tuple[Any, ...], parts: Any) -> tuple[Any, ...]:
    return getattr(like, "_make", tuple)(parts)


def mapped(value: Any, change: Callable[[Any], Any], born_from: int = 0) -> Any:
    """With each number in it changed, and each view that was made from that block on made again."""
    if isinstance(value, tuple):
        return rebuilt(value, [mapped(part, change, born_from) for part in value])
    if isinstance(value, View) and value.key is not None and value.born >= born_from:
        return value.with_key(change(value.key))
    return change(value) if is_number(value) else value


def numbers_in(value: Any) -> list[Any]:
    if isinstance(value, tuple):
        return [number for part in value for number in numbers_in(part)]
    number = value.key if isinstance(value, View) else value
    return [number] if is_number(number) else []


def shape_of(value: Any) -> Any:
    """Values of one shape differ only in their numbers."""
    if isinstance(value, tuple):
        return type(value), *map(shape_of, value)
    return value.family if isinstance(value, View) else Number if is_number(value) else value


def bounded(value: Any, least: int, most: int) -> Any:
    """A whole number, with the news that it lies within those in every active lane."""
    if not isinstance(value, Number) or value.kind is not int or least > most:
        return value
    return replace(value, least=least, most=most)
