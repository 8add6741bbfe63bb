"""Optimise a kernel once, whole.

Numba optimises and assembles each function together with all that it calls, so nested rules would be compiled
once for every level above them. It also unrolls loops, which only slows those over a handful of seats.
"""

from typing import Any

import llvmlite.binding as llvm
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _RuleLibrary(JITCodeLibrary):
    """Code that is only ever inlined into a kernel."""

    def _optimize_final_module(self) -> None:
        self._shared_module = self._final_module.clone()
        for function in self._final_module.functions:
            if not function.is_declaration:
                self._shared_module.get_function(function.name).linkage = "linkonce_odr"
                function.linkage = "available_externally"

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout
        _run(self._codegen, module, level=1)


class _KernelLibrary(JITCodeLibrary):
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        _run(self._codegen, self._final_module, level=3)


def _run(codegen: Any, module: Any, level: int) -> None:
    options = llvm.create_pipeline_tuning_options(speed_level=level)
    options.loop_unrolling = options.loop_vectorization = options.loop_interleaving = False
    options.slp_vectorization = False
    builder = llvm.create_pass_builder(codegen._tm, options)
    builder.getModulePassManager().run(module, builder)


class _Compiler(Compiler):
    library: type

    def compile_extra(self, function: Any) -> Any:
        self.state.library = self.library(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


class RuleCompiler(_Compiler):
    library = _RuleLibrary


class KernelCompiler(_Compiler):
    library = _KernelLibrary
