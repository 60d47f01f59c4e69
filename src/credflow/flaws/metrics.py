"""Metrics at a balanced prior, with untagged articles standing in for negatives."""

import numpy as np


def balanced_precision(recall: np.ndarray, flagged: np.ndarray) -> np.ndarray:
    """Precision if half of all articles had the flaw; 0 if nothing is flagged."""
    return recall / np.maximum(recall + flagged, np.finfo(float).tiny)


def balanced_f1(recall: np.ndarray, flagged: np.ndarray) -> np.ndarray:
    return 2 * recall / (1 + recall + flagged)
