"""Run study files, and write what they find as a report."""

import logging
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Unpack

import pandas as pd

from simlab.errors import InputError, at
from simlab.games import DEFAULT_GAME, find_game
from simlab.games.loading import Source
from simlab.games.rosters import csv_bytes
from simlab.plans.reading import Plan, read_manifest, read_plan
from simlab.plans.running import Results, run
from simlab.report.folder import MANIFEST, check_free, replace_report
from simlab.report.page import PAGE, SUMMARY, report_files, versions
from simlab.report.parts import Section
from simlab.report.sections import section_of
from simlab.studies.runner import Where

DEFAULT_FOLDER = "simlab-report"
Folder = str | os.PathLike[str]


@dataclass(frozen=True)
class Report:
    page: Path | None
    fights: int
    tables: list[pd.DataFrame]
    sections: list[Section]
    notes: list[str]

    def __repr__(self) -> str:
        return "\n".join([*(section.findings[0] for section in self.sections), f"{self.fights:,} fights: {self.page}"])


def publish(plans: Sequence[Plan], out: Folder | None, **where: Unpack[Where]) -> Report:
    """With no folder, nothing is drawn or written."""
    if out is not None:
        check_free(Path(out), (PAGE, SUMMARY, MANIFEST))
    results: list[Results] = [run(plan, **where) for plan in plans]
    tables = [table for each in results for table in each.tables]
    sections = [section_of(table) for table in tables]
    if out is not None:
        replace_report(Path(out), report_files(results, sections))
    fights, notes = sum(each.fights for each in results), [note for each in results for note in each.notes]
    return Report(None if out is None else Path(out) / PAGE, fights, tables, sections, notes)


def _plans(source: Source, quick: bool, **changes: Any) -> Iterator[Plan]:
    if isinstance(source, Mapping) or Path(source).suffix.lower() != ".json":
        yield read_plan(source, quick, **changes)
        return
    manifest = read_manifest(Path(source))
    if differing := [
        name for name, now in versions().items() if name != "python" and manifest["versions"].get(name) != now
    ]:
        logging.getLogger("simlab").warning(
            f"The manifest was made with another {differing[0]}, so numbers may differ."
        )
    with at(source):
        yield from [read_plan(inputs, quick, **changes) for inputs in manifest["inputs"]]


def write_report(
    *files: Source,
    out: Folder = DEFAULT_FOLDER,
    game: str | None = None,
    quick: bool = False,
    deep: bool = False,
    seed: int | None = None,
    **where: Unpack[Where],
) -> Report:
    """Run study files, scenarios or manifests (paths or dicts) into one report. With none, the game's full study."""
    system = find_game(game or DEFAULT_GAME).system
    sources = files or [{"system": system}]
    plans = [plan for source in sources for plan in _plans(source, quick, seed=seed, deep=deep or None)]
    if game and (other := next((plan for plan in plans if plan.game.system != system), None)):
        raise InputError(f"game: a file is for {other.game.system}, not {system}; each file names its own system")
    return publish(plans, out, **where)


def write_csv(table: pd.DataFrame, path: Folder) -> None:
    """Save a table, such as some builds, so that spreadsheets and simlab read it back as it is."""
    try:
        with Path(path).open("xb") as file:
            file.write(csv_bytes(table))
    except FileExistsError:
        raise InputError(f"{path}: it exists already; give another name") from None
