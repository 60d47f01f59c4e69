"""RBF kernel values, a tile at a time, so that distances never leave the first-level cache.

The product of `rows` and `panels` is minus half the squared distances. A panel is `WIDTH` columns, stored together.
"""

import math
from typing import Any

import numpy as np

from credflow.kernels.svm_tiles import TILE_ROWS, WIDTH, add_tile
from credflow.kernels.vectors import (
    address,
    as_float,
    as_integer,
    fill,
    helper,
    kernel,
    lanewise,
    load,
    maximum,
    minimum,
    prefetch,
    store,
    where,
)

TILE = TILE_ROWS * WIDTH
# Smaller exponentials are zero, so that their products are not slow subnormal numbers.
_LEAST_EXPONENT = -650.0
_LOG2_E = 1 / math.log(2)
_LN2_HEAD, _LN2_TAIL = 6.93147180369123816490e-01, 1.90821492927058770002e-10
# Adding this rounds to an integer, and leaves the exponent field of 2**integer in the low bits.
_ROUNDER = 1.5 * 2**52 + 1023
_TAYLOR = [1 / math.factorial(power) for power in range(12, 0, -1)]


def _emit_series(builder: Any, rest: Any, square: Any) -> Any:
    """Emit the Taylor series of expm1. Odd and even powers are summed apart, so the CPU can overlap the two."""

    def horner(terms: list[float]) -> Any:
        series = rest.type(terms[0])
        for term in terms[1:]:
            series = builder.fadd(builder.fmul(series, square), rest.type(term))
        return series

    beyond_first = builder.fadd(builder.fmul(horner(_TAYLOR[1:-1:2]), rest), horner(_TAYLOR[::2]))
    return builder.fadd(builder.fmul(beyond_first, square), rest)


_expm1_near_zero = lanewise(_emit_series)
_power_of_two = lanewise(
    lambda builder, rounded, _: as_float(
        builder, builder.shl(word := as_integer(builder, rounded), word.type(52))
    )
)


@helper(fastmath={"contract"})
def _exponential(values: Any, less: float) -> Any:
    """Return `exp(min(values, 0)) - less`. With `less` of 1 it is as accurate as `expm1`."""
    exponent = minimum(maximum(values, _LEAST_EXPONENT), 0.0)
    rounded = exponent * _LOG2_E + _ROUNDER
    doublings = rounded - _ROUNDER
    rest = exponent - doublings * _LN2_HEAD - doublings * _LN2_TAIL
    power = where(exponent > _LEAST_EXPONENT, _power_of_two(rounded, 0.0), 0.0)
    return power * _expm1_near_zero(rest, rest * rest) + (power - less)


@kernel
def exponentiate(source: np.ndarray, factor: float, less: float, out: np.ndarray) -> None:
    """Set `out` to `exp(min(factor * source, 0)) - less`."""
    for k in range(0, source.size, WIDTH):
        store(out, k, _exponential(factor * load(source, k, WIDTH), less))


@helper
def _products(rows: Any, panel: Any, depth: int, tile: Any) -> None:
    for k in range(0, TILE, WIDTH):
        store(tile, k, fill(0.0, WIDTH))
    add_tile(tile, WIDTH, rows, depth, 1, panel, WIDTH, depth)


@kernel
def fill_gram(
    rows: np.ndarray, panels: np.ndarray, first: int, factor: float, matrix: np.ndarray, work: np.ndarray
) -> None:
    """Fill `matrix` with the RBF kernel minus 1, for the columns in `panels`, which start at column `first`.

    The values below the diagonal are computed, and copied above it. With a `factor` of 0 the products of `rows`
    and `panels` are stored instead. `work` holds a tile.
    """
    depth, stride, tile = rows.shape[1], matrix.shape[1], address(work, 0)
    for row in range(first, rows.shape[0], TILE_ROWS):
        for column in range(first, minimum(first + panels.shape[0] * WIDTH, row + 1), WIDTH):
            below, above = address(matrix, row * stride + column), address(matrix, column * stride + row)
            # The matrix is larger than the cache, so its lines are fetched while the tile is computed.
            for k in range(WIDTH):
                prefetch(below, (k >> 1) * stride + (k & 1) * (WIDTH // 2))
                prefetch(above, k * stride)
            _products(address(rows, row * depth), address(panels, (column - first) * depth), depth, tile)
            for k in range(TILE_ROWS):
                values = minimum(load(tile, k * WIDTH, WIDTH), 0.0)
                values = _exponential(factor * values, 1.0) if factor else values
                store(tile, k * WIDTH, values)
                store(below, k * stride, values)
            for lane in range(WIDTH):
                for k in range(TILE_ROWS):
                    above[lane * stride + k] = tile[k * WIDTH + lane]


@kernel(fastmath={"contract"})
def add_sums(
    rows: np.ndarray,
    panels: np.ndarray,
    coefs: np.ndarray,
    factors: np.ndarray,
    less: np.ndarray,
    sums: np.ndarray,
    work: np.ndarray,
) -> None:
    """Add to `sums[panel, gamma, model]` each row's kernel values times `coefs[row, gamma, model]`.

    `work` holds two tiles.
    """
    depth, gammas, models = rows.shape[1], coefs.shape[1], coefs.shape[2]
    tile, values = address(work, 0), address(work, TILE)
    for row in range(0, rows.shape[0], TILE_ROWS):
        weights = address(coefs, row * gammas * models)
        for panel in range(panels.shape[0]):
            _products(address(rows, row * depth), address(panels, panel * depth * WIDTH), depth, tile)
            totals = address(sums, panel * gammas * models * WIDTH)
            for gamma in range(gammas):
                factor, shift = address(factors, 0)[gamma], address(less, 0)[gamma]
                for k in range(0, TILE, WIDTH):
                    store(values, k, _exponential(factor * load(tile, k, WIDTH), shift))
                for model in range(gamma * models, (gamma + 1) * models):
                    total = load(totals, model * WIDTH, WIDTH)
                    for k in range(TILE_ROWS):
                        total += weights[k * gammas * models + model] * load(values, k * WIDTH, WIDTH)
                    store(totals, model * WIDTH, total)
