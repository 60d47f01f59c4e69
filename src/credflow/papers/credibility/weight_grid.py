"""What the true precision at every grid point says of the model."""

import numpy as np

SMALLEST_OUTPUT = 100  # in a smaller one, a few statements decide the precision


def precision_falls(size: np.ndarray, true: np.ndarray) -> np.ndarray:
    """By setting: how far its precision is below the best of those with no higher weight and the same strength.

    Definition 1 says that this is 0. It is NaN for a small output.
    """
    precision = np.where(size >= SMALLEST_OUTPUT, true / np.maximum(size, 1), np.nan)
    best_before = precision
    for axis in range(1, size.ndim):
        best_before = np.fmax.accumulate(best_before, axis=axis)
    return best_before - precision


def largest_output(size: np.ndarray, true: np.ndarray, tau: float) -> float:
    """The largest output whose true precision reaches `tau`, where two settings' outputs may be mixed.

    Without mixing, a strength would win merely by having more distinct outputs.
    """
    order = np.argsort(-size.ravel())
    size, spare = size.ravel()[order], (true - tau * size).ravel()[order] + 1e-9
    # Only a set with more true statements to spare than every larger one can be of use.
    useful = spare >= np.maximum.accumulate(spare)
    size, spare = size[useful], spare[useful]
    passing = spare >= 0
    small, large = size[passing, None], size[~passing]
    mixed = small + (large - small) * spare[passing, None] / (spare[passing, None] - spare[~passing])
    return float(max(small.max(initial=0), mixed.max(initial=0)))
