"""The one error that bad input raises: its problems as data, and the text that is made of them."""

import difflib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

_MOST_LISTED, _MOST_ALIKE, _MOST_NUMBERS, _MOST_CHOICES = 500, 3, 8, 60


class Row(NamedTuple):
    """A place: one row of a table, by the number that its user sees."""

    number: int
    name: str | None = None

    def __str__(self) -> str:
        return f"row {self.number}" + (f" ({self.name[:100]})" if self.name else "")


class Key(str):
    """A place: a key of a file, or one entry of a list in it."""


class Way(NamedTuple):
    """A way round a problem: some keys to give, and how to write them where the user is."""

    purpose: str
    keys: Mapping[str, Any]
    written: str


class Problem(NamedTuple):
    cause: str
    fix: str = ""
    place: tuple[object, ...] = ()
    """From the outside in: files, a `Row`, keys."""
    ways: tuple[Way, ...] = ()

    def at(self, *place: object) -> Problem:
        return self._replace(place=(*place, *self.place))

    @property
    def row(self) -> Row | None:
        return next((part for part in self.place if isinstance(part, Row)), None)

    @property
    def column(self) -> str:
        """Its place within its row, such as `weapon.damage`."""
        return ".".join(map(str, self.place[self.place.index(self.row) + 1 :])) if self.row else ""

    def lines(self) -> list[str]:
        marks = [", " if isinstance(part, (Row, Key)) else ": " for part in self.place[:-1]]
        place = "".join(f"{part}{mark}" for part, mark in zip(self.place, [*marks, ": "], strict=False))
        text = place + "; ".join(filter(None, [self.cause, self.fix]))
        return [text, *(f"    {way.purpose}, {way.written}" for way in self.ways)]

    def __str__(self) -> str:
        return "\n".join(self.lines())


class InputError(ValueError):
    """Input that simlab refuses. `fix` and `place` belong to the problems that are given as plain text."""

    def __init__(self, *problems: str | Problem, fix: str = "", place: object = None) -> None:
        within = () if place is None else (place,)
        self.problems = tuple(p if isinstance(p, Problem) else Problem(p, fix, within) for p in problems)
        super().__init__(*self.problems)

    def __str__(self) -> str:
        lines = [line for problem in _grouped(self.problems) for line in problem.lines()]
        if len(lines) > _MOST_LISTED:
            lines[_MOST_LISTED:] = [f"... and {len(lines) - _MOST_LISTED} more"]
        return "\n".join(map(printable, lines))

    def at(self, place: object) -> InputError:
        return InputError(*(problem.at(place) for problem in self.problems))


def _grouped(problems: Iterable[Problem]) -> Iterator[Problem]:
    """Where many rows need the same fix in the same column, the first stands for them all."""
    problems, alike = list(problems), dict[object, list[Problem]]()

    def likeness(problem: Problem) -> object:
        return *(str(part) for part in problem.place if not isinstance(part, Row)), problem.fix or problem.cause

    for problem in problems:
        alike.setdefault(likeness(problem), []).append(problem)
    for problem in problems:
        group = alike[likeness(problem)]
        if len(group) <= _MOST_ALIKE or problem.row is None:
            yield problem
        elif problem is group[0]:
            numbers = [str(each.row.number) for each in group[1 : _MOST_NUMBERS + 1] if each.row]
            rows = ", ".join([*numbers, "..."] if len(group) > _MOST_NUMBERS + 1 else numbers)
            yield problem._replace(cause=f"{problem.cause}, and likewise in {len(group) - 1:,} more rows ({rows})")


@contextmanager
def advising(write: Callable[[Mapping[str, Any]], str]) -> Iterator[None]:
    """Write the ways round any problem raised inside as this caller takes them: as options, say, or keywords."""
    try:
        yield
    except InputError as error:
        ways = [tuple(way._replace(written=write(way.keys)) for way in problem.ways) for problem in error.problems]
        raise InputError(*(p._replace(ways=w) for p, w in zip(error.problems, ways, strict=True))) from None


@contextmanager
def at(place: object) -> Iterator[None]:
    """Name the place in any `InputError` raised inside, unless it is None."""
    try:
        yield
    except InputError as error:
        raise (error if place is None else error.at(place)) from None


def printable(text: str) -> str:
    """`text` with control characters spelt out, so that it can't steer a terminal."""
    return "".join(c if c >= " " and not "\x7f" <= c <= "\x9f" else ascii(c)[1:-1] for c in text)


def quoted(value: object) -> str:
    text = str(value).lower() if isinstance(value, bool) else str(value)
    text = text if len(text) <= 60 else text[:57] + "..."
    return f'"{text}"' if isinstance(value, str) else text


def folded(name: str) -> str:
    """`name` without letter case or spacing."""
    return "".join(name.casefold().split())


def suggestion(word: str, choices: Iterable[str]) -> str:
    by_fold = {folded(choice): choice for choice in choices}
    word = folded(word[:100])
    close = difflib.get_close_matches(word, by_fold, 1) or [key for key in by_fold if word and key.startswith(word)]
    shown = [*list(by_fold.values())[:_MOST_CHOICES], *(["..."] if len(by_fold) > _MOST_CHOICES else [])]
    return f"did you mean {by_fold[close[0]]}?" if close else f"choose from {', '.join(shown)}"


def choose(word: str, choices: Iterable[str], what: str) -> str:
    """The choice that `word` spells, in any letter case."""
    by_fold = {folded(choice): choice for choice in choices}
    if not isinstance(word, str) or folded(word) not in by_fold:
        raise InputError(f"{quoted(word)} is not {what}", fix=suggestion(str(word), by_fold.values()))
    return by_fold[folded(word)]


def whole(name: str, number: object, least: int, most: int) -> int:
    """`number`, once checked to be a whole number in range."""
    if isinstance(number, bool) or not hasattr(number, "__index__") or not least <= number.__index__() <= most:
        raise InputError(f"{name} is {quoted(number)}", fix=f"give a whole number from {least:,} to {most:,}")
    return int(number.__index__())


def listed(items: Iterable[object], last: str = "and") -> str:
    """As in "a, b and c"."""
    *rest, final = [str(item) for item in items] or [""]
    return f"{', '.join(rest)} {last} {final}" if rest else final
