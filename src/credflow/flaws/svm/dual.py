"""The SVM dual, and its solution on a Gram matrix that fits in memory.

SMO is quick while C is small. At large C it needs millions of steps, where Newton's method on the free
coefficients needs a few: so SMO gets a short try, and Newton finishes what it leaves.
"""

from dataclasses import dataclass

import numpy as np

from credflow.flaws.svm.gram import padded_matrix
from credflow.kernels.svm_newton import descend, move, newton_step
from credflow.kernels.svm_smo import smo
from credflow.kernels.svm_tiles import TILE_COLUMNS, factorise

# LIBSVM's stopping rule: the largest violation of the optimality conditions by any pair of rows.
TOLERANCE = 1e-3
MAX_ROUNDS = 2000
# Relative to the Gram matrix's diagonal. It damps a Newton step and does not change the solution.
_RIDGE = 1e-11
# With fewer free rows than this, an exchange tends to cycle and descent is cheap anyway.
_FEWEST_TO_EXCHANGE = 200
# Rows that a factor needs beyond its own: two right-hand sides and padding.
_FACTOR_MARGIN = TILE_COLUMNS + 2


@dataclass
class Dual:
    """Signed coefficients (label times alpha), their bounds, and `residual = y - K @ coef`."""

    coef: np.ndarray
    residual: np.ndarray
    low: np.ndarray
    high: np.ndarray
    # Set once SMO has proved slow: it only gets slower as C grows.
    hard: bool = False

    @classmethod
    def at_zero(cls, y: np.ndarray, cost: float) -> "Dual":
        """The problem for labels `y` with every coefficient at zero."""
        return cls(np.zeros(len(y)), y.copy(), np.minimum(y * cost, 0.0), np.maximum(y * cost, 0.0))

    def raise_cost(self, y: np.ndarray, cost: float) -> None:
        """Widen the bounds to `cost`. Rows at the old bound mostly stay at the new, so scale up with it."""
        old = self.high.max()
        at_bound = np.abs(self.coef) == old
        self.low, self.high = np.minimum(y * cost, 0.0), np.maximum(y * cost, 0.0)
        if at_bound.sum() > (0 if self.hard else np.count_nonzero(self.coef) / 3):
            self.coef = np.where(at_bound, y * cost, np.clip(self.coef * (cost / old), self.low, self.high))
            self.residual = y - (y - self.residual) * (cost / old)

    def take(self, rows: np.ndarray) -> "Dual":
        """A copy of the problem in `rows` alone, with the other coefficients held fixed."""
        return Dual(self.coef[rows], self.residual[rows], self.low[rows], self.high[rows])

    def free(self) -> np.ndarray:
        """Whether each coefficient lies strictly between its bounds."""
        return (self.coef > self.low) & (self.coef < self.high)

    def free_count(self) -> int:
        return int(np.count_nonzero(self.free()))

    def bias_limits(self) -> tuple[float, float]:
        """The least and the greatest bias that the optimality conditions allow."""
        least = np.where(self.coef < self.high, self.residual, -np.inf).max()
        return least, np.where(self.coef > self.low, self.residual, np.inf).min()

    def gap(self) -> float:
        least, greatest = self.bias_limits()
        return least - greatest

    def bias(self) -> float:
        """LIBSVM's choice: the mean over free rows, or else the middle of what is allowed."""
        free = self.free()
        return float(self.residual[free].mean() if free.any() else sum(self.bias_limits()) / 2)

    def violations(self, bias: float) -> np.ndarray:
        """How hard each coefficient at a bound is pulled off it; negative where it is pressed on."""
        return np.where(self.coef < self.high, self.residual - bias, bias - self.residual)


def largest(values: np.ndarray, count: int) -> np.ndarray:
    """The places of the `count` largest values, in no order."""
    return np.arange(len(values)) if count >= len(values) else np.argpartition(-values, count)[:count]


