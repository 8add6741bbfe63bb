"""Characters kept in a spreadsheet, one a row: picking, reading and checking them, and writing CSV."""

import logging
import math
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from simlab.errors import InputError, Problem, Row, at, listed, printable, quoted
from simlab.files import lower_keys, validate
from simlab.games.contract import MOST_PROBLEMS, Column, Setting
from simlab.games.measures import MAX_FIGHTERS
from simlab.games.rosters.cells import FORMULA, text_in
from simlab.games.rosters.headings import heading
from simlab.games.rosters.options import RosterOptions
from simlab.games.rosters.sheet import RosterSheet
from simlab.games.tables import records as records

MAX_ROWS = 100_000
Use = Literal["heroes", "villains", "builds", "tournament"]


class Roster(NamedTuple):
    rows: list[dict[str, Any]]
    notes: list[str]
    """What was assumed or left out."""


def csv_bytes(table: pd.DataFrame) -> bytes:
    """CSV that spreadsheets open as it is: marked as UTF-8, and with a quote before text that would be a formula."""

    def as_text(cell: Any) -> Any:
        return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell

    safe = table.apply(lambda column: column if pd.api.types.is_numeric_dtype(column) else column.map(as_text))
    text: str = safe.rename(columns=as_text).to_csv(index=False, lineterminator="\n", float_format="%.10g")
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def _illegal(rows: Mapping[int, Mapping[str, Any]], setting: Setting, villains: bool) -> list[Problem]:
    """Every row that the game refuses. A row's first fault can hide another row's, so check again without it."""
    builds = pd.DataFrame(list(rows.values()), pd.Index(list(rows), name="row"), dtype=object)
    problems: list[Problem] = []
    while len(builds) and len(problems) < MOST_PROBLEMS:
        try:
            setting.sheets(builds, villains=villains, foes=np.ones(len(builds), np.int64))
            break
        except InputError as error:
            problems += error.problems
            if not all(problem.row for problem in error.problems):
                break
            builds = builds.drop([problem.row.number for problem in error.problems if problem.row])
    return problems


def _weights(sheet: RosterSheet) -> list[float] | None:
    """A mix's shares add up to 1. Any other column called Weight may well be pounds."""
    places = [k for k, title in enumerate(sheet.titles) if heading(title) == "weight" and k not in sheet.played]
    if not places or "weight" in sheet.headings.unplayed:
        return None
    cells = pd.Series([text_in(cells[places[0]]).replace(",", ".") for cells in sheet.rows.values()])
    shares = pd.to_numeric(cells, errors="coerce")
    return shares.tolist() if (shares >= 0).all() and math.isclose(shares.sum(), 1, abs_tol=0.02) else None


def _given(keys: Mapping[str, Any], setting: Setting) -> dict[str, Any]:
    """The cells that a scenario's entry lays over every row. They may make a row whole, or legal."""
    entry = {key: value for key, value in keys.items() if key not in ("tactics", *option_keys(keys, setting))}
    try:
        cells = setting.to_row(entry)
    except TypeError:  # the scenario's own check will name the key
        cells = entry
    return {key: cell for key, cell in cells.items() if key in setting.columns() and isinstance(cell, (int, str))}


