"""95% intervals."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats


@np.vectorize(otypes=[float, float])
def share_interval(successes: int, trials: int) -> tuple[float, float]:
    """The exact (Clopper-Pearson) interval of a share."""
    return stats.binomtest(successes, trials).proportion_ci()


def mean_interval(values: ArrayLike) -> tuple[float, float, float]:
    """The mean of independent values and its Student interval, which one value leaves unbounded."""
    sample = np.asarray(values, dtype=float)
    half = stats.t.ppf(0.975, len(sample) - 1) * stats.sem(sample) if len(sample) > 1 else np.inf
    return sample.mean(), sample.mean() - half, sample.mean() + half
