"""An NVIDIA card, through its driver."""

import ctypes
import functools
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from numpy.typing import NDArray
lazy from cuda.bindings import driver

from simlab.errors import InputError


def _call(name: str, *arguments: Any) -> Any:
    status, *results = getattr(driver, name)(*arguments)
    if status:
        raise InputError(f"gpu: the card's driver stopped with {status.name}", fix="run without the GPU")
    return results[0] if results else None


class Card:
    def __init__(self) -> None:
        try:
            _call("cuInit", 0)
        except ImportError:
            raise InputError("gpu: its library is missing", fix="pip install 'simlab[gpu]'") from None
        except RuntimeError:
            raise InputError("gpu: this computer has no NVIDIA driver", fix="run without the GPU") from None
        self._context = _call("cuDevicePrimaryCtxRetain", _call("cuDeviceGet", 0))
        self._stream = driver.CUstream(driver.CU_STREAM_PER_THREAD)

    def load(self, ptx: str) -> Any:
        _call("cuCtxSetCurrent", self._context)
        return _call("cuModuleGetFunction", _call("cuModuleLoadData", ptx.encode() + b"\0"), b"play")

    @contextmanager
    def holding(self, arrays: Sequence[NDArray[Any]]) -> Iterator[list[int]]:
        """Gives the address of each array's copy on the card."""
        _call("cuCtxSetCurrent", self._context)
        with ExitStack() as stack:
            addresses = []
            for array in arrays:
                addresses.append(address := int(_call("cuMemAllocAsync", max(array.nbytes, 1), self._stream)))
                stack.callback(driver.cuMemFreeAsync, address, self._stream)
                _call("cuMemcpyHtoDAsync", address, array.ctypes.data, array.nbytes, self._stream)
            yield addresses

    def launch(self, kernel: Any, blocks: int, threads: int, longs: Sequence[int], ints: Sequence[int]) -> None:
        arguments = (*longs, *ints), (ctypes.c_int64,) * len(longs) + (ctypes.c_int32,) * len(ints)
        _call("cuLaunchKernel", kernel, blocks, 1, 1, threads, 1, 1, 0, self._stream, arguments, 0)

    def read(self, address: int, into: NDArray[Any]) -> None:
        """Waits for all that was launched."""
        _call("cuMemcpyDtoHAsync", into.ctypes.data, address, into.nbytes, self._stream)
        _call("cuStreamSynchronize", self._stream)


the_card = functools.cache(Card)
