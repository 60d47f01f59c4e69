"""The SVM solver's matrix product and exponential. Arrays are padded to whole tiles: `TILE_ROWS` by `WIDTH`."""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from credflow.kernels.vectors import (
    address,
    as_float,
    as_integer,
    broadcast,
    fill,
    has_avx512,
    intrinsic,
    kernel,
    lanewise,
    load,
    maximum,
    minimum,
    store,
    where,
)

TILE_ROWS = 8
WIDTH = 16  # lanes of every vector in the solver
# Smaller exponentials are zero, so that their products are not slow subnormal numbers.
_LEAST_EXPONENT = -650.0
_LOG2_E = 1 / math.log(2)
_LN2_HEAD, _LN2_TAIL = 6.93147180369123816490e-01, 1.90821492927058770002e-10
# Adding this rounds to an integer, and leaves the exponent field of 2**integer in the low bits.
_ROUNDER = 1.5 * 2**52 + 1023
_TAYLOR = [1 / math.factorial(power) for power in range(12, 0, -1)]


def _emit_part(builder: Any, values: Any, rows: range, columns: range) -> None:
    """Emit the loop for as much of a tile as fits in registers; `columns.step` is a register's width."""
    out, out_stride, left, row_stride, depth_stride, right, right_stride, depth = values
    vector = ir.VectorType(ir.DoubleType(), columns.step).as_pointer()

    def vector_at(matrix: Any, offset: Any, column: int) -> Any:
        return builder.bitcast(builder.gep(matrix, [builder.add(offset, depth.type(column))]), vector)

    places = {
        (row, column): vector_at(out, builder.mul(depth.type(row), out_stride), column)
        for row in rows
        for column in columns
    }
    sums = {key: cgutils.alloca_once_value(builder, builder.load(at, align=8)) for key, at in places.items()}
    starts = {row: builder.gep(left, [builder.mul(depth.type(row), row_stride)]) for row in rows}
    with cgutils.for_range(builder, depth) as loop:
        down, along = builder.mul(loop.index, right_stride), builder.mul(loop.index, depth_stride)
        factors = {column: builder.load(vector_at(right, down, column), align=8) for column in columns}
        for row in rows:
            scalar = broadcast(builder, builder.load(builder.gep(starts[row], [along])), columns.step)
            for column in columns:
                product = builder.fmul(scalar, factors[column], flags=["contract"])
                total = builder.fadd(builder.load(sums[row, column]), product, flags=["contract"])
                builder.store(total, sums[row, column])
    for key, at in places.items():
        builder.store(builder.load(sums[key]), at, align=8)


@intrinsic
def add_tile(
    _: Any,
    out: Any,
    out_stride: Any,
    left: Any,
    row_stride: Any,
    depth_stride: Any,
    right: Any,
    right_stride: Any,
    depth: Any,
) -> Any:
    """One tile of `out += left @ right`, from pointers and their strides. The sums stay in registers."""

    def generate(_context: Any, builder: Any, _: Any, values: Any) -> None:
        height, span, lanes = (TILE_ROWS, WIDTH, WIDTH) if has_avx512() else (4, 8, 8)
        for row in range(0, TILE_ROWS, height):
            for column in range(0, WIDTH, span):
                _emit_part(builder, values, range(row, row + height), range(column, column + span, lanes))

    size = types.intp
    return types.void(out, size, left, size, size, right, size, size), generate


@kernel
def multiply(left: np.ndarray, right: np.ndarray, out: np.ndarray, add: bool) -> None:
    """Set `out` to `left @ right`, or add that to it. `right` may have more rows than `left` has columns."""
    depth, width = left.shape[1], out.shape[1]
    for column in range(0, width, WIDTH):
        for row in range(0, left.shape[0], TILE_ROWS):
            tile = address(out, row * width + column)
            if not add:
                for offset in range(TILE_ROWS):
                    store(tile, offset * width, fill(0.0, WIDTH))
            add_tile(tile, width, address(left, row * depth), depth, 1, address(right, column), width, depth)


def _emit_series(builder: Any, rest: Any, square: Any) -> Any:
    """The odd and even powers apart, since one chain of twelve products would leave the CPU waiting."""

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


@kernel(fastmath={"contract"})
def exponentiate(source: np.ndarray, factor: float, less: float, out: np.ndarray) -> None:
    """`out = exp(min(factor * source, 0)) - less`. With `less` of 1 it is as accurate as `expm1`."""
    for k in range(0, source.size, WIDTH):
        exponent = minimum(maximum(factor * load(source, k, WIDTH), _LEAST_EXPONENT), 0.0)
        rounded = exponent * _LOG2_E + _ROUNDER
        doublings = rounded - _ROUNDER
        rest = exponent - doublings * _LN2_HEAD - doublings * _LN2_TAIL
        power = where(exponent > _LEAST_EXPONENT, _power_of_two(rounded, 0.0), 0.0)
        store(out, k, power * _expm1_near_zero(rest, rest * rest) + (power - less))
