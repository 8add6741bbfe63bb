"""Compiled code on disk. Whatever is missing, damaged or can't be saved is just compiled again."""

import contextlib
import hashlib
import pickle
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core.caching import FunctionCache

_MOST_KEPT = 200
_CHECKSUM_BYTES = 32


def _folder() -> Path:
    return Path(numba.config.CACHE_DIR or platformdirs.user_cache_dir("simlab")) / "kernels"


def kept[T](key: str, make: Callable[[], T]) -> T:
    """What `make` gives, or once gave under this key."""
    path = _folder() / hashlib.sha256(key.encode()).hexdigest()
    with contextlib.suppress(OSError):
        content = path.read_bytes()
        if content[:_CHECKSUM_BYTES] == hashlib.sha256(body := content[_CHECKSUM_BYTES:]).digest():
            with contextlib.suppress(OSError):
                path.touch()
            found: T = pickle.loads(body)
            return found
    body, partial = pickle.dumps(made := make()), path.with_suffix(f".{uuid.uuid4().hex}")
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(hashlib.sha256(body).digest() + body)
        partial.replace(path)
        for unused in sorted(path.parent.glob("[0-9a-f]" * 64 + "*"), key=lambda file: file.stat().st_mtime)[
            :-_MOST_KEPT
        ]:
            unused.unlink()
    with contextlib.suppress(OSError):
        partial.unlink()
    return made


class NumbaCache(FunctionCache):
    """Numba's own stops the run at a damaged file, or a full disk."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Numba would first import all that it can compile, which takes a third of a warm start, for nothing."""
        try:
            return self._load_overload(signature, context)
        except Exception:
            with contextlib.suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with contextlib.suppress(Exception):
            self._save_overload(signature, compiled)
