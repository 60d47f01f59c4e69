"""Encode ids as small integers that do not depend on the order of the rows, without many large copies."""

import numpy as np
import pandas as pd

from credflow.tables.checksums import text_hashes

BLANK = -1


def _blank_as_missing(column: pd.Series) -> pd.Series:
    if pd.api.types.is_numeric_dtype(column) or not (empty := column == "").any():
        return column
    return column.mask(empty)


def id_codes(column: pd.Series) -> tuple[np.ndarray, pd.Index]:
    """Return each row's position among the sorted ids, or BLANK where it has none, and those ids."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes, names = column.array.codes, column.array.categories
        used = np.zeros(len(names) + 1, dtype=bool)
        used[codes] = True
        positions = np.full(len(used), BLANK, dtype=np.int32)
        positions[:-1][used[:-1]], ids = id_codes(pd.Series(names[used[:-1]]))
        return positions[codes], ids
    codes, ids = pd.factorize(_blank_as_missing(column), sort=True)
    return codes.astype(np.int32), ids


def content_codes(column: pd.Series) -> np.ndarray:
    """Return a code for each row's content, or BLANK. It sorts hashes, which is far faster than sorting text."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return np.append(content_codes(pd.Series(column.array.categories)), np.int32(BLANK))[
            column.array.codes
        ]
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iu":
        return dense_ranks(column.to_numpy())
    hashes = text_hashes(column.astype(str))
    blank = hashes == 0
    codes = dense_ranks(hashes)
    codes[blank] = BLANK
    return codes


def dense_ranks(keys: np.ndarray) -> np.ndarray:
    """Return each key's position among the sorted distinct keys."""
    order = np.argsort(keys)
    ascending = _opens_run(keys[order]).astype(np.int32)
    np.cumsum(ascending, out=ascending)
    ranks = np.empty_like(ascending)
    ranks[order] = ascending
    ranks -= 1
    return ranks


def pair_keys(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Return one integer for each pair of codes, which sorts by the first code and then by the second."""
    keys = first.astype(np.int64)
    keys <<= 32
    keys |= second
    return keys


def distinct_pairs(first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the pairs of codes, sorted and without repeats."""
    keys = pair_keys(first, second)
    keys.sort()
    distinct = _opens_run(keys)
    second = keys.astype(np.int32)[distinct]
    keys >>= 32
    return keys.astype(np.int32)[distinct], second


def _opens_run(keys: np.ndarray) -> np.ndarray:
    opens = np.ones(len(keys), dtype=bool)
    np.not_equal(keys[1:], keys[:-1], out=opens[1:])
    return opens


def group_sum(group: np.ndarray, values: np.ndarray | float, size: int) -> np.ndarray:
    """Sum the values by group, as `np.bincount` does, but without 64-bit copies of the whole arguments."""
    values = np.asarray(values)
    total = np.zeros(size)
    step = max(size, 1 << 20)
    for start in range(0, len(group), step):
        rows = slice(start, start + step)
        total += np.bincount(group[rows], values[rows] if values.ndim else None, size)
    return total if values.ndim else total * values
