"""The state of one SVM dual problem, laid out as `kernels.svm_dual` describes."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from credflow.kernels.svm_dual import COEF, HIGH, LOW, RESIDUAL, rescale, survey
from credflow.kernels.svm_tiles import WIDTH
from credflow.kernels.vectors import aligned

# LIBSVM's stopping rule: the largest violation of the optimality conditions by any pair of rows.
TOLERANCE = 1e-3


class Status(NamedTuple):
    gap: float
    bias: float  # As in LIBSVM, the mean residual of the free rows, or else the middle of the feasible range.
    free: int  # the number of coefficients strictly between their bounds
    at_cost: int


def _zeros(rows: int) -> np.ndarray:
    state = aligned(6 * (rows + -rows % WIDTH)).reshape(6, -1)
    state.fill(0.0)
    return state


@dataclass
class Dual:
    """Signed coefficients (label times alpha) and their residuals, at one cost."""

    state: np.ndarray
    rows: int
    cost: float
    coef_sum: float = 0.0  # This is 0 except in a subproblem whose other rows are held fixed.
    # The steps per row that SMO last needed. SMO only gets slower as the cost rises.
    smo_effort: float = 0.0

    @classmethod
    def at_zero(cls, y: np.ndarray, cost: float) -> "Dual":
        """Return the problem for labels `y` with every coefficient at zero."""
        state = _zeros(len(y))
        state[RESIDUAL, : len(y)] = y
        np.minimum(state[RESIDUAL] * cost, 0.0, out=state[LOW])
        np.maximum(state[RESIDUAL] * cost, 0.0, out=state[HIGH])
        return cls(state, len(y), cost)

    @property
    def coef(self) -> np.ndarray:
        return self.state[COEF, : self.rows]

    @property
    def residual(self) -> np.ndarray:
        return self.state[RESIDUAL, : self.rows]

    def can_rise(self) -> np.ndarray:
        return self.coef < self.state[HIGH, : self.rows]

    def can_fall(self) -> np.ndarray:
        return self.coef > self.state[LOW, : self.rows]

    def status(self) -> Status:
        least, greatest, residuals, free, at_cost = survey(self.state)
        bias = residuals / free if free else (least + greatest) / 2
        return Status(least - greatest, bias, int(free), int(at_cost))

    def raise_cost(self, cost: float, scale: bool) -> None:
        """Widen the bounds to `cost`, and if `scale`, raise the coefficients with them."""
        rescale(self.state, self.cost, cost, cost if scale else self.cost)
        self.coef_sum *= cost / self.cost if scale else 1.0
        self.cost = cost

    def copy(self) -> "Dual":
        state = _zeros(self.rows)
        state[:] = self.state
        return Dual(state, self.rows, self.cost, self.coef_sum, self.smo_effort)

    def take(self, rows: np.ndarray) -> "Dual":
        """Return a copy of the problem for `rows` alone, with the other coefficients held fixed."""
        state = _zeros(len(rows))
        state[: HIGH + 1, : len(rows)] = self.state[: HIGH + 1, rows]
        return Dual(state, len(rows), self.cost, float(state[COEF].sum()), self.smo_effort)
