"""Fingerprints of source files, so that compiled code is never reused for other rules."""

import hashlib
from pathlib import Path


class Sources:
    """A Python file, or all those under a folder, as they were when imported."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.fingerprint = self._read()

    def _read(self) -> str:
        files = sorted(self.path.rglob("*.py")) if self.path.is_dir() else [self.path]
        return hashlib.sha256(b"\0".join(file.read_bytes() for file in files)).hexdigest()

    def edited_since_import(self) -> bool:
        return self._read() != self.fingerprint
