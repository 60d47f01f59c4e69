"""Kernel matrices and kernel sums, a cache-sized block at a time."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from credflow.kernels.svm_tiles import WIDTH, exponentiate, multiply
from credflow.kernels.vectors import aligned

_BLOCK = 15 * WIDTH  # an odd number of vectors keeps a column's elements out of each other's cache sets
# Norms a little too small put a row at no distance from its copy, whichever way the product rounds.
_SHRINK = 1 - 2.0**-46


def _padded(rows: int) -> int:
    return rows + -rows % WIDTH


def augmented(points: np.ndarray, centre: np.ndarray | float = 0.0) -> np.ndarray:
    """Centred rows, each followed by minus half its squared norm and by 1. The solver works on these."""
    count, features = points.shape
    rows = np.empty((count + WIDTH, features + 2))
    rows[count:] = 0.0  # the last row's vectors reach beyond it
    centred = np.subtract(points, centre, out=rows[:count, :-2])
    rows[:count, -2], rows[:count, -1] = np.einsum("ij,ij->i", centred, centred) * (-0.5 * _SHRINK), 1.0
    return rows[:count]


def _whole_tiles(rows: np.ndarray) -> np.ndarray:
    return (
        np.concatenate([rows, np.zeros((-len(rows) % WIDTH, rows.shape[1]))]) if len(rows) % WIDTH else rows
    )


def _as_columns(rows: np.ndarray) -> np.ndarray:
    """Columns whose product with an augmented row is minus half their squared distance."""
    columns = aligned(rows.size).reshape(-1, len(rows))
    columns[:-2], columns[-2:] = rows.T[:-2], rows.T[:-3:-1]
    return columns


class Gram:
    """The kernel matrix of some rows, shifted to a zero diagonal, in storage that the next one reuses."""

    def __init__(self) -> None:
        self._storage: np.ndarray = np.empty(0)
        self.matrix: np.ndarray = np.empty((0, 0))
        self.scale = 0.0  # the size of a typical entry
        self._rows = 0

    def compute(self, points: np.ndarray, gamma: float | None, dtype: Any = np.float64) -> None:
        """For augmented rows: RBF, or linear if `gamma` is None. That is minus half the squared distances."""
        rows, matrix = _whole_tiles(points), self._reserve(len(points), dtype)
        size = len(rows)
        matrix[:, size:] = 0.0
        scratch = aligned(min(size, _BLOCK) ** 2)
        for first in range(0, size, _BLOCK):
            last = min(first + _BLOCK, size)
            columns = _as_columns(rows[first:last])
            for top in range(first, size, _BLOCK):
                strip = rows[top : top + _BLOCK]
                block = scratch[: len(strip) * (last - first)].reshape(len(strip), -1)
                multiply(strip, columns, block, False)
                if gamma is None:
                    np.minimum(block, 0.0, out=block)
                else:
                    exponentiate(block, 2 * gamma, 1.0, block)
                matrix[top : top + _BLOCK, first:last] = block
                if top > first:
                    matrix[first:last, top : top + len(strip)] = block.T
        self._measure()

    def from_linear(self, linear: "Gram", gamma: float) -> None:
        """What `compute` gives for the rows of `linear`, to the last bit, without their distances' cost."""
        exponentiate(linear.matrix, 2 * gamma, 1.0, self._reserve(linear._rows, np.float64))
        self._measure()

    def _reserve(self, rows: int, dtype: Any) -> np.ndarray:
        size, stride = _padded(rows), _padded(rows) | WIDTH
        if self._storage.nbytes < size * stride * np.dtype(dtype).itemsize:
            self._storage = self.matrix = np.empty(0)  # freed first
            self._storage = aligned(size * stride, dtype)
        self._rows, self.matrix = rows, self._storage.view(dtype)[: size * stride].reshape(size, stride)
        return self.matrix

    def _measure(self) -> None:
        self.scale = -float(self.matrix[0, : self._rows].sum()) / self._rows


def kernel_sums(
    support: np.ndarray, coefs: np.ndarray, points: np.ndarray, gammas: Sequence[float], less: Sequence[float]
) -> np.ndarray:
    """`coefs[k] @ (K(support, points) - less[k])`, for augmented rows and the RBF kernel of `gammas[k]`.

    `coefs` has the shape (gammas, models, support). The gammas share the distances.
    """
    models = coefs.shape[1]
    sums = np.zeros((len(gammas), _padded(len(points)), _padded(models)))
    strips = [_whole_tiles(points[top : top + _BLOCK]) for top in range(0, len(points), _BLOCK)]
    scratch = aligned(2 * _BLOCK * min(_padded(len(support)), _BLOCK)).reshape(2, -1)
    for first in range(0, len(support), _BLOCK):
        columns = _as_columns(_whole_tiles(support[first : first + _BLOCK]))
        width = columns.shape[1]
        weights = aligned(len(gammas) * width * sums.shape[2]).reshape(len(gammas), width, -1)
        weights.fill(0.0)
        weights[:, : len(support) - first, :models] = coefs[..., first : first + _BLOCK].swapaxes(1, 2)
        for place, strip in enumerate(strips):
            exponents = scratch[0, : len(strip) * width].reshape(-1, width)
            block = exponents if len(gammas) == 1 else scratch[1, : exponents.size].reshape(-1, width)
            multiply(strip, columns, exponents, False)
            for k, gamma in enumerate(gammas):
                exponentiate(exponents, 2 * gamma, less[k], block)
                multiply(block, weights[k], sums[k, place * _BLOCK :], True)
    return sums[:, : len(points), :models].swapaxes(1, 2)
