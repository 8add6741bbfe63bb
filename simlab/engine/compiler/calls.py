"""Calls: to rules, to players, and to those of Python's and the engine's functions that a rule may use."""

import functools
import inspect
import math
import operator
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from simlab.engine import dice, journal, network, rules
from simlab.engine.compiler import arithmetic, weighing
from simlab.engine.compiler.arithmetic import binary, compare
from simlab.engine.compiler.expressions import attribute, set_attribute
from simlab.engine.compiler.instructions import work_out_here
from simlab.engine.compiler.reader import Consumer, Generator, Reader
from simlab.engine.compiler.statements import counted, counting, go_through
from simlab.engine.compiler.values import Unknown, bounded, bounds, is_fixed, is_number, kind_of, varies
from simlab.engine.compiler.views import Counted
from simlab.engine.decisions import Decision, News, player_needed
from simlab.engine.rules import LARGEST, LEAST, Real, is_rule, mistake, rule
from simlab.engine.turns import Combatant


@rule
def _sum(things: Iterable[int], start: int = 0) -> int:
    for thing in things:
        start += thing
    return start


@rule
def _any(things: Iterable[object]) -> bool:
    for thing in things:  # noqa: SIM110
        if thing:
            return True
    return False


@rule
def _all(things: Iterable[object]) -> bool:
    return not _any(not thing for thing in things)


@rule
def _most_extreme(things: Iterable[int], which: Callable[[int, int], int], found: int) -> int:
    empty = True
    for thing in things:
        found, empty = which(found, thing), False
    assert not empty, "it takes the least or the most of nothing; test for that first"
    return found


@rule
def _numbered(things: Iterable[object], number: int) -> Iterator[tuple[int, object]]:
    for thing in things:
        yield number, thing
        number += 1


def _extreme(which: Callable[..., Any], reader: Reader, *values: Any, **named: Any) -> Any:
    if named:
        raise mistake(f"{which.__name__} takes no {min(named)} in a rule", "go through them in a for loop")
    if len(values) == 1 and not isinstance(values[0], tuple):
        return call(reader, _most_extreme, [values[0], which, LARGEST if which is min else LEAST], {})
    return functools.reduce(
        functools.partial(arithmetic.extreme, reader.code, which), values[0] if len(values) == 1 else values
    )


def _range(reader: Reader, *ends: Any) -> Counted:
    start, stop, step = (0, *ends, 1) if len(ends) == 1 else (*ends, 1)[:3]
    if any(kind_of(end) not in (bool, int) for end in ends) or not is_fixed(step) or not step:
        raise mistake("a range takes whole numbers, and a fixed step other than 0", "use int(), or a while loop")
    return counting(reader, start, stop, step)


def _row(reader: Reader, things: Any) -> Counted:
    if (row := counted(reader, things)) is None:
        raise mistake("this can't be counted", "use a range, the fighters or a tuple; or sum(1 for ...)")
    return row


def _length(reader: Reader, things: Any) -> Any:
    if isinstance(things, (tuple, str, dict)):
        return len(things)
    return arithmetic.extreme(reader.code, max, _row(reader, things).count, 0)


def _enumerate(reader: Reader, things: Any, start: Any = 0) -> Any:
    if isinstance(things, tuple) and is_fixed(start):
        return Generator(lambda consumer: go_through(reader, tuple(enumerate(things, start)), consumer))
    if (row := counted(reader, things)) is None:
        return call(reader, _numbered, [things, start], {})
    return Counted(row.count, lambda trip: (binary(reader.code, operator.add, trip, start), row.item(trip)), True)


def _reversed(reader: Reader, things: Any) -> Any:
    if isinstance(things, tuple):
        return Generator(lambda consumer: go_through(reader, things[::-1], consumer))
    code, row = reader.code, _row(reader, things)
    last = binary(code, operator.sub, row.count, 1, wrap=True)
    most = bounds(row.count)[1] - 1
    return Counted(
        row.count, lambda trip: row.item(bounded(binary(code, operator.sub, last, trip, True), 0, most)), True
    )


def _tuple(reader: Reader, things: Any) -> tuple[Any, ...]:
    items, regions = list[Any](), reader.code.regions

    def keep(item: Any) -> None:
        if reader.code.regions != regions:
            raise mistake("a tuple's length can't vary in a fight", "make it from another tuple, with no condition")
        items.append(item)

    go_through(reader, tuple(things) if isinstance(things, range) else things, Consumer(keep, (), False))
    return tuple(items)


def _zip(reader: Reader, *rows: Any, strict: bool = False) -> Generator:
    if not all(isinstance(row, tuple) for row in rows):
        raise mistake("zip takes only tuples in a rule", "go through a range of their places")
    return Generator(lambda consumer: go_through(reader, tuple(zip(*rows, strict=strict)), consumer))


