"""Compute kernel (Gram) matrices and kernel sums, in blocks that fit the cache."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from credflow.kernels.svm_gram import TILE, add_sums, exponentiate, fill_gram
from credflow.kernels.svm_tiles import WIDTH
from credflow.kernels.vectors import aligned

_BLOCK = 16 * WIDTH  # This many columns stay in the second-level cache while all rows are processed.
# Norms are shrunk slightly, so that identical rows get a distance of exactly 0 despite rounding.
_SHRINK = 1 - 2.0**-46


def _padded(rows: int) -> int:
    return rows + -rows % WIDTH


def augmented(points: np.ndarray, centre: np.ndarray | float = 0.0) -> np.ndarray:
    """Centre the rows, and append to each minus half its squared norm and a 1. The solver works on these rows."""
    count, features = points.shape
    rows = np.empty((count + WIDTH, features + 2))
    rows[count:] = 0.0  # Vector loads of the last row read past its end.
    centred = np.subtract(points, centre, out=rows[:count, :-2])
    rows[:count, -2], rows[:count, -1] = np.einsum("ij,ij->i", centred, centred) * (-0.5 * _SHRINK), 1.0
    return rows[:count]


def _whole_tiles(rows: np.ndarray) -> np.ndarray:
    return (
        np.concatenate([rows, np.zeros((-len(rows) % WIDTH, rows.shape[1]))]) if len(rows) % WIDTH else rows
    )


def _as_panels(rows: np.ndarray) -> np.ndarray:
    """Transpose rows into panels, whose product with an augmented row is minus half the squared distance."""
    columns = _whole_tiles(rows).reshape(-1, WIDTH, rows.shape[1]).swapaxes(1, 2)
    panels = aligned(columns.size).reshape(columns.shape)
    panels[:, :-2], panels[:, -2:] = columns[:, :-2], columns[:, :-3:-1]
    return panels


class Gram:
    """A kernel matrix, shifted so that its diagonal is zero. Each new matrix reuses the storage of the last."""

    def __init__(self) -> None:
        self._storage: np.ndarray = np.empty(0)
        self.matrix: np.ndarray = np.empty((0, 0))
        self.scale = 0.0  # the size of a typical entry
        self._rows = 0

    def compute(self, points: np.ndarray, gamma: float | None, dtype: Any = np.float64) -> None:
        """Compute the RBF matrix of augmented rows or, if `gamma` is None, minus half their squared distances."""
        rows, matrix = _whole_tiles(points), self._reserve(len(points), dtype)
        matrix[:, len(rows) :], work = 0.0, aligned(TILE)
        for first in range(0, len(rows), _BLOCK):
            fill_gram(rows, _as_panels(rows[first : first + _BLOCK]), first, 2 * (gamma or 0.0), matrix, work)
        self._measure()

    def from_linear(self, linear: "Gram", gamma: float) -> None:
        """Compute exactly the same RBF matrix as `compute`, reusing the distances that `linear` holds."""
        exponentiate(linear.matrix, 2 * gamma, 1.0, self._reserve(linear._rows, np.float64))
        self._measure()

    def _reserve(self, rows: int, dtype: Any) -> np.ndarray:
        size, stride = _padded(rows), _padded(rows) | WIDTH
        if self._storage.nbytes < size * stride * np.dtype(dtype).itemsize:
            self._storage = self.matrix = np.empty(0)  # The old storage is freed before the new is allocated.
            self._storage = aligned(size * stride, dtype)
        self._rows, self.matrix = rows, self._storage.view(dtype)[: size * stride].reshape(size, stride)
        return self.matrix

    def _measure(self) -> None:
        self.scale = -float(self.matrix[0, : self._rows].sum()) / self._rows


def kernel_sums(
    support: np.ndarray, coefs: np.ndarray, points: np.ndarray, gammas: Sequence[float], less: Sequence[float]
) -> np.ndarray:
    """Return `coefs[k] @ (K(support, points) - less[k])`, for augmented rows and the RBF kernel of `gammas[k]`.

    `coefs` has the shape (gammas, models, support). The gammas share the distances.
    """
    rows, shape, work = _whole_tiles(support), coefs.shape[:2], aligned(2 * TILE)
    weights = np.zeros((len(rows), *shape))
    weights[: len(support)] = coefs.transpose(2, 0, 1)
    sums, factors = np.zeros((_padded(len(points)) // WIDTH, *shape, WIDTH)), 2 * np.array(gammas, float)
    for first in range(0, len(points), _BLOCK):
        panels = _as_panels(points[first : first + _BLOCK])
        add_sums(rows, panels, weights, factors, np.array(less, float), sums[first // WIDTH :], work)
    return sums.transpose(1, 2, 0, 3).reshape(*shape, -1)[..., : len(points)]
