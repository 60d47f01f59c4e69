"""The SVM solver's matrix product. Arrays are padded to whole tiles: `TILE_ROWS` by `WIDTH`."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from credflow.kernels.vectors import broadcast, has_avx512, intrinsic

TILE_ROWS = 8
WIDTH = 16  # lanes of every vector in the solver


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
    """Compute one tile of `out += left @ right`, from pointers and strides, keeping the sums in registers."""

    def generate(_context: Any, builder: Any, _: Any, values: Any) -> None:
        height, span, lanes = (TILE_ROWS, WIDTH, WIDTH) if has_avx512() else (4, 8, 8)
        for row in range(0, TILE_ROWS, height):
            for column in range(0, WIDTH, span):
                _emit_part(builder, values, range(row, row + height), range(column, column + span, lanes))

    size = types.intp
    return types.void(out, size, left, size, size, right, size, size), generate
