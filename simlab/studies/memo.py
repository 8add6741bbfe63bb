"""A cache that threads share."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any


class Memo:
    """Keeps the results last used. Unlike `functools.lru_cache`, it never works one out in two threads at once."""

    def __init__(self, size: int) -> None:
        self._size, self._lock = size, threading.Lock()
        self._entries: OrderedDict[Hashable, tuple[threading.Lock, list[Any]]] = OrderedDict()

    def get[T](self, key: Hashable, make: Callable[[], T]) -> T:
        with self._lock:
            lock, found = self._entries.setdefault(key, (threading.Lock(), []))
            self._entries.move_to_end(key)
            if len(self._entries) > self._size:
                self._entries.popitem(last=False)
        with lock:
            if not found:
                found.append(make())
        result: T = found[0]
        return result
