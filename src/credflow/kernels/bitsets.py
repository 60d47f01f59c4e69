"""Sets of statements stored as little-endian bits."""

import numpy as np
from numba import njit


def as_bits(members: np.ndarray) -> np.ndarray:
    """Boolean membership, along the last axis, as bitsets."""
    return np.packbits(members, axis=-1, bitorder="little")


@njit(cache=True, nogil=True)
def first_members(bits: np.ndarray, order: np.ndarray, count: int) -> np.ndarray:
    """The first `count` items of `order` that are in the set, or all of them if it has fewer."""
    members = np.empty(count, dtype=np.int64)
    found = 0
    for item in order:
        if found == count:
            break
        members[found] = item
        found += (bits[item >> 3] >> (item & 7)) & 1
    return members[:found]
