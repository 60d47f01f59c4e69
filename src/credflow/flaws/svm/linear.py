"""The linear SVM: a rough solution by coordinate descent, made exact on the rows near its margin.

Products here avoid BLAS's matrix routines, whose rounding can depend on the number of threads.
"""

import numpy as np

from credflow.flaws.svm import blocks
from credflow.flaws.svm.dense import ROUGH_TOLERANCE, RUNG, DenseSolver
from credflow.flaws.svm.dual import TOLERANCE, Dual
from credflow.flaws.svm.working_sets import near_margin, worst_violators
from credflow.kernels.svm_dual import HIGH, LOW
from credflow.kernels.svm_linear import coordinate_descent
from credflow.kernels.svm_tiles import WIDTH
from credflow.kernels.vectors import aligned

# Coordinate descent is slow if the cost times the rows' mean squared norm exceeds this, so it gets a lower cost.
_EASY_COST = 4.0
_PASSES = 30
_PATIENCE = 50  # After this many blocks without a smaller gap, only rounding error is left.


def weights_of(coef: np.ndarray, points: np.ndarray) -> np.ndarray:
    return np.einsum("i,ij->j", coef, points)


def solve_linear(points: np.ndarray, y: np.ndarray, cost: float) -> Dual:
    """Solve the dual for rows from `gram.augmented`."""
    X, dense = points[:, :-2], DenseSolver()
    dual, weights = _rough_solution(points, y, cost)
    # A solution needs only one more free row than there are features. Far more indicates tied rows.
    most_free = min(4 * X.shape[1] + 100, int(0.8 * blocks.MAX_BLOCK_ROWS))
    least_gap, stalls = np.inf, 0
    for _ in range(blocks.MAX_BLOCKS):
        dual.residual[:] = y - np.vecdot(X, weights)
        status = dual.status()
        rising = dual.cost < cost and status.gap < 1
        if rising and not status.at_cost:  # a cost that no coefficient reaches changes nothing
            dual.raise_cost(cost, scale=False)
            rising = False
        least_gap, stalls = (status.gap, 0) if status.gap < least_gap else (least_gap, stalls + 1)
        if not rising and (status.gap < TOLERANCE or stalls > _PATIENCE):
            break
        if status.free < most_free:
            side = 20 + int(0.3 * status.free + 2 * len(y) ** 0.5 * (1 if rising else min(status.gap, 1)))
            rows = near_margin(dual, min(side, (blocks.MAX_BLOCK_ROWS - status.free) // 2))
        else:
            rows = worst_violators([dual], most_free // 2)
        part = dual.take(rows)
        dense.gram.compute(points[rows], None)
        if rising:
            rung = min(cost, RUNG * dual.cost)
            least_gap = np.inf
            weights *= rung / dual.cost
            dual.raise_cost(rung, scale=True)
            dense.raise_cost(part, part.status(), rung, ROUGH_TOLERANCE, scale=True)
        else:
            last = status.gap < 0.5 and status.free < most_free
            dense.solve(part, max(blocks.BLOCK_TOLERANCE, 0 if last else 0.05 * status.gap))
        weights += weights_of(part.coef - dual.coef[rows], X[rows])
        dual.coef[rows], dual.smo_effort = part.coef, part.smo_effort
    return dual


def _rough_solution(points: np.ndarray, y: np.ndarray, cost: float) -> tuple[Dual, np.ndarray]:
    """Return a feasible dual at `cost` or a lower cost, and its weight vector."""
    X, spread = points[:, :-2], -2 * float(points[:, -2].mean()) or 1 / cost
    dual, features = Dual.at_zero(y, min(cost, _EASY_COST / spread)), X.shape[1]
    padded = aligned(2 * (features + -features % WIDTH)).reshape(2, -1)
    padded[:], padded[1, :features] = 0.0, 1.0
    coordinate_descent(
        points, dual.state, np.arange(len(y)), padded, 0.1 * spread, _PASSES * len(y), ROUGH_TOLERANCE
    )
    weights = padded[0, :features]

    # The coefficients do not quite sum to 0. The rows whose gradient most favours it absorb the excess.
    excess = dual.coef.sum()
    bounds = dual.state[LOW if excess > 0 else HIGH, : len(y)]
    rows = np.flatnonzero(dual.coef != bounds)
    rows = rows[np.argsort((y - np.vecdot(X, weights))[rows] * np.sign(excess), kind="stable")]
    rows = rows[: 1 + np.searchsorted(np.cumsum(np.abs(dual.coef[rows] - bounds[rows])), abs(excess))]
    before = dual.coef[rows]
    dual.coef[rows] = bounds[rows]
    last = rows[-1]
    dual.coef[last] = np.clip(dual.coef[last] - dual.coef.sum(), *dual.state[LOW : HIGH + 1, last])
    return dual, weights + weights_of(dual.coef[rows] - before, X[rows])
