"""Fit a Bayesian logistic regression by Laplace's approximation, and learn its prior variances."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy import sparse
from scipy.linalg import cholesky
from scipy.linalg.lapack import dpotri
from scipy.sparse.linalg import LinearOperator, cg
from scipy.special import expit
from threadpoolctl import ThreadpoolController

from credflow.kernels.quadratic import quadratic_forms

MOST_EXACT_LABELS = (
    500  # The weights use every label, but the variances and the covariance use at most this many.
)
# A weight's variance is its group's variance times a factor of its own, so that one source can differ from the
# rest. Both are shrunk toward 1 with these degrees of freedom.
GROUP_DEGREES, OWN_DEGREES = 3.0, 1.0
HEDGE = 0.06
VARIANCE_STEPS = 4
LEAST_GAIN = 0.01  # Newton's method stops when a step gains less log-likelihood than this.
_BLAS = ThreadpoolController().select(user_api="blas")


def hedged(scores: np.ndarray, fallback: np.ndarray) -> np.ndarray:
    """Return the log-odds of a mixture that gives `fallback` the weight HEDGE and `scores` the rest."""
    true, false = ((1 - HEDGE) * expit(side * scores) + HEDGE * expit(side * fallback) for side in (1, -1))
    return np.log(true / false)


def label_variance(scores: np.ndarray) -> np.ndarray:
    """Return the variance of a label with these log-odds, which is also its weight in Newton's method."""
    return np.maximum(expit(scores) * expit(-scores), 1e-3)


class Model(Protocol):
    """Gives the log-odds of some items as a function of the weights, and their derivatives."""

    def scores(self, weights: np.ndarray) -> np.ndarray: ...

    def slopes(self, weights: np.ndarray) -> sparse.csr_array: ...


@dataclass(frozen=True)
class Linear:
    rows: sparse.csr_array

    def scores(self, weights: np.ndarray) -> np.ndarray:
        return self.rows @ weights

    def slopes(self, weights: np.ndarray) -> sparse.csr_array:
        return self.rows


def _used_columns(rows: sparse.csr_array) -> tuple[np.ndarray, sparse.csr_array]:
    """Return the columns that have an entry, and the matrix of those alone."""
    present = np.zeros(rows.shape[1], dtype=bool)
    present[rows.indices] = True
    used, renumbered = np.flatnonzero(present), np.cumsum(present, dtype=rows.indices.dtype) - 1
    return used, sparse.csr_array(
        (rows.data, renumbered[rows.indices], rows.indptr), (rows.shape[0], len(used))
    )


def _newton_step(
    rows: sparse.csr_array, weight: np.ndarray, spread: np.ndarray, slope: np.ndarray
) -> np.ndarray:
    # A few hundred labels touch few of the weights. The others have the prior's curvature, which is 1.
    used, rows = _used_columns(rows)
    columns, spread = rows.T, spread[used]

    def curvature(step: np.ndarray) -> np.ndarray:
        return spread * (columns @ (weight * (rows @ (spread * step)))) + step

    step, operator = slope.copy(), LinearOperator((len(used),) * 2, curvature, dtype=float)
    step[used] = cg(operator, slope[used], rtol=0.01, maxiter=50)[0]
    return step


def fit_weights(model: Model, targets: np.ndarray, variances: np.ndarray, start: np.ndarray) -> np.ndarray:
    """Find the most probable weights under zero-mean normal priors, by Gauss-Newton. Targets may be fractions."""
    spread = np.sqrt(variances)

    def loss(whitened: np.ndarray) -> tuple[float, np.ndarray]:
        scores = model.scores(spread * whitened)
        return (np.logaddexp(0, scores) - targets * scores).sum() + whitened @ whitened / 2, scores

    whitened = start / spread
    value, scores = loss(whitened)
    for _ in range(30):
        rows = model.slopes(spread * whitened)
        slope = spread * ((expit(scores) - targets) @ rows) + whitened
        step = _newton_step(rows, label_variance(scores), spread, slope)
        while (tried := loss(whitened - step))[0] > value:
            step /= 2
        gain, whitened, (value, scores) = value - tried[0], whitened - step, tried
        if gain < LEAST_GAIN * max(1, len(targets) / MOST_EXACT_LABELS):
            break
    return spread * whitened


def gram(first: sparse.csr_array, second: sparse.csr_array, variances: np.ndarray) -> np.ndarray:
    """Return the prior covariance of the scores of two sets of rows."""
    # Columns that many rows share are faster as dense arrays.
    common = np.bincount(second.indices, minlength=len(variances)) > second.shape[0] / 8
    scaled = (second * variances).tocsr()
    dense = first[:, common].toarray() @ scaled[:, common].toarray().T
    return dense + (first[:, ~common] @ scaled[:, ~common].T).toarray()


