"""Support vector machines with LIBSVM's objective and stopping rule, on credflow's own solver."""

import warnings
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from credflow.errors import InputError
from credflow.flaws.svm.dual import TOLERANCE, Dual
from credflow.flaws.svm.gram import kernel_sums
from credflow.flaws.svm.path import PathSolver

# Squared distances between larger values would overflow.
_LARGEST_VALUE = 1e100


class IterationCapWarning(UserWarning):
    """The solver reached its iteration cap before its tolerance."""


@dataclass(frozen=True, eq=False)
class SVMModel:
    """A fitted SVM. `support` holds the support vectors less `centre`; `gamma` is None if it is linear."""

    centre: np.ndarray
    support: np.ndarray
    coef: np.ndarray
    bias: float
    gamma: float | None
    converged: bool

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """One value per row of `X`, positive on the side of class +1."""
        points = _matrix(X, "X", columns=len(self.centre)) - self.centre
        return kernel_sums(self.support, self.coef, points, self.gamma) + self.bias


def fit_svm(X: ArrayLike, y: ArrayLike, cost: float, gamma: float | None = None) -> SVMModel:
    """Fit one SVM to labels -1 and +1: RBF with `gamma`, or linear if it is None."""
    points, labels, centre = _training_set(X, y)
    cost = _positive_number(cost, "cost")
    gamma = None if gamma is None else _positive_number(gamma, "gamma")
    dual = next(PathSolver(points, labels).solutions(gamma, [cost]))
    support = np.flatnonzero(dual.coef)
    converged = _check_convergence(dual, gamma, cost)
    return SVMModel(centre, points[support], dual.coef[support], dual.bias(), gamma, converged)


def rbf_decisions(X: ArrayLike, y: ArrayLike, X_test: ArrayLike, gamma: float, cost: float) -> np.ndarray:
    """Decision values on `X_test` of one RBF SVM."""
    return svm_grid(X, y, X_test, [gamma], [cost])[0, 0]


def linear_decisions(X: ArrayLike, y: ArrayLike, X_test: ArrayLike, cost: float) -> np.ndarray:
    """Decision values on `X_test` of one linear SVM."""
    return fit_svm(X, y, cost).decision_function(X_test)


def svm_grid(
    X: ArrayLike, y: ArrayLike, X_test: ArrayLike, gammas: ArrayLike, costs: ArrayLike
) -> np.ndarray:
    """RBF decision values of shape (gammas, costs, test rows), for labels -1 and +1.

    Each cell is what `SVC(gamma=gamma, C=cost).fit(X, y).decision_function(X_test)` gives, within the
    tolerance. A cell that reaches the iteration cap raises an `IterationCapWarning`.
    """
    points, labels, centre = _training_set(X, y)
    test = _matrix(X_test, "X_test", columns=len(centre)) - centre
    rising_gammas, gamma_places = np.unique(_positive_numbers(gammas, "gammas"), return_inverse=True)
    rising_costs, cost_places = np.unique(_positive_numbers(costs, "costs"), return_inverse=True)
    solver = PathSolver(points, labels)
    decisions = np.empty((len(rising_gammas), len(rising_costs), len(test)))
    coefs, biases = np.empty((len(rising_costs), len(labels))), np.empty((len(rising_costs), 1))
    for row, gamma in enumerate(rising_gammas.tolist()):
        for column, dual in enumerate(solver.solutions(gamma, rising_costs.tolist())):
            _check_convergence(dual, gamma, rising_costs[column])
            coefs[column], biases[column] = dual.coef, dual.bias()
        support = coefs.any(axis=0)
        decisions[row] = kernel_sums(points[support], coefs[:, support], test, gamma) + biases
    return decisions[np.ix_(gamma_places, cost_places)]


def _check_convergence(dual: Dual, gamma: float | None, cost: float) -> bool:
    gap = dual.gap()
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
    if not np.isfinite(array).all():
        raise InputError(f"{name} contains NaN or infinity")
    if array.size and max(array.max(), -array.min()) > _LARGEST_VALUE:
        raise InputError(f"{name} contains values beyond {_LARGEST_VALUE:g}")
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
    """Centred rows, labels and the centre. A shift changes neither model, and centring keeps digits."""
    points, labels = _matrix(X, "X"), _numbers(y, "y")
    if labels.shape != points.shape[:1]:
        raise InputError(
            f"y must have one label for each of the {len(points)} rows, not shape {labels.shape}"
        )
    if (np.abs(labels) != 1).any():
        raise InputError(f"y must hold only -1 and +1, but has {labels[np.abs(labels) != 1][0]:g}")
    if not ((labels > 0).any() and (labels < 0).any()):
        raise InputError("y must hold both classes, -1 and +1")
    centre = points.mean(axis=0)
    return np.subtract(points, centre, order="C"), np.ascontiguousarray(labels), centre
