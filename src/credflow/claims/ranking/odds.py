"""Chances and log-odds. SciPy has both, but a round of labelling that learns nothing need not import it."""

import numpy as np


def chance(log_odds: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-np.clip(log_odds, -500, 500)))


def log_odds(chances: np.ndarray) -> np.ndarray:
    return np.log(chances) - np.log1p(-chances)
