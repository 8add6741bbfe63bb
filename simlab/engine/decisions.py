"""Choices. A rule says what is on offer, and the engine asks the player of the fighter whose choice it is."""

import functools
import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from simlab.engine.arena import table
from simlab.engine.records import Record
from simlab.engine.rules import mistake, rule, signature_of


class Decision[**P, Option]:
    """Calling it asks the player, and gives the option that was chosen."""

    __name__: str
    __qualname__: str

    def __init__(self, options: Callable[P, Iterator[Option]]) -> None:
        functools.update_wrapper(self, options, updated=())
        self.options, self._signature = rule(options), signature_of(options)
        names = list(self._signature.parameters)
        if not inspect.isgeneratorfunction(options) or not {"chooser", "me"} & set(names):
            place = f"{options.__code__.co_filename}, line {options.__code__.co_firstlineno}"
            raise mistake(f"{self.__name__} is not a decision", "give it an argument me, and yield each option", place)
        self.chooser = names.index("chooser" if "chooser" in names else "me")
        """Which argument is the fighter whose player decides."""

    def __call__(self, *arguments: P.args, **named: P.kwargs) -> Option:
        chosen: Option = table.get().ask(self, self.in_order(*arguments, **named))
        return chosen

    def in_order(self, *arguments: Any, **named: Any) -> tuple[Any, ...]:
        given = self._signature.bind(*arguments, **named)
        given.apply_defaults()
        return given.args

    def __reduce__(self) -> str:
        return self.__qualname__


def decision[**P, Option](options: Callable[P, Iterator[Option]]) -> Decision[P, Option]:
    """Mark a rule that yields each legal option, at least one, to its argument `chooser` or else `me`."""
    return Decision(options)


class News[**P]:
    """Calling it shows something to every player that watches for it."""

    __qualname__: str

    def __init__(self, function: Callable[P, None]) -> None:
        functools.update_wrapper(self, function, updated=())

    def __call__(self, *arguments: P.args, **named: P.kwargs) -> None:
        table.get().announce(self, arguments)

    def __reduce__(self) -> str:
        return self.__qualname__


def news[**P](function: Callable[P, None]) -> News[P]:
    """Mark a function, with no body, whose arguments are what players are shown."""
    return News(function)


@dataclass(frozen=True, eq=False)
class Player:
    """Its rules get the arguments of the decision or the news, and may change nothing but its memories."""

    answers: Mapping[Any, Callable[..., Any]]
    """A rule for each decision that it knows, and for any news that it watches."""
    otherwise: Callable[..., Any] | None = None
    """For any other decision. It gets the rule that yields the options, and then that rule's arguments."""
    fighter_memory: type[Record] = Record
    fight_memory: type[Record] = Record
    """Records declared with `memory=True`. Their fields are added to each fighter, and to the fight."""

    def answer(self, decision: Decision[..., Any]) -> Callable[..., Any]:
        if decision in self.answers:
            return self.answers[decision]
        if self.otherwise is None:
            raise mistake(f"a player has no answer to {decision.__name__}", "add one to its answers")
        return functools.partial(self.otherwise, decision.options)


def player_needed(decision: Decision[..., Any]) -> Exception:
    return mistake(f"nobody is there to decide {decision.__name__}", "give the ruleset a player")