@dataclass(frozen=True)
class Posterior:
    """A normal approximation to the posterior of the weights.

    Attributes:
        weights: the posterior mode.
        variances: each weight's prior variance.
        rows: the derivatives of the labelled items' log-odds.
        noise: for each labelled item, the variance with which its label measures its log-odds.
        inverse: the inverse of the labelled items' prior covariance plus that noise.
    """

    weights: np.ndarray
    variances: np.ndarray
    rows: sparse.csr_array
    noise: np.ndarray
    inverse: np.ndarray

    def covariance(self, first: sparse.csr_array, second: sparse.csr_array) -> np.ndarray:
        """Return the posterior covariance of the scores of two sets of rows."""
        explained = gram(first, self.rows, self.variances) @ (
            self.inverse @ gram(self.rows, second, self.variances)
        )
        return gram(first, second, self.variances) - explained

    def draw_errors(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """Draw `count` columns of differences between the true weights and `weights`, by Matheron's rule."""
        prior = np.sqrt(self.variances)[:, None] * rng.standard_normal((len(self.variances), count))
        seen = self.rows @ prior + np.sqrt(self.noise)[:, None] * rng.standard_normal(
            (len(self.noise), count)
        )
        return prior - self.variances[:, None] * (self.rows.T @ (self.inverse @ seen))

    def measured(self) -> np.ndarray:
        """Return, for each weight, the share of its prior variance that the labels remove."""
        columns, removed = self.rows.tocsc(), np.empty(len(self.variances))
        starts, places = (indices.astype(np.int64) for indices in (columns.indptr, columns.indices))
        quadratic_forms(starts, places, columns.data, self.inverse, removed)
        return self.variances * removed


def _laplace(model: Model, weights: np.ndarray, variances: np.ndarray, repeats: float = 1) -> Posterior:
    rows, noise = model.slopes(weights), 1 / (repeats * label_variance(model.scores(weights)))
    covariance = gram(rows, rows, variances) + np.diag(noise)
    # SciPy and NumPy each bring a BLAS, and their threads would compete.
    with _BLAS.limit(limits=1):
        half = dpotri(cholesky(covariance, lower=True, check_finite=False), lower=True, overwrite_c=True)[0]
    return Posterior(weights, variances, rows, noise, np.ascontiguousarray(half + np.tril(half, -1).T))


def evenly(count: int) -> np.ndarray:
    """Return at most MOST_EXACT_LABELS evenly spaced positions among `count` labels."""
    return np.linspace(0, count - 1, min(count, MOST_EXACT_LABELS)).astype(int)


def log_evidence(model: Model, labels: np.ndarray, variances: np.ndarray) -> float:
    """Return the log marginal likelihood of the labels under these prior variances, by Laplace's approximation."""
    weights = fit_weights(model, labels, variances, np.zeros(len(variances)))
    scores, fit = model.scores(weights), _laplace(model, weights, variances)
    loss = (np.logaddexp(0, scores) - labels * scores).sum() + (weights**2 / variances).sum() / 2
    return float(-loss + (np.linalg.slogdet(fit.inverse)[1] + np.log(fit.noise).sum()) / 2)


def fit_posterior(
    model_of: Callable[[np.ndarray], Model],
    labels: np.ndarray,
    group: np.ndarray,
    alike: np.ndarray | bool = False,
) -> Posterior:
    """Fit the posterior. The prior variances start at 1 and are then learned by MacKay's update.

    `model_of` takes positions among the labels. `group` numbers each weight's group, and `alike` marks
    the weights that keep their group's variance without a factor of their own.
    """
    weights, variances, own = np.zeros(len(group)), np.ones(len(group)), np.ones(len(group))
    if not len(labels):
        nothing = sparse.csr_array((0, len(group)))
        return Posterior(weights, variances, nothing, np.empty(0), np.empty((0, 0)))
    some = evenly(len(labels))
    model = model_of(some)
    for _ in range(VARIANCE_STEPS):
        weights = fit_weights(model, labels[some], variances, weights)
        measured = _laplace(model, weights, variances).measured()
        squares, degrees = np.bincount(group, weights**2 / own), np.bincount(group, measured)
        shared = ((GROUP_DEGREES + squares) / (GROUP_DEGREES + degrees))[group]
        own = np.where(alike, 1, (OWN_DEGREES + weights**2 / shared) / (OWN_DEGREES + measured))
        variances = shared * own
    whole = model if len(some) == len(labels) else model_of(np.arange(len(labels)))
    return _laplace(model, fit_weights(whole, labels, variances, weights), variances, len(labels) / len(some))
