"""95% intervals. They use scipy.special, since importing scipy.stats takes longer than most jobs."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

TAIL = 0.025


def share_interval(successes: ArrayLike, trials: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Return the exact (Clopper-Pearson) interval of a share."""
    yes = np.asarray(successes, dtype=float)
    no = np.asarray(trials, dtype=float) - yes
    low, high = special.betaincinv(yes, no + 1, TAIL), special.betaincinv(yes + 1, no, 1 - TAIL)
    return np.where(yes > 0, low, 0.0), np.where(no > 0, high, 1.0)


def clustered_share_interval(successes: np.ndarray, trials: np.ndarray) -> tuple[float, float, float]:
    """Return a share and its interval, from independent clusters within which trials may be correlated.

    It is the exact interval at the effective number of trials (Korn and Graubard).
    """
    successes, trials = successes[trials > 0], trials[trials > 0]
    share, clusters = successes.sum() / trials.sum(), len(trials)
    variance = ((successes - share * trials) ** 2).sum() / trials.sum() ** 2 * clusters / max(clusters - 1, 1)
    effective = np.clip(share * (1 - share) / variance, clusters, trials.sum()) if variance else clusters
    low, high = share_interval(share * effective, effective)
    return float(share), float(low), float(high)


def mean_interval(values: ArrayLike, tail: float = TAIL) -> tuple[float, float, float]:
    """Return the mean of independent values and its Student interval. With one value the interval is unbounded."""
    sample = np.asarray(values, dtype=float)
    mean, count = sample.mean(), len(sample)
    half = special.stdtrit(count - 1, 1 - tail) * sample.std(ddof=1) / count**0.5 if count > 1 else np.inf
    return mean, mean - half, mean + half


def largest_mean_interval(columns: np.ndarray) -> tuple[float, float, float]:
    """Return the largest of the columns' means and its interval, ignoring NaN.

    One column can stand out by chance, so the lower end allows for their number (Bonferroni).
    """
    samples = [column[~np.isnan(column)] for column in columns.T]
    mean, _, high = np.max([mean_interval(sample) for sample in samples], axis=0)
    return mean, max(mean_interval(sample, TAIL / len(samples))[1] for sample in samples), high