class DenseSolver:
    """Solves duals on Gram matrices of up to `rows` rows, reusing one workspace."""

    def __init__(self, rows: int) -> None:
        self._workspace = padded_matrix(rows + _FACTOR_MARGIN, rows + 2).ravel()

    def solve(self, gram: np.ndarray, dual: Dual, tolerance: float = TOLERANCE) -> None:
        """Improve `dual` in place until its gap is below `tolerance`, or for `MAX_ROUNDS` rounds."""
        if dual.gap() < tolerance or (not dual.hard and _smo_suffices(gram, dual, tolerance)):
            return
        dual.hard = True
        if dual.free_count() >= _FEWEST_TO_EXCHANGE:
            self._exchange(gram, dual, tolerance)
        for _ in range(MAX_ROUNDS):
            if dual.gap() < tolerance:
                return
            self._descend(gram, dual, tolerance)

    def _factorise(self, gram: np.ndarray, dual: Dual, rows: np.ndarray) -> np.ndarray:
        factor = padded_matrix(len(rows) + _FACTOR_MARGIN, len(rows) + 2, self._workspace)
        factorise(gram, rows, dual.residual, _RIDGE * max(gram[rows, rows].max(), _RIDGE), factor)
        return factor

    def _descend(self, gram: np.ndarray, dual: Dual, tolerance: float) -> None:
        """Release the worst violators and minimise within the bounds. The objective never rises."""
        # One SMO step on the worst pair guarantees progress, whatever Newton makes of a singular matrix.
        smo(gram, dual.coef, dual.residual, dual.low, dual.high, tolerance, 1)
        chosen = dual.free()
        chosen[_entrants(dual, dual.bias(), chosen, tolerance, share=0.3)] = True
        rows = np.flatnonzero(chosen)
        if len(rows) > 1:
            coef = dual.coef[rows]
            descend(self._factorise(gram, dual, rows), coef, dual.low[rows], dual.high[rows])
            move(gram, rows, coef, dual.coef, dual.residual)

    def _exchange(self, gram: np.ndarray, dual: Dual, tolerance: float) -> None:
        """Guess the free set, solve ignoring bounds, and swap every row guessed wrong, until none is.

        This primal-dual active-set method takes about seven rounds or cycles. It works on a copy,
        and `dual` receives only feasible points.
        """
        trial = dual.take(np.arange(len(dual.coef)))
        chosen, total = dual.free(), dual.coef.sum()
        fewest, stalls = len(chosen), 0
        while stalls < 3 and chosen.any():
            rows = np.flatnonzero(chosen)
            before, low, high = trial.coef[rows], dual.low[rows], dual.high[rows]
            step = np.empty(len(rows))
            bias = newton_step(self._factorise(gram, trial, rows), trial.coef.sum() - total, step)
            after = before + step
            move(gram, rows, after, trial.coef, trial.residual)
            entering = _entrants(trial, bias, chosen, tolerance, share=0.7)
            outside = (after < low) | (after > high)
            if not outside.any():
                dual.coef[:], dual.residual[:] = trial.coef, trial.residual
                if dual.gap() < tolerance:
                    return
            bounded = np.clip(after, low, high)
            move(gram, rows[outside], bounded[outside], trial.coef, trial.residual)
            # Near-duplicate rows overshoot in opposite directions, and fixing both starts a cycle.
            # So a row that shot to the far bound stays for another round.
            leaving = outside & (np.abs(bounded - before) <= (high - low) / 2)
            chosen[rows[leaving]], chosen[entering] = False, True
            changes = int(outside.sum()) + len(entering)
            fewest, stalls = (changes, 0) if changes < fewest else (fewest, stalls + 1)


def _smo_suffices(gram: np.ndarray, dual: Dual, tolerance: float) -> bool:
    """Run SMO for about as long as Newton's method would take, and say whether it finished."""
    rows, spent = len(dual.coef), 0
    burst = 100 + rows // 3
    while smo(gram, dual.coef, dual.residual, dual.low, dual.high, tolerance, burst) == burst:
        spent += burst
        # A step costs in proportion to the rows; Newton, to the cube of the free ones.
        if spent > rows + 0.05 * dual.free_count() ** 3 / rows:
            return False
    return True


def _entrants(dual: Dual, bias: float, chosen: np.ndarray, tolerance: float, share: float) -> np.ndarray:
    """The worst violators outside `chosen`: a few more than `share` of its size."""
    pull = dual.violations(bias)
    violators = np.flatnonzero((pull > 0.45 * tolerance) & ~chosen)
    return violators[largest(pull[violators], 8 + int(share * np.count_nonzero(chosen)))]
