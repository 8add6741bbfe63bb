"""The processor that kernels are compiled for."""

import re

import llvmlite.binding as llvm
from numba.core.registry import cpu_target

_CODEGEN = cpu_target.target_context.codegen()
DESCRIPTION, MACHINE = _CODEGEN.magic_tuple(), _CODEGEN._tm

# A processor's name implies features, and features imply or undo each other, so see what LLVM makes of a wide sum.
_SUM = "define <32 x i16> @sum(<32 x i16> %a, <32 x i16> %b) { %sum = add <32 x i16> %a, %b  ret <32 x i16> %sum }"
_REGISTERS = re.findall(r"vpaddw\s.*(.mm)", MACHINE.emit_assembly(llvm.parse_assembly(_SUM)))
AVX512, ONLY_AVX2 = "zmm" in _REGISTERS, "ymm" in _REGISTERS

WIDTH = 64 if AVX512 else 16
"""Fights side by side in compiled code. More than a few registers hold only spill. No count depends on it."""
