"""A report's folder. A run replaces only files that a manifest there vouches for, as answers to its own question."""

import contextlib
import hashlib
import itertools
import re
import shutil
import tempfile
import time
from collections.abc import Iterable, Mapping
from pathlib import Path

from simlab.errors import InputError
from simlab.plans.reading import read_manifest
from simlab.report.question import Question

MANIFEST = "manifest.json"
MAIN_FOLDER = "simlab-report"
"""The main game's full study always goes here."""
_EARLIER = "earlier"
_STAGING = ".simlab-staging-"
_ABANDONED_AFTER_SECONDS = 600


class UsualFolder(Path):
    """One that the user didn't choose. If it is another question's, a numbered one beside it is used."""


def digest(content: bytes) -> str:
    """Blind to line endings, which git may change."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def _own_files(folder: Path) -> set[str]:
    """Those unchanged since a run wrote them, even one that was killed while it moved them into place."""
    written, ours = set(), set()
    for manifest in folder / MANIFEST, *folder.glob(f"{_STAGING}*/{MANIFEST}"):
        with contextlib.suppress(InputError):
            written |= {(name, str(hashed)) for name, hashed in read_manifest(manifest)["files"].items()}
            ours |= {MANIFEST} if manifest.parent == folder else set()
    names = {name for name, _ in written}
    files = (file for file in folder.glob("*") if file.name in names and file.is_file() and not file.is_symlink())
    return ours | {file.name for file in files if (file.name, digest(file.read_bytes())) in written}


def check_free(folder: Path, names: Iterable[str]) -> None:
    if not next(path for path in (folder, *folder.resolve().parents) if path.exists()).is_dir():
        raise InputError(f"{folder}: a file is in the way of that folder; give another with --out")
    ours = _own_files(folder)
    if taken := [
        name for name in names if name not in ours and ((folder / name).exists() or (folder / name).is_symlink())
    ]:
        fix = "simlab didn't write it, or it has been edited since; move it, or give another folder with --out"
        raise InputError(*(f"{folder / name}: {fix}" for name in taken))


def _answered_in(folder: Path) -> Question | None:
    try:
        return Question.of_manifest(read_manifest(folder / MANIFEST))
    except InputError:
        return None


def _inputs_in(folder: Path, question: Question) -> list[Path]:
    """The results there that the question reads."""
    files = [folder / name for name in sorted(_own_files(folder))] if question.reads else []
    return [file for file in files if any(file.samefile(read) for read in question.reads if read.exists())]


def _numbered(first: Path, question: Question) -> Path:
    """Of `first`, `first-2` and so on, the question's own, or else the first that is free."""
    series = re.compile(rf"{re.escape(first.name)}(-\d+)?")
    for folder in sorted(each for each in first.parent.glob("*") if series.fullmatch(each.name)):
        held = _answered_in(folder)
        same = held is not None and (
            question.is_same(held) or (held.asked is not None and held.asked == question.asked)
        )
        if same and not _inputs_in(folder, question):
            return folder
    names = (first if k == 1 else first.with_name(f"{first.name}-{k}") for k in itertools.count(1))
    return next(folder for folder in names if not folder.is_file() and not (folder / MANIFEST).exists())


def folder_to_use(out: Path, question: Question) -> Path:
    folder, usual = Path(out), isinstance(out, UsualFolder)
    if usual and folder.name != MAIN_FOLDER:
        return _numbered(folder, question)
    if read := _inputs_in(folder, question):
        raise InputError(f"{read[0]}: this run reads it, and would replace it; give another folder with --out")
    if not usual and (held := _answered_in(folder)) and not (question.is_same(held) or question.may_be_edit_of(held)):
        raise InputError(f"{folder}: it holds the results of another question; give another with --out, or delete it")
    return folder


def save_report(folder: Path, question: Question, files: Mapping[str, bytes]) -> Path | None:
    """Results of another question, such as a study before it was edited, move to a subfolder, which is returned."""
    check_free(folder, files)
    earlier = None
    if (held := _answered_in(folder)) and not question.is_same(held):
        earlier = _numbered(folder / _EARLIER, Question(held.inputs))
        _replace(earlier, {name: (folder / name).read_bytes() for name in _own_files(folder)})
    _replace(folder, files)
    return earlier


def _replace(folder: Path, files: Mapping[str, bytes]) -> None:
    """Nothing is replaced until every file has been written in full. `files` includes the manifest."""
    check_free(folder, files)
    folder.mkdir(parents=True, exist_ok=True)
    outdated, staging = _own_files(folder) - files.keys(), Path(tempfile.mkdtemp(prefix=_STAGING, dir=folder))
    try:
        for name, content in files.items():
            (staging / name).write_bytes(content)
    except BaseException:
        shutil.rmtree(staging)
        raise
    for name in outdated:
        (folder / name).unlink(missing_ok=True)
    for name in sorted(files, key=MANIFEST.__eq__):
        (staging / name).replace(folder / name)
    for each in folder.glob(f"{_STAGING}*"):
        if each.name == staging.name or each.stat().st_mtime < time.time() - _ABANDONED_AFTER_SECONDS:
            shutil.rmtree(each, ignore_errors=True)
