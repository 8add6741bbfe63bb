"""Fingerprints of source files, so that compiled code and stored counts are never reused for other rules."""

import hashlib
import importlib
import sys
from pathlib import Path
from typing import Any

_by_module: dict[str, Sources] = {}


class Sources:
    """A module's file, or all those of a package, as they were when imported. Make it with `Sources(__name__)`."""

    def __init__(self, module: str) -> None:
        self.module, self.path = module, Path(str(sys.modules[module].__file__))
        self.fingerprint = self._read()
        _by_module[module] = self

    def _read(self) -> str:
        files = sorted(self.path.parent.rglob("*.py")) if self.path.name == "__init__.py" else [self.path]
        return hashlib.sha256("\0".join(file.read_text("utf-8") for file in files).encode()).hexdigest()

    def edited_since_import(self) -> bool:
        return self._read() != self.fingerprint

    def __reduce__(self) -> tuple[Any, ...]:
        return sources_of, (self.module,)


def sources_of(module: str) -> Sources:
    """This process's own copy of that module."""
    importlib.import_module(module)
    return _by_module[module]
