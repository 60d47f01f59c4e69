"""Sets of parameter points as vectors of bytes, for the Gibbs sampler.

With n bytes, point `plane * n + slot` is bit `plane` of byte `slot`. So one shift yields a whole register of
lanes, with no shuffle. A lone point is a byte of 0 or 1.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types

from credflow.kernels.vectors import Vector, intrinsic, shuffled

# A float's last bits that `PenaltyTable` ignores. Twelve significant bits remain.
_DROPPED_BITS = 12


class PenaltyTable(NamedTuple):
    """For any limit, the set of points whose penalty is within it: `sets[rank[table_rows(limit)]]`."""

    rank: np.ndarray
    sets: np.ndarray


def rounded(penalties: np.ndarray) -> np.ndarray:
    """The nearest float32 values that a `PenaltyTable` holds exactly."""
    words = penalties.view(np.int32) + (1 << _DROPPED_BITS - 1)
    return (words & -(1 << _DROPPED_BITS)).view(np.float32)


def penalty_table(penalties: np.ndarray) -> PenaltyTable:
    """For a `rounded`, non-negative penalty at each point."""
    rows, place = np.unique_inverse((penalties.view(np.int32) >> _DROPPED_BITS) + 1)
    spans = np.diff(rows, prepend=0, append=(1 << 31 - _DROPPED_BITS) + 1)
    ranks = np.arange(len(spans), dtype=np.uint8)
    within = (place < ranks[:, None]).reshape(len(ranks), min(len(penalties), 8), -1)
    return PenaltyTable(np.repeat(ranks, spans), np.packbits(within, axis=1, bitorder="little").ravel())


@intrinsic
def table_rows(_: Any, limits: Any) -> Any:
    """A tuple with the row for each lane. The bits of positive floats are in their order; negative ones get 0."""
    rows = types.UniTuple(types.uint32, limits.lanes)

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        kind = ir.VectorType(ir.IntType(32), limits.lanes)
        words = builder.add(builder.ashr(builder.bitcast(values[0], kind), kind(_DROPPED_BITS)), kind(1))
        words = builder.select(builder.icmp_signed(">", words, kind(0)), words, kind(0))
        lanes = [builder.extract_element(words, kind.element(lane)) for lane in range(limits.lanes)]
        return context.make_tuple(builder, rows, lanes)

    return rows(limits), generate


def _planes(width: int, slots: int, lanes: int) -> Any:
    return ir.VectorType(ir.IntType(width), lanes)([lane // slots for lane in range(lanes)])


@intrinsic
def shifted(_: Any, points: Any) -> Any:
    """A 16-bit lane for each point, with the point's bit lowest. `own_bits` removes the higher ones."""
    slots = points.lanes
    lanes = 8 * slots if slots > 1 else 1

    def generate(_context: Any, builder: Any, _: Any, values: Any) -> Any:
        words = builder.zext(values[0], ir.VectorType(ir.IntType(16), slots))
        words = shuffled(builder, words, [lane % slots for lane in range(lanes)])
        return builder.lshr(words, _planes(16, slots, lanes))

    return Vector(types.uint16, lanes)(points), generate


@intrinsic
def own_bits(_: Any, sums: Any) -> Any:
    """From a weighted sum of `shifted` sets, each point's sum of the weights of the sets that hold it.

    The higher bits are twice the next plane's lane. That holds for sums too, even where they overflow.
    """
    slots = max(sums.lanes // 8, 1)

    def generate(_context: Any, builder: Any, _: Any, values: Any) -> Any:
        places = ir.VectorType(ir.IntType(32), sums.lanes)(list(range(slots, slots + sums.lanes)))
        higher = builder.shuffle_vector(values[0], values[0].type(0), places)
        return builder.sub(values[0], builder.add(higher, higher))

    return sums(sums), generate


@intrinsic
def as_set(_: Any, mask: Any) -> Any:
    """The points at which a comparison of 32-bit numbers holds."""
    slots = max(mask.lanes // 8, 1)

    def generate(_context: Any, builder: Any, _: Any, values: Any) -> Any:
        planes = _planes(32, slots, mask.lanes)
        words = builder.select(values[0], builder.shl(planes.type(1), planes), planes.type(0))
        while (half := words.type.count // 2) >= slots:
            words = builder.or_(*(shuffled(builder, words, range(at, at + half)) for at in (0, half)))
        return builder.trunc(words, ir.VectorType(ir.IntType(8), slots))

    return Vector(types.uint8, slots)(mask), generate
