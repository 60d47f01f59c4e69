"""Solve the RBF SVM for a rising sequence of costs, warm-starting each from the last, in bounded memory."""

from collections.abc import Iterator, Sequence

import numpy as np

from credflow.flaws.svm import blocks
from credflow.flaws.svm.blocks import Block, BlockSolver
from credflow.flaws.svm.dense import ROUGH_TOLERANCE, DenseSolver
from credflow.flaws.svm.dual import TOLERANCE, Dual
from credflow.flaws.svm.gram import Gram
from credflow.flaws.svm.working_sets import class_sample, classes, largest

# Raising the cost scales the residuals' rounding errors with it, so the path starts afresh after this factor.
_LONGEST_RISE = 2.0**24
# The kernel matrix counts as nearly diagonal if the other entries of a row sum to less than this.
_ROW_SUM = 10.0
_SAMPLE_ROWS = 150  # A model of this many rows of each class picks the first block.


class PathSolver:
    """Fits any number of gammas and costs to rows from `gram.augmented`, with labels `y` of -1 and +1.

    A solution is the same to the last bit whichever gammas came before. `share_distances` saves time,
    and doubles the memory.
    """

    def __init__(self, points: np.ndarray, y: np.ndarray, share_distances: bool = False) -> None:
        self._points, self._y, self._dense = points, y, DenseSolver()
        self._minority = len(classes(y)[0])
        # Few rows beyond twice the smaller class are support vectors, unless gamma is large.
        self._whole = len(y) <= min(blocks.MAX_BLOCK_ROWS, 8 * self._minority + 2500)
        self._distances = Gram() if self._whole and share_distances else None
        if self._distances:
            self._distances.compute(points, None)

    def solutions(self, gamma: float, costs: Sequence[float]) -> Iterator[Dual]:
        """Yield the solved dual at each of the ascending `costs`. Each may be overwritten by the next."""
        while costs:
            count = sum(cost <= costs[0] * _LONGEST_RISE for cost in costs)
            yield from (self._on_all_rows if self._whole else self._by_blocks)(gamma, costs[:count])
            costs = costs[count:]

    def _on_all_rows(self, gamma: float, costs: Sequence[float]) -> Iterator[Dual]:
        if self._distances:
            self._dense.gram.from_linear(self._distances, gamma)
        else:
            self._dense.gram.compute(self._points, gamma)
        dual = self._dense.start(self._y, costs[0])
        for cost in costs:
            self._dense.climb(dual, cost, TOLERANCE)
            yield dual

    def _by_blocks(self, gamma: float, costs: Sequence[float]) -> Iterator[Dual]:
        solver = BlockSolver(self._points, gamma, self._dense)
        solver.nearly_diagonal = self._row_sum(gamma) < _ROW_SUM
        if solver.nearly_diagonal:
            duals = self._start_evenly(solver, costs)
        elif 3 * self._minority < blocks.MAX_BLOCK_ROWS:  # one block may hold all the support vectors
            duals = self._start_on(self._nearest_rows(solver, gamma, costs[-1]), solver, gamma, costs)
        else:
            sample = class_sample(self._y, blocks.MAX_BLOCK_ROWS // 8)
            duals = self._start_on(sample, solver, gamma, costs[:1])
        solver.solve(duals)
        yield from duals
        for cost in costs[len(duals) :]:
            dual, status = duals[-1], duals[-1].status()
            scale = status.at_cost > status.free / 2
            if scale and solver.used_single_precision:  # Scaling would magnify the rounding errors.
                dual.residual[:] = self._y - solver.sums(dual.coef[None])[0]
            dual.raise_cost(cost, scale)
            solver.solve([dual])
            yield dual

    def _row_sum(self, gamma: float) -> float:
        """Estimate the sum of the off-diagonal entries in a row of the kernel matrix."""
        sample = self._points[:: len(self._y) // 200 + 1]
        self._dense.gram.compute(sample, gamma)
        off_diagonal = (self._dense.gram.matrix[: len(sample), : len(sample)] + 1).sum() - len(sample)
        return float(off_diagonal) / len(sample) ** 2 * len(self._y)

    def _climb(self, rows: np.ndarray, gamma: float, costs: Sequence[float], tolerance: float) -> list[Dual]:
        """Solve on `rows` alone at each cost, and stop at the first cost that no coefficient reaches."""
        self._dense.gram.compute(self._points[rows], gamma)
        dual, solved = self._dense.start(self._y[rows], costs[0]), []
        for cost in costs:
            at_cost = self._dense.climb(dual, cost, tolerance).at_cost
            solved.append(dual.copy())
            if not at_cost:
                break
        return solved

    def _start_on(
        self, rows: np.ndarray, solver: BlockSolver, gamma: float, costs: Sequence[float]
    ) -> list[Dual]:
        parts = self._climb(rows, gamma, costs, blocks.BLOCK_TOLERANCE)
        started = [Block(Dual.at_zero(self._y, part.cost), rows, part) for part in parts]
        solver.adopt(started)
        return [block.whole for block in started]

    def _nearest_rows(self, solver: BlockSolver, gamma: float, cost: float) -> np.ndarray:
        """Return the smaller class, and the rows of the larger that a model of a sample puts nearest to it.

        Where the classes overlap, those rows alone would invert the model, so evenly spaced others are added.
        """
        sample, coef = class_sample(self._y, min(self._minority, _SAMPLE_ROWS)), np.zeros((1, len(self._y)))
        coef[0, sample] = self._climb(sample, gamma, [min(cost, 1 / gamma)], ROUGH_TOLERANCE)[0].coef
        smaller, larger = classes(self._y)
        margin = self._y[larger] * solver.sums(coef, larger)[0]
        spread = larger[:: len(larger) // (blocks.MAX_BLOCK_ROWS // 8) + 1]
        count = min(2 * self._minority, blocks.MAX_BLOCK_ROWS - self._minority - len(spread))
        return np.union1d(np.r_[smaller, spread], larger[largest(-margin, count)])

    def _start_evenly(self, solver: BlockSolver, costs: Sequence[float]) -> list[Dual]:
        """Return a starting dual for each cost, in which all the rows of a class have the same coefficient.

        The list ends at the first cost that is far above those coefficients.
        """
        unit = self._y * self._minority / np.where(self._y > 0, np.sum(self._y > 0), np.sum(self._y < 0))
        sums = solver.sums(unit[None])[0]
        best, duals = 2 * self._minority / max((unit * sums).sum(), 1e-300), []
        for cost in costs:
            duals.append(dual := Dual.at_zero(self._y, cost))
            dual.coef[:] = min(cost, best) * unit
            dual.residual[:] -= min(cost, best) * sums
            if cost > 2 * best:
                break
        return duals
