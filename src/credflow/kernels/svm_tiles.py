"""The SVM solver's matrix products: kernel blocks and the Cholesky factor.

Both rest on one tile of a product that stays in vector registers. Numba does not keep a tile in
registers by itself, so that loop is written in LLVM's portable vector IR. Arrays passed here are
padded to whole tiles: `TILE_ROWS` by `TILE_COLUMNS`.
"""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic

TILE_ROWS = 8
TILE_COLUMNS = 24
_VECTORS_PER_ROW = 3
_COLUMNS_IN_CACHE = 20 * TILE_COLUMNS
_STRIP = 4 * TILE_COLUMNS
_CORNER = types.Tuple((types.float64[:, ::1], types.intp, types.intp))
# Smaller entries of a Gram matrix are zero, so that their products are never slow subnormal numbers.
NEGLIGIBLE = 1e-30
_LOG2_E = 1 / math.log(2)
_LN2_HEAD, _LN2_TAIL = 6.93147180369123816490e-01, 1.90821492927058770002e-10
# Adding this rounds to an integer, and leaves the exponent field of 2**integer in the low bits.
_ROUNDER = 1.5 * 2**52 + 1023
_TAYLOR = tuple(1 / math.factorial(power) for power in range(13, -1, -1))


def _corner(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    """For an (array, row, column) tuple, a function from offsets to the address of that element."""
    array, row, column = cgutils.unpack_tuple(builder, value)
    array = context.make_array(kind[0])(context, builder, array)
    width = builder.extract_value(array.shape, 1)
    start = builder.gep(array.data, [builder.add(builder.mul(row, width), column)])

    def address(down: Any, across: int) -> Any:
        down = width.type(down) if isinstance(down, int) else down
        return builder.gep(start, [builder.add(builder.mul(down, width), width.type(across))])

    return address


def _spread(builder: Any, scalar: Any, vector: Any) -> Any:
    """A vector with `scalar` in every lane."""
    first = builder.insert_element(vector(None), scalar, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), vector.count)(None))


def _emit_part(builder: Any, corners: list[Any], depth: Any, rows: range, columns: range) -> None:
    """Emit the loop for as much of a tile as fits in registers; `columns.step` is the vector width."""
    out, left, right = corners
    vector = ir.VectorType(ir.DoubleType(), columns.step)

    def as_vector(address: Any) -> Any:
        return builder.bitcast(address, vector.as_pointer())

    sums = {
        (row, column): cgutils.alloca_once_value(builder, builder.load(as_vector(out(row, column)), align=8))
        for row in rows
        for column in columns
    }
    with cgutils.for_range(builder, depth) as loop:
        factors = {column: builder.load(as_vector(right(loop.index, column)), align=8) for column in columns}
        for row in rows:
            spread = _spread(builder, builder.load(left(loop.index, row)), vector)
            for column in columns:
                product = builder.fmul(spread, factors[column], flags=["contract"])
                total = builder.fsub(builder.load(sums[row, column]), product, flags=["contract"])
                builder.store(total, sums[row, column])
    for (row, column), total in sums.items():
        builder.store(builder.load(total), as_vector(out(row, column)), align=8)


def _product_of_height(height: int) -> Any:
    """`f(out, left, right, depth)` does `out -= left.T @ right` on `height` by `TILE_COLUMNS` elements.

    Each matrix is a tuple (C-contiguous float64 array, first row, first column). Nothing is bounds-checked.
    """

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        corners = [_corner(context, builder, signature.args[k], values[k]) for k in range(3)]
        wide = "+avx512f" in context.codegen().magic_tuple()[2]
        lanes, most_rows = (8, 8) if wide else (4, 4)
        span = lanes * _VECTORS_PER_ROW
        for row in range(0, height, most_rows):
            for column in range(0, TILE_COLUMNS, span):
                rows = range(row, min(row + most_rows, height))
                _emit_part(builder, corners, values[3], rows, range(column, column + span, lanes))
        return context.get_dummy_value()

    def subtract_product(_context: Any, out: Any, left: Any, right: Any, depth: Any) -> Any:
        return types.void(_CORNER, _CORNER, _CORNER, types.intp), generate

    return intrinsic(subtract_product)


