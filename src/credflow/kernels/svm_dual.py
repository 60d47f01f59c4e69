"""The SVM dual in signed form, and the passes over it that every method needs.

Minimise `coef @ K @ coef / 2 - y @ coef` with `low <= coef <= high` and a constant `coef.sum()`. A constant
added to a row and column of K then moves only the bias, so `gram` is K shifted to have a zero diagonal.

`dual` has the rows named below, padded with zeros to a multiple of `WIDTH`. The residual is `y - gram @ coef`.
The last two rows are workspace. TARGET holds the values to which `move` sets the coefficients, and CHOSEN is 1
for the coefficients that Newton's method may change.
"""

import numpy as np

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

COEF, RESIDUAL, LOW, HIGH, TARGET, CHOSEN = range(6)
FAR = 1e300
# A coefficient counts as at its bound if it is this near, relative to the largest coefficient.
_ROUNDING = 1e-11


@kernel
def survey(dual: np.ndarray) -> tuple[float, float, float, float, float]:
    """Check the optimality (KKT) conditions, and mark the free support vectors as chosen.

    Returns the least and greatest bias that the conditions allow, the sum of the free support vectors'
    residuals, their number, and the number of coefficients at the bound C.
    """
    n, coef = dual.shape[1], address(dual, 0)
    largest = residuals = free = at_cost = fill(0.0, WIDTH)
    for k in range(0, n, WIDTH):
        values = load(coef, k, WIDTH)
        largest = maximum(maximum(values, 0.0 - values), largest)
    slack = _ROUNDING * greatest(largest)
    least = negated = fill(-FAR, WIDTH)
    for k in range(0, n, WIDTH):
        values, residual = load(coef, k, WIDTH), load(coef, n + k, WIDTH)
        below, above = values - load(coef, LOW * n + k, WIDTH), load(coef, HIGH * n + k, WIDTH) - values
        least = where(above > slack, maximum(residual, least), least)
        negated = where(below > slack, maximum(0.0 - residual, negated), negated)
        inside = where(minimum(below, above) > slack, fill(1.0, WIDTH), 0.0)
        store(coef, CHOSEN * n + k, inside)
        residuals += inside * residual
        free += inside
        at_cost += where(maximum(values, 0.0 - values) > slack, 1.0 - inside, 0.0)
    return greatest(least), -greatest(negated), total(residuals), total(free), total(at_cost)


@kernel
def rescale(dual: np.ndarray, cost: float, new_cost: float, coef_cost: float) -> None:
    """Move the bounds to `new_cost`, and scale the coefficients by `coef_cost / cost`."""
    n, coef = dual.shape[1], address(dual, 0)
    for k in range(0, n, WIDTH):
        # Dividing first keeps a coefficient at its bound exactly there.
        low, high = load(coef, LOW * n + k, WIDTH) / cost, load(coef, HIGH * n + k, WIDTH) / cost
        store(coef, LOW * n + k, low * new_cost)
        store(coef, HIGH * n + k, high * new_cost)
        if coef_cost != cost:
            store(coef, k, load(coef, k, WIDTH) / cost * coef_cost)
            store(coef, n + k, low + high - (low + high - load(coef, n + k, WIDTH)) * (coef_cost / cost))


@kernel(fastmath={"contract"})
def move(gram: np.ndarray, dual: np.ndarray) -> None:
    """Set the coefficients to their targets, and keep the residuals in step."""
    n = dual.shape[1]
    coef, residual, target = address(dual, 0), address(dual, n), address(dual, TARGET * n)
    for row in range(n):
        if target[row] != coef[row]:
            change, entries = target[row] - coef[row], address(gram, row * gram.shape[1])
            coef[row] = target[row]
            for k in range(0, n, WIDTH):
                store(residual, k, load(residual, k, WIDTH) - change * load(entries, k, WIDTH))
