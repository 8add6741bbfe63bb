"""Which question a report answers, so that a run replaces no other's results."""

import contextlib
import hashlib
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from simlab.errors import InputError
from simlab.files import read_toml

Inputs = Sequence[Mapping[str, Any]]
_EFFORT = (
    "seed",
    "precision",
    "headline_precision",
    "fights",
    "seconds",
    "quick",
    "theme",
    "size",
    "chart",
    "charts",
    "labels",
    "phrases",
)
"""These say how well to answer a question, or how to show the answer, and are no part of it."""


def _essence(table: Any) -> Any:
    if isinstance(table, list):
        return [_essence(each) for each in table]
    if not isinstance(table, Mapping):
        return table
    kept = {key: value for key, value in table.items() if key not in _EFFORT and value is not None}
    return kept | ({"studies": _essence(kept["studies"])} if "studies" in kept else {})


def fingerprint(*parts: Any) -> str:
    """Of files' names and tables of options. It gives no path away to those who are sent the report."""

    def plain(value: Any) -> str:
        with contextlib.suppress(ValueError, TypeError):  # no path, or one on another drive
            return Path(value).resolve().relative_to(Path.cwd(), walk_up=True).as_posix()
        return str(value)

    alike = json.loads(json.dumps(_essence(list(parts)), default=plain), parse_int=float)
    return hashlib.sha256(json.dumps(alike, sort_keys=True).encode()).hexdigest()[:16]


def files_named(value: Any, folder: Path = Path(), depth: int = 0) -> Iterator[Path]:
    """The files that some options or a study name, and those that these name in turn."""
    if depth > 20:
        return
    if isinstance(value, Mapping | list | tuple):
        for each in value.values() if isinstance(value, Mapping) else value:
            yield from files_named(each, folder, depth + 1)
    elif isinstance(value, str | os.PathLike) and (file := folder / value).is_file():
        yield file.resolve()
        if file.suffix.lower() == ".toml" and depth < 8:
            with contextlib.suppress(InputError):
                yield from files_named(read_toml(file), file.parent, depth + 2)


def _outline(inputs: Inputs) -> list[Any]:
    def kinds(studies: Any) -> list[Any]:
        return (
            [study.get("kind") for study in studies if isinstance(study, Mapping)] if isinstance(studies, list) else []
        )

    return [(each.get("system"), each.get("title") or kinds(each.get("studies"))) for each in inputs]


@dataclass(frozen=True)
class Question:
    inputs: Inputs
    """All that decides the answer."""
    asked: str | None = None
    """The fingerprint of how it was put, which stays the same when a file is edited. Older manifests have none."""
    reads: frozenset[Path] = frozenset()

    @classmethod
    def of_manifest(cls, manifest: Mapping[str, Any]) -> Question:
        return cls(manifest["inputs"], manifest.get("asked"))

    def is_same(self, other: Question) -> bool:
        return fingerprint(*self.inputs) == fingerprint(*other.inputs)

    def may_be_edit_of(self, other: Question) -> bool:
        return self.asked == other.asked if other.asked else _outline(self.inputs) == _outline(other.inputs)
