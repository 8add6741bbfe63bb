"""Compiles rules in plain Python to vector instructions that play many fights side by side, each in a *lane*."""

import functools
import logging
import sys
import threading
from collections.abc import Callable
from typing import Any

import llvmlite
import llvmlite.binding as llvm
import numba
import numpy as np
from numpy.typing import NDArray

from simlab.engine import loop
from simlab.engine.arena import Ruleset
from simlab.engine.book import Part
from simlab.engine.compiler.cache import NumbaCache, kept
from simlab.engine.compiler.target import DESCRIPTION, WIDTH
from simlab.engine.fingerprint import fingerprint
from simlab.engine.matchups import Matchups, check_ending
from simlab.engine.rules import Place, mistake
lazy from simlab.engine.compiler.kernel import compile_rules

__all__ = ["WIDTH", "Kernel", "check_frame", "compiled_loop", "kernel_for"]

_lock = threading.Lock()
_kernels: dict[tuple[str, Part], Kernel] = {}


class Kernel:
    """A ruleset's machine code, loaded."""

    def __init__(self, machine_code: bytes, faults: list[Any], places: list[tuple[int, int]], row_words: int) -> None:
        machine = llvm.Target.from_default_triple().create_target_machine()
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine)
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(machine_code))
        self._engine.finalize_object()
        self.begin, self.step = map(self._engine.get_function_address, ("begin", "step"))
        self.faults, self.places, self.row_words = faults, np.array(places, np.int64).reshape(-1, 2), row_words


def check_frame(frame: NDArray[np.int64], faults: list[Any], matchups: Matchups) -> None:
    """Raises whatever stopped a kernel."""
    if frame[loop.FAULT] == loop.BAD_ENDING:
        check_ending(matchups, *frame[loop.LAST_OUTCOME : loop.LAST_ROUND + 1].tolist())
    if frame[loop.FAULT]:
        cause, fix, place = faults[frame[loop.FAULT] - 1]
        raise mistake(cause, fix, Place(*place))


def kernel_for(ruleset: Ruleset, book: Part) -> Kernel:
    def compiled() -> tuple[Any, ...]:
        logging.getLogger("simlab").warning("Compiling the rules for this computer. Later runs skip this.")
        return tuple(compile_rules(ruleset, book))

    with _lock:
        if (key := (ruleset.identity, book)) not in _kernels:
            # Its faults name files, so a copy of the rules elsewhere has its own.
            file = getattr(sys.modules.get(ruleset.home), "__file__", "")
            name = key[0], fingerprint(book), file, DESCRIPTION, llvmlite.__version__
            _kernels[key] = Kernel(*kept(repr(name), compiled))
        return _kernels[key]


@functools.cache
def _dispatcher() -> Any:
    dispatcher = numba.njit(nogil=True, **loop.OPTIONS)(loop.play)
    dispatcher._cache = NumbaCache(loop.play)
    return dispatcher


_loops: list[Callable[..., None]] = []


def compiled_loop(*sample: Any) -> Callable[..., None]:
    """The one loop of every game. It is called without its dispatcher, which would work the types out again."""
    with _lock:
        if not _loops:
            _loops.append(_dispatcher().compile(tuple(map(numba.typeof, sample))))
        return _loops[0]
