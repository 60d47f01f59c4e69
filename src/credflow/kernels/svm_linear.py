"""A rough linear SVM by dual coordinate descent with shrinking (Hsieh et al. 2008), in the terms of `svm_dual`."""

import numpy as np

from credflow.kernels.svm_dual import FAR, HIGH, LOW
from credflow.kernels.svm_tiles import WIDTH
from credflow.kernels.vectors import address, fill, kernel, load, maximum, minimum, prefetch, store, total


@kernel(fastmath={"contract"})
def coordinate_descent(
    points: np.ndarray,
    dual: np.ndarray,
    order: np.ndarray,
    weights: np.ndarray,
    penalty: float,
    visits: int,
    tolerance: float,
) -> None:
    """Improve the coefficients from zero, one row at a time, for about `visits` rows in all.

    Their sum is drawn toward 0 by an augmented Lagrangian with the given `penalty`. `points` has half each row's
    squared norm, negated, in its last column but one, and is readable for `WIDTH` elements beyond its end.
    `weights` has two padded rows: zeros, and 1 for each feature. `order` lists the rows.
    """
    n, stride, width = dual.shape[1], points.shape[1], weights.shape[1]
    coef, rows, active = address(dual, 0), address(order, 0), order.size
    bias = coef_sum = 0.0
    worst, random = FAR, 1
    while (visits > 0) & (worst > tolerance):
        visits -= active
        for place in range(active):
            random = random * 6364136223846793005 + 1442695040888963407
            other = ((random >> 33) & 0x7FFFFFFF) * (place + 1) >> 31
            rows[place], rows[other] = rows[other], rows[place]
        limit, worst, kept = worst, 0.0, 0
        for place in range(active):
            row, sums = rows[place], fill(0.0, WIDTH)
            point, upcoming = address(points, row * stride), rows[minimum(place + 4, active - 1)] * stride
            for k in range(0, width, WIDTH):
                sums += load(point, k, WIDTH) * load(weights, k, WIDTH)
                prefetch(points, upcoming + k)
                prefetch(points, upcoming + k + 8)
            low, high = coef[LOW * n + row], coef[HIGH * n + row]
            pull, curvature = coef[n + row] - total(sums) - bias, penalty - 2.0 * point[stride - 2]
            value = minimum(maximum(coef[row] + pull / curvature, low), high)
            change = value - coef[row]
            rows[kept] = row
            # Shrinking drops a row at its bound whose gradient exceeds the last pass's largest violation.
            kept += (change != 0.0) | (abs(pull) < limit)
            if change != 0.0:
                coef[row], worst = value, maximum(abs(pull), worst)
                coef_sum += change
                bias += penalty * change
                for k in range(0, width, WIDTH):
                    step = change * load(weights, width + k, WIDTH)
                    store(weights, k, load(weights, k, WIDTH) + step * load(point, k, WIDTH))
        bias += penalty * coef_sum
        active = kept
