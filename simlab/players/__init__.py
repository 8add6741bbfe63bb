"""Players that can play any game, since they know nothing but the options on offer."""

from collections.abc import Callable, Iterator
from typing import Any

from simlab.engine.decisions import Player
from simlab.engine.dice import roll
from simlab.engine.rules import rule

type Options[T] = Callable[..., Iterator[T]]


@rule
def option_at[T](place: int, options: Options[T], *arguments: Any) -> T:
    for number, option in enumerate(options(*arguments)):
        if number == place:
            return option
    raise ValueError("there is nothing to choose from; yield at least one option")


@rule
def first_option[T](options: Options[T], *arguments: Any) -> T:
    return option_at(0, options, *arguments)


@rule
def any_option[T](options: Options[T], *arguments: Any) -> T:
    count = sum(1 for _ in options(*arguments))
    return option_at(roll(count, shown=False) - 1 if count > 1 else 0, options, *arguments)


FIRST_OPTION = Player({}, first_option)
AT_RANDOM = Player({}, any_option)
