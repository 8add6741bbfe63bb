"""A small game's decisions, the `tactics` that a file may give for each, and the player that follows them."""

import functools
from collections.abc import Callable, Iterable
from enum import IntEnum
from typing import Any, NamedTuple

from simlab.engine import turns
from simlab.engine.arena import NOBODY, credit, this_arena
from simlab.engine.decisions import Decision
from simlab.engine.rules import LARGEST, LEAST, rule
from simlab.errors import choose, whole
from simlab.games.small.sheets import Fighter
from simlab.players import any_option

AUTO, RANDOM, NAMED, LEAST_FIRST, MOST_FIRST = range(5)


class Choice(NamedTuple):
    """One decision, as its player needs to know it."""

    name: str
    decision: Decision[..., Any]
    habit: Callable[..., Any] | None
    """The game's own way to choose."""
    kind: type
    """Of its options: `bool`, `int`, an `IntEnum` or `Fighter`."""

    def words(self) -> dict[Any, tuple[int, int]]:
        """What a file may say, each with its way and its wish."""
        if issubclass(self.kind, IntEnum):
            return {member.name.lower(): (NAMED, int(member)) for member in self.kind}
        if self.kind is bool:
            return {True: (NAMED, 1), False: (NAMED, 0)}
        least, most = ("least", "most") if self.kind is int else ("weakest", "strongest")
        return {least: (LEAST_FIRST, 0), most: (MOST_FIRST, 0)}

    def checked(self, word: Any) -> Any:
        if self.kind is int and type(word) is int:
            return whole(self.name, word, LEAST, LARGEST)
        spelt = {str(each).lower(): each for each in (*self.words(), "auto", "random")}
        return spelt[choose(str(word).lower().replace(" ", "_"), spelt, f"a way to choose {self.name}")]

    def way_and_wish(self, word: Any) -> tuple[int, int]:
        ways = {None: (AUTO, 0), "auto": (AUTO, 0), "random": (RANDOM, 0), **self.words()}
        return ways.get(word, (NAMED, word))

    def tallied(self) -> dict[str, int]:
        """Tally columns, each with the option that it counts."""
        if issubclass(self.kind, IntEnum):
            return {f"used {member.name.lower().replace('_', ' ')}": int(member) for member in self.kind}
        return {f"used {self.name.replace('_', ' ')}": 1} if self.kind is bool else {}

    def tallies(self, columns: tuple[str, ...]) -> tuple[tuple[int, int], ...]:
        return tuple((columns.index(name), option) for name, option in self.tallied().items())


@rule
def weakest_foe(me: Fighter) -> Fighter:
    return turns.weakest_foe(this_arena(), me)


@rule
def _by_hp(sign: int, fighters: Iterable[Fighter]) -> Any:
    seat = turns.least_by_lot((sign * each.hp, each.lot) for each in fighters)
    assert seat != NOBODY, "there is nobody to pick from; test for that first, as in any(True for _ in allies(me))"
    return this_arena().fighters[seat]


@rule
def weakest(fighters: Iterable[Fighter]) -> Any:
    """The one with the least HP; of equals, by lot."""
    return _by_hp(1, fighters)


@rule
def _chosen(choice: Choice, place: int, *arguments: Any) -> Any:
    """What the file names, or else the game's habit; and where neither is on offer, any option."""
    me, options, habit = arguments[choice.decision.chooser], choice.decision.options, choice.habit
    way = me.tactic_ways[place]
    assert any(True for _ in options(*arguments)), "there is nothing to choose from; test for that before asking"
    if choice.kind is Fighter:
        if way >= LEAST_FIRST:
            return _by_hp(1 if way == LEAST_FIRST else -1, options(*arguments))
    elif way >= LEAST_FIRST:
        return min(options(*arguments)) if way == LEAST_FIRST else max(options(*arguments))
    elif way == NAMED:
        for option in options(*arguments):
            if option == me.tactic_wishes[place]:
                return option
    if habit is not None and way != RANDOM:
        if (wanted := habit(*arguments)) is None:
            raise ValueError("the game's tactics for this decision give no answer; return an option from that rule")
        for option in options(*arguments):
            if option == wanted:
                return option
    return any_option(options, *arguments)


@rule
def _answer(choice: Choice, place: int, tallies: tuple[tuple[int, int], ...], *arguments: Any) -> Any:
    chosen = _chosen(choice, place, *arguments)
    for column, option in tallies:
        credit(arguments[choice.decision.chooser].seat, column, chosen == option)
    return chosen


def answer_to(choice: Choice, place: int, columns: tuple[str, ...]) -> Callable[..., Any]:
    return functools.partial(_answer, choice, place, choice.tallies(columns))
