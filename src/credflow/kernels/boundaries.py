"""Exact sequential tests of "this pool holds too many false items", for draws without replacement."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

# Risk is overstated by far more than floating point can err.
RISK_MARGIN = 1 + 1e-9
# Counts less likely than this are not tracked; their probability is charged to the risk instead.
NEGLIGIBLE = 1e-12


@njit(cache=True)
def passing_counts(pool: int, false: int, allowance: NDArray[np.float64]) -> NDArray[np.int32]:
    """Entry n is the most false items among the first n + 1 draws that pass the test, or -1.

    If `false` or more of the `pool` items are false, the chance of passing within n + 1 draws is at
    most the largest of `allowance[: n + 1]`. The law of the count is carried forward draw by draw, and
    its low end is cut off whenever the allowance can pay for it.
    """
    draws = len(allowance)
    passing = np.empty(draws, dtype=np.int32)
    mass = np.zeros(draws + 2)
    mass[0] = 1.0
    low = high = 0
    spent = 0.0
    for drawn in range(draws):
        per_item = 1.0 / (pool - drawn)
        high += 1
        for count in range(high - 1, low - 1, -1):
            moved = mass[count] * min(1.0, max(0, false - count) * per_item)
            mass[count + 1] += moved
            mass[count] -= moved
        while high > low and mass[high] < NEGLIGIBLE:
            spent += mass[high]
            mass[high] = 0.0
            high -= 1
        while low < high and (spent + mass[low]) * RISK_MARGIN <= allowance[drawn]:
            spent += mass[low]
            low += 1
        passing[drawn] = low - 1
    return passing


@njit(cache=True)
def draws_to_pass(
    sequences: NDArray[np.int32], passing: NDArray[np.int32], labels: NDArray[np.int8]
) -> NDArray[np.int64]:
    """Per test, the draws after which it passed, or 0 if it has not before its first unlabelled draw."""
    result = np.zeros(len(sequences), dtype=np.int64)
    for test in range(len(sequences)):
        false = 0
        for drawn in range(sequences.shape[1]):
            item = sequences[test, drawn]
            if item < 0 or labels[item] < 0:
                break
            false += 1 - labels[item]
            if false <= passing[test, drawn]:
                result[test] = drawn + 1
                break
    return result
