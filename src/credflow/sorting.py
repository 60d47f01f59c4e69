"""A quicker argsort for long arrays. NumPy sorts integers several times as fast as it sorts their indices."""

import numpy as np

_SHORT, _AT_ONCE = 2000, 1 << 20


def sorted_with_order(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Integers or floats other than NaN in ascending order, and their positions. Ties fall in any order."""
    if len(keys) < _SHORT:
        order = np.argsort(keys)
        return keys[order], order
    # A key's leading bits and its position share one word.
    words, position_bits = _ordered_words(keys), (len(keys) - 1).bit_length()
    words -= words.min()
    words >>= max(int(words.max()).bit_length() + position_bits - 64, 0)
    words <<= position_bits
    for start in range(0, len(keys), _AT_ONCE):
        words[start : start + _AT_ONCE] |= np.arange(start, min(start + _AT_ONCE, len(keys)), dtype=np.uint64)
    words.sort()
    order = words.astype(np.uint32 if position_bits <= 32 else np.uint64)
    order &= (1 << position_bits) - 1
    words >>= position_bits
    alike = np.append(False, words[1:] == words[:-1])
    del words
    ascending = keys[order]
    if (ascending[1:] < ascending[:-1]).any():  # among keys whose leading bits are alike
        places = np.flatnonzero(alike | np.roll(alike, -1))
        mended = places[np.argsort(ascending[places])]
        ascending[places], order[places] = ascending[mended], order[mended]
    return ascending, order


def _ordered_words(keys: np.ndarray) -> np.ndarray:
    """New unsigned integers in the order of `keys`."""
    if keys.dtype.kind == "u":
        return keys.astype(np.uint64)
    words = keys.astype(np.float64 if keys.dtype.kind == "f" else np.int64).view(np.uint64)
    if keys.dtype.kind == "f":
        np.bitwise_xor(words, np.uint64(2**63 - 1), out=words, where=np.signbit(keys))
    words ^= np.uint64(2**63)
    return words
