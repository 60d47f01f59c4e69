"""Sequential minimal optimisation for the SVM dual, in the terms of `svm_dual`."""

from typing import Any

import numpy as np
from numba import types

from credflow.kernels.svm_dual import FAR, HIGH, LOW
from credflow.kernels.svm_tiles import WIDTH
from credflow.kernels.vectors import (
    address,
    as_float,
    as_integer,
    fill,
    greatest,
    intrinsic,
    kernel,
    lanewise,
    load,
    maximum,
    minimum,
    prefetch,
    store,
    where,
)

MAX_ROWS = 2**15  # a row's number is an int16
_ROW_BITS = MAX_ROWS - 1
_AHEAD = 128  # elements; a newly chosen row of the matrix is seldom in the cache


@intrinsic
def _tagged(_: Any, values: Any, rows: Any) -> Any:
    """Put `rows` in the lowest bits of `values`, so that one maximum yields both a value and its row.

    A row of -1 sets every bit. That is a NaN, which `maximum` passes over as its first operand.
    """

    def generate(_context: Any, builder: Any, _: Any, operands: Any) -> Any:
        words = as_integer(builder, operands[0])
        cleared = builder.and_(words, words.type(~_ROW_BITS))
        return as_float(builder, builder.or_(cleared, builder.sext(operands[1], words.type)))

    return values(values, rows), generate


@intrinsic
def _row_of(_: Any, tagged: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, operands: Any) -> Any:
        word = context.get_value_type(types.int64)
        return builder.and_(builder.bitcast(operands[0], word), word(_ROW_BITS))

    return types.int64(tagged), generate


def _emit_quotient(builder: Any, top: Any, bottom: Any) -> Any:
    difference = builder.sub(as_integer(builder, top), as_integer(builder, bottom))
    return as_float(builder, builder.add(difference, as_integer(builder, top.type(1.0))))


# Subtracting the bits of positive floats divides them to within an eighth, which is enough to choose a pair.
_rough_quotient = lanewise(_emit_quotient)


@kernel(fastmath={"contract"})
def smo(
    gram: np.ndarray, dual: np.ndarray, work: np.ndarray, ridge: float, tolerance: float, steps: int
) -> int:
    """Take up to `steps` steps on pairs chosen with second-order information (Fan et al. 2005).

    Returns the steps left when the gap fell below `tolerance`, or -1. `work` has two int16 for each row.
    """
    n, stride = dual.shape[1], gram.shape[1]
    coef, residual = address(dual, 0), address(dual, n)
    low, high = address(dual, LOW * n), address(dual, HIGH * n)
    can_rise, can_fall = address(work, 0), address(work, n)  # a row's number if it can, else -1
    for row in range(n):
        can_rise[row], can_fall[row] = row | -(coef[row] >= high[row]), row | -(coef[row] <= low[row])
    i = j = 0
    step = 0.0
    while True:
        row_i, row_j = address(gram, i * stride), address(gram, j * stride)
        best, length = fill(-FAR, WIDTH), fill(step, WIDTH)
        for k in range(0, n, WIDTH):
            values = (
                load(residual, k, WIDTH) - length * load(row_i, k, WIDTH) + length * load(row_j, k, WIDTH)
            )
            prefetch(row_j, k + _AHEAD)
            prefetch(row_j, k + _AHEAD + WIDTH // 2)
            store(residual, k, values)
            best = maximum(_tagged(values, load(can_rise, k, WIDTH)), best)
        top = greatest(best)
        if top == -FAR:
            return steps
        i = _row_of(top)
        top, row_i, best = residual[i], address(gram, i * stride), fill(0.0, WIDTH)
        for k in range(0, n, WIDTH):
            prefetch(row_i, k + _AHEAD)
            prefetch(row_i, k + _AHEAD + WIDTH // 2)
            slope = top - load(residual, k, WIDTH)
            gain = _rough_quotient(slope * slope, fill(ridge, WIDTH) - load(row_i, k, WIDTH))
            best = maximum(_tagged(where(slope > tolerance, gain, 0.0), load(can_fall, k, WIDTH)), best)
        most = greatest(best)
        if most < 1 / FAR:
            return steps
        if steps == 0:
            return -1
        j = _row_of(most)
        room_i, room_j = high[i] - coef[i], coef[j] - low[j]
        step = minimum((top - residual[j]) / (ridge - 2.0 * row_i[j]), minimum(room_i, room_j))
        coef[i] = high[i] if step == room_i else minimum(coef[i] + step, high[i])
        coef[j] = low[j] if step == room_j else maximum(coef[j] - step, low[j])
        can_rise[i], can_fall[i] = i | -(coef[i] >= high[i]), i | -(coef[i] <= low[i])
        can_rise[j], can_fall[j] = j | -(coef[j] >= high[j]), j | -(coef[j] <= low[j])
        steps -= 1
