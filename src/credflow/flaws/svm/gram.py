"""Kernel matrices and kernel sums, laid out for `kernels.svm_tiles`."""

import numpy as np

from credflow.kernels.svm_tiles import NEGLIGIBLE, TILE_COLUMNS, TILE_ROWS, kernel_block

_LINE = 8  # float64 values in a cache line
# Far from every support vector and with no bias, the tiniest terms decide the sign.
_LEAST_IN_SUMS = 1e-300
_BLOCK_ROWS = 256
_BLOCK_COLUMNS = 9 * TILE_COLUMNS


def _round_up(count: int, unit: int) -> int:
    return -(-count // unit) * unit


def padded_matrix(rows: int, columns: int, storage: np.ndarray | None = None) -> np.ndarray:
    """An uninitialised matrix of whole tiles, cut from the flat `storage` of a larger one if given."""
    # An odd number of tiles per row keeps a column's elements out of each other's cache sets.
    height, width = _round_up(rows, TILE_ROWS), (-(-columns // TILE_COLUMNS) | 1) * TILE_COLUMNS
    if storage is None:
        storage = np.empty(height * width + _LINE)
        storage = storage[-storage.ctypes.data // storage.itemsize % _LINE :]
    return storage[: height * width].reshape(height, width)


def _operand(points: np.ndarray, gamma: float | None, *, left: bool, width: int = 0) -> np.ndarray:
    """Points as columns, such that `-left.T @ right` is `-gamma * distance**2`, or the dot product."""
    count, features = points.shape
    out = padded_matrix(features + 2, max(count, width))[: features + 2]
    out[features:] = out[:, count:] = 0.0
    factor = 1.0 if not left else -1.0 if gamma is None else -2.0 * gamma
    np.multiply(points.T, factor, out=out[:features, :count])
    if gamma is not None:
        out[features + left, :count] = gamma * np.einsum("ij,ij->i", points, points)
        out[features + (not left), :count] = 1.0
    return out


def gram_matrix(points: np.ndarray, gamma: float | None, storage: np.ndarray | None = None) -> np.ndarray:
    """The padded kernel matrix of `points`: RBF, or linear if `gamma` is None."""
    out = padded_matrix(len(points), len(points), storage)
    left, right = _operand(points, gamma, left=True), _operand(points, gamma, left=False)
    kernel_block(left, right, 0, 0.0 if gamma is None else NEGLIGIBLE, out)
    return out


def kernel_sums(support: np.ndarray, coef: np.ndarray, points: np.ndarray, gamma: float | None) -> np.ndarray:
    """`coef @ K(support, points)`, a cache-sized block at a time. `coef` is a vector or has one per row."""
    if gamma is None:
        return coef @ support @ points.T
    width = _round_up(len(points), _BLOCK_COLUMNS)
    right = _operand(points, gamma, left=False, width=width)
    sums = np.zeros((*coef.shape[:-1], width))
    storage = padded_matrix(_BLOCK_ROWS, _BLOCK_COLUMNS).ravel()
    for top in range(0, len(support), _BLOCK_ROWS):
        weights = np.ascontiguousarray(coef[..., top : top + _BLOCK_ROWS])
        left = _operand(support[top : top + _BLOCK_ROWS], gamma, left=True)
        block = padded_matrix(weights.shape[-1], _BLOCK_COLUMNS, storage)
        for first in range(0, width, _BLOCK_COLUMNS):
            kernel_block(left, right, first, _LEAST_IN_SUMS, block)
            sums[..., first : first + _BLOCK_COLUMNS] += weights @ block[: weights.shape[-1]]
    return sums[..., : len(points)]
