"""Divide the budget between training and the audit, by forecasting what the audit would return after training.

Nothing here bears on the guarantee. A poor forecast only costs output.
"""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from scipy import sparse
from scipy.special import expit

from credflow.learning.logistic import Posterior, label_variance

DRAWS = 24  # The forecast averages over this many posterior draws of the weights.
SHARES = (0.06, 0.15, 0.35)  # It compares training on these shares of the remaining budget with no training.
MOST_FORECAST_LABELS = 250
# These were measured on the audit. A test takes DRAWS_FACTOR times the draws of the normal approximation, within
# a factor of DRAWS_SPREAD, and locating the cut costs up to OVERHEAD_LABELS.
DRAWS_FACTOR, DRAWS_SPREAD, OVERHEAD_LABELS = 1.6, 1.6, 80


@dataclass(frozen=True)
class Pool:
    """A weighted sample of the unlabelled items.

    Attributes:
        scores: their log-odds.
        slopes: the derivatives of the log-odds with respect to the weights.
        stands_for: the number of items that each represents.
    """

    scores: np.ndarray
    slopes: sparse.csr_array
    stands_for: np.ndarray


def sample_pool(scores: np.ndarray, size: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Return about `size` positions, denser among the best scores, and how many positions each stands for."""
    if len(scores) <= size:
        return np.arange(len(scores)), np.ones(len(scores))
    # The strata hold one item each at the top, and grow toward the bottom.
    steps = np.arange(size + 1)
    edges = steps + np.rint((len(scores) - size) * (steps / size) ** 2).astype(np.int64)
    order = np.argsort(-scores, kind="stable")
    return order[rng.integers(edges[:-1], edges[1:])], np.diff(edges).astype(float)


def forecast_yield(
    scores: np.ndarray,
    truth: np.ndarray,
    counts: np.ndarray,
    budget: int,
    precision: float,
    confidence: float,
) -> np.ndarray:
    """Forecast the true items that an audit of `scores` returns, for each row of probabilities in `truth`."""
    order = np.argsort(-np.broadcast_to(scores, truth.shape), axis=1)
    size = np.maximum(np.cumsum(counts[order], axis=1), 1e-9)
    true = np.cumsum(np.take_along_axis(truth, order, axis=1) * counts[order], axis=1)
    margin = np.maximum(true / size - precision, 0)
    quantile = max(NormalDist().inv_cdf(confidence), 0.5)
    variance = DRAWS_FACTOR * quantile**2 * max(precision * (1 - precision), 1e-3)
    needed = 1 / (margin**2 / variance + 1 / size)
    usable = budget**2 / (budget + OVERHEAD_LABELS)
    certified = [
        np.where(needed <= spread * usable, true, 0).max(axis=1)
        for spread in (1 / DRAWS_SPREAD, 1, DRAWS_SPREAD)
    ]
    return np.maximum(np.mean(certified, axis=0), np.where(size <= budget, true, 0).max(axis=1))


def plan_training(
    pool: Pool,
    posterior: Posterior,
    budget: int,
    precision: float,
    confidence: float,
    rng: np.random.Generator,
) -> tuple[np.ndarray, int]:
    """Return positions in the pool in the order to ask, and the number of them that maximises the forecast."""
    truth = expit(pool.scores + (pool.slopes @ posterior.draw_errors(DRAWS, rng)).T)
    # A label teaches most where the draws disagree, and one that comes out true is output too.
    merit = truth.var(axis=0) * truth.mean(axis=0) ** 2 + 1e-100
    queue = np.argsort(rng.exponential(size=len(merit)) / merit)[: int(SHARES[-1] * budget)]
    shown = queue[:MOST_FORECAST_LABELS]
    if not len(queue):
        return queue, 0
    covariance = posterior.covariance(pool.slopes, pool.slopes[shown])
    labels = rng.random((DRAWS, len(shown))) < truth[:, shown]
    expected = truth[:, shown].mean(axis=0)
    spread = (truth * (1 - truth))[:, shown].mean(axis=0)
    noise = 1 / np.clip(spread, 1e-3, label_variance(pool.scores[shown]))

    def worth(count: int) -> float:
        """Return the mean logarithm of the output, after one Newton step on each draw's simulated labels."""
        some = min(count, len(shown))
        repeats = max(count, 1) / max(some, 1)
        surprise = (labels[:, :some] - expected[:some]) * noise[:some]
        if repeats > 1:  # The simulated labels stand for the rest, as if each were asked several times.
            exact = (truth[:, shown] - expected) * noise
            surprise = exact + (surprise - exact) / np.sqrt(repeats)
        pull = np.linalg.solve(covariance[shown[:some], :some] + np.diag(noise[:some] / repeats), surprise.T)
        scores = pool.scores + (covariance[:, :some] @ pull).T
        counts = pool.stands_for.copy()
        counts[queue[:count]] -= 1
        found = forecast_yield(scores, truth, counts, budget - count, precision, confidence)
        return float(np.log1p(found + truth[:, queue[:count]].sum(axis=1) / precision).mean())

    options = sorted({0, *(min(int(share * budget), len(queue)) for share in SHARES)})
    gains = [worth(count) for count in options]
    return queue, options[int(np.argmax(gains))]
