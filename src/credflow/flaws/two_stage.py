"""Stage 1 of two-stage PU learning: Naive Bayes finds reliable negatives, and a strategy picks among them."""

import numpy as np

from credflow.errors import InputError
from credflow.flaws.protocol import STRATEGIES

# As in scikit-learn: this share of the largest variance keeps a constant feature from deciding alone.
_VARIANCE_SMOOTHING = 1e-9


class NoReliableNegativesError(InputError):
    """Naive Bayes called every unlabelled row positive, so there is nothing to train an SVM against."""


def naive_bayes_log_odds(P: np.ndarray, U: np.ndarray, rows: np.ndarray | None = None) -> np.ndarray:
    """Log-odds that each of `rows`, by default `U`, is positive, by Gaussian Naive Bayes on `P` against `U`.

    It equals scikit-learn's GaussianNB. benchmarks/first_stage.py shows what that would add to each job.
    """
    share = len(P) / (len(P) + len(U))
    mean_p, mean_u, variance_p = P.mean(axis=0), U.mean(axis=0), P.var(axis=0)
    centred = U - mean_u
    squares = centred * centred
    variance_u, shift = squares.mean(axis=0), mean_p - mean_u
    pooled = share * variance_p + (1 - share) * variance_u + share * (1 - share) * shift**2
    smoothing = _VARIANCE_SMOOTHING * (pooled.max() or 1.0)
    variance_p, variance_u = variance_p + smoothing, variance_u + smoothing
    constant = np.log(len(P) / len(U)) + 0.5 * np.sum(np.log(variance_u / variance_p) - shift**2 / variance_p)
    if rows is not None:
        centred = rows - mean_u
        squares = centred * centred
    return constant + squares @ (0.5 / variance_u - 0.5 / variance_p) + centred @ (shift / variance_p)


def select_negatives(log_odds: np.ndarray, count: int, strategy: int, rng: np.random.Generator) -> np.ndarray:
    """Sorted places of the reliable negatives that `strategy` keeps: all, or up to `count` of them."""
    if strategy not in STRATEGIES:
        raise InputError(f"strategy must be 1, 2, 3 or 4, not {strategy!r}")
    reliable = np.flatnonzero(log_odds <= 0)
    if not len(reliable):
        raise NoReliableNegativesError(
            "no reliable negatives: Naive Bayes calls every unlabelled row positive"
        )
    if strategy == 1:
        return reliable
    if strategy == 2:
        return np.sort(rng.permutation(reliable)[:count])
    # Ranked by log-odds, because posteriors saturate into ties.
    most_confident_first = reliable[np.argsort(log_odds[reliable], kind="stable")]
    return np.sort(most_confident_first[:count] if strategy == 3 else most_confident_first[-count:])


def reliable_negatives(P: np.ndarray, U: np.ndarray, strategy: int, rng: np.random.Generator) -> np.ndarray:
    """The rows of `U` to train against `P`, both already scaled."""
    return select_negatives(naive_bayes_log_odds(P, U), len(P), strategy, rng)


def labelled_against(P: np.ndarray, negatives: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows and the labels, +1 and -1, for training `P` against `negatives`."""
    return np.concatenate([P, negatives]), np.repeat([1.0, -1.0], [len(P), len(negatives)])
