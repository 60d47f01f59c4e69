"""SVM solutions along rising costs, each starting from the last, in bounded memory."""

from collections.abc import Iterator, Sequence

import numpy as np

from credflow.flaws.svm.dual import TOLERANCE, DenseSolver, Dual, largest
from credflow.flaws.svm.gram import gram_matrix, kernel_sums, padded_matrix
from credflow.kernels.svm_newton import move

# The most rows whose Gram matrix is held at once: 72 MB, and as much again for its factor.
MAX_BLOCK_ROWS = 3000
MAX_BLOCKS = 1000
_RUNG = 4.0
_ROUGH_TOLERANCE = 0.05


class PathSolver:
    """Fits any number of gammas and costs to one training set, with labels `y` of -1 and +1."""

    def __init__(self, points: np.ndarray, y: np.ndarray) -> None:
        self._points, self._y = points, y
        rows = min(len(y), MAX_BLOCK_ROWS)
        self._dense = DenseSolver(rows)
        self._storage = padded_matrix(rows, rows).ravel()

    def solutions(self, gamma: float | None, costs: Sequence[float]) -> Iterator[Dual]:
        """The solved dual at each of the ascending `costs`. Each is overwritten by the next."""
        if len(self._y) <= (MAX_BLOCK_ROWS if gamma else 4 * _side(gamma)):
            return self._climb(gram_matrix(self._points, gamma, self._storage), self._y, costs, TOLERANCE)
        return self._by_blocks(gamma, costs)

    def _climb(
        self, gram: np.ndarray, y: np.ndarray, costs: Sequence[float], tolerance: float
    ) -> Iterator[Dual]:
        """Solve at each cost, reached in steps from one so small that the problem is easy."""
        cost = min(costs[0], _easy_cost(gram, len(y)))
        dual = Dual.at_zero(y, cost)
        # At a small cost the smaller class is all at the bound, and as many of the larger.
        rows = _spread_over_classes(y, min(map(len, _classes(y))))
        move(gram, rows, y[rows] * cost, dual.coef, dual.residual)
        for target in costs:
            while cost < target:
                self._dense.solve(gram, dual, _ROUGH_TOLERANCE)
                cost = min(cost * _RUNG, target)
                dual.raise_cost(y, cost)
            self._dense.solve(gram, dual, tolerance)
            yield dual

    def _by_blocks(self, gamma: float | None, costs: Sequence[float]) -> Iterator[Dual]:
        """Solve for the rows near the margin with the others held fixed, until no row is wrong."""
        dual = Dual.at_zero(self._y, costs[0])
        self._adopt(
            dual, *(self._rbf_start(gamma, costs[0]) if gamma else self._linear_start(costs[0])), gamma
        )
        for cost in costs:
            dual.raise_cost(self._y, cost)
            for _ in range(MAX_BLOCKS):
                gap = dual.gap()
                if gap < TOLERANCE:
                    break
                rows = _working_set(dual, _side(gamma))
                block = dual.take(rows)
                gram = gram_matrix(self._points[rows], gamma, self._storage)
                # No block is solved much more exactly than the rows outside it are.
                self._dense.solve(gram, block, max(0.9 * TOLERANCE, 0.05 * gap))
                self._adopt(dual, rows, block.coef, gamma)
            yield dual

    def _solve_sample(self, rows: np.ndarray, gamma: float | None, cost: float) -> Dual:
        gram = gram_matrix(self._points[rows], gamma, self._storage)
        return next(self._climb(gram, self._y[rows], [cost], _ROUGH_TOLERANCE))

    def _rbf_start(self, gamma: float, cost: float) -> tuple[np.ndarray, np.ndarray]:
        """Rows and coefficients to start from: the solution on a sample."""
        rows = _spread_over_classes(self._y, _side(gamma))
        return rows, self._solve_sample(rows, gamma, cost).coef

    def _linear_start(self, cost: float) -> tuple[np.ndarray, np.ndarray]:
        """A linear model has few free rows, so put at the bound those that a sample's model gets wrong."""
        y, rows = self._y, _spread_over_classes(self._y, _side(None))
        sample = self._solve_sample(rows, None, cost * len(y) / len(rows))
        hinge = 1 - y * (kernel_sums(self._points[rows], sample.coef, self._points, None) + sample.bias())
        classes = _classes(y)
        pairs = min(int(np.count_nonzero(hinge > 0)) // 2, *map(len, classes))
        rows = np.concatenate([members[largest(hinge[members], pairs)] for members in classes])
        return rows, y[rows] * cost

    def _adopt(self, dual: Dual, rows: np.ndarray, coef: np.ndarray, gamma: float | None) -> None:
        """Set the coefficients of `rows`, and update every residual."""
        change = coef - dual.coef[rows]
        moved = np.flatnonzero(change)
        dual.coef[rows] = coef
        dual.residual -= kernel_sums(self._points[rows[moved]], change[moved], self._points, gamma)


def _side(gamma: float | None) -> int:
    """Half the least size of a block. Linear residuals are cheap to update, so their blocks are small."""
    return MAX_BLOCK_ROWS // (15 if gamma is None else 5)


def _classes(y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return np.flatnonzero(y > 0), np.flatnonzero(y < 0)


def _easy_cost(gram: np.ndarray, rows: int) -> float:
    """A cost that SMO solves in about one step a row: the inverse of a typical squared distance."""
    spread = np.mean(gram.diagonal()[:rows] + gram[0, 0] - 2 * gram[0, :rows])
    return 1 / spread if spread > 0 else np.inf


def _spread_over_classes(y: np.ndarray, per_class: int) -> np.ndarray:
    """Up to `per_class` evenly spaced rows of each class."""
    counts = [(rows, min(per_class, len(rows))) for rows in _classes(y)]
    return np.sort(np.concatenate([rows[np.arange(count) * len(rows) // count] for rows, count in counts]))


def _working_set(dual: Dual, side: int) -> np.ndarray:
    """The rows most eager to rise and to fall, among them the worst pair, and the free rows if they fit."""
    chosen = dual.free()
    free = dual.free_count()
    if free > 0.8 * MAX_BLOCK_ROWS:
        chosen[:], side = False, MAX_BLOCK_ROWS // 2
    else:
        side = min(side + free // 2, (MAX_BLOCK_ROWS - free) // 2)
    for movable, eagerness in (
        (dual.coef < dual.high, dual.residual),
        (dual.coef > dual.low, -dual.residual),
    ):
        rows = np.flatnonzero(movable & ~chosen)
        chosen[rows[largest(eagerness[rows], side)]] = True
    return np.flatnonzero(chosen)
