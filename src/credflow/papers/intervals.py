"""95% intervals."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincinv, stdtrit

TAIL = 0.025


def share_interval(successes: ArrayLike, trials: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """The exact (Clopper-Pearson) interval of a share."""
    hits = np.asarray(successes, dtype=float)
    misses = np.asarray(trials, dtype=float) - hits
    low = np.where(hits > 0, betaincinv(np.maximum(hits, 1), misses + 1, TAIL), 0.0)
    high = np.where(misses > 0, betaincinv(hits + 1, np.maximum(misses, 1), 1 - TAIL), 1.0)
    return low, high


def mean_interval(values: ArrayLike) -> tuple[float, float, float]:
    """The mean of independent values and its Student interval, which one value leaves unbounded."""
    sample = np.asarray(values, dtype=float)
    half = (
        stdtrit(len(sample) - 1, 1 - TAIL) * sample.std(ddof=1) / len(sample) ** 0.5
        if len(sample) > 1
        else np.inf
    )
    return sample.mean(), sample.mean() - half, sample.mean() + half
