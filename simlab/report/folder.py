"""A report's folder. Only files that a manifest there vouches for are ever replaced or removed."""

import contextlib
import hashlib
import shutil
import tempfile
import time
from collections.abc import Iterable, Mapping
from pathlib import Path

from simlab.errors import InputError
from simlab.plans.reading import read_manifest

MANIFEST = "manifest.json"
_STAGING = ".simlab-staging-"
_ABANDONED_AFTER_SECONDS = 600


def digest(content: bytes) -> str:
    """Blind to line endings, which git may change."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def _own_files(folder: Path) -> set[str]:
    """Those unchanged since a run wrote them, even one that was killed while it moved them into place."""
    written, own = set(), set()
    for manifest in folder / MANIFEST, *folder.glob(f"{_STAGING}*/{MANIFEST}"):
        with contextlib.suppress(InputError):
            written |= {(name, str(hashed)) for name, hashed in read_manifest(manifest)["files"].items()}
            own |= {MANIFEST} if manifest.parent == folder else set()
    names = {name for name, _ in written}
    files = (file for file in folder.glob("*") if file.name in names and file.is_file() and not file.is_symlink())
    return own | {file.name for file in files if (file.name, digest(file.read_bytes())) in written}


def check_free(folder: Path, names: Iterable[str]) -> None:
    if not next(path for path in (folder, *folder.resolve().parents) if path.exists()).is_dir():
        raise InputError(f"{folder}: a file is in the way of that folder; give another with --out")
    own = _own_files(folder)
    if taken := [
        name for name in names if name not in own and ((folder / name).exists() or (folder / name).is_symlink())
    ]:
        fix = "simlab didn't write it, or it has been edited since; move it, or give another folder with --out"
        raise InputError(*(f"{folder / name}: {fix}" for name in taken))


def replace_report(folder: Path, files: Mapping[str, bytes]) -> None:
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
        if each == staging or each.stat().st_mtime < time.time() - _ABANDONED_AFTER_SECONDS:
            shutil.rmtree(each, ignore_errors=True)
