"""Characters kept in a spreadsheet, one a row: reading CSV and xlsx files, and writing CSV."""

import csv
import difflib
import io
import itertools
import logging
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
lazy import chardet
lazy from python_calamine import CalamineError, CalamineWorkbook

from simlab.errors import InputError, at, listed, printable, quoted
from simlab.games.contract import Setting, place_of

MAX_ROSTER_BYTES = 20_000_000
MAX_ROWS = 100_000
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_WHOLE = re.compile(r"[+-]?\d{1,9}([.,](0{0,2}|0{4,}))?")  # 1.000 may be a thousand
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 50
Grid = list[list[Any]]


def records(builds: pd.DataFrame) -> list[dict[str, Any]]:
    """Each row in plain values, without its blank cells."""
    names, blank = [str(name) for name in builds.columns], builds.isna().to_numpy().tolist()
    return [
        {name: _plain(cell) for name, cell, empty in zip(names, row, blanks, strict=True) if not empty and cell != ""}
        for row, blanks in zip(builds.to_numpy(object).tolist(), blank, strict=True)
    ]


def _plain(cell: Any) -> Any:
    cell = cell.item() if isinstance(cell, np.generic) else cell
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell


def csv_bytes(table: pd.DataFrame) -> bytes:
    """CSV that spreadsheets open as it is: marked as UTF-8, and with a quote before text that would be a formula."""

    def as_text(cell: Any) -> Any:
        return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell

    safe = table.apply(lambda column: column if pd.api.types.is_numeric_dtype(column) else column.map(as_text))
    text: str = safe.rename(columns=as_text).to_csv(index=False, lineterminator="\n", float_format="%.10g")
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def _warn(path: Path, message: str) -> None:
    logging.getLogger("simlab").warning(printable(f"{path.name}: {message}"))


def _cells(sheet: Any) -> Grid:
    """A cell that is merged over several rows counts for each."""
    grid: Grid = sheet.to_python(skip_empty_area=False)
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or []:
        for cells in grid[top + 1 : bottom + 1]:
            cells[column : column + 1] = grid[top][column : column + 1]
    return grid


def _sheets(path: Path) -> list[Grid]:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(path.read_bytes()))
        merged = path.suffix.lower() != ".ods"  # calamine can't tell those
        return [_cells(book.get_sheet_by_name(name, load_merged_cells=merged)) for name in book.sheet_names]
    except CalamineError as error:
        raise InputError(
            f"it is not a workbook that can be read ({error})", fix="save it again as xlsx or CSV"
        ) from None


def _text(path: Path) -> str:
    """A few names are too little to tell old code pages apart, so only the commonest is read, and never silently."""
    content = path.read_bytes()
    encoding = chardet.detect(content, max_bytes=MAX_ROSTER_BYTES, include_encodings=_ENCODINGS)["encoding"] or "utf-8"
    try:
        text = content.decode(encoding)
    except UnicodeError:
        raise InputError("it is not text in a known encoding", fix="save it again as CSV UTF-8, or as xlsx") from None
    words = [] if "utf" in encoding.lower() else [word for word in re.split(r'[,;|"\s]', text) if not word.isascii()]
    if words:
        examples = listed(map(quoted, list(dict.fromkeys(words))[:10]))
        _warn(path, f"it isn't Unicode, so it was read as Western European: {examples}. "
                    "If that is wrong, save it again as CSV UTF-8, or as xlsx.")  # fmt: skip
    return text


def _split(text: str, separator: str, strict: bool, most: int | None = None) -> Grid:
    grid: Grid = []
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True, strict=strict)
    try:
        for cells in itertools.islice(reader, most):
            grid.append(cells)
    except csv.Error:
        if strict:
            raise InputError(
                f"row {len(grid) + 1}: a cell starts with a quote and doesn't end with one",
                fix='add it, or write the cell as in """Ace"" Jones"',
            ) from None
    return grid


def _grid(path: Path, known: Mapping[str, str]) -> tuple[Grid, int]:
    """The file's cells, and the header's place among their rows."""
    if path.stat().st_size > MAX_ROSTER_BYTES:
        raise InputError(f"it is over {MAX_ROSTER_BYTES:,} bytes", fix="save only the characters")
    if path.suffix.lower() in _WORKBOOKS:
        sheets = _sheets(path)
        sheet, top = _find_header(sheets, known)
        return sheets[sheet], top
    text = _text(path)
    separator, top = _find_header([_split(text, each, False, _HEADER_WITHIN) for each in _SEPARATORS], known)
    return _split(text, _SEPARATORS[separator], True), top


def _heading(cell: Any) -> str:
    return re.sub(r"[\s_#:-]", "", str(cell).casefold())


