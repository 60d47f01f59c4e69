"""Exact sequential tests of "too many of these items are false"."""

import numpy as np
from numpy.typing import NDArray

from credflow.kernels.light import kernel

# The risk is multiplied by this margin, which is far larger than any rounding error.
RISK_MARGIN = 1 + 1e-9
# Counts less likely than this are not tracked; their probability is charged to the risk instead.
NEGLIGIBLE = 1e-13


def passing_counts(
    pool: float, false: float, allowance: NDArray[np.float64], removed: float
) -> NDArray[np.int32]:
    """Return the acceptance boundary of a sequential test.

    Entry n is the largest number of false items among the first n + 1 draws that passes, or -1 if none does.
    If `false` or more of the `pool` items are false, the chance of passing within n + 1 draws is at
    most the largest of `allowance[: n + 1]`. `removed` is 1 for draws without replacement and 0 for draws
    with it. The distribution of the count is updated draw by draw, and its lowest counts are declared passing
    for as long as their total probability stays within the allowance. The entries never decrease, and none
    depends on a later allowance.
    """
    passing = np.empty(len(allowance), dtype=np.int32)
    _fill_passing(pool, false, allowance, removed, *np.zeros((2, len(allowance) + 2)), passing)
    return passing


@kernel
def _fill_passing(
    pool: float,
    false: float,
    allowance: NDArray[np.float64],
    removed: float,
    mass: NDArray[np.float64],
    arriving: NDArray[np.float64],
    passing: NDArray[np.int32],
) -> None:
    mass[0] = 1.0
    low = high = 0
    spent = 0.0
    for drawn in range(len(allowance)):
        per_item = 1.0 / (pool - removed * drawn)
        # Unsigned indices, and a loop for each step, let the compiler use vectors.
        for count in range(low, high + 1):
            chance = (false - removed * np.int32(count)) * per_item
            arriving[np.uint64(count + 1)] = mass[np.uint64(count)] * (
                0.0 if chance < 0 else 1.0 if chance > 1 else chance
            )
        arriving[low] = 0.0
        for count in range(low, high + 1):
            mass[np.uint64(count)] += arriving[np.uint64(count)] - arriving[np.uint64(count + 1)]
        high += 1
        mass[high] = arriving[high]
        while high > low and mass[high] < NEGLIGIBLE:
            spent += mass[high]
            high -= 1
        while low < high and (spent + mass[low]) * RISK_MARGIN <= allowance[drawn]:
            spent += mass[low]
            low += 1
        passing[drawn] = low - 1
