"""Compiles the fight loop and a game's rules to vector instructions, and keeps the result on disk."""

import contextlib
import hashlib
import logging
import threading
from collections.abc import Callable
from typing import Any

import numba
from numba.core import event
from numba.extending import register_jitable

from simlab.engine.arena import ENGINE_SOURCES, Ruleset
from simlab.engine.compiler import lanes, records
from simlab.engine.compiler.pipeline import KernelCompiler, RuleCompiler
from simlab.engine.lanes import RULES
from simlab.engine.loop import Kernel, fight_loop

__all__ = ["compiled_loop", "lanes", "records"]

_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_kernels: dict[Ruleset, Kernel] = {}
_registered: set[Callable[..., Any]] = set()
_lock = threading.Lock()


class _Announcer(event.Listener):
    def __init__(self, kernel: Kernel) -> None:
        self.kernel = kernel

    def on_start(self, started: Any) -> None:
        if started.data["dispatcher"] is self.kernel:
            logging.getLogger("simlab").warning("Compiling the rules for this computer. Later runs skip this.")

    def on_end(self, ended: Any) -> None:
        """Nothing to add."""


def compiled_loop(ruleset: Ruleset, call_once: Callable[[Kernel], None]) -> Kernel:
    """The ruleset's kernel, ready to run. `call_once` calls a new kernel, which shows Numba its argument types."""
    with _lock:
        if ruleset not in _kernels:
            kernel = _dispatcher(ruleset)
            with event.install_listener("numba:compile", _Announcer(kernel)):
                call_once(kernel)
            _kernels[ruleset] = kernel
        return _kernels[ruleset]


def _dispatcher(ruleset: Ruleset) -> Any:
    for function in set(RULES) - _registered:
        register_jitable(forceinline=True, pipeline_class=RuleCompiler, **_OPTIONS)(function)
        _registered.add(function)
    loop = fight_loop(ruleset)
    # Numba watches only the kernel's own file, but names the cache file after the function.
    sources = ENGINE_SOURCES, ruleset.sources
    identity = " ".join([*(s.fingerprint for s in sources), ruleset.step.__module__, ruleset.step.__qualname__])
    loop.__qualname__ = f"play_{hashlib.sha256(identity.encode()).hexdigest()[:20]}"
    kernel = numba.njit(nogil=True, pipeline_class=KernelCompiler, **_OPTIONS)(loop)
    if not any(s.edited_since_import() for s in sources):
        with contextlib.suppress(RuntimeError):  # there is no writable folder
            kernel.enable_caching()
    return kernel
