"""Quadratic forms of sparse vectors."""

import numpy as np

from credflow.kernels.light import kernel


@kernel
def quadratic_forms(
    starts: np.ndarray, places: np.ndarray, values: np.ndarray, matrix: np.ndarray, out: np.ndarray
) -> None:
    """Set `out[k]` to `x @ matrix @ x`, where x is column k of a CSC matrix and `matrix` is symmetric."""
    for column in range(len(out)):
        total = 0.0
        for one in range(starts[column], starts[column + 1]):
            row, earlier = places[one], 0.0
            for other in range(starts[column], one):
                earlier += matrix[row, places[other]] * values[other]
            total += values[one] * (2 * earlier + matrix[row, row] * values[one])
        out[column] = total
