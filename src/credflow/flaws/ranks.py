"""Features as ranks, so that none needs scaling or a logarithm."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

_KNOTS = 256


@dataclass(frozen=True, eq=False)
class Ranks:
    """Maps each feature to its rank in [0, 1]. Equal values share their middle rank."""

    quantiles: np.ndarray
    """A column per feature."""

    @classmethod
    def fit(cls, *samples: np.ndarray) -> "Ranks":
        """To an even mixture of the samples."""
        steps = np.linspace(0, 1, _KNOTS // len(samples))
        places = [(steps * (len(rows) - 1)).round().astype(int) for rows in samples]
        return cls(np.concatenate([np.sort(rows.T).T[at] for rows, at in zip(samples, places, strict=True)]))

    @cached_property
    def _knots(self) -> list[tuple[np.ndarray, np.ndarray]]:
        distinct = (np.unique(column, return_counts=True) for column in self.quantiles.T)
        return [(values, (ties.cumsum() - ties / 2) / ties.sum()) for values, ties in distinct]

    def transform(self, X: np.ndarray) -> np.ndarray:
        columns = zip(np.ascontiguousarray(X.T), self._knots, strict=True)
        return np.ascontiguousarray(np.array([np.interp(column, *knots) for column, knots in columns]).T)
