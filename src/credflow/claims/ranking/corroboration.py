"""Score a statement by its supporters' record on other statements, for data in which many can be true at once."""

import numpy as np
from scipy import sparse

from credflow.learning.regression import times

PRIOR_STATEMENTS = 10  # Each user's record is shrunk toward the mean with the weight of this many statements.


def standardised(values: np.ndarray) -> np.ndarray:
    """Return standard scores with their tails compressed, so that a fit to few labels does not extrapolate far."""
    for _ in range(2):
        values = (values - values.mean()) / max(values.std(), 1e-9)
        values = 3 * np.tanh(values / 3)
    return values


def supporters_record(votes: sparse.csc_array, supporters: np.ndarray, merit: np.ndarray) -> np.ndarray:
    """Return, for each statement, the `merit` of its supporters' other statements, as a standard score."""
    merit = merit - merit @ supporters / max(supporters.sum(), 1)
    others = np.diff(votes.indptr) - 1
    # A source with a single vote has no other statements to be judged by.
    weight = np.where(others > 0, 1 / (others + PRIOR_STATEMENTS), 0)
    total = times(votes, weight * times(votes.T, merit)) - merit * times(votes, weight)
    return standardised(total / np.sqrt(np.maximum(supporters, 1)))
