"""The true precision at every grid point. It is computed from all labels, so no method may use it."""

import numpy as np

from credflow.kernels.bitsets import as_bits
from credflow.papers.credibility.experiment.grid import Grid
from credflow.papers.credibility.experiment.trials import precision

SMALLEST_OUTPUT = 100  # In a smaller output, a few statements decide the precision.


def count_true(grid: Grid, truth: np.ndarray) -> np.ndarray:
    """Return the number of true statements in the output of each grid point."""
    true = as_bits(truth)
    return np.array([np.bitwise_count(bits & true).sum(axis=-1, dtype=np.int64) for bits in grid["bits"]])


def precision_falls(size: np.ndarray, true: np.ndarray) -> np.ndarray:
    """Return how far each point's precision is below that of the best looser point of the same strength.

    A point is looser if none of its weights is higher. Definition 1 says that every fall is 0. It is NaN for
    an output under `SMALLEST_OUTPUT`.
    """
    own = best_before = np.where(size >= SMALLEST_OUTPUT, precision(true, size), np.nan)
    for axis in range(1, size.ndim):
        best_before = np.fmax.accumulate(best_before, axis=axis)
    return best_before - own


def largest_output(size: np.ndarray, true: np.ndarray, tau: float) -> float:
    """Return the largest size at which true precision reaches `tau`, interpolating between any two outputs.

    Without interpolation, a strength would win merely by having more distinct outputs.
    """
    order = np.argsort(-size.ravel())
    size, spare = size.ravel()[order], (true - tau * size).ravel()[order] + 1e-9
    # `spare` counts the true statements beyond those that tau needs. Only a set with more of them than every
    # larger set can be part of the optimum.
    useful = spare >= np.maximum.accumulate(spare)
    size, spare = size[useful], spare[useful]
    passing = spare >= 0
    small, large = size[passing, None], size[~passing]
    mixed = small + (large - small) * spare[passing, None] / (spare[passing, None] - spare[~passing])
    return float(max(small.max(initial=0), mixed.max(initial=0)))