def _read(source: Path | pd.DataFrame, keys: Mapping[str, Any], setting: Setting, use: Use) -> Roster:
    columns = dict(setting.columns())
    options = validate(RosterOptions, {key: keys[key] for key in option_keys(keys, setting)})
    given = _given(keys, setting)
    if use in ("heroes", "villains"):
        columns["count"] = Column("number", meaning="Quantity")
    sheet = RosterSheet(source, columns, options)
    if not sheet.rows and sheet.played:
        raise InputError("it has 0 characters below its header", fix="add a row for each")
    sheet.pick(given.get("name"))
    weights = dict(zip(sheet.rows, _weights(sheet) or (), strict=False)) if use == "builds" else {}
    others = {title: cells for title, cells in sheet.others().items() if not (weights and heading(title) == "weight")}
    counts = {title for title in others if heading(title) == "count"}
    present = [*sheet.played.values(), *keys, *given]
    if question := sheet.headings.question({t: c for t, c in others.items() if t not in counts}, present):
        if not sheet.played:
            question = question._replace(cause=sheet.headings.none_played(list(others)).cause)
        raise InputError(question)
    if not set(sheet.played.values()) - {"name"} and not given.keys() - {"name"}:
        raise InputError(sheet.headings.none_played(list(others)))
    if replaced := [
        name
        for name in sheet.played.values()
        if name != "name" and name in (*given, *keys.keys() & {"count", "tactics"})
    ]:
        sheet.notes.append(f"the scenario's {listed(replaced)} is played in place of its own")
        sheet.played = {place: name for place, name in sheet.played.items() if name not in replaced}
    if not 1 <= len(sheet.rows) <= MAX_ROWS:
        raise InputError(f"it leaves {len(sheet.rows):,} characters to play", fix=f"give from 1 to {MAX_ROWS:,}")

    problems: list[Problem] = []
    rows = sheet.read(problems)
    rows = {number: row | given for number, row in rows.items() if row.get("count") != 0}
    problems += [
        Problem(f"got {count}", f"give from 0 to {MAX_FIGHTERS}", (Row(number, sheet.name(number)), "count"))
        for number, row in rows.items()
        if isinstance(count := row.get("count"), int) and not 0 <= count <= MAX_FIGHTERS
    ]
    known = {(problem.row.number, problem.column) for problem in problems if problem.row}
    builds = {n: {k: v for k, v in row.items() if k != "count"} for n, row in rows.items() if (n, "") not in known}
    illegal = _illegal(builds, setting, use == "villains")
    problems += [each for each in illegal if not each.row or (each.row.number, each.column) not in known]
    if problems:
        raise InputError(*sheet.with_ways(problems))
    if not rows:
        raise InputError("it leaves 0 characters to play", fix="fill in a row")
    notes = [*sheet.notes, *sheet.assumptions(rows, keys)]
    if weights:
        notes.append("each build is drawn as often as its weight says")
    if others:
        notes.append(f"these columns are not played: {listed(others)}")
    filled = [{key: cell for key, cell in row.items() if cell is not None} for row in rows.values()]
    return Roster(
        [row | {"weight": weights[n]} for n, row in zip(rows, filled, strict=True)] if weights else filled, notes
    )


def option_keys(keys: Mapping[str, Any], setting: Setting) -> list[str]:
    """Those that say how to read the roster. A game's own key of the same name comes first."""
    return [key for key in keys if key in RosterOptions.model_fields and key not in setting.columns()]


def read_roster(table: Mapping[str, Any], setting: Setting, folder: Path = Path(), use: Use = "tournament") -> Roster:
    """The characters that a table names under `roster`, checked, with its keys of a fighter laid over each."""
    keys = lower_keys(table)
    source = keys.pop("roster")
    if isinstance(source, list) and all(isinstance(row, Mapping) for row in source):
        source = pd.DataFrame(source, dtype=object)
    if not isinstance(source, (str, os.PathLike, pd.DataFrame)) or "\0" in str(source):
        raise InputError(
            f"got {quoted(source)}", fix='give a file in quotes, as in roster = "party.csv"', place="roster"
        )
    is_frame = isinstance(source, pd.DataFrame)
    with at("roster" if is_frame else source):
        rows, notes = _read(source if isinstance(source, pd.DataFrame) else folder / source, keys, setting, use)
    notes = [printable(f"{'The roster' if is_frame else Path(str(source)).name}: {note}.") for note in notes]
    return Roster(rows, notes)


def read_rows(path: Any, setting: Setting, folder: Path = Path(), **options: Any) -> list[dict[str, Any]]:
    """Just the rows. Its notes are logged."""
    rows, notes = read_roster({"roster": path, **options}, setting, folder)
    warn(notes)
    return rows


def warn(notes: list[str]) -> None:
    for note in notes:
        logging.getLogger("simlab").warning(note)
