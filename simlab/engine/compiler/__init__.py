"""Compiles the fight loop and a game's rules to vector instructions, and keeps the result on disk."""

import contextlib
import hashlib
import logging
import threading
from collections.abc import Callable
from typing import Any

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from numba.extending import register_jitable

from simlab.engine.arena import ENGINE_SOURCES, Ruleset
from simlab.engine.compiler import lanes, ledger, records
from simlab.engine.compiler.pipeline import KernelCompiler, RuleCompiler
from simlab.engine.compiler.target import DESCRIPTION, WIDTH
from simlab.engine.lanes import RULES
from simlab.engine.loop import Kernel, fight_loop

__all__ = ["WIDTH", "compiled_loop", "lanes", "ledger", "records"]

_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_kernels: dict[tuple[Ruleset, Any], tuple[Kernel, Any]] = {}
"""Each is called without its dispatcher, which would work the types out again, but which keeps its code alive."""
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


class _Cache(FunctionCache):
    def load_overload(self, signature: Any, context: Any) -> Any:
        """Numba would first import all that it can compile, which takes a third of a warm start. Kernels call none."""
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


def compiled_loop(ruleset: Ruleset, rules: Any, sample: Callable[[], tuple[Any, ...]]) -> Kernel:
    """The kernel for rules of that type. `sample` gives arguments for it; all but the rules always have one type."""
    key = ruleset, numba.typeof(rules)
    with _lock:
        if key not in _kernels:
            signature = tuple(map(numba.typeof, sample()))
            dispatcher = _dispatcher(ruleset, signature)
            with event.install_listener("numba:compile", _Announcer(dispatcher)):
                _kernels[key] = dispatcher.compile(signature), dispatcher
        return _kernels[key][0]


def _dispatcher(ruleset: Ruleset, signature: tuple[Any, ...]) -> Any:
    for function in set(RULES) - _registered:
        register_jitable(forceinline=True, pipeline_class=RuleCompiler, **_OPTIONS)(function)
        _registered.add(function)
    loop = fight_loop(ruleset, WIDTH)
    # Numba watches only the kernel's own file, but names the cache file after the function. With one file for
    # each kernel, processes that compile at the same time can't mix theirs up either.
    identity = ruleset.identity, signature, DESCRIPTION, WIDTH
    loop.__qualname__ = f"play_{hashlib.sha256(repr(identity).encode()).hexdigest()[:20]}"
    kernel = numba.njit(nogil=True, pipeline_class=KernelCompiler, **_OPTIONS)(loop)
    if not (ENGINE_SOURCES.edited_since_import() or ruleset.sources.edited_since_import()):
        with contextlib.suppress(RuntimeError):  # there is no writable folder
            kernel._cache = _Cache(loop)
    return kernel
