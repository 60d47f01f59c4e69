"""Sets of parameter points as vectors of bytes, for the Gibbs sampler.

A point is one setting of the model's parameters. In a set of n bytes, point `plane * n + slot` is bit `plane` of
byte `slot`, so that one shift unpacks n points without a shuffle. If there is only one point, the set is a byte of
0 or 1.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types

from credflow.kernels.vectors import Vector, intrinsic, shuffled

# `PenaltyTable` ignores this many of a float's lowest bits, which leaves twelve significant bits.
_DROPPED_BITS = 12


class PenaltyTable(NamedTuple):
    """A lookup table: `sets[rank[table_rows(limit)]]` is the set of points whose penalty is at most `limit`."""

    rank: np.ndarray
    sets: np.ndarray


def rounded(penalties: np.ndarray) -> np.ndarray:
    """Round to the nearest float32 values that a `PenaltyTable` holds exactly."""
    words = penalties.view(np.int32) + (1 << _DROPPED_BITS - 1)
    return (words & -(1 << _DROPPED_BITS)).view(np.float32)


def penalty_table(penalties: np.ndarray) -> PenaltyTable:
    """Build the table from each point's penalty, which must be `rounded` and non-negative."""
    rows, place = np.unique_inverse((penalties.view(np.int32) >> _DROPPED_BITS) + 1)
    spans = np.diff(rows, prepend=0, append=(1 << 31 - _DROPPED_BITS) + 1)
    ranks = np.arange(len(spans), dtype=np.uint8)
    within = (place < ranks[:, None]).reshape(len(ranks), min(len(penalties), 8), -1)
    return PenaltyTable(np.repeat(ranks, spans), np.packbits(within, axis=1, bitorder="little").ravel())


@intrinsic
def table_rows(_: Any, limits: Any) -> Any:
    """Return a tuple with each limit's row in a `PenaltyTable`, which is 0 for a negative limit.

    The row is taken from the leading bits, since positive floats sort in the same order as their bits.
    """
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
    """Unpack a set into a 16-bit lane per point, with the point's bit lowest. `own_bits` removes the others."""
    slots = points.lanes
    lanes = 8 * slots if slots > 1 else 1

    def generate(_context: Any, builder: Any, _: Any, values: Any) -> Any:
        words = builder.zext(values[0], ir.VectorType(ir.IntType(16), slots))
        words = shuffled(builder, words, [lane % slots for lane in range(lanes)])
        return builder.lshr(words, _planes(16, slots, lanes))

    return Vector(types.uint16, lanes)(points), generate


@intrinsic
def own_bits(_: Any, sums: Any) -> Any:
    """Turn a weighted sum of `shifted` sets into each point's total weight of the sets that contain it.

    The unwanted higher bits of a lane equal twice the lane of the next plane, so that is subtracted. This
    also holds for sums, even where they overflow.
    """
    slots = max(sums.lanes // 8, 1)

    def generate(_context: Any, builder: Any, _: Any, values: Any) -> Any:
        places = ir.VectorType(ir.IntType(32), sums.lanes)(list(range(slots, slots + sums.lanes)))
        higher = builder.shuffle_vector(values[0], values[0].type(0), places)
        return builder.sub(values[0], builder.add(higher, higher))

    return sums(sums), generate


@intrinsic
def as_set(_: Any, mask: Any) -> Any:
    """Return the set of points at which a comparison of 32-bit numbers holds."""
    slots = max(mask.lanes // 8, 1)

    def generate(_context: Any, builder: Any, _: Any, values: Any) -> Any:
        planes = _planes(32, slots, mask.lanes)
        words = builder.select(values[0], builder.shl(planes.type(1), planes), planes.type(0))
        while (half := words.type.count // 2) >= slots:
            words = builder.or_(*(shuffled(builder, words, range(at, at + half)) for at in (0, half)))
        return builder.trunc(words, ir.VectorType(ir.IntType(8), slots))

    return Vector(types.uint8, slots)(mask), generate
