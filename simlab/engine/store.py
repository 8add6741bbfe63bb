"""Finished counts on disk, under a hash of all that decides them. docs/long-runs.md gives the format."""

import contextlib
import functools
import hashlib
import json
import logging
import os
import time
import uuid
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs
from numpy.typing import NDArray

from simlab.engine.book import cells_of
from simlab.engine.fingerprint import fingerprint
from simlab.engine.matchups import Counts, Matchups

FORMAT = "counts-v1"
_MATCHUPS_A_FILE = 16_384
_FIRST_STRETCH = 2**22
"""Fights, times their seats squared, to play before anything is known of their speed."""
_STRETCH_SECONDS = 2.0
_CHECKSUM_BYTES = 32

Player = Callable[[Matchups, range], Counts]


def _digest(part: Any) -> bytes:
    if isinstance(part, tuple):
        return hashlib.sha256(b"".join(map(_digest, part))).digest()
    content = repr(part.shape).encode() + part.tobytes() if isinstance(part, np.ndarray) else repr(part).encode()
    return hashlib.sha256(content).digest()


_of_shape = functools.lru_cache(64)(fingerprint)


def key_of(matchups: Matchups, seed: int, tallies: bool) -> str:
    frame = matchups.ruleset.identity, matchups.heroes, matchups.longest, len(matchups.tally_columns) * tallies, seed
    shape, book = cells_of(matchups.books)
    return _digest(
        (repr(frame), _of_shape(shape), book, matchups.sheets.take(matchups.seats, axis=0), matchups.streams)
    ).hex()


def _extended(stored: NDArray[np.int64], row: NDArray[np.int64], first_fight: int) -> NDArray[np.int64]:
    """`stored` with a new stretch. A run's stretches merge until they double in length, so that files stay small."""
    if len(stored) and stored[-1, 1] == row[0] and stored[-1, 1] - stored[-1, 0] < stored[-1, 0] - first_fight:
        stored, row = stored[:-1], np.concatenate([[stored[-1, 0], row[1]], stored[-1, 2:] + row[2:]])
    return np.vstack([stored, row])


def _arrays(counts: Counts) -> tuple[NDArray[np.int64], ...]:
    return counts.by_matchup, counts.lengths, counts.tallies


class Store:
    def __init__(self) -> None:
        self.folder = (
            Path(os.environ.get("SIMLAB_STORE") or platformdirs.user_cache_dir("simlab")).expanduser() / FORMAT
        )
        self._warned: set[str] = set()

    def files(self) -> list[Path]:
        return list(self.folder.glob(f"??/{'[0-9a-f]' * 64}*"))

    def size(self) -> int:
        size = 0
        for file in self.files():
            with contextlib.suppress(FileNotFoundError):  # a run has just renamed it
                size += file.stat().st_size
        return size

    def clear(self) -> None:
        for file in self.files():
            file.unlink(missing_ok=True)

    def play(
        self, matchups: Matchups, fights: range, seed: int, tallies: bool, play: Player, reused: Callable[[int], Any]
    ) -> Counts:
        """The counts that `play` would give, calling it only for the fights that aren't stored."""
        counts = matchups.no_counts(tallies)
        for first in range(0, len(matchups), _MATCHUPS_A_FILE):
            rows = slice(first, first + _MATCHUPS_A_FILE)
            part = matchups[rows]
            key, found = key_of(part, seed, tallies), part.no_counts(tallies)
            ends = np.cumsum([2, *(array.size for array in _arrays(found))])
            stored, at = self._read(key, ends[-1]), fights.start
            stretch = least = max(1, _FIRST_STRETCH // part.seats.size // part.seats.shape[1])
            while at < fights.stop:
                fitting = stored[(stored[:, 0] >= at) & (stored[:, 1] <= fights.stop)]
                if (fitting[:, 0] == at).any():
                    row = max(fitting[fitting[:, 0] == at], key=lambda row: int(row[1]))
                    reused(len(part) * int(row[1] - at))
                else:
                    stop, began = min(at + stretch, int(fitting[:, 0].min(initial=fights.stop))), time.perf_counter()
                    played = play(part, range(at, stop))
                    speed = (stop - at) / (time.perf_counter() - began + 1e-4)
                    stretch = max(least, int(speed * _STRETCH_SECONDS))  # a slow network mustn't shrink it away
                    row = np.concatenate([[at, stop], *(array.ravel() for array in _arrays(played))])
                    stored, found.seconds = _extended(stored, row, fights.start), found.seconds + played.seconds
                    self._write(key, stored.astype("<i8").tobytes())
                for array, more in zip(_arrays(found), np.split(row, ends[:-1])[1:], strict=True):
                    array += more.reshape(array.shape)
                at = int(row[1])
            counts.add(found, rows)
        return counts

    def _read(self, key: str, width: int) -> NDArray[np.int64]:
        return np.frombuffer(self._saved(key), "<i8").reshape(-1, width)

    def kept[T](self, key: str, make: Callable[[], T]) -> T:
        """What `make` gives, or once gave under this key: anything that JSON holds."""
        if saved := self._saved(key):
            found: T = json.loads(saved)
            return found
        self._write(key, json.dumps(made := make()).encode())
        return made

    def _saved(self, key: str) -> bytes:
        with contextlib.suppress(OSError):
            content = (self.folder / key[:2] / key).read_bytes()
            checksum, body = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
            if checksum == hashlib.sha256(key.encode() + body).digest():
                return zlib.decompress(body)
            self._warn(f"Some counts in {self.folder} were damaged, so those fights are played again.")
        return b""

    def _write(self, key: str, content: bytes) -> None:
        """Readers see the old file or the new one, whoever else is writing."""
        body, path = zlib.compress(content, 1), self.folder / key[:2] / key
        partial = path.with_suffix(f".{uuid.uuid4().hex}")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            partial.write_bytes(hashlib.sha256(key.encode() + body).digest() + body)
            partial.replace(path)
        except OSError as error:
            self._warn(f"Can't save counts in {self.folder} ({error.strerror}); set SIMLAB_STORE to another folder.")
        finally:
            with contextlib.suppress(OSError):
                partial.unlink()

    def _warn(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            logging.getLogger("simlab").warning(message)
