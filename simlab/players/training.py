"""Fit one lesson's two layers to the options that were tried. Only this module needs JAX."""

from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from numpy.typing import NDArray

from simlab.engine.network import HIDDEN, ONE, SUM_ONE, TOP, Layer
from simlab.engine.rules import LARGEST
from simlab.players.learned import LEANING
from simlab.players.trials import Tried

_BATCH, _STEPS_A_CALL, _PASSES = 128, 100, 12
_FEWEST_CALLS, _MOST_CALLS = 3, 20
_DEFERENCE = 0.004
"""The score that it will give up to stay a nat nearer to its advice. It keeps luck from passing for a lesson."""
_LARGEST_WEIGHT = LARGEST / ONE
_OPTIMISER = optax.chain(optax.scale_by_adam(), optax.add_decayed_weights(0.05))
type Weights = dict[str, Any]


class _Scale(NamedTuple):
    """Brings each number that varies to about the size of 1, by sums that 16 bits hold."""

    places: NDArray[np.intp]
    least: NDArray[np.int64]
    most: NDArray[np.int64]
    middle: NDArray[np.int64]
    gain: NDArray[np.int64]

    @classmethod
    def of(cls, seen: NDArray[np.int16]) -> _Scale:
        places = np.flatnonzero(seen.min(axis=0) < seen.max(axis=0))
        seen = seen[:, places]
        middle = seen.mean(axis=0).round().astype(int)
        gain = np.maximum(ONE / np.maximum(seen.std(axis=0), 0.5), 1).astype(int)
        reach = 4 * ONE // gain
        least, most = np.maximum(seen.min(axis=0), middle - reach), np.minimum(seen.max(axis=0), middle + reach)
        return cls(places, least, most, middle, gain)

    def inputs(self, seen: NDArray[np.int16]) -> NDArray[np.float32]:
        """Padded, so that JAX compiles for few shapes."""
        scaled = np.zeros((*seen.shape[:-1], 32 * (len(self.places) // 32 + 1)), np.float32)
        clipped = np.clip(seen[..., self.places], self.least, self.most)
        scaled[..., : len(self.places)] = (clipped - self.middle) * (self.gain / ONE)
        return scaled

    def layer(self, weights: Any, biases: Any, outputs: Any) -> Layer:
        rows = np.column_stack([*self, np.round(ONE * weights[: len(self.places)])])
        dropped = len(self.places) / 2  # each product is rounded down
        arrays = rows, np.round(SUM_ONE * biases + dropped), np.round(ONE * outputs)
        return Layer(*(np.asarray(array).astype(np.int16) for array in arrays))


def _loss(weights: Weights, situations: Any, options: Any, advised: Any, offered: Any, scores: Any) -> Any:
    sums = (situations @ weights["situation"] + weights["biases"])[:, None] + options @ weights["option"]
    leaning = jnp.where(offered, LEANING * advised, -1e9)
    log_odds = jax.nn.log_softmax(jnp.clip(sums, 0, TOP / SUM_ONE) @ weights["outputs"] + leaning)
    straying = log_odds - jax.nn.log_softmax(leaning)
    return jnp.where(offered, jnp.exp(log_odds) * (_DEFERENCE * straying - scores), 0).sum(axis=1).mean()


@jax.jit
def _improve(weights: Weights, state: Any, rates: Any, batches: Any) -> Any:
    def step(carried: Any, given: Any) -> Any:
        (weights, state), (rate, batch) = carried, given
        changes, state = _OPTIMISER.update(jax.grad(_loss)(weights, *batch), state, weights)
        moved = jax.tree.map(lambda w, c: jnp.clip(w - rate * c, -_LARGEST_WEIGHT, _LARGEST_WEIGHT), weights, changes)
        return (moved, state), None

    return jax.lax.scan(step, (weights, state), (rates, batches))[0]


def fitted(tried: Tried, rng: np.random.Generator) -> tuple[Layer, Layer]:
    """Layers whose soft choice among the options scores best."""
    situation, option = _Scale.of(tried.situations), _Scale.of(tried.options[tried.offered])
    data = situation.inputs(tried.situations), option.inputs(tried.options), tried.options[..., 0], *tried[2:]
    sizes = {"situation": (data[0].shape[1], HIDDEN), "option": (data[1].shape[2], HIDDEN)}
    heeded = {"situation": len(situation.places), "option": len(option.places)}
    weights = {name: rng.normal(0, 0.7 / max(heeded[name], 1) ** 0.5, size) for name, size in sizes.items()}
    weights |= {"biases": np.zeros(HIDDEN), "outputs": np.zeros(HIDDEN)}
    weights = {name: array.astype(np.float32) for name, array in weights.items()}
    state = _OPTIMISER.init(weights)
    calls = min(max(_PASSES * len(tried.scores) // (_BATCH * _STEPS_A_CALL), _FEWEST_CALLS), _MOST_CALLS)
    for rates in np.linspace(0.01, 0, calls * _STEPS_A_CALL, dtype=np.float32).reshape(calls, -1):
        rows = rng.integers(len(tried.scores), size=(_STEPS_A_CALL, _BATCH))
        weights, state = _improve(weights, state, rates, [array[rows] for array in data])
    weights, none = jax.device_get(weights), np.zeros(HIDDEN)
    return situation.layer(weights["situation"], weights["biases"], none), option.layer(
        weights["option"], none, weights["outputs"]
    )
