"""ROC AUC with DeLong's interval, and precision and F1 at a balanced prior.

Untagged articles stand in for negatives. `flagged` is the share of them that a model calls positive.
"""

import numpy as np

_Z_95 = 1.959964


def balanced_precision(recall: np.ndarray, flagged: np.ndarray) -> np.ndarray:
    """Return the precision if half of all articles had the flaw, or 0 if no article is called positive."""
    return recall / np.maximum(recall + flagged, np.finfo(float).tiny)


def balanced_f1(recall: np.ndarray, flagged: np.ndarray) -> np.ndarray:
    return 2 * recall / (1 + recall + flagged)


def placements(y: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Return DeLong's placement values: the share of the other class that each row is ranked correctly against.

    Ties count half. The mean over either class is the AUC.
    """
    shares = np.empty(len(y))
    for members, sign in ((y, 1), (~y, -1)):
        own, others = sign * scores[members], np.sort(sign * scores[~members])
        shares[members] = (others.searchsorted(own) + others.searchsorted(own, "right")) / (2 * len(others))
    return shares


def influences(y: np.ndarray, shares: np.ndarray) -> tuple[float, np.ndarray]:
    """Return the AUC of the placement values `shares`, and each row's contribution to its sampling error."""
    centred = np.where(y, shares - shares[y].mean(), shares - shares[~y].mean())
    return float(shares[y].mean()), centred / np.where(y, y.sum(), (~y).sum())


def margin(influence: np.ndarray, groups: np.ndarray) -> float:
    """Return half the width of a 95% interval, assuming that rows of different groups are independent."""
    return _Z_95 * float(np.sqrt(np.sum(np.bincount(groups, influence) ** 2)))


def wilson_interval(share: np.ndarray | float, trials: int) -> tuple[np.ndarray, np.ndarray]:
    """Return Wilson's 95% interval for a proportion that was observed in `trials` trials."""
    pull = _Z_95**2 / trials
    centre, half = share + pull / 2, np.sqrt(pull * share * (1 - share) + pull**2 / 4)
    return (centre - half) / (1 + pull), (centre + half) / (1 + pull)
