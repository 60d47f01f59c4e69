"""Turn features into quantile ranks, so that none needs scaling or a logarithm."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from credflow.kernels.interpolation import KNOTS, interpolate

_CACHED_ROWS = 256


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

    @cached_property
    def _maps(self) -> np.ndarray:
        maps = np.zeros((self.quantiles.shape[1], 3, KNOTS))
        maps[:, 0] = np.inf
        for column, (knots, ranks, slopes) in zip(self.quantiles.T, maps, strict=True):
            values, ties = np.unique(column, return_counts=True)
            count = len(values)
            knots[:count], ranks[:count] = values, (ties.cumsum() - ties / 2) / ties.sum()
            slopes[: count - 1] = np.diff(ranks[:count]) / np.maximum(np.diff(values), 1e-300)
        return maps

    def transform(self, X: np.ndarray) -> np.ndarray:
        ranks = np.empty(X.shape)
        for rows in (slice(start, start + _CACHED_ROWS) for start in range(0, len(X), _CACHED_ROWS)):
            interpolate(np.ascontiguousarray(X[rows], np.float64), self._maps, ranks[rows])
        return ranks
