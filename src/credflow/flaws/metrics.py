"""Metrics at a balanced prior, with untagged articles standing in for negatives."""

import numpy as np


def balanced_precision(recall: np.ndarray, flagged: np.ndarray) -> np.ndarray:
    """Precision if half of all articles had the flaw; 0 if nothing is flagged."""
    return recall / np.maximum(recall + flagged, np.finfo(float).tiny)


def balanced_f1(recall: np.ndarray, flagged: np.ndarray) -> np.ndarray:
    return 2 * recall / (1 + recall + flagged)


def placements(scores: np.ndarray, tagged: int) -> np.ndarray:
    """For each article, the share of the other class that it is ranked correctly against; a tie is half.

    The first `tagged` scores are the positives'. The mean over either class is the ROC AUC (DeLong).
    """

    def share_below(values: np.ndarray, others: np.ndarray) -> np.ndarray:
        others = np.sort(others)
        return (others.searchsorted(values, "left") + others.searchsorted(values, "right")) / (
            2 * len(others)
        )

    positives, negatives = scores[:tagged], scores[tagged:]
    return np.concatenate([share_below(positives, negatives), 1 - share_below(negatives, positives)])
