"""A roster's sheet: finding it, picking its rows, and reading their cells."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from simlab.errors import InputError, Problem, Row, at, folded, printable, quoted, suggestion
from simlab.files import to_inline
from simlab.games.contract import MOST_PROBLEMS, Column
from simlab.games.rosters import spreadsheets
from simlab.games.rosters.cells import REMARK, BrokenCell, text_in, value_of
from simlab.games.rosters.headings import HEADER_WITHIN, Headings, heading, some
from simlab.games.rosters.options import RosterOptions
from simlab.games.rosters.spreadsheets import Grid
from simlab.games.tables import plain

_SUMS = {"total", "totals", "grandtotal", "sum", "average", "mean"}


class RosterSheet:
    """The rows below a header, by the numbers that a spreadsheet shows."""

    def __init__(self, source: Path | pd.DataFrame, columns: Mapping[str, Column], options: RosterOptions) -> None:
        self.options, self.headings, self.notes = options, Headings(columns, options), list[str]()
        self.separator: str | None = None
        grid = self._grid(source)
        top = self.headings.header(grid)[2] if isinstance(source, Path) else 0
        header = grid[top] if grid else []
        self.titles = [text_in(cell) or f"number {place + 1}" for place, cell in enumerate(header)]
        self.played = self.headings.played(self.titles)
        self.rows = {
            number: cells + [None] * (len(header) - len(cells))
            for number, cells in enumerate(grid[top + 1 :], top + 2 if isinstance(source, Path) else 1)
            if cells != header and any(map(text_in, cells))
        }

    def _grid(self, source: Path | pd.DataFrame) -> Grid:
        if isinstance(source, Path) and source.suffix.lower() in spreadsheets.WORKBOOKS:
            content = spreadsheets.content_of(source)
            return self._one_of(spreadsheets.sheets_of(content, source.suffix.lower(), self.options.sheet))
        if self.options.sheet is not None:
            raise InputError("only a workbook has sheets", fix="leave it out", place="sheet")
        if not isinstance(source, Path):
            cells = source.astype(object).where(source.notna(), None).to_numpy().tolist()
            return [list(source), *([to_inline(c) if isinstance(c, dict) else c for c in row] for row in cells)]
        text, encoding = spreadsheets.text_of(spreadsheets.content_of(source))
        if "utf" not in encoding.lower() and not text.isascii():
            self.notes.append(
                "it isn't Unicode, so it was read as Western European; if names look wrong, save it as CSV UTF-8"
            )
        looks = {
            each: self.headings.header(spreadsheets.split(text, each, HEADER_WITHIN))
            for each in spreadsheets.SEPARATORS
        }
        self.separator = max(looks, key=lambda each: looks[each][:2])
        return spreadsheets.split(text, self.separator)

    def _one_of(self, sheets: Mapping[str, Grid]) -> Grid:
        scores = {name: self.headings.header(grid)[:2] for name, grid in sheets.items()}
        if not scores:
            return []
        best = max(scores, key=scores.__getitem__)
        if len(rivals := [name for name, (named, _) in scores.items() if named and 2 * named > scores[best][0]]) > 1:
            cause = f"more than one sheet lists characters: {some(list(map(quoted, rivals)))}"
            raise InputError(Problem(cause, ways=(self.options.way("to pick one", "sheet", best),)))
        if sum(map(bool, sheets.values())) > 1:
            self.notes.append(f"only the sheet {quoted(best)} is played")
        return sheets[best]

    def name(self, number: int) -> str | None:
        return next(
            (str(plain(self.rows[number][k] or "")).strip() for k, c in self.played.items() if c == "name"), None
        )

    @cached_property
    def _named(self) -> dict[str, list[int]]:
        named: dict[str, list[int]] = {}
        for number in self.rows:
            named.setdefault(folded(self.name(number) or ""), []).append(number)
        return named

    def matching(self, wanted: str) -> list[int]:
        """The rows of that name, or else of that number, range such as "2-9", or cell such as "Type=beast"."""
        found = self._named.get(folded(wanted), [])
        title, equals, value = wanted.partition("=")
        if not found and (span := re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", folded(wanted))):
            found = [number for number in self.rows if int(span[1]) <= number <= int(span[2] or span[1])]
        elif not found and equals:
            places = [place for place, each in enumerate(self.titles) if heading(each) == heading(title)]
            found = [
                n for n, cells in self.rows.items() if any(folded(text_in(cells[k])) == folded(value) for k in places)
            ]
        if not found:
            known = list(filter(None, map(self.name, self.rows)))
            fix = suggestion(wanted, known) if known and not equals else "give a name, a row's number, or Heading=value"
            raise InputError(f"no row is {quoted(wanted)}", fix=fix)
        return found

    def pick(self, name: object) -> None:
        """A `name` picks the row of that name. Where only one row is left, or none has a name, it gives one."""
        with at("rows"):
            kept = (
                {n for each in self.options.rows for n in self.matching(each)} if self.options.rows else set(self.rows)
            )
        with at("skip"):
            kept -= {number for each in self.options.skip for number in self.matching(each)}
        count, self.rows = len(self.rows), {number: cells for number, cells in self.rows.items() if number in kept}
        if isinstance(name, str) and len(self.rows) > 1 and "name" in self.played.values():
            with at("name"):
                first, *others = [number for number in self.matching(name) if number in kept] or [0]
                if not first:
                    raise InputError(f"{quoted(name)} is among the rows left out", fix="change rows or skip")
                if others:
                    cause = f"rows {some([first, *others])} are all {quoted(name)}"
                    raise InputError(Problem(cause, ways=(self.options.way("to pick one", "rows", first),)))
            self.rows = {first: self.rows[first]}
        if len(self.rows) < count:
            self.notes.append(f"only {len(self.rows):,} of its {count:,} rows can take part, as asked")

    def others(self) -> dict[str, list[Any]]:
        """The filled cells of each column that isn't played."""
        places = [place for place in range(len(self.titles)) if place not in self.played]
        filled = {place: [cells[place] for cells in self.rows.values() if text_in(cells[place])] for place in places}
        return {self.titles[place]: cells for place, cells in filled.items() if cells}

    def _skipping(self, problem: Problem) -> Problem:
        assert problem.row
        way = self.options.way("to leave the row out", "skip", [problem.row.name or problem.row.number])
        return problem._replace(ways=(*problem.ways, way))

    def read(self, problems: list[Problem]) -> dict[int, dict[str, Any]]:
        """Each row's values. A cell that can't be read stays as its text."""
        stand_ins = {folded(text): value for text, value in self.options.cells.items()}
        columns, rows, used = self.headings.columns, {}, set()
        for number, cells in self.rows.items():
            where, row = Row(number, self.name(number)), {}
            if any(map(text_in, cells[len(self.titles) :])):
                fix = "name every column, and put quotes round a cell with commas"
                problems.append(Problem("it has more cells than the header", fix, (Row(number),)))
                continue
            for place, name in self.played.items():
                cell = cells[place]
                if stand_ins and name != "name" and (key := folded(text_in(cell))) in stand_ins:
                    cell = stand_ins[key]
                    used.add(key)
                try:
                    row[name] = value_of(cell, columns[name], self.separator)
                except InputError as error:
                    row[name] = text_in(cell)
                    if len(problems) < MOST_PROBLEMS:
                        problems.append(self._advised(error, where, place, row[name]))
            if any(value is not None for value in row.values()):
                rows[number] = row
                problems += map(self._skipping, self._doubts(where, row))
        self.notes += [
            f"{quoted(t)} is read as {quoted(v)}" for t, v in self.options.cells.items() if folded(t) in used
        ]
        return rows

    def _doubts(self, where: Row, row: Mapping[str, Any]) -> Iterator[Problem]:
        """Section titles, footnotes and totals would otherwise play as characters."""
        if where.name and (printable(where.name) != where.name or len(where.name) > 100):
            yield Problem("give one line of at most 100 characters", place=(where, "name"))
        elif where.name and len(row) > 1 and sum(value is not None for value in row.values()) == 1:
            yield Problem("it holds nothing to play but a name", "fill it in", (where,))
        elif folded(where.name or "") in _SUMS and where.number == next(reversed(self.rows)) and not self.options.rows:
            yield Problem("it seems to sum up the other rows", "rename it", (where,))

    def _advised(self, error: InputError, where: Row, place: int, text: str) -> Problem:
        problem, name = error.problems[0], self.played[place]
        if isinstance(error, BrokenCell):
            problem = problem._replace(cause=f"cell {spreadsheets.address(where.number, place)} {problem.cause}")
        elif self.headings.columns[name].kind == "number" and len(text) <= 20:
            problem = problem._replace(ways=(self.options.way("to read it as a number such as 1", "cells", {text: 1}),))
        return problem.at(where, name)

    def with_ways(self, problems: list[Problem]) -> Iterator[Problem]:
        """In the order of their rows. The first bad cell of each column shows the ways round it."""
        titles = {name: self.titles[place] for place, name in self.played.items() if name != "name"}
        counts = Counter(problem.column for problem in problems)
        for problem in sorted(problems, key=lambda each: each.row.number if each.row else 0):
            if (title := titles.pop(problem.column, None)) is not None:
                problem = self._for_a_table(problem, title)
                ways = [self.options.way("to play without the column", "unplayed", [title])]
                mostly = 2 * counts[problem.column] > len(self.rows) and heading(title) not in self.headings.mapped
                problem = problem._replace(ways=(*problem.ways, *ways)) if mostly else self._skipping(problem)
            yield problem

    def _for_a_table(self, problem: Problem, title: str) -> Problem:
        """A cell such as "Sword" under `weapon`, which is a table, is one part of it."""
        parts = {name: c for name, c in self.headings.columns.items() if name.rpartition(".")[0] == problem.column}
        text = text_in(self.rows[problem.row.number][self.titles.index(title)]) if problem.row else ""
        value = int(text) if text.isdecimal() and len(text) < 10 else text
        if not (part := next((name for name, column in parts.items() if column.takes(value)), None)):
            return problem
        way = self.options.way(f"if {quoted(title)} is {part}", "columns", {title: part})
        return problem._replace(fix=f"its parts have columns of their own: {some(list(parts))}", ways=(way,))

    def assumptions(self, rows: Mapping[int, Mapping[str, Any]], given: Mapping[str, Any]) -> Iterator[str]:
        columns, absent = self.headings.columns, self.headings.absent([*self.played.values(), *given])
        numbers = {
            name: c.default for name, c in columns.items() if type(c.default) is int and c.default and name != "count"
        }
        if defaults := [f"{name} {default}" for name, default in numbers.items() if name in absent]:
            yield f"it has no column for these, so the defaults stand: {some(defaults)}"
        for place, name in self.played.items():
            if name in numbers and (empty := sum(row[name] is None for row in rows.values())):
                yield f"{name} is empty in {empty:,} of its rows, where the default of {numbers[name]} stands"
            texts = (text_in(cells[place]) for cells in self.rows.values() if isinstance(cells[place], str))
            if columns[name].kind == "number" and (example := next(filter(REMARK.search, texts), None)):
                yield f"under {self.titles[place]}, what stands in brackets is not played, as in {quoted(example)}"