def _find_header(grids: Sequence[Grid], known: Mapping[str, str]) -> tuple[int, int]:
    """The reading, and the row of it, that names the most columns."""
    named = {
        (k, row): len(known.keys() & set(map(_heading, cells)))
        for k, grid in enumerate(grids)
        for row, cells in enumerate(grid[:_HEADER_WITHIN])
    }
    if (most := max(named.values(), default=0)) < 2:
        raise InputError(
            "no row names the columns", fix=f"start with one such as {', '.join(list(known.values())[:7])}"
        )
    if len({k for (k, _), count in named.items() if count >= 2 and 2 * count > most}) > 1:
        raise InputError("more than one sheet lists characters", fix="save the one that you mean by itself")
    return max(named, key=named.__getitem__)


def _columns(header: Sequence[Any], known: Mapping[str, str]) -> dict[int, str]:
    columns = {place: known[_heading(cell)] for place, cell in enumerate(header) if _heading(cell) in known}
    if repeated := {name for name in columns.values() if list(columns.values()).count(name) > 1}:
        raise InputError(*(f"two columns are called {name}; keep one" for name in sorted(repeated)))
    absent = [heading for heading, name in known.items() if name not in columns.values()]
    misspelt = []
    for cell in (cell for place, cell in enumerate(header) if place not in columns and absent):
        likeness = {name: difflib.SequenceMatcher(None, _heading(cell)[:100], name).ratio() for name in absent}
        if likeness[close := max(absent, key=likeness.__getitem__)] > 0.74:
            misspelt.append(
                f"column {quoted(cell)}: did you mean {known[close]}? If not, give it a name less like that"
            )
    if misspelt:
        raise InputError(*misspelt)
    return columns


def _value(cell: Any, column: str) -> Any:
    text = " ".join(str(_plain(cell)).split()) if column != "name" else str(_plain(cell)).strip()
    text = text[1:] if text.startswith("'") and _FORMULA.match(text) else text
    if column != "name" and _WHOLE.fullmatch(text):
        return int(re.split("[.,]", text)[0])
    return (text if column == "name" else {"true": True, "false": False}.get(text.lower(), text)) if text else None


def _problems(builds: pd.DataFrame, setting: Setting, villains: bool) -> list[tuple[int, Any]]:
    """Every bad cell, with its row. A row's first fault can hide another row's, so check again without it."""
    problems: list[tuple[int, Any]] = [
        (int(builds.index[k]), f"{place_of(builds, k)}, name: give one line of at most 100 characters")
        for k, name in enumerate(builds.get("name", []))
        if isinstance(name, str) and (printable(name) != name or len(name) > 100)
    ]
    while len(builds):
        try:
            setting.sheets(builds, villains=villains, foes=np.ones(len(builds), np.int64))
            break
        except InputError as error:
            rows = [problem.row.number for problem in error.problems if problem.row]
            if len(rows) < len(error.problems):
                raise
            problems += zip(rows, error.problems, strict=True)
            builds = builds.drop(rows) if len(problems) < 1_000 else builds[:0]
    return problems


def _unplayed(header: Sequence[Any], body: Grid, columns: Mapping[int, str]) -> list[str]:
    """The other columns that hold anything."""
    filled = {place for cells in body for place, cell in enumerate(cells[: len(header)]) if str(cell).strip()}
    return [str(header[place]).strip() or f"number {place + 1}" for place in sorted(filled - columns.keys())]


def read_rows(path: Any, setting: Setting, folder: Path = Path(), villains: bool = False) -> list[dict[str, Any]]:
    """The characters in a file, checked. The header may stand below a title, and other columns may stand beside it."""
    if not isinstance(path, (str, os.PathLike)) or "\0" in str(path):
        raise InputError(f"got {quoted(path)}", fix='give a file in quotes, as in roster = "party.csv"', place="roster")
    known = {_heading(column): column for column in setting.columns()}
    with at(path):
        try:
            grid, top = _grid(folder / path, known)
        except OSError as error:
            raise InputError(f"can't read it ({error.strerror})", fix="check the path") from None
        header, body = grid[top], grid[top + 1 :]
        columns, rows, problems = _columns(header, known), {}, []
        for number, cells in enumerate(body, top + 2):
            row = {name: _value(cells[place], name) for place, name in columns.items() if place < len(cells)}
            if any(str(cell).strip() for cell in cells[len(header) :]):
                fix = "name every column, and put quotes round a cell with commas"
                problems.append((number, f"row {number}: it has more cells than the header; {fix}"))
            elif any(cell is not None for cell in row.values()) and cells != header:
                rows[number] = row
        if not 1 <= len(rows) + len(problems) <= MAX_ROWS:
            raise InputError(f"it has {len(rows):,} characters below its header", fix=f"give from 1 to {MAX_ROWS:,}")
        builds = pd.DataFrame(list(rows.values()), pd.Index(list(rows), name="row"), dtype=object)
        if problems := problems + _problems(builds, setting, villains):
            raise InputError(*(problem for _, problem in sorted(problems, key=lambda each: each[0])))
    if unplayed := _unplayed(header, body, columns):
        _warn(folder / path, f"these columns are not played: {listed(unplayed)}.")
    return records(builds)
