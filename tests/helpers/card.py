"""The processor standing in for a GPU: the same kernel, with each warp played by its first thread alone."""

import ctypes
from contextlib import contextmanager, suppress

import llvmlite.binding as llvm

from simlab.engine import gpu
from simlab.engine.gpu import kernel
from simlab.errors import InputError
from simlab.studies import runner

STAND_INS = """
@block = global i32 0
@thread = global i32 0
define i32 @alone.read.ptx.sreg.ctaid.x() { %n = load i32, ptr @block  ret i32 %n }
define i32 @alone.read.ptx.sreg.tid.x() { %n = load i32, ptr @thread  ret i32 %n }
define i32 @alone.read.ptx.sreg.lanemask.lt() { ret i32 0 }
define i32 @alone.vote.ballot.sync(i32 %all, i1 %truth) { %bit = zext i1 %truth to i32  ret i32 %bit }
"""


class StandIn:
    def load(self, text):
        module = llvm.parse_assembly(text.replace("llvm.nvvm.", "alone.").replace("ptx_kernel ", ""))
        module.link_in(llvm.parse_assembly(STAND_INS))
        engine = llvm.create_mcjit_compiler(module, llvm.Target.from_default_triple().create_target_machine(opt=0))
        engine.finalize_object()
        return engine

    @contextmanager
    def holding(self, arrays):
        copies = [array.copy() for array in arrays]
        yield [copy.ctypes.data for copy in copies]

    def launch(self, engine, blocks, threads, longs, ints):
        kinds = [ctypes.c_int64] * len(longs) + [ctypes.c_int32] * len(ints)
        play = ctypes.CFUNCTYPE(None, *kinds)(engine.get_function_address("play"))
        block, thread = (ctypes.c_int32.from_address(engine.get_global_value_address(n)) for n in ("block", "thread"))
        for block.value in range(blocks):
            for thread.value in range(0, threads, kernel.WARP):
                play(*longs, *ints)

    def read(self, address, into):
        ctypes.memmove(into.ctypes.data, address, into.nbytes)


def card_or_stand_in(monkeypatch):
    with suppress(InputError):
        return gpu.the_card()

    def as_written(_, *arguments):
        module, faults = kernel.write_module(*arguments)
        return str(module), faults

    card = StandIn()
    monkeypatch.setattr(gpu, "the_card", lambda: card)
    monkeypatch.setattr(gpu, "compiled_once", as_written)
    monkeypatch.setattr(runner, "the_card", lambda: card)
    return card
