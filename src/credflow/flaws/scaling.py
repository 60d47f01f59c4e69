"""Feature scaling: `log1p` of counts, then min-max, fitted on training rows only."""

from dataclasses import dataclass

import numpy as np


def log_counts(X: np.ndarray, is_count: np.ndarray | None) -> np.ndarray:
    """A float copy of `X` with `log1p` of the columns marked in the boolean `is_count`."""
    values = np.array(X, dtype=np.float64, order="C")
    if is_count is not None:
        values[:, is_count] = np.log1p(np.maximum(values[:, is_count], 0.0))
    return values


@dataclass(frozen=True, eq=False)
class Scaler:
    """Maps the training rows onto [0, 1]. Other rows may fall outside it."""

    is_count: np.ndarray | None
    least: np.ndarray
    factor: np.ndarray

    @classmethod
    def fit(cls, X: np.ndarray, is_count: np.ndarray | None = None) -> "Scaler":
        """Fit to training rows. A feature that is constant in them becomes 0 everywhere."""
        least, greatest = log_counts(np.array([X.min(axis=0), X.max(axis=0)]), is_count)
        span = greatest - least
        return cls(is_count, least, np.divide(1.0, span, out=np.zeros_like(span), where=span > 1e-300))

    def transform(self, X: np.ndarray) -> np.ndarray:
        values = log_counts(X, self.is_count)
        values -= self.least
        values *= self.factor
        return values
