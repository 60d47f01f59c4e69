"""Support vector machines with LIBSVM's objective and stopping rule, on credflow's own solver."""

import warnings
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from credflow.errors import InputError
from credflow.flaws.svm.dual import TOLERANCE
from credflow.flaws.svm.gram import augmented, kernel_sums
from credflow.flaws.svm.linear import solve_linear, weights_of
from credflow.flaws.svm.path import PathSolver

# Squared distances between larger values would overflow.
_LARGEST_VALUE = 1e100
_GAMMAS_AT_ONCE = 16  # This many gammas are solved first, and then share the distances to the test rows.


class IterationCapWarning(UserWarning):
    """The solver reached its iteration cap before its tolerance."""


@dataclass(frozen=True, eq=False)
class SVMModel:
    """A fitted SVM. `support` holds the support vectors minus `centre`, and `gamma` is None if it is linear."""

    centre: np.ndarray
    support: np.ndarray
    coef: np.ndarray
    bias: float
    gamma: float | None
    converged: bool

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Return a value for each row of `X`, which is positive on the side of class +1."""
        points = _matrix(X, "X", columns=len(self.centre))
        if self.gamma is None:
            return np.vecdot(points - self.centre, weights_of(self.coef, self.support)) + self.bias
        support, test = augmented(self.support), augmented(points, self.centre)
        return _decisions(support, self.coef[None, None], test, [self.gamma])[0, 0] + self.bias


def fit_svm(X: ArrayLike, y: ArrayLike, cost: float, gamma: float | None = None) -> SVMModel:
    """Fit one SVM to labels -1 and +1: RBF with `gamma`, or linear if it is None."""
    points, labels, centre = _training_set(X, y)
    cost = _positive_number(cost, "cost")
    gamma = None if gamma is None else _positive_number(gamma, "gamma")
    if gamma is None:
        dual = solve_linear(points, labels, cost)
    else:
        dual = next(PathSolver(points, labels).solutions(gamma, [cost]))
    support, status = np.flatnonzero(dual.coef), dual.status()
    converged = _check_convergence(status.gap, gamma, cost)
    return SVMModel(centre, points[support, :-2], dual.coef[support], status.bias, gamma, converged)


def linear_decisions(X: ArrayLike, y: ArrayLike, X_test: ArrayLike, cost: float) -> np.ndarray:
    """Fit one linear SVM, and return its decision values on `X_test`."""
    return fit_svm(X, y, cost).decision_function(X_test)


def svm_grid(
    X: ArrayLike, y: ArrayLike, X_test: ArrayLike, gammas: ArrayLike, costs: ArrayLike
) -> np.ndarray:
    """Return RBF decision values of shape (gammas, costs, test rows), for labels -1 and +1.

    Each cell is what `SVC(gamma=gamma, C=cost).fit(X, y).decision_function(X_test)` gives, within the
    tolerance, and does not depend on the other gammas. A cell that reaches the iteration cap raises an
    `IterationCapWarning`.
    """
    points, labels, centre = _training_set(X, y)
    test = augmented(_matrix(X_test, "X_test", columns=len(centre)), centre)
    gamma_list, cost_list = (
        _positive_numbers(*given).tolist() for given in [(gammas, "gammas"), (costs, "costs")]
    )
    rising_gammas, rising_costs = sorted(set(gamma_list)), sorted(set(cost_list))
    solver = PathSolver(points, labels, share_distances=len(rising_gammas) > 2)
    decisions = np.empty((len(rising_gammas), len(rising_costs), len(test)))
    for first in range(0, len(rising_gammas), _GAMMAS_AT_ONCE):
        some = rising_gammas[first : first + _GAMMAS_AT_ONCE]
        coefs = np.empty((len(some), len(rising_costs), len(labels)))
        for row, gamma in enumerate(some):
            for column, dual in enumerate(solver.solutions(gamma, rising_costs)):
                status = dual.status()
                _check_convergence(status.gap, gamma, rising_costs[column])
                coefs[row, column], decisions[first + row, column] = dual.coef, status.bias
        decisions[first : first + len(some)] += _decisions(points, coefs, test, some)
    return decisions[
        np.searchsorted(rising_gammas, gamma_list)[:, None], np.searchsorted(rising_costs, cost_list)
    ]


def _decisions(points: np.ndarray, coefs: np.ndarray, test: np.ndarray, gammas: list[float]) -> np.ndarray:
    """Return the decision values without the bias, given `coefs` of shape (gammas, costs, rows)."""
    used = np.count_nonzero(coefs, axis=1) > 0
    support = used.any(axis=0)
    if len(gammas) > 1 and used[:, support].mean() < 0.5:  # The gammas share too few support vectors.
        return np.concatenate(
            [_decisions(points, coefs[[k]], test, [gamma]) for k, gamma in enumerate(gammas)]
        )
    # The coefficients sum to 0, so K - 1 gives the same sums as the kernel K, and is more precise where K is near 1.
    # Elsewhere the kernel itself keeps the tiny terms that decide the sign far from every support vector.
    spread = -4 * float(points[:, -2].sum()) / max(len(points), 1)
    less = [float(gamma * spread < 1) for gamma in gammas]
    return kernel_sums(points[support], coefs[..., support], test, gammas, less)


def _check_convergence(gap: float, gamma: float | None, cost: float) -> bool:
    if gap < TOLERANCE:
        return True
    kernel = "linear SVM with" if gamma is None else f"RBF SVM with gamma = {gamma:g},"
    message = (
        f"the {kernel} C = {cost:g} reached its iteration cap with a gap of {gap:.2g} "
        f"(tolerance {TOLERANCE:g}); scale the features or lower C"
    )
    warnings.warn(message, IterationCapWarning, stacklevel=3)
    return False


def _numbers(values: ArrayLike, name: str) -> np.ndarray:
    try:
        if np.iscomplexobj(values):
            raise TypeError
        array = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError):
        raise InputError(f"{name} must be a dense array of real numbers") from None
    if array.size and not -_LARGEST_VALUE <= array.min() <= array.max() <= _LARGEST_VALUE:
        fault = f"values beyond {_LARGEST_VALUE:g}" if np.isfinite(array).all() else "NaN or infinity"
        raise InputError(f"{name} contains {fault}")
    return array


def _matrix(values: ArrayLike, name: str, columns: int | None = None) -> np.ndarray:
    array = _numbers(values, name)
    if array.ndim != 2 or not array.shape[1]:
        raise InputError(f"{name} must have shape (rows, features), not {array.shape}")
    if columns not in (None, array.shape[1]):
        raise InputError(f"{name} has {array.shape[1]} features, but the training rows have {columns}")
    return array


def _positive_numbers(values: ArrayLike, name: str) -> np.ndarray:
    array = _numbers(values, name)
    if array.ndim != 1 or not len(array) or (array <= 0).any():
        raise InputError(f"{name} must be a list of one or more positive numbers")
    return array


def _positive_number(value: float, name: str) -> float:
    array = _numbers(value, name)
    if array.ndim or array <= 0:
        raise InputError(f"{name} must be a positive number, not {value!r}")
    return float(array)


def _training_set(X: ArrayLike, y: ArrayLike) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the augmented rows, the labels and the mean row. Centring improves precision and changes no model."""
    points, labels = _matrix(X, "X"), _numbers(y, "y")
    if labels.shape != points.shape[:1]:
        raise InputError(
            f"y must have one label for each of the {len(points)} rows, not shape {labels.shape}"
        )
    if (np.abs(labels) != 1).any():
        raise InputError(f"y must hold only -1 and +1, but has {labels[np.abs(labels) != 1][0]:g}")
    if not ((labels > 0).any() and (labels < 0).any()):
        raise InputError("y must hold both classes, -1 and +1")
    centre = np.einsum("ij->j", points) / len(points)
    return augmented(points, centre), np.ascontiguousarray(labels), centre
