"""Newton steps on the chosen coefficients of the SVM dual, in the terms of `svm_dual` and `svm_factor`.

`place` holds each row's slot, or -1 if it has none.
"""

import numpy as np

from credflow.kernels.svm_dual import CHOSEN, FAR, HIGH, LOW, TARGET
from credflow.kernels.svm_tiles import WIDTH
from credflow.kernels.vectors import (
    address,
    fill,
    greatest,
    kernel,
    load,
    maximum,
    minimum,
    store,
    total,
    where,
)


@kernel
def arrange(dual: np.ndarray, place: np.ndarray, slots: np.ndarray, size: int, vector: np.ndarray) -> int:
    """Append a slot for each row that has joined or left the chosen ones, and return the number of slots.

    A `size` of 0 starts afresh. The right-hand side `vector` receives each chosen row's residual, each leaving
    row's distance to its target, and in slot 1 the coefficients' sum.
    """
    n = dual.shape[1]
    coef, chosen, slot_of, slot = (
        address(dual, 0),
        address(dual, CHOSEN * n),
        address(place, 0),
        address(slots, 0),
    )
    x, fresh, coef_sum = address(vector, 0), size == 0, 0.0
    for row in range(n):
        coef_sum += coef[row]
        own = -1 if fresh else slot_of[row]
        if chosen[row] > 0.0:
            if own < 0:
                own, slot[size] = size, row
                size += 1 + (size == 0)
            x[own] = coef[n + row]
        elif own >= 0:
            own, slot[size], x[size] = -1, ~own, coef[TARGET * n + row] - coef[row]
            size += 1
        slot_of[row] = own
    slot[1], x[1] = ~0, coef_sum
    return size


@kernel
def approach(dual: np.ndarray, goal: np.ndarray, reach: float) -> float:
    """Move the chosen rows' targets toward `goal` until one meets a bound.

    A row that would meet its bound within `reach` times that distance is set to the bound, and is no longer
    chosen. Returns the number of such rows.
    """
    n, coef = dual.shape[1], address(dual, 0)
    target, chosen, dropped = address(coef, TARGET * n), address(coef, CHOSEN * n), fill(0.0, WIDTH)
    length = 1.0
    for moving in range(2):  # the first pass only finds the length
        shortest = fill(-1.0, WIDTH)
        for k in range(0, n, WIDTH):
            start, end, still = load(target, k, WIDTH), load(goal, k, WIDTH), load(chosen, k, WIDTH)
            low, high = load(coef, LOW * n + k, WIDTH), load(coef, HIGH * n + k, WIDTH)
            step, bounded = (end - start) * still, minimum(maximum(end, low), high)
            share = where(maximum(low - end, end - high) * still > 0.0, (bounded - start) / step, FAR)
            shortest = maximum(0.0 - share, shortest)
            if moving:
                stays = share > length * reach
                store(target, k, where(stays, minimum(maximum(start + length * step, low), high), bounded))
                store(chosen, k, where(stays, still, 0.0))
                dropped += where(stays, 0.0, still)
        length = -greatest(shortest)
    return total(dropped)


@kernel
def swap(dual: np.ndarray, bias: float, least: float) -> tuple[float, float]:
    """Update the active set, and return how many rows left it and how many joined it.

    Chosen rows leave if they are beyond their bounds. Other rows join if they violate the optimality conditions
    by more than `least`. The targets become the coefficients, clipped to the bounds.
    """
    n, coef = dual.shape[1], address(dual, 0)
    left = joined = zero = fill(0.0, WIDTH)
    for k in range(0, n, WIDTH):
        values, pull = load(coef, k, WIDTH), load(coef, n + k, WIDTH) - bias
        low, high = load(coef, LOW * n + k, WIDTH), load(coef, HIGH * n + k, WIDTH)
        chosen = load(coef, CHOSEN * n + k, WIDTH)
        store(coef, TARGET * n + k, minimum(maximum(values, low), high))
        leaves = where(maximum(low - values, values - high) > 0.0, chosen, 0.0)
        pull = maximum(where(values < high, pull, 0.0), where(values > low, zero - pull, 0.0))
        joins = where(pull > least, 1.0 - chosen, 0.0)
        store(coef, CHOSEN * n + k, chosen - leaves + joins)
        left += leaves
        joined += joins
    return total(left), total(joined)
