"""Turn features into quantile ranks, so that none needs scaling or a logarithm."""

from dataclasses import dataclass

import numpy as np

KNOTS = 256
"""The number of quantiles that are kept of each feature."""


@dataclass(frozen=True, eq=False)
class Ranks:
    """Maps each feature to its rank in [0, 1]. Equal values share their middle rank."""

    quantiles: np.ndarray
    """The fitted quantiles, with a column for each feature."""

    @classmethod
    def fit(cls, *samples: np.ndarray) -> "Ranks":
        """Fit the quantiles, weighting each sample equally."""
        steps = np.linspace(0, 1, KNOTS // len(samples))
        places = [(steps * (len(rows) - 1)).round().astype(int) for rows in samples]
        return cls(np.concatenate([np.sort(rows.T).T[at] for rows, at in zip(samples, places, strict=True)]))

    def transform(self, X: np.ndarray) -> np.ndarray:
        """Return the rank of each value, interpolated between those of the fitted quantiles."""
        ranks = np.empty(X.shape)
        for column, quantiles in enumerate(self.quantiles.T):
            values, ties = np.unique(quantiles, return_counts=True)
            ranks[:, column] = np.interp(X[:, column], values, (ties.cumsum() - ties / 2) / ties.sum())
        return ranks
