"""A network with one hidden layer, reckoned in 16-bit whole numbers so that every machine gets the same scores."""

import base64
import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simlab.errors import InputError

HIDDEN = 32
ONE, SUM_ONE = 2**12, 2**8
"""What 1 is as an input or a weight, and as a sum or a score: a product drops its low 16 bits."""
TOP = 8 * SUM_ONE - 1
"""A hidden unit lies from 0 to this."""
PLACE, LEAST, MOST, MIDDLE, GAIN, WEIGHTS = range(6)
"""A row: which of the numbers seen it is for, how that is clipped and scaled, and then its weight in each unit."""
ROW = WEIGHTS + HIDDEN


class Layer(NamedTuple):
    rows: NDArray[np.int16]
    """One for each number that it heeds."""
    biases: NDArray[np.int16]
    outputs: NDArray[np.int16]


BLANK = Layer(np.zeros((0, ROW), np.int16), np.zeros(HIDDEN, np.int16), np.zeros(HIDDEN, np.int16))


class Network:
    """A page of a book. Its cells say where each layer starts; a layer's hold its count of rows, then its arrays."""

    record = None

    def __init__(self, layers: Sequence[Layer]) -> None:
        self.layers = list(layers)
        words = [
            np.hstack([len(rows), biases, outputs, rows.ravel()]).astype(np.int16) for rows, biases, outputs in layers
        ]
        starts = np.cumsum([len(layers), *map(len, words)], dtype=np.int32)[:-1]
        self._words = np.hstack(words)
        self.cells = np.hstack([starts, self._words.repeat(2).view(np.int32)])

    def as_text(self) -> str:
        return base64.b64encode(zlib.compress(self._words.astype("<i2").tobytes())).decode()

    @classmethod
    def from_text(cls, text: str, count: int) -> Network:
        """It must have `count` layers."""
        try:
            words, layers = np.frombuffer(zlib.decompressobj().decompress(base64.b64decode(text), 2**24), "<i2"), []
            for _ in range(count):
                size = int(words[0])
                _, biases, outputs, rows, words = np.split(words, np.cumsum([1, HIDDEN, HIDDEN, max(size, 0) * ROW]))
                layers.append(Layer(rows.reshape(size, ROW), biases, outputs.reshape(HIDDEN)))
        except ValueError, IndexError, zlib.error:
            raise InputError("it is damaged", fix="take it out", place="player") from None
        return cls(layers)


def _products(inputs: NDArray[np.integer], weights: NDArray[np.int16]) -> NDArray[np.int64]:
    products: NDArray[np.int64] = (inputs.astype(np.int16).astype(np.int64) * weights.T >> 16).sum(axis=-1)
    return products


def weigh(network: Network, layer: int, seen: tuple[int, ...]) -> NDArray[np.int16]:
    """What those numbers add to each hidden unit."""
    rows, biases, _ = network.layers[layer]
    rows = rows[: len(seen)]
    numbers = np.array(seen, np.int64).take(rows[:, PLACE], mode="clip")
    inputs = (np.minimum(np.maximum(numbers, rows[:, LEAST]), rows[:, MOST]) - rows[:, MIDDLE]) * rows[:, GAIN]
    return (biases + _products(inputs, rows[:, WEIGHTS:])).astype(np.int16)


def score(network: Network, layer: int, some: NDArray[np.int16], more: NDArray[np.int16]) -> int:
    """From two results of `weigh`, by that layer's outputs."""
    hidden = np.clip(some + more, 0, TOP) * (ONE // SUM_ONE)
    return int(_products(hidden, network.layers[layer].outputs).astype(np.int16))
