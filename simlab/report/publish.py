"""Run study files, and write what they find as a report."""

import logging
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Unpack

import pandas as pd

from simlab.errors import InputError, at
from simlab.games import DEFAULT_GAME, find_game
from simlab.games.loading import Source
from simlab.games.rosters import csv_bytes
from simlab.plans.kinds import section_of
from simlab.plans.reading import Plan, read_manifest, read_plan
from simlab.plans.running import Results, run
from simlab.report.folder import MAIN_FOLDER, MANIFEST, UsualFolder, check_free, folder_to_use, save_report
from simlab.report.page import PAGE, SUMMARY, report_files, versions
from simlab.report.question import Question, files_named, fingerprint
from simlab.sections.parts import Section
from simlab.studies.runner import Where, check_cancel

Folder = str | os.PathLike[str]


@dataclass(frozen=True)
class Report:
    page: Path | None
    fights: int
    tables: list[pd.DataFrame]
    sections: list[Section]
    notes: list[str]
    earlier: Path | None = None
    """Where the results that the folder held were moved, if they answered something else."""

    def __repr__(self) -> str:
        return "\n".join([*(section.findings[0] for section in self.sections), f"{self.fights:,} fights: {self.page}"])


def usual_folder(*parts: object) -> Path:
    """As in simlab-even-party."""
    return UsualFolder(
        re.sub(r'[\x00-\x1f<>:"/\\|?*]+', "-", "-".join(map(str, ("simlab", *parts))))[:70].rstrip("-. ")
    )


def question_of(plans: Sequence[Plan], *given: Any) -> Question:
    """`given` are the files and the tables of options that the plans were made from."""
    return Question([plan.inputs for plan in plans], fingerprint(*given), frozenset(files_named(given)))


def publish(plans: Sequence[Plan], question: Question, out: Path | None, **where: Unpack[Where]) -> Report:
    """With no folder, nothing is drawn or written."""
    if out is not None:
        check_free(folder_to_use(out, question), (PAGE, SUMMARY, MANIFEST))
    results: list[Results] = [run(plan, **where) for plan in plans]
    tables = [table for each in results for table in each.tables]
    sections = [section_of(table) for table in tables]
    fights, notes = sum(each.fights for each in results), [note for each in results for note in each.notes]
    if out is None:
        return Report(None, fights, tables, sections, notes)
    files = report_files(results, sections, question.asked)
    check_cancel(where.get("cancel"))
    folder = folder_to_use(out, question)  # again, since another run may have taken it meanwhile
    return Report(folder / PAGE, fights, tables, sections, notes, save_report(folder, question, files))


def _is_manifest(source: Source) -> bool:
    return not isinstance(source, Mapping) and Path(source).suffix.lower() == ".json"


def _plans(source: Source, quick: bool, **changes: Any) -> list[Plan]:
    if isinstance(source, Mapping) or not _is_manifest(source):
        return [read_plan(source, quick, **changes)]
    manifest = read_manifest(Path(source))
    if differing := [
        name for name, now in versions().items() if name != "python" and manifest["versions"].get(name) != now
    ]:
        logging.getLogger("simlab").warning(
            f"The manifest was made with another {differing[0]}, so numbers may differ."
        )
    with at(source):
        return [read_plan(inputs, quick, **changes) for inputs in manifest["inputs"]]


def _name(source: Source, plan: Plan) -> str:
    if isinstance(source, Mapping):
        return str(plan.inputs.get("title") or plan.studies[0].kind).lower().replace(" ", "-")
    file = Path(source)
    return re.sub("^simlab-(report-)?", "", f"{file.resolve().parent.name}-again") if _is_manifest(file) else file.stem


def _put_as(source: Source, plan: Plan) -> Any:
    """A file goes by its path, and a dict by its title if it has one."""
    if not isinstance(source, Mapping):
        return Path(source)
    return [plan.game.system, source["title"]] if "title" in source else plan.inputs


def write_report(
    *files: Source,
    out: Folder | None = None,
    game: str | None = None,
    quick: bool = False,
    deep: bool = False,
    seed: int | None = None,
    theme: str | None = None,
    size: str | None = None,
    **where: Unpack[Where],
) -> Report:
    """Run study files, scenarios or manifests (paths or dicts) into one report. With none, the game's full study.

    Without `out`, each question gets a folder of its own.
    """
    system = find_game(game or DEFAULT_GAME).system
    changes = {"seed": seed, "deep": deep or None, "theme": theme, "size": size}
    by_source = [_plans(source, quick, **changes) for source in files or [{"system": system}]]
    if not all(by_source):
        raise InputError(f"{files[by_source.index([])]}: it lists no study; give a report's manifest.json")
    plans, firsts = [plan for each in by_source for plan in each], [each[0] for each in by_source]
    if game and (other := next((plan for plan in plans if plan.game.system != system), None)):
        raise InputError(f"game: a file is for {other.game.system}, not {system}; each file names its own system")
    asked, reads = fingerprint(system, *map(_put_as, files, firsts, strict=False)), frozenset(files_named(files))
    if len(files) == 1 and not isinstance(files[0], Mapping) and _is_manifest(files[0]):
        asked = read_manifest(Path(files[0])).get("asked", asked)
        if out is not None and not (quick or deep or seed is not None):
            reads = frozenset()  # it may be run again in place, since the new manifest then holds the same inputs
    names = list(map(_name, files, firsts, strict=False)) or ([system] if system != DEFAULT_GAME else [])
    usual = usual_folder("report", *names)
    if names and usual.name == MAIN_FOLDER:
        usual = usual_folder("report", "study")
    question = Question([plan.inputs for plan in plans], asked, reads)
    return publish(plans, question, usual if out is None else Path(out), **where)


def write_csv(table: pd.DataFrame, path: Folder) -> None:
    """Save a table, such as some builds, so that spreadsheets and simlab read it back as it is."""
    try:
        with Path(path).open("xb") as file:
            file.write(csv_bytes(table))
    except FileExistsError:
        raise InputError(f"{path}: it exists already; give another name") from None