def _scale_and_copy(_context: Any, out: Any, copy: Any, scale: Any) -> Any:
    """Multiply `TILE_COLUMNS` elements of `out` by `scale`, and store them in `copy` as well."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = ir.VectorType(ir.DoubleType(), TILE_COLUMNS)
        places = [_corner(context, builder, signature.args[k], values[k])(0, 0) for k in range(2)]
        row = builder.load(builder.bitcast(places[0], vector.as_pointer()), align=8)
        row = builder.fmul(row, _spread(builder, values[2], vector))
        for place in places:
            builder.store(row, builder.bitcast(place, vector.as_pointer()), align=8)
        return context.get_dummy_value()

    return types.void(_CORNER, _CORNER, types.float64), generate


_finish_row: Any = intrinsic(_scale_and_copy)
_subtract_tile = _product_of_height(TILE_ROWS)
_subtract_row = _product_of_height(1)


@njit(cache=True, error_model="numpy", fastmath={"contract"})
def kernel_block(left: np.ndarray, right: np.ndarray, first: int, least: float, out: np.ndarray) -> None:
    """Fill `out` with `-left.T @ right[:, first:]`, or, if `least` is positive, with its exponential.

    Exponents are capped at 0, and results below `least` become 0.
    """
    height, width = out.shape
    cutoff = np.log(least)
    for start in range(0, width, _COLUMNS_IN_CACHE):
        stop = min(start + _COLUMNS_IN_CACHE, width)
        for top in range(0, height, TILE_ROWS):
            for row in range(top, top + TILE_ROWS):
                values = out[row, start:stop]
                for k in range(len(values)):
                    values[k] = 0.0
            for column in range(start, stop, TILE_COLUMNS):
                _subtract_tile((out, top, column), (left, 0, top), (right, 0, first + column), len(left))
            if not least:
                continue
            for row in range(top, top + TILE_ROWS):
                values = out[row, start:stop]
                # The C library's exp is a call per element; this one vectorises.
                for k in range(len(values)):
                    exponent = min(max(values[k], cutoff), 0.0)
                    rounded = exponent * _LOG2_E + _ROUNDER
                    doublings = rounded - _ROUNDER
                    rest = exponent - doublings * _LN2_HEAD - doublings * _LN2_TAIL
                    series = 0.0
                    for term in _TAYLOR:
                        series = series * rest + term
                    power_of_two = np.int64(np.float64(rounded).view(np.int64) << 52).view(np.float64)
                    values[k] = series * power_of_two if exponent > cutoff else 0.0


@njit(cache=True, error_model="numpy", fastmath={"contract"})
def factorise(
    gram: np.ndarray, free: np.ndarray, residual: np.ndarray, ridge: float, out: np.ndarray
) -> None:
    """Write the upper Cholesky factor U of `gram[free, free] + ridge * I` to `out`.

    The two columns after it receive `U^-T residual[free]` and `U^-T 1`. `out` needs `len(free) + 2`
    rows and columns, rounded up to a multiple of `TILE_COLUMNS`. Its lower triangle is left undefined.
    """
    size = len(free)
    width = -(-(size + 2) // TILE_COLUMNS) * TILE_COLUMNS
    for row in range(width):
        target = out[row]
        for column in range(row - row % TILE_COLUMNS, row):
            target[column] = 0.0
        for column in range(max(row, size), width):
            target[column] = 0.0
        if row < size:
            source, later, entries = gram[free[row]], free[row:], target[row:]
            for k in range(len(later)):
                entries[k] = source[np.uintp(later[k])]
            target[row] += ridge
            target[size], target[size + 1] = residual[free[row]], 1.0
    # Each strip of rows is finished into packed panels of columns, then taken off the rows below.
    storage = np.empty(width * _STRIP + 8)
    aligned = storage[-np.intp(storage.ctypes.data) // 8 % 8 :]
    panels = aligned[: width * _STRIP].reshape((width // TILE_COLUMNS * _STRIP, TILE_COLUMNS))
    inverse_pivots = np.empty(size)
    for first in range(0, size, _STRIP):
        last = min(first + _STRIP, width)
        for column in range(first, width, TILE_COLUMNS):
            panel = column // TILE_COLUMNS * _STRIP
            end = min(column + TILE_COLUMNS, size)
            for top in range(first, end, TILE_ROWS):
                above, lane = top // TILE_COLUMNS * _STRIP, top % TILE_COLUMNS
                done = min(top, last) - first
                _subtract_tile((out, top, column), (panels, above, lane), (panels, panel, 0), done)
                for row in range(top, min(top + TILE_ROWS, last, size)):
                    lag = row - top
                    _subtract_row(
                        (out, row, column),
                        (panels, above + done, lane + lag),
                        (panels, panel + done, 0),
                        lag,
                    )
                    if row >= column:
                        # Rounding can push the pivot of a repeated row below the ridge.
                        out[row, row] = max(out[row, row], ridge)
                        inverse_pivots[row] = 1.0 / np.sqrt(out[row, row])
                    _finish_row((out, row, column), (panels, panel + done + lag, 0), inverse_pivots[row])