def _is_instance(reader: Reader, value: Any, kind: Any) -> bool:
    if kind is int:
        return is_number(value) and kind_of(value) in (bool, int)
    if not (isinstance(kind, type) and issubclass(kind, Combatant)):
        raise mistake("isinstance tells only a fighter or an int in a rule", "keep what sort of thing it is in a field")
    return hasattr(value, "seat") and issubclass(value.record, kind)


def _needed_now(reader: Reader, number: Any) -> None:
    if varies(number):
        work_out_here(reader.code.builder, number.code)


def _on_numbers(write: Callable[..., Any], *first: Any, **named: Any) -> Callable[..., Any]:
    return lambda reader, *values: write(reader.code, *first, *values, **named)


_PURE: dict[Any, Callable[..., Any]] = {
    min: functools.partial(_extreme, min),
    max: functools.partial(_extreme, max),
    abs: _on_numbers(arithmetic.size),
    bool: _on_numbers(arithmetic.truth),
    int: _on_numbers(arithmetic.made_whole, "trunc"),
    round: _on_numbers(arithmetic.made_whole, "rint"),
    math.floor: _on_numbers(arithmetic.made_whole, "floor"),
    math.ceil: _on_numbers(arithmetic.made_whole, "ceil"),
    float: _on_numbers(arithmetic.as_kind, kind=float),
    Real: _on_numbers(arithmetic.as_kind, kind=Real),
    math.sqrt: _on_numbers(arithmetic.square_root, kind=float),
    rules.square_root: _on_numbers(arithmetic.square_root, kind=Real),
    rules.high_product: _on_numbers(arithmetic.high_product),
    rules.low_product: _on_numbers(arithmetic.low_product),
    rules.carries: _on_numbers(arithmetic.carries),
    divmod: lambda reader, a, b: tuple(binary(reader.code, apply, a, b) for apply in (operator.floordiv, operator.mod)),
    range: _range,
}
"""Python itself works these out, if their arguments are fixed numbers."""
_OTHERS: dict[Any, Callable[..., Any]] = {
    len: _length,
    tuple: _tuple,
    zip: _zip,
    isinstance: _is_instance,
    network.weigh: _on_numbers(weighing.weigh),
    network.score: _on_numbers(weighing.score),
    enumerate: _enumerate,
    reversed: _reversed,
    getattr: attribute,
    setattr: set_attribute,
    rules.needed_now: _needed_now,
    dice.note_die: lambda reader, now, purpose: None,
    journal.show: lambda reader, face: face,
    journal.shown: lambda reader: Unknown(
        "the dice that were shown are only for telling", "keep a die's face in a name"
    ),
}
_AS_RULES: dict[Any, Callable[..., Any]] = {sum: _sum, any: _any, all: _all}


def _as_player(reader: Reader, answer: Callable[..., Any], arguments: list[Any]) -> Any:
    was, reader.deciding = reader.deciding, True
    try:
        return call(reader, answer, arguments, {})
    finally:
        reader.deciding = was


def _ask(reader: Reader, decision: Decision[..., Any], arguments: list[Any], first: int = 0) -> Any:
    if not reader.players:
        raise player_needed(decision)
    answer = functools.partial(_as_player, reader, reader.players[first].answer(decision), arguments)
    if first == len(reader.players) - 1:
        return answer()
    its_own = compare(reader.code, operator.eq, attribute(reader, arguments[decision.chooser], "player"), first)
    return reader.flow.either(its_own, answer, lambda: _ask(reader, decision, arguments, first + 1))


def call(reader: Reader, function: Any, arguments: list[Any], named: dict[str, Any]) -> Any:
    if isinstance(function, functools.partial):
        return call(reader, function.func, [*function.args, *arguments], function.keywords | named)
    if isinstance(function, Decision):
        return _ask(reader, function, list(function.in_order(*arguments, **named)))
    if isinstance(function, News):
        for player in (player for player in reader.players if function in player.answers):
            _as_player(reader, player.answers[function], arguments)
        return None
    if not callable(function):
        raise mistake("this can't be called", "call a rule by its name")
    if is_rule(function := _AS_RULES.get(function, function)):
        return reader.call_rule(function, arguments, named)
    if function in _PURE and all(is_fixed(value) and is_number(value) for value in arguments):
        return function(*arguments, **named)
    if write := _PURE.get(function) or _OTHERS.get(function):
        return write(reader, *arguments, **named)
    if function in reader.built_in:
        return reader.built_in[function](*arguments, **named)
    if isinstance(function, type) and issubclass(function, tuple) and hasattr(function, "_fields"):
        return function(*arguments, **named)
    name = getattr(function, "__name__", "it")
    if "random" in str(getattr(function, "__module__", None) or type(getattr(function, "__self__", None)).__module__):
        raise mistake(f"{name} would give other dice in every run", "use roll(sides)")
    if not inspect.isfunction(function):
        raise mistake(f"a rule can't use {name}", "use min, max, sum or a for loop")
    marks = "@rule above it" + (", or @decision if it yields options" if inspect.isgeneratorfunction(function) else "")
    raise mistake(f"{name} is not a rule", f"if it is yours, put {marks}")
