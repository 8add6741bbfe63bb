"""The one error that bad input raises, and helpers to word it."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

_MOST_LISTED = 500


class InputError(ValueError):
    """Input that simlab refuses. Each problem names the place and the fix."""

    def __init__(self, *problems: str) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        more = len(self.problems) - _MOST_LISTED
        return "\n".join([*map(printable, self.problems[:_MOST_LISTED]), *[f"... and {more} more"] * (more > 0)])

    def at(self, place: object) -> InputError:
        return InputError(*(f"{place}: {problem}" for problem in self.problems))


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
    return f"did you mean {by_fold[close[0]]}?" if close else f"choose from {', '.join(by_fold.values())}"


def choose(word: str, choices: Iterable[str], what: str) -> str:
    """The choice that `word` spells, in any letter case."""
    by_fold = {folded(choice): choice for choice in choices}
    if not isinstance(word, str) or folded(word) not in by_fold:
        raise InputError(f"{quoted(word)} is not {what}; {suggestion(str(word), by_fold.values())}")
    return by_fold[folded(word)]


def whole(name: str, number: object, least: int, most: int) -> int:
    """`number`, once checked to be a whole number in range."""
    if isinstance(number, bool) or not hasattr(number, "__index__") or not least <= number.__index__() <= most:
        raise InputError(f"{name} is {quoted(number)}; give a whole number from {least:,} to {most:,}")
    return int(number.__index__())


def listed(items: Iterable[object], last: str = "and") -> str:
    """As in "a, b and c"."""
    *rest, final = [str(item) for item in items] or [""]
    return f"{', '.join(rest)} {last} {final}" if rest else final
