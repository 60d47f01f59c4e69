"""Sets of statements stored as little-endian bits."""

import numpy as np

from credflow.kernels.light import kernel


def as_bits(members: np.ndarray) -> np.ndarray:
    """Pack the booleans along the last axis into bitsets."""
    return np.packbits(members, axis=-1, bitorder="little")


def first_members(bits: np.ndarray, order: np.ndarray, count: int) -> np.ndarray:
    """Return the first `count` items of `order` that are in the set, or all of them if it has fewer."""
    members = np.empty(count, dtype=np.int64)
    return members[: _fill_members(bits, order, members)]


@kernel
def _fill_members(bits: np.ndarray, order: np.ndarray, members: np.ndarray) -> int:
    found = place = 0
    while (found < len(members)) & (place < len(order)):
        item = members[np.uint64(found)] = order[np.uint64(place)]
        found += (bits[np.uint64(item >> 3)] >> (item & 7)) & 1
        place += 1
    return found
