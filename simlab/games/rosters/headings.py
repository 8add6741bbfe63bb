"""Which row of a spreadsheet is its header, and which of the game's columns each heading means."""

import difflib
import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from simlab.errors import InputError, Problem, at, listed, quoted, suggestion
from simlab.games.contract import Column
from simlab.games.rosters.cells import DICE, text_in, value_of
from simlab.games.rosters.options import OTHERS, RosterOptions
from simlab.games.rosters.spreadsheets import Grid

HEADER_WITHIN = 50
_SAMPLE, _MOST_NAMED = 200, 12
_BOOKKEEPING = {"id", "no", "index", "row", "page", "unnamed0"}


def heading(cell: Any) -> str:
    return re.sub(r"[\s_#:.*-]", "", text_in(cell).casefold())


def some(items: Sequence[object], last: str = "and") -> str:
    more = len(items) - _MOST_NAMED
    return listed([*items[:_MOST_NAMED], f"{more:,} more"] if more > 1 else items, last)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text[:100].casefold())


def _sounds_like(title: str, name: str, column: Column) -> bool:
    """As "levle", "Lvl" and "Hero Level" do for `level`, and "HP" for a column that means "Hit points"."""
    short, key = heading(title)[:100], name.rpartition(".")[2]
    if any(
        difflib.SequenceMatcher(None, short, heading(each)).ratio() > 0.74
        for each in (name, key, column.meaning or name)
    ):
        return True
    initials = "".join(word[0] for word in _words(column.meaning))
    return (
        set(_words(key)) <= set(_words(title))
        or (len(short) > 1 and short == initials)
        or (column.kind == "number" and len(short) > 2 and key.startswith(short))
    )


def _looks_like(cells: Sequence[Any], column: Column) -> bool:
    def fits(cell: Any) -> bool:
        try:
            return column.takes(value_of(cell, column, ","))
        except InputError:
            return column.is_die and bool(DICE.search(text_in(cell)))

    return 2 * sum(map(fits, cells)) > len(cells)


class Headings:
    """The game's columns, and what a user has said of their own."""

    def __init__(self, columns: Mapping[str, Column], options: RosterOptions) -> None:
        self.columns, self.options = columns, options
        self.by_heading = {heading(name): name for name in columns}
        self.mapped: dict[str, str] = {}
        for title, name in options.columns.items():
            if heading(name) not in self.by_heading:
                fix = "put your heading first" if heading(title) in self.by_heading else suggestion(name, columns)
                raise InputError(f"{quoted(name)} is not a column of the game", fix=fix, place="columns")
            self.mapped[heading(title)] = self.by_heading[heading(name)]
        self.unplayed = set(map(heading, options.unplayed))
        if both := [title for title in options.columns if heading(title) in self.unplayed]:
            raise InputError(f"{quoted(both[0])} is under columns too", fix="keep one", place="unplayed")

    def header(self, grid: Grid) -> tuple[int, int, int]:
        """Of the row that names the most columns: how many, how many cells it fills, and its place."""
        known = {*self.by_heading, *self.mapped, *self.unplayed}
        rows = [[each for each in map(heading, cells) if each] for cells in grid[:HEADER_WITHIN]]
        scores = [(len(known & set(row)), len(row), place) for place, row in enumerate(rows)]
        return max(scores, key=lambda score: score[:2], default=(0, 0, 0))

    def played(self, titles: Sequence[str]) -> dict[int, str]:
        """The game's column at each place. A mapped heading comes before one that has the column's own name."""
        seen = list(map(heading, titles))
        for key, asked in ("columns", self.options.columns), ("unplayed", self.options.unplayed):
            with at(key):
                if absent := [
                    each for each in asked if heading(each) not in (*seen, *([OTHERS] if key == "unplayed" else []))
                ]:
                    raise InputError(
                        *(Problem(f"no heading is {quoted(each)}", suggestion(each, titles)) for each in absent)
                    )
        names = {k: name for k, name in self.by_heading.items() if name not in self.mapped.values()} | self.mapped
        played = {place: names[each] for place, each in enumerate(seen) if each in names and each not in self.unplayed}
        if repeated := {name for name in played.values() if list(played.values()).count(name) > 1}:
            raise InputError(*(f"two columns are called {name}" for name in sorted(repeated)), fix="keep one")
        return played

    def absent(self, present: Collection[str]) -> dict[str, Column]:
        """Those that would fall to their defaults. `weapon` covers `weapon.damage`, and the other way round."""
        covered = {*present, *(name.partition(".")[0] for name in present)}
        return {
            name: column
            for name, column in self.columns.items()
            if name not in covered and name.partition(".")[0] not in present
        }

    def question(self, others: Mapping[str, Sequence[Any]], present: Collection[str]) -> Problem | None:
        """`others` holds the filled cells of each column that isn't played. May one be meant for an absent one?"""
        absent, named, alike = self.absent(present), {}, {}
        for title, cells in others.items():
            numbering = list(map(text_in, cells[:3])) in (["0", "1", "2"][: len(cells)], ["1", "2", "3"][: len(cells)])
            if self.unplayed & {heading(title), OTHERS} or heading(title) in _BOOKKEEPING:
                continue
            if like := [name for name, column in absent.items() if _sounds_like(title, name, column)]:
                named[title] = like
            elif not (numbering and re.fullmatch(r"#?|number \d+", title)):
                alike[title] = [name for name, column in absent.items() if _looks_like(cells[:_SAMPLE], column)]
        doubts = {title: names for title, names in (named | alike).items() if names}
        if not doubts:
            return None
        guesses: dict[str, str] = {}
        for title, names in list((named or doubts).items())[: _MOST_NAMED if named else 1]:
            if names[0] not in guesses.values():
                guesses[title] = names[0]
        wanted = list(dict.fromkeys(name for names in doubts.values() for name in names))
        cause = f"there is no column for {some(wanted, 'or')}, but {some(list(map(quoted, doubts)), 'or')} may hold "
        ways = (
            self.options.way(
                f"if {listed(f'{quoted(t)} is {name}' for t, name in guesses.items())}", "columns", guesses
            ),
            self.options.way("to play without", "unplayed", list(doubts) if len(doubts) <= 5 else [OTHERS]),
        )
        return Problem(cause + ("it" if len(wanted) == 1 else "one"), ways=ways)

    def none_played(self, titles: Sequence[str]) -> Problem:
        columns = [name for name in self.columns if name != "name"]
        if not titles:
            return Problem("no row names the columns", f"start with one such as {', '.join(list(self.columns)[:7])}")
        cause = f"no row names the columns of this game, which are {some(columns)}; the headings seem to be "
        way = self.options.way("to say what a heading means", "columns", {titles[-1]: columns[0]})
        return Problem(cause + some(list(map(quoted, titles))), ways=(way,))
