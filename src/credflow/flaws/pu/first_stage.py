"""Stage 1 of two-stage PU learning: Naive Bayes finds reliable negatives, and a strategy picks among them."""

import numpy as np

from credflow.errors import InputError
from credflow.flaws.protocol import STRATEGIES


class NoReliableNegativesError(InputError):
    """Naive Bayes called every unlabelled row positive, so there is nothing to train an SVM against."""


def log_counts(X: np.ndarray, is_count: np.ndarray) -> np.ndarray:
    """Return a float copy of `X` in which the columns marked by `is_count` are replaced by their `log1p`."""
    values = np.array(X, dtype=np.float64, order="C")
    values[:, is_count] = np.log1p(np.maximum(values[:, is_count], 0.0))
    return values


def naive_bayes_log_odds(P: np.ndarray, U: np.ndarray, rows: np.ndarray | None = None) -> np.ndarray:
    """Fit Gaussian Naive Bayes to `P` against `U`, and return the log-odds of `rows` (by default of `U`)."""
    from sklearn.naive_bayes import GaussianNB

    (X, y), rows = labelled_against(P, U), U if rows is None else rows
    if (X[0] == X).all():  # Without any variance GaussianNB would divide by zero. Only the prior is left.
        return np.full(len(rows), np.log(len(P) / len(U)))
    negative, positive = GaussianNB().fit(X, y).predict_joint_log_proba(rows).T
    return positive - negative


def select_negatives(log_odds: np.ndarray, count: int, strategy: int, rng: np.random.Generator) -> np.ndarray:
    """Return the sorted indices of the reliable negatives that `strategy` keeps: all, or up to `count`."""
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
    # The log-odds give the order, because the probabilities round to 0 and would tie.
    most_confident_first = reliable[np.argsort(log_odds[reliable], kind="stable")]
    return np.sort(most_confident_first[:count] if strategy == 3 else most_confident_first[-count:])


def reliable_negatives(P: np.ndarray, U: np.ndarray, strategy: int, rng: np.random.Generator) -> np.ndarray:
    """Return the indices of the rows of `U` to train against `P`. Both must already be scaled."""
    return select_negatives(naive_bayes_log_odds(P, U), len(P), strategy, rng)


def labelled_against(P: np.ndarray, negatives: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Stack `P` on `negatives`, and return those rows with their labels, +1 and -1."""
    return np.concatenate([P, negatives]), np.repeat([1.0, -1.0], [len(P), len(negatives)])
