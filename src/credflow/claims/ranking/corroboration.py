"""Where many statements can be true at once: how well others bear out what a statement's supporters say elsewhere."""

import numpy as np
from scipy import sparse

from credflow.learning.regression import times

PRIOR_STATEMENTS = 10  # how many statements the average user's record counts for in each user's own


def standardised(values: np.ndarray) -> np.ndarray:
    """Standard scores, with the far tails drawn in, since a few labels cannot vouch for an extrapolation."""
    for _ in range(2):
        values = (values - values.mean()) / max(values.std(), 1e-9)
        values = 3 * np.tanh(values / 3)
    return values


def supporters_record(votes: sparse.csc_array, supporters: np.ndarray, merit: np.ndarray) -> np.ndarray:
    """Per statement, how its supporters' other statements fare on `merit`, as a standard score."""
    merit = merit - merit @ supporters / max(supporters.sum(), 1)
    others = np.diff(votes.indptr) - 1
    # An anonymous crowd, or any user with many votes on one statement, has no other record.
    weight = np.where(others > 0, 1 / (others + PRIOR_STATEMENTS), 0)
    total = times(votes, weight * times(votes.T, merit)) - merit * times(votes, weight)
    return standardised(total / np.sqrt(np.maximum(supporters, 1)))
