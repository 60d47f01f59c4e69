"""Newton steps on the SVM dual's free coefficients, from the factor that `svm_tiles.factorise` writes.

The notation is that of `svm_smo`. The bias is the multiplier of the constraint on `coef.sum()`.
"""

import numpy as np
from numba import njit

_REORDER = {"contract", "reassoc"}


@njit(cache=True, error_model="numpy", fastmath=_REORDER)
def newton_step(factor: np.ndarray, excess: float, step: np.ndarray) -> float:
    """Fill `step` with the best move that sums to `-excess`, ignoring bounds, and return its bias."""
    size = len(step)
    along, norm = excess, 0.0
    for row in range(size):
        along += factor[row, size] * factor[row, size + 1]
        norm += factor[row, size + 1] * factor[row, size + 1]
    bias = along / norm
    for row in range(size - 1, -1, -1):
        entries, known = factor[row, row + 1 :], step[row + 1 :]
        total = 0.0
        for k in range(len(known)):
            total += entries[k] * known[k]
        step[row] = (factor[row, size] - bias * factor[row, size + 1] - total) / factor[row, row]
    return bias


@njit(cache=True, error_model="numpy", fastmath=_REORDER)
def descend(factor: np.ndarray, coef: np.ndarray, low: np.ndarray, high: np.ndarray) -> float:
    """Minimise over the factored coefficients, fixing each that meets a bound on the way; return the bias.

    A fixed coefficient leaves the factor by Givens rotations, at quadratic cost. Both arrays change in place.
    """
    size = len(coef)
    step = np.empty(size)
    bias = 0.0
    for remaining in range(size, 0, -1):
        bias = newton_step(factor, 0.0, step)
        if remaining == 1:
            break
        length, blocked = 1.0, -1
        for k in range(size):
            room = (high[k] if step[k] > 0 else low[k]) - coef[k]
            if abs(room) < length * abs(step[k]):
                length, blocked = room / step[k], k
        for k in range(size):
            coef[k] = min(max(coef[k] + length * step[k], low[k]), high[k])
            factor[k, size] -= length * (factor[k, size] - bias * factor[k, size + 1])
        if blocked < 0:
            break
        coef[blocked] = high[blocked] if step[blocked] > 0 else low[blocked]
        for row in range(blocked + 1, size):
            kept, spare = factor[row, row : size + 2], factor[blocked, row : size + 2]
            if spare[0] == 0.0:
                continue
            inverse = 1.0 / np.sqrt(kept[0] * kept[0] + spare[0] * spare[0])
            cosine, sine = kept[0] * inverse, spare[0] * inverse
            for k in range(len(kept)):
                kept[k], spare[k] = cosine * kept[k] + sine * spare[k], cosine * spare[k] - sine * kept[k]
        # A unit row and column keep its place in the factor and give it a step of zero.
        for k in range(size + 2):
            factor[blocked, k] = 0.0
        for row in range(blocked):
            factor[row, blocked] = 0.0
        factor[blocked, blocked] = 1.0
    return bias


@njit(cache=True, fastmath=_REORDER)
def move(
    gram: np.ndarray, rows: np.ndarray, values: np.ndarray, coef: np.ndarray, residual: np.ndarray
) -> None:
    """Set `coef[rows] = values` and keep `residual` in step."""
    for place in range(0, len(rows), 2):
        # Two rows a pass halve the traffic on `residual`; an odd last row is paired with itself.
        other = min(place + 1, len(rows) - 1)
        i, j = rows[place], rows[other]
        change_i = values[place] - coef[i]
        coef[i] = values[place]
        change_j = values[other] - coef[j]
        coef[j] = values[other]
        if change_i == 0.0 and change_j == 0.0:
            continue
        row_i, row_j = gram[i], gram[j]
        for k in range(len(residual)):
            residual[k] -= change_i * row_i[k] + change_j * row_j[k]
