"""Piecewise linear maps, one for each column of a table."""

import numpy as np

from credflow.kernels.light import threaded_kernel

KNOTS = 256


@threaded_kernel
def interpolate(X: np.ndarray, maps: np.ndarray, out: np.ndarray) -> None:
    """Apply each column's map to `X`, and write the results to `out`.

    `maps[column]` holds `KNOTS` ascending knots, padded with infinity, then their values, then their slopes.
    """
    for column in range(X.shape[1]):
        for row in range(len(X)):
            value, knot, step = X[row, column], 0, KNOTS // 2
            # This binary search has no branches, since the CPU would mispredict half of them.
            while step:
                knot += step * (maps[column, 0, np.uint64(knot + step)] <= value)
                step >>= 1
            beyond = value - maps[column, 0, knot]
            out[row, column] = maps[column, 2, knot] * (beyond if beyond > 0 else 0.0) + maps[column, 1, knot]
