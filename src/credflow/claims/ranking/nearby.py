"""Let numeric answers gain support from the nearby numbers that others gave for the same subject."""

import numpy as np

from credflow.claims.ranking.votes import Votes

NEIGHBOURS = 6  # An answer is compared with this many on each side.
MOST_GRADES = 11  # On a scale with no more distinct numbers than this, each is treated as a class.


def are_readings(subject: np.ndarray, number: np.ndarray) -> bool:
    """Return whether the numbers are measurements, which lie close together within a subject, and not class codes."""
    if not np.isfinite(number).all() or len(np.unique(number[:100_000])) <= MOST_GRADES:
        return False
    number = np.clip(number, -1e150, 1e150)
    sizes = np.bincount(subject)
    within = number - (np.bincount(subject, number) / sizes)[subject]
    return bool(within @ within < (len(number) - len(sizes)) * number.var() / 2)


def nearby_support(votes: Votes, number: np.ndarray) -> np.ndarray:
    """Measure how central each answer is among its subject's numbers, in that subject's own scale.

    The result has three rows. An answer that is not a number gets each row's mean.
        nearby: the share of the subject's votes that went to rivals, weighted down by their distance.
        central: near 1 at the median vote, and near 0 for the lowest and highest.
        high: from -1 for the lowest to 1 for the highest.
    """
    numeric = np.flatnonzero(np.isfinite(number) & (votes.counts > 0))
    order = numeric[np.lexsort((number[numeric], votes.subject[numeric]))]
    subject, weight = np.unique_inverse(votes.subject[order])[1], votes.counts[order]
    totals = np.bincount(subject, weight)
    share = weight / totals[subject]
    below = (np.cumsum(weight) - weight - (np.cumsum(totals) - totals)[subject]) / totals[subject]
    x = np.clip(number[order], -1e150, 1e150)
    median = np.zeros(len(totals))
    np.put(median, subject[below < 0.5], x[below < 0.5])
    # The scale averages the square roots of the deviations, so that one outlier cannot dominate it.
    scale = 2 * np.bincount(subject, share * np.sqrt(np.abs(x - median[subject])))[subject] ** 2 + 1e-100
    nearby = np.zeros(len(order))
    for gap in range(1, NEIGHBOURS + 1):
        closeness = (subject[gap:] == subject[:-gap]) * np.exp(-np.abs(x[gap:] - x[:-gap]) / scale[gap:])
        nearby[gap:] += closeness * share[:-gap]
        nearby[:-gap] += closeness * share[gap:]
    high = 2 * below + share - 1
    found = np.array([nearby, 1 - np.abs(high), high])
    rows = np.repeat(found.mean(axis=1, keepdims=True), len(number), axis=1)
    rows[:, order] = found
    return rows
