"""From a CSV file or a workbook to grids of cells. It knows nothing of characters."""

import csv
import io
import itertools
import re
import warnings
import zipfile
from pathlib import Path
from typing import Any, NamedTuple

lazy import chardet
lazy import openpyxl
lazy from openpyxl.utils import get_column_letter
lazy from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from simlab.errors import InputError, Row, choose

MAX_BYTES = 20_000_000
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
SEPARATORS = ",;\t|"
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
Grid = list[list[Any]]


class Unsaved(NamedTuple):
    """A formula whose result the file doesn't hold."""

    formula: str

    def __str__(self) -> str:
        return self.formula


def content_of(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"can't read it ({error.strerror})", fix="check the path") from None
    if len(content) > MAX_BYTES:
        raise InputError(f"it is over {MAX_BYTES:,} bytes", fix="save only the characters")
    return content


def address(row: int, place: int) -> str:
    """As in "H2", from the row's number and the column's place."""
    return f"{get_column_letter(place + 1)}{row}"


def _cells(sheet: Any, merged: bool) -> Grid:
    """An error is its text, such as `#REF!`. A cell that is merged over several rows counts for each."""
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
    grid = [[getattr(cell, "value", cell) for cell in cells] for cells in rows]
    for (top, column), (bottom, _) in sheet.merged_cell_ranges if merged else ():
        for cells in grid[top + 1 : bottom + 1]:
            cells[column : column + 1] = grid[top][column : column + 1]
    return grid


def _has_formulas(content: bytes) -> bool:
    with zipfile.ZipFile(io.BytesIO(content)) as parts:
        return any(re.search(rb"[<:]f[ >]", parts.read(name)) for name in parts.namelist() if "sheets/" in name)


def _mark_unsaved(content: bytes, grids: dict[str, Grid]) -> None:
    """calamine is quick but sees no formulas, and takes one with no saved result for an empty cell."""
    with warnings.catch_warnings(action="ignore"):  # about styles
        book: Any = openpyxl.load_workbook(io.BytesIO(content), read_only=True)
        for name, grid in grids.items():
            book[name].reset_dimensions()
            for cell in (cell for cells in book[name].iter_rows() for cell in cells if cell.data_type == "f"):
                grid.extend([] for _ in range(cell.row - len(grid)))
                cells = grid[cell.row - 1]
                cells += [None] * (cell.column - len(cells))
                if cells[cell.column - 1] is None:
                    cells[cell.column - 1] = Unsaved(getattr(cell.value, "text", str(cell.value)))


def sheets_of(content: bytes, suffix: str, only: str | None) -> dict[str, Grid]:
    """The sheet of that name, or else all that are visible."""
    try:
        book, merged = (
            CalamineWorkbook.from_filelike(io.BytesIO(content)),
            suffix != ".ods",
        )  # calamine can't tell those
        sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        names = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
        names = names if only is None else [choose(only, [each.name for each in sheets], "one of its sheets")]
        grids = {name: _cells(book.get_sheet_by_name(name, load_merged_cells=merged), merged) for name in names}
        if suffix in (".xlsx", ".xlsm") and _has_formulas(content):
            _mark_unsaved(content, grids)
    except (CalamineError, zipfile.BadZipFile) as error:
        cause = f"it is not a workbook that can be read ({error})"
        raise InputError(cause, fix="save it again as xlsx or CSV") from None
    return grids


def text_of(content: bytes) -> tuple[str, str]:
    """With its encoding. A few names are too little to tell old code pages apart, so only the commonest is read."""
    encoding = str(chardet.detect(content, max_bytes=MAX_BYTES, include_encodings=_ENCODINGS)["encoding"])
    try:
        return content.decode(encoding), encoding
    except UnicodeError, LookupError:
        raise InputError("it is not text in a known encoding", fix="save it again as CSV UTF-8, or as xlsx") from None


def split(text: str, separator: str, most: int | None = None) -> Grid:
    """With `most`, a lenient look at the first rows."""
    grid: Grid = []
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True, strict=not most)
    try:
        for cells in itertools.islice(reader, most):
            grid.append(cells)
    except csv.Error:
        if not most:
            cause = "a cell starts with a quote and doesn't end with one"
            fix = 'add it, or write the cell as in """Ace"" Jones"'
            raise InputError(cause, fix=fix, place=Row(len(grid) + 1)) from None
    return grid
