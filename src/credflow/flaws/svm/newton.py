"""Newton's method on the free coefficients of an SVM dual, with two ways to find out which those are."""

import math

import numpy as np

from credflow.flaws.svm.dual import TOLERANCE, Dual
from credflow.flaws.svm.gram import Gram
from credflow.kernels.svm_dual import COEF, RESIDUAL, TARGET, move
from credflow.kernels.svm_factor import extend, solve
from credflow.kernels.svm_newton import approach, arrange, swap
from credflow.kernels.svm_tiles import WIDTH
from credflow.kernels.vectors import aligned


def ridge_for(gram: Gram, cost: float) -> float:
    """Return the ridge that is added to the curvature. It damps a step, and does not change the solution."""
    return max(min(0.1 * TOLERANCE / cost, 1e30), 1e-12 * gram.scale)


class Newton:
    """Holds the factorisation that `kernels.svm_factor` describes, for whichever matrix `gram` holds."""

    def __init__(self, gram: Gram) -> None:
        self._gram = gram
        self._capacity = self._size = 0

    def exchange(self, dual: Dual, cost: float, rises: int, tolerance: float) -> bool:
        """Guess the free set, solve ignoring bounds, and swap every row guessed wrong, until none is.

        The first `rises` rounds scale the solution up to `cost`. This primal-dual active-set method then takes about
        five more rounds, or cycles. It returns whether it succeeded, and changes `dual` only if so.
        """
        trial, ratio = dual.copy(), cost / dual.cost
        if not rises:
            trial.raise_cost(cost, scale=False)
        self._begin(trial, cost)
        chosen = changes = trial.status().free
        fewest, stalls, rounds = dual.rows, 0, 0
        while stalls < 3 and chosen > 1:
            if (rounds := rounds + 1) <= rises:
                trial.raise_cost(cost / ratio ** (1 - rounds / rises), scale=True)
            # Factorising afresh may be cheaper than adding columns and carrying those that are no longer used.
            grown = self._size + changes
            if grown**2 * (grown + 400) - self._size**3 > chosen**2 * (chosen + 400) or grown > 2 * chosen:
                self._size = 0
            self._right_side[: grown + chosen + WIDTH] = 0.0
            trial.state[TARGET], bias = self._minimum(trial)
            move(self._gram.matrix, trial.state)
            left, joined = map(int, swap(trial.state, bias, 0.45 * tolerance))
            if joined > chosen + 20 or not math.isfinite(bias):
                break
            chosen, changes = chosen + joined - left, joined + left
            if left:
                move(self._gram.matrix, trial.state)
            if rounds >= rises:
                if not changes and trial.status().gap < tolerance:
                    dual.state, dual.cost, dual.coef_sum = trial.state, cost, trial.coef_sum
                    return True
                fewest, stalls = (changes, 0) if changes < fewest else (fewest, stalls + 1)
        return False

    def descend(self, dual: Dual) -> None:
        """Minimise over the free rows, fixing those that meet a bound on the way. The objective never rises.

        Fixing several at a time usually lowers it too, and is tried first.
        """
        for reach in (4.0, 1.5, 1.0):
            trial = dual.copy()
            self._begin(trial, dual.cost)
            state, free = trial.state, trial.status().free
            state[TARGET], self._right_side[: 2 * free + WIDTH] = state[COEF], 0.0
            dropped, bias = 1, 0.0
            while dropped and free > 1:
                goal, bias = self._minimum(trial)
                dropped = int(approach(state, goal, reach))
                free -= dropped
            move(self._gram.matrix, state)
            change = state[COEF] - dual.state[COEF]
            gain = (change * (state[RESIDUAL] + dual.state[RESIDUAL] - 2 * bias)).sum()
            if gain >= 0 and (not dropped or reach == 1):
                dual.state = state
                return

    def _begin(self, dual: Dual, cost: float) -> None:
        """Start an empty factor, with room for every row and a constraint on each."""
        self._size, self._ridge = 0, ridge_for(self._gram, cost)
        if (rows := dual.state.shape[1]) > self._capacity:
            self._capacity, slots = rows, 2 * rows + 4 * WIDTH
            self._place, self._slots = np.empty(rows, np.int64), np.empty(slots, np.int64)
            self._right_side, self._solution, self._inverse_pivots = np.zeros((3, slots))
            self._work, self._factor = aligned(slots * WIDTH), aligned(slots * slots // 2)

    def _minimum(self, dual: Dual) -> tuple[np.ndarray, float]:
        """Return the optimal coefficients and bias if the chosen rows had no bounds."""
        start, solution, shift = self._size, self._solution, self._gram.scale + self._ridge
        size = self._size = arrange(dual.state, self._place, self._slots, start, self._right_side)
        solution[: size + WIDTH] = self._right_side[: size + WIDTH]
        solution[1] = shortfall = dual.coef_sum - solution[1]
        factor, pivots = self._factor, self._inverse_pivots
        extend(self._gram.matrix, self._slots, start, size, shift, self._ridge, factor, pivots, self._work)
        solve(factor, pivots, size, solution)
        # A row without a slot has the place -1, where the solution is always 0.
        step = solution[self._place[: dual.state.shape[1]]]
        return dual.state[COEF] + step, solution[1] + shift * shortfall
