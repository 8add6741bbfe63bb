"""The processor that kernels are compiled for."""

from numba.core.registry import cpu_target

from simlab.engine import lanes

DESCRIPTION = cpu_target.target_context.codegen().magic_tuple()


def has(feature: str) -> bool:
    return f"+{feature}" in DESCRIPTION[2].split(",")


ONLY_AVX2 = has("avx2") and not has("avx512bw")
WIDTH = lanes.WIDTH if has("avx512bw") else 16
"""Fights side by side in compiled code. More than a few registers hold only spill. No count depends on it."""
