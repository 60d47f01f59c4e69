"""Solve a large RBF SVM by decomposition: optimise the rows near the margin, with the others fixed, and repeat.

Checking every row is the expensive step, so duals at several costs advance together and share it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from credflow.flaws.svm.dense import DenseSolver
from credflow.flaws.svm.dual import TOLERANCE, Dual
from credflow.flaws.svm.gram import kernel_sums
from credflow.flaws.svm.working_sets import largest, near_margin, violations, worst_violators

MAX_BLOCK_ROWS = 5000  # 200 MB
# Very many free rows with small coefficients are well conditioned. SMO alone solves them, in single precision.
MAX_SINGLE_ROWS = 11_000  # 484 MB
_SMALL_COEF = 30.0
# If the change in the coefficients has at most this norm, single precision errs by about 2e-5 in a residual.
_SINGLE_PRECISION_NORM = 1000.0
# The first leaves room for those errors. The second lets the rows outside a block move a little.
_WHOLE_TOLERANCE, BLOCK_TOLERANCE = 0.9 * TOLERANCE, 0.8 * TOLERANCE
MAX_BLOCKS = 1000
# Blocks of the worst violators usually converge before each row has been visited this many times.
_USUAL_VISITS = 3


class Block(NamedTuple):
    """A solution for some rows of a larger dual."""

    whole: Dual
    rows: np.ndarray
    part: Dual
    residuals_hold: bool = True  # False if the part's residuals are too rough to keep


class BlockSolver:
    """Solves duals by blocks for one gamma, on rows from `gram.augmented`."""

    def __init__(self, points: np.ndarray, gamma: float, dense: DenseSolver) -> None:
        self._points, self._gamma, self._dense = points, gamma, dense
        self.nearly_diagonal = False  # then small blocks converge as soon as large ones
        self.used_single_precision = False
        self._visits = 0
        self._last_worst: dict[float, np.ndarray] = {}  # by cost

    def sums(self, coefs: np.ndarray, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        """Return `coefs @ gram[:, rows]`, with a row of `coefs` for each dual."""
        used = coefs.any(axis=0)
        return kernel_sums(
            self._points[used], coefs[None, :, used], self._points[rows], [self._gamma], [1.0]
        )[0]

    def adopt(self, blocks: Sequence[Block]) -> None:
        """Copy each block's coefficients to its dual, and update every residual."""
        changes, known = np.zeros((len(blocks), len(self._points))), np.zeros(len(self._points), int)
        for change, (whole, rows, part, residuals_hold) in zip(changes, blocks, strict=True):
            change[rows] = part.coef - whole.coef[rows]
            known[rows] += residuals_hold
        stale = np.flatnonzero(known < len(blocks))
        for change, (whole, rows, part, _) in zip(self.sums(changes, stale), blocks, strict=True):
            updated = whole.residual[stale] - change
            whole.coef[rows], whole.residual[rows], whole.smo_effort = (
                part.coef,
                part.residual,
                part.smo_effort,
            )
            whole.residual[stale] = updated

    def solve(self, duals: list[Dual]) -> None:
        """Improve `duals` in place until their gaps are below the tolerance, or for `MAX_BLOCKS` rounds.

        They are in order of cost. Where they cannot share a block, those with many free rows are removed from
        the end of the list: each is reached sooner from the solution before it.
        """
        for _ in range(MAX_BLOCKS):
            unsolved = [dual for dual in duals if dual.status().gap >= _WHOLE_TOLERANCE]
            if not unsolved:
                return
            sets = self._working_sets(unsolved)
            if len(sets) > 1 and duals[-2].status().free > MAX_BLOCK_ROWS // 4:
                duals.pop()
            else:
                self.adopt([block for group, rows in sets for block in self._solve_rows(group, rows)])

    def _solve_rows(self, duals: Sequence[Dual], rows: np.ndarray) -> list[Block]:
        single = len(rows) > 1.1 * MAX_BLOCK_ROWS  # the worst pairs may come on top of a full block
        self.used_single_precision |= single
        self._dense.gram.compute(self._points[rows], self._gamma, np.float32 if single else np.float64)
        blocks = []
        for dual in duals:
            part, status = dual.take(rows), dual.status()
            # If some free rows lie outside the block, solving it far beyond the whole dual's gap would be wasted.
            outside = status.gap if part.status().free < status.free else 0.0
            self._dense.solve(part, max(BLOCK_TOLERANCE, 0.05 * outside))
            rough = single and np.square(part.coef - dual.coef[rows]).sum() > _SINGLE_PRECISION_NORM**2
            blocks.append(Block(dual, rows, part, not rough))
        return blocks

    def _working_sets(self, duals: Sequence[Dual]) -> list[tuple[Sequence[Dual], np.ndarray]]:
        """Return the next blocks, each as the duals that share it and its rows."""
        if self.nearly_diagonal:
            return [(duals, self._worst(duals, MAX_BLOCK_ROWS // 10))]
        pulls = np.array([violations(dual) for dual in duals])
        free, needed = pulls == np.inf, np.count_nonzero((pulls > 0).any(axis=0))
        free_coefs = [np.abs(dual.coef[rows]) for dual, rows in zip(duals, free, strict=True) if rows.any()]
        crowded = min(2 * free.sum(axis=1).max(), 1.2 * needed) > MAX_BLOCK_ROWS
        if crowded and max(map(np.median, free_coefs)) < _SMALL_COEF:
            if free.any(axis=0).sum() > 0.9 * MAX_SINGLE_ROWS or needed > 1.6 * MAX_SINGLE_ROWS:
                return [(duals, self._worst(duals, MAX_BLOCK_ROWS // 10))]
            priority = (pulls / [[np.ptp(dual.residual)] for dual in duals]).max(axis=0)
            rows = largest(priority, min(int(1.15 * needed), MAX_SINGLE_ROWS))
            return [(duals, np.union1d(rows, worst_violators(duals, 1)))]
        own = [self._own_rows(dual, pull) for dual, pull in zip(duals, pulls, strict=True)]
        shared = np.unique(np.concatenate(own))
        if len(shared) <= MAX_BLOCK_ROWS and len(shared) ** 2 < sum(len(rows) ** 2 for rows in own):
            return [(duals, shared)]
        return [([dual], rows) for dual, rows in zip(duals, own, strict=True)]

    def _own_rows(self, dual: Dual, pull: np.ndarray) -> np.ndarray:
        """Return the free rows if they fit in a block, with the violators and the rows that are nearly violators."""
        free = int(np.count_nonzero(pull == np.inf))
        if free > 0.8 * MAX_BLOCK_ROWS:
            return self._worst([dual], MAX_BLOCK_ROWS // 2)
        violators = int(np.count_nonzero(pull > 0)) - free
        side = 200 + free // 8 + min(3 * violators // 2, 500 + free // 2)
        return near_margin(dual, min(side, (MAX_BLOCK_ROWS - free) // 2))

    def _worst(self, duals: Sequence[Dual], side: int) -> np.ndarray:
        """Return the worst violators and, if convergence is slow, the previous round's too.

        Near copies with opposite labels violate in turns, and make progress only when they are in one block.
        """
        self._visits += 2 * side
        if self._visits < _USUAL_VISITS * len(self._points):
            return worst_violators(duals, side)
        cost, rows = duals[-1].cost, worst_violators(duals, MAX_BLOCK_ROWS // 4)
        last, self._last_worst[cost] = self._last_worst.get(cost, rows), rows
        return np.union1d(last, rows)
