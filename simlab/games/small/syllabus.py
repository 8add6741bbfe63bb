"""What `auto` sees of a small game, worked out from its fighter's fields and its decisions' arguments."""

import functools
from collections.abc import Mapping
from enum import IntEnum
from typing import Any

from simlab.engine.arena import credit, this_arena
from simlab.engine.decisions import Decision
from simlab.engine.records import layout
from simlab.engine.rules import rule
from simlab.games.small.sheets import Fighter
from simlab.games.small.tactics import AUTO, Choice
from simlab.players.learned import Lesson, Seen, Syllabus

_PRACTICE = 300


@rule
def _fighter(names: tuple[str, ...], fighter: Fighter) -> Seen:
    return fighter.ticket > this_arena().fight.ticket, *tuple(getattr(fighter, name) for name in names)


@rule
def _thing(names: tuple[str, ...], thing: Any) -> Seen:
    if isinstance(thing, Fighter):
        return thing.is_hero, *_fighter(names, thing)
    return (thing,) if isinstance(thing, int) else ()


@rule
def _option(names: tuple[str, ...], members: tuple[int, ...], option: Any, *arguments: Any) -> Seen:
    return tuple(option == member for member in members) if members else _thing(names, option)


@rule
def _situation(names: tuple[str, ...], chooser: int, *arguments: Any) -> Seen:
    seen: Seen = (this_arena().fight.round,)
    for place, argument in enumerate(arguments):
        if place != chooser:
            seen = *seen, *_thing(names, argument)
    return seen


@rule
def _is_open(place: int, chooser: int, *arguments: Any) -> bool:
    return bool(arguments[chooser].tactic_ways[place] == AUTO)


@rule
def _recount(tallies: tuple[tuple[int, int], ...], chooser: int, advice: Any, chosen: Any, *arguments: Any) -> None:
    for column, option in tallies:
        credit(arguments[chooser].seat, column, (chosen == option) - (advice == option))


def syllabus(fighter: type[Fighter], asked: Mapping[Decision[..., Any], Choice], columns: tuple[str, ...]) -> Syllabus:
    engines = layout(Fighter).fields.keys() - {"hp"}
    names = tuple(name for name, f in layout(fighter).fields.items() if name not in engines and f.kind in (int, bool))
    lessons = (
        Lesson(
            decision,
            functools.partial(_option, names, tuple(map(int, choice.kind)) if issubclass(choice.kind, IntEnum) else ()),
            functools.partial(_situation, names, decision.chooser),
            functools.partial(_is_open, place, decision.chooser),
            choice.habit is not None,
            functools.partial(_recount, choice.tallies(columns), decision.chooser),
        )
        for place, (decision, choice) in enumerate(asked.items())
    )
    return Syllabus(functools.partial(_fighter, names), tuple(lessons), _PRACTICE)
