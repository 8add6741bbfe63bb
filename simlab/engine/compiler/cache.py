"""Compiled code on disk. Whatever is missing, damaged or can't be saved is just compiled again."""

import contextlib
import hashlib
import pickle
import sys
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult

from simlab.engine.compiler.target import DESCRIPTION
from simlab.engine.fingerprint import fingerprint

_MOST_KEPT = 200
_CHECKSUM_BYTES = 32


def _path(key: str) -> Path:
    folder = Path(numba.config.CACHE_DIR or platformdirs.user_cache_dir("simlab")) / "kernels"
    return folder / hashlib.sha256(key.encode()).hexdigest()


def _checksum(key: str, body: bytes) -> bytes:
    return hashlib.sha256(key.encode() + body).digest()


def _read(key: str) -> Any:
    with contextlib.suppress(OSError):
        content = _path(key).read_bytes()
        if content[:_CHECKSUM_BYTES] == _checksum(key, body := content[_CHECKSUM_BYTES:]):
            with contextlib.suppress(OSError):
                _path(key).touch()
            return pickle.loads(body)
    return None


def _write(key: str, body: bytes) -> None:
    path = _path(key)
    partial = path.with_suffix(f".{uuid.uuid4().hex}")
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(_checksum(key, body) + body)
        partial.replace(path)
        by_last_use = sorted(path.parent.glob("[0-9a-f]" * 64 + "*"), key=lambda file: file.stat().st_mtime)
        for unused in by_last_use[:-_MOST_KEPT]:
            unused.unlink()
    with contextlib.suppress(OSError):
        partial.unlink()


def kept[T](key: str, make: Callable[[], T]) -> T:
    """What `make` gives, or once gave under this key."""
    found: T | None = _read(key)
    if found is None:
        _write(key, pickle.dumps(found := make()))
    return found


class NumbaCache(NullCache):
    """For a function of the engine. Numba's own has no checksum, so it would run damaged machine code."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = function.__qualname__, fingerprint(), DESCRIPTION, numba.__version__, sys.version

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Numba would first import all that it can compile, which takes a third of a warm start, for nothing."""
        found = _read(repr((self._name, signature)))
        return found and CompileResult._rebuild(context, *found)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        _write(repr((self._name, signature)), serialize.dumps(compiled._reduce()))
