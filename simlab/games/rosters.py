"""Characters kept in a spreadsheet, one a row: reading CSV and xlsx files, and writing CSV."""

import csv
import difflib
import io
import logging
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from simlab.errors import InputError, at, listed, printable, quoted
from simlab.games.contract import Setting, place_of

MAX_ROSTER_BYTES = 20_000_000
MAX_ROWS = 100_000
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_WHOLE = re.compile(r"[+-]?\d{1,9}([.,]0{0,2})?")
_HEADER_WITHIN = 50
Grid = list[list[Any]]


def records(builds: pd.DataFrame) -> list[dict[str, Any]]:
    """Each row in plain values, without its blank cells."""
    return [
        {str(key): _plain(cell) for key, cell in row.items() if not pd.isna(cell) and cell != ""}
        for row in builds.to_dict("records")
    ]


def _plain(cell: Any) -> Any:
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell


def csv_bytes(table: pd.DataFrame) -> bytes:
    """CSV that spreadsheets open as it is: marked as UTF-8, and with a quote before text that would be a formula."""

    def as_text(cell: Any) -> Any:
        return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell

    safe = table.apply(lambda column: column if pd.api.types.is_numeric_dtype(column) else column.map(as_text))
    text = safe.rename(columns=as_text).to_csv(index=False, lineterminator="\n", float_format="%.10g")
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def _grids(path: Path) -> Iterator[Grid]:
    """The ways to read the file: each sheet of a workbook, or text with each separator."""
    if path.stat().st_size > MAX_ROSTER_BYTES:
        raise InputError(f"it is over {MAX_ROSTER_BYTES:,} bytes; save only the characters")
    if path.suffix.lower() in _WORKBOOKS:
        from python_calamine import CalamineError, CalamineWorkbook

        try:
            book = CalamineWorkbook.from_path(path)
            yield from (book.get_sheet_by_name(name).to_python(False, MAX_ROWS + 99) for name in book.sheet_names)
        except CalamineError as error:
            raise InputError(f"it is not a workbook that can be read ({error}); save it again as xlsx or CSV") from None
        return
    import chardet

    content = path.read_bytes()
    try:
        text = content.decode(chardet.detect(content, max_bytes=MAX_ROSTER_BYTES)["encoding"] or "utf-8")
        yield from (list(csv.reader(io.StringIO(text, newline=None), delimiter=each)) for each in ",;\t|")
    except (UnicodeError, csv.Error):
        raise InputError("it is not a table of text; save it again as CSV UTF-8, or as xlsx") from None


def _heading(cell: Any) -> str:
    return re.sub(r"[\s_#:-]", "", str(cell).casefold())


def _find_header(grids: Sequence[Grid], known: Mapping[str, str]) -> tuple[Grid, int]:
    """The reading, and the row of it, that names the most columns."""
    named = {
        (k, row): len(known.keys() & set(map(_heading, cells)))
        for k, grid in enumerate(grids)
        for row, cells in enumerate(grid[:_HEADER_WITHIN])
    }
    if (most := max(named.values(), default=0)) < 2:
        raise InputError(f"no row names the columns; start with one such as {', '.join(list(known.values())[:7])}")
    places = [place for place, count in named.items() if count == most]
    if len({k for k, _ in places}) > 1:
        raise InputError("more than one sheet lists characters; save the one that you mean by itself")
    return grids[places[0][0]], places[0][1]


def _columns(header: Sequence[Any], known: Mapping[str, str]) -> dict[int, str]:
    columns = {place: known[_heading(cell)] for place, cell in enumerate(header) if _heading(cell) in known}
    if repeated := {name for name in columns.values() if list(columns.values()).count(name) > 1}:
        raise InputError(*(f"two columns are called {name}; keep one" for name in sorted(repeated)))
    absent = [heading for heading, name in known.items() if name not in columns.values()]
    others = [cell for place, cell in enumerate(header) if place not in columns and _heading(cell)]
    misspelt = [
        (cell, close) for cell in others for close in difflib.get_close_matches(_heading(cell), absent, 1, 0.74)
    ]
    if misspelt:
        fix = "if not, give it a name less like that"
        raise InputError(*(f"column {quoted(cell)}: did you mean {known[close]}? {fix}" for cell, close in misspelt))
    if others:
        logging.getLogger("simlab").warning(printable(f"These columns are not played: {listed(others)}."))
    return columns


def _value(cell: Any, column: str) -> Any:
    text = " ".join(str(_plain(cell)).split()) if column != "name" else str(_plain(cell)).strip()
    text = text[1:] if text.startswith("'") and _FORMULA.match(text) else text
    if column != "name" and _WHOLE.fullmatch(text):
        return int(re.split("[.,]", text)[0])
    return (text if column == "name" else {"true": True, "false": False}.get(text.lower(), text)) if text else None


def _check(builds: pd.DataFrame, setting: Setting, villains: bool) -> None:
    """Name every bad cell at once. A row's first fault can hide another row's, so check again without it."""
    problems = [
        (int(builds.index[k]), f"{place_of(builds, k)}, name: give one line of at most 100 characters")
        for k, name in enumerate(builds.get("name", []))
        if isinstance(name, str) and (printable(name) != name or len(name) > 100)
    ]
    while len(builds):
        try:
            setting.sheets(builds, villains=villains, foes=np.ones(len(builds), np.int64))
            break
        except InputError as error:
            rows = [int(found[1]) for problem in error.problems if (found := re.match(r"row (\d+)", problem))]
            if len(rows) < len(error.problems):
                raise
            problems += zip(rows, error.problems, strict=True)
            builds = builds.drop(rows) if len(problems) < 1_000 else builds[:0]
    if problems:
        raise InputError(*(problem for _, problem in sorted(problems, key=lambda each: each[0])))


def read_rows(path: Any, setting: Setting, folder: Path = Path(), villains: bool = False) -> list[dict[str, Any]]:
    """The characters in a file, checked. The header may stand below a title, and other columns may stand beside it."""
    if not isinstance(path, (str, os.PathLike)):
        raise InputError(f'roster: got {quoted(path)}; give a file in quotes, as in roster = "party.csv"')
    known = {_heading(column): column for column in setting.columns()}
    with at(path):
        try:
            grid, top = _find_header(list(_grids(folder / path)), known)
        except OSError as error:
            raise InputError(f"can't read it ({error.strerror}); check the path") from None
        columns, rows = _columns(grid[top], known), {}
        for number, cells in enumerate(grid[top + 1 :], top + 2):
            if any(str(cell).strip() for cell in cells[len(grid[top]) :]):
                raise InputError(
                    f"row {number}: it has more cells than the header; put quotes round a cell with commas"
                )
            row = {name: _value(cells[place], name) for place, name in columns.items() if place < len(cells)}
            if any(cell is not None for cell in row.values()) and cells != grid[top]:
                rows[number] = row
        if not 1 <= len(rows) <= MAX_ROWS:
            raise InputError(f"it has {len(rows):,} characters below its header; give from 1 to {MAX_ROWS:,}")
        builds = pd.DataFrame(list(rows.values()), pd.Index(list(rows), name="row"), dtype=object)
        _check(builds, setting, villains)
    return records(builds)
