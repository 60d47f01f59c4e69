"""A network with one hidden layer that learns all flaws at once, so that rare flaws borrow from common ones.

scikit-learn's MLPClassifier cannot weight each output's two classes, nor leave a row out of only one output.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

HIDDEN_UNITS = 64
_BATCH_ROWS = 128
_PASSES, _MIN_STEPS, _MAX_STEPS = 27, 40, 3000
"""Training makes this many passes over the tagged rows, within these limits on the number of steps."""
_DROPOUT = 0.15
# The hidden layer's penalty is divided by the number of tagged rows, as a fixed prior on the weights would be.
_HIDDEN_PENALTY, _OUTPUT_WEIGHT_DECAY = 3.0, 3e-4
_LEARNING_RATE = 4e-3
_MOMENTUM, _SQUARE_MOMENTUM = 0.9, 0.99
_LEAST_SPREAD = 0.1


@dataclass(frozen=True, eq=False)
class Network:
    """The inputs are the features' ranks, then the terms as 0 or 1. Each matrix has the biases in its last row."""

    hidden: np.ndarray
    output: np.ndarray
    centre: np.ndarray
    """The mean inputs of untagged articles, from which each input's contribution is measured."""

    def explain(
        self, ranks: np.ndarray, terms: np.ndarray, tasks: list[int]
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Yield the log-odds of each output in `tasks`, and each feature's contribution to them.

        A contribution is the gradient at the row, times the feature's distance from the centre.
        """
        width, hidden = ranks.shape[1], self.hidden.astype(np.float64)
        activations = np.maximum(np.hstack([ranks, terms]) @ hidden[:-1] + hidden[-1], 0)
        distances = ranks - self.centre[:width]
        for task in tasks:
            weights = self.output[:-1, task].astype(np.float64)
            gradients = (activations > 0) * weights @ hidden[:width].T
            yield activations @ weights + self.output[-1, task], gradients * distances


def fit_network(
    ranks: np.ndarray, terms: np.ndarray, Y: np.ndarray, untagged: np.ndarray, rng: np.random.Generator
) -> Network:
    """Train output j to tell the rows marked in column j of `Y` from the other untagged rows.

    An output's two classes have equal weight, and each output's weight in the loss is the square root of its
    number of positives. The optimiser is Adam, with dropout on the inputs.
    """
    tagged_rows, untagged_rows = np.flatnonzero(Y.any(axis=1)), np.flatnonzero(untagged)
    is_negative, counts = untagged[:, None] & ~Y, Y.sum(axis=0)
    balanced = Y / np.maximum(counts, 1) + is_negative / np.maximum(is_negative.sum(axis=0), 1)
    weights = balanced * np.sqrt(counts)
    # Half of each batch is tagged, so a row's weight is divided by its chance to be drawn.
    chances = (Y.any(axis=1) / len(tagged_rows) + untagged / len(untagged_rows)) / 2
    weights = weights / weights.sum() / np.maximum(chances, 1e-12)[:, None] / _BATCH_ROWS / 2.5
    weights = weights.astype(np.float32)
    spread = ranks.std(axis=0) + _LEAST_SPREAD
    inputs, targets = (ranks - 0.5) / spread, Y.astype(np.float32)

    width, tasks = ranks.shape[1] + terms.shape[1], Y.shape[1]
    split = (width + 1) * HIDDEN_UNITS
    # The parameters, their gradient and Adam's two averages are flat vectors. The matrices are views of them.
    values, gradient, mean, square, decay = np.zeros((5, split + (HIDDEN_UNITS + 1) * tasks), np.float32)
    (hidden, output), (hidden_slope, output_slope), (hidden_decay, output_decay) = (
        (vector[:split].reshape(width + 1, -1), vector[split:].reshape(-1, tasks))
        for vector in (values, gradient, decay)
    )
    hidden[:-1] = rng.normal(0, 0.05, (width, HIDDEN_UNITS))
    hidden_decay[:-1] = _HIDDEN_PENALTY / (len(tagged_rows) + _BATCH_ROWS)
    output_decay[:-1] = _OUTPUT_WEIGHT_DECAY
    steps = min(max(_PASSES * 2 * len(tagged_rows) // _BATCH_ROWS, _MIN_STEPS), _MAX_STEPS)
    halves = [rng.choice(rows, (steps, _BATCH_ROWS // 2)) for rows in (tagged_rows, untagged_rows)]
    # Each step takes its dropout mask from a random offset in one larger mask, which is quicker than a new draw.
    masks = (rng.random((8 * _BATCH_ROWS, width), np.float32) > _DROPOUT) * np.float32(1 / (1 - _DROPOUT))
    offsets = rng.integers(7 * _BATCH_ROWS, size=steps)
    for step, (rows, first) in enumerate(zip(np.hstack(halves), offsets, strict=True)):
        x = np.hstack([inputs[rows], terms[rows]]) * masks[first : first + _BATCH_ROWS]
        h = np.maximum(x @ hidden[:-1] + hidden[-1], 0)
        error = (0.5 + 0.5 * np.tanh((h @ output[:-1] + output[-1]) / 2) - targets[rows]) * weights[rows]
        back = error @ output[:-1].T * (h > 0)
        hidden_slope[:-1], hidden_slope[-1] = x.T @ back, back.sum(axis=0)
        output_slope[:-1], output_slope[-1] = h.T @ error, error.sum(axis=0)
        gradient += decay * values
        mean += (1 - _MOMENTUM) * (gradient - mean)
        square += (1 - _SQUARE_MOMENTUM) * (gradient * gradient + 1e-14 - square)
        rate = _LEARNING_RATE * (1 - step / steps) * (1 - _SQUARE_MOMENTUM ** (step + 1)) ** 0.5
        values -= rate * mean / np.sqrt(square)
    # The standardisation of the ranks is folded into the weights, so that scoring needs none.
    hidden[: len(spread)] /= spread[:, None]
    hidden[-1] -= 0.5 * hidden[: len(spread)].sum(axis=0)
    centre = np.concatenate([rows[untagged].mean(axis=0, dtype=np.float32) for rows in (ranks, terms)])
    return Network(hidden.copy(), output.copy(), centre)
