"""Solve the SVM dual on a Gram matrix that fits in memory.

SMO is quick while C is small. At large C it needs millions of steps, where Newton's method on the free
coefficients needs a few. The solver picks whichever it estimates to be faster.
"""

import math

import numpy as np

from credflow.flaws.svm.dual import Dual, Status
from credflow.flaws.svm.gram import Gram
from credflow.flaws.svm.newton import Newton, ridge_for
from credflow.flaws.svm.working_sets import class_sample
from credflow.kernels.svm_dual import TARGET, move
from credflow.kernels.svm_smo import MAX_ROWS, smo

MAX_ROUNDS = 2000
RUNG = 4.0  # The cost rises by at most this factor between two solutions.
ROUGH_TOLERANCE = 0.05  # This tolerance is used at intermediate costs.
# `Newton.exchange` tends to cycle with fewer free rows than these, from a good start and from a poor one.
_FEWEST_TO_FOLLOW, _FEWEST_TO_EXCHANGE = 64, 200


class DenseSolver:
    """Solves duals on whichever matrix `gram` holds."""

    def __init__(self) -> None:
        self.gram = Gram()
        self._newton = Newton(self.gram)
        self._smo_work = np.empty(2 * MAX_ROWS, np.int16)

    def start(self, y: np.ndarray, cost: float) -> Dual:
        """Return a starting dual at `cost`, or at a cost so small that SMO needs about one step for each row."""
        # At a small cost, the whole smaller class is at the bound, and so are as many rows of the larger.
        rows = class_sample(y)
        dual = Dual.at_zero(y, min(cost, 0.5 / self.gram.scale) if self.gram.scale else cost)
        dual.state[TARGET, rows] = y[rows] * dual.cost
        move(self.gram.matrix, dual.state)
        return dual

    def climb(self, dual: Dual, cost: float, tolerance: float) -> Status:
        """Raise the cost to `cost` in steps of at most RUNG, solving at each."""
        status = self.solve(dual, ROUGH_TOLERANCE if dual.cost < cost else tolerance)
        while dual.cost < cost:
            rung = min(dual.cost * RUNG, cost) if status.at_cost else cost
            status = self.raise_cost(dual, status, rung, ROUGH_TOLERANCE if rung < cost else tolerance)
        return status

    def raise_cost(
        self, dual: Dual, status: Status, cost: float, tolerance: float, scale: bool = False
    ) -> Status:
        """Solve at a higher cost. The coefficients are scaled with it if `scale`, or if many are at the bound."""
        scale = scale or status.at_cost > status.free / 2
        smo_steps = 2 * dual.smo_effort * dual.rows
        if status.at_cost and status.free >= _FEWEST_TO_FOLLOW and smo_steps > _newton_time(dual, status):
            # A small rise changes the status of few rows, so the active-set method guesses them well.
            rises = min(1 + 2 * status.at_cost // status.free, 8) if scale else 0
            if self._newton.exchange(dual, cost, rises, tolerance):
                dual.smo_effort = math.inf
                return dual.status()
        dual.raise_cost(cost, scale)
        return self.solve(dual, tolerance)

    def solve(self, dual: Dual, tolerance: float) -> Status:
        """Improve `dual` in place until its gap is below `tolerance`, or for `MAX_ROUNDS` rounds.

        Only SMO is used on a single-precision matrix.
        """
        status, spent = dual.status(), 0
        if status.gap < tolerance:
            return status
        double = self.gram.matrix.itemsize == 8
        smo_is_slow = double and dual.smo_effort == math.inf and status.free >= _FEWEST_TO_FOLLOW
        if smo_is_slow and self._newton.exchange(dual, dual.cost, 0, tolerance):
            return dual.status()
        # SMO gets about half as long as Newton's method would take, which changes as it frees rows.
        while (steps := int(dual.rows + _newton_time(dual, status)) // 2 - spent) > spent // 8:
            left = self._smo(dual, tolerance, steps)
            status, spent = dual.status(), spent + steps
            if left >= 0:
                dual.smo_effort = max((spent - left) / dual.rows, dual.smo_effort)
                return status
        dual.smo_effort = math.inf
        for round_ in range(MAX_ROUNDS if double else 0):
            worth_trying = status.free >= _FEWEST_TO_EXCHANGE and round_ % 8 == 0
            if worth_trying and self._newton.exchange(dual, dual.cost, 0, tolerance):
                break
            self._newton.descend(dual)
            # SMO frees the worst violators, and makes progress whatever Newton's method does on a singular matrix.
            if self._smo(dual, tolerance, 8 + status.free // 4) >= 0:
                break
            status = dual.status()
        return dual.status()

    def _smo(self, dual: Dual, tolerance: float, steps: int) -> int:
        ridge = ridge_for(self.gram, dual.cost)
        return int(smo(self.gram.matrix, dual.state, self._smo_work, ridge, tolerance, steps))


def _newton_time(dual: Dual, status: Status) -> float:
    """Estimate the time of `Newton.exchange` in SMO steps, assuming ten rounds and three factorisations."""
    return (10 * (8000 + 0.25 * status.free * dual.rows) + 0.03 * status.free**3) / (60 + 0.25 * dual.rows)
