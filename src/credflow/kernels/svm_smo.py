"""Sequential minimal optimisation for the SVM dual, on a dense Gram matrix.

The dual is kept in signed form: minimise `coef @ K @ coef / 2 - y @ coef` with
`low <= coef <= high` and a constant `coef.sum()`. `residual` is `y - K @ coef`.
"""

import numpy as np
from numba import njit

# LIBSVM's floor on the curvature along a pair.
_FLAT = 1e-12
_FAR = 1e300
_MAGNITUDE = 0x7FFF_FFFF_FFFF_FFFF
_LEAST_KEY = np.int64(-_MAGNITUDE - 1)


@njit(inline="always")
def _ordered(value: float) -> np.int64:
    """An integer that sorts like `value`. LLVM vectorises an integer maximum, but not an argmax."""
    bits = np.float64(value).view(np.int64)
    return bits ^ ((bits >> 63) & _MAGNITUDE)


@njit(cache=True, error_model="numpy", fastmath={"contract"})
def smo(
    gram: np.ndarray,
    coef: np.ndarray,
    residual: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
    tolerance: float,
    max_steps: int,
) -> int:
    """Improve `coef` and `residual` in place by pairs chosen with second-order information (Fan et al. 2005).

    Returns the steps taken: fewer than `max_steps` means that the KKT gap is below `tolerance`.
    """
    n = len(coef)
    # The low bits of a key hold the row, so one maximum yields both the value and its place.
    place = 1
    while place < n:
        place = 2 * place + 1
    diagonal = np.empty(n)
    cannot_rise = np.empty(n)
    cannot_fall = np.empty(n)
    for k in range(n):
        diagonal[k] = gram[k, k]
        cannot_rise[k] = 0.0 if coef[k] < high[k] else _FAR
        cannot_fall[k] = 0.0 if coef[k] > low[k] else _FAR
    i, j, step = 0, 0, 0.0
    for steps in range(max_steps):
        row_i, row_j = gram[i], gram[j]
        best = _LEAST_KEY
        for k in range(n):
            value = residual[k] - step * (row_i[k] - row_j[k])
            residual[k] = value
            best = max(best, (_ordered(value - cannot_rise[k]) & ~place) | k)
        i = int(best & place)
        top = residual[i] - cannot_rise[i]
        row_i, own = gram[i], diagonal[i]
        best, violated = _LEAST_KEY, 0
        for k in range(n):
            slope = max(top - residual[k] - cannot_fall[k], 0.0)
            curvature = max(own + diagonal[k] - 2.0 * row_i[k], _FLAT)
            violated |= slope >= tolerance
            gain = np.float64(slope * slope / curvature).view(np.int64)
            best = max(best, (gain & ~place) | k)
        if not violated:
            return steps
        j = int(best & place)
        room_i, room_j = high[i] - coef[i], coef[j] - low[j]
        step = min((top - residual[j]) / max(own + diagonal[j] - 2.0 * row_i[j], _FLAT), room_i, room_j)
        coef[i] = high[i] if step == room_i else coef[i] + step
        coef[j] = low[j] if step == room_j else coef[j] - step
        for k in (i, j):
            cannot_rise[k] = 0.0 if coef[k] < high[k] else _FAR
            cannot_fall[k] = 0.0 if coef[k] > low[k] else _FAR
    for k in range(n):
        residual[k] -= step * (gram[i, k] - gram[j, k])
    return max_steps
