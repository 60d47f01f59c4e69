"""Whether more labels should go to training, and which: a forecast of what the audit would then return.

Nothing here bears on the guarantee. A poor forecast only costs output.
"""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from scipy import sparse
from scipy.special import expit

from credflow.learning.logistic import Posterior, label_variance

DRAWS = 24  # of the true weights, from the posterior
SHARES = (0.06, 0.15, 0.35)  # of the remaining budget: the amounts of training that are compared
MOST_FORECAST_LABELS = 250
# Measured on the audit: a test takes this many times the draws of the normal approximation, give or take a
# factor DRAWS_SPREAD, and locating the cut costs up to OVERHEAD_LABELS.
DRAWS_FACTOR, DRAWS_SPREAD, OVERHEAD_LABELS = 1.6, 1.6, 80


@dataclass(frozen=True)
class Pool:
    """A sample of the unlabelled statements, which stands for them all."""

    scores: np.ndarray  # log-odds
    slopes: sparse.csr_array  # of the scores, by weight
    stands_for: np.ndarray


def sample_pool(scores: np.ndarray, size: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """About `size` positions, denser among the best scores, and how many positions each stands for."""
    if len(scores) <= size:
        return np.arange(len(scores)), np.ones(len(scores))
    # Edges one apart at the top, and growing quadratically.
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
    """Per row, the true statements that an audit of `scores` would return if their chances were `truth`."""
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
    """Places in the pool in the order to ask, and how many promise more than the audit would make of them."""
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
        """The mean log of the output, after one Newton step on each draw's imagined labels."""
        some = min(count, len(shown))
        repeats = max(count, 1) / max(some, 1)
        surprise = (labels[:, :some] - expected[:some]) * noise[:some]
        if repeats > 1:  # the labels shown stand for the rest, as if each were asked several times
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
