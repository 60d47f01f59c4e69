"""Ids as small integers that do not depend on the order of the rows, made with few large copies."""

import numpy as np
import pandas as pd

from credflow.tables.checksums import text_hashes

BLANK = -1


def _blank_as_missing(column: pd.Series) -> pd.Series:
    if pd.api.types.is_numeric_dtype(column) or not (empty := column == "").any():
        return column
    return column.mask(empty)


def id_codes(column: pd.Series) -> tuple[np.ndarray, pd.Index]:
    """Each row's position among the sorted ids, or BLANK, and those ids."""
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
    """A number for each row's content, or BLANK. Where the ids are not needed, hashes sort far faster than text."""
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
    """Each key's position among the sorted distinct keys."""
    order = np.argsort(keys)
    ascending = _opens_run(keys[order]).astype(np.int32)
    np.cumsum(ascending, out=ascending)
    ranks = np.empty_like(ascending)
    ranks[order] = ascending
    ranks -= 1
    return ranks


def pair_keys(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """One integer for each pair of codes, ordered by the first and then the second."""
    keys = first.astype(np.int64)
    keys <<= 32
    keys |= second
    return keys


def distinct_pairs(first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The pairs of codes, sorted and without repeats."""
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
    """`np.bincount`, without its 64-bit copies of both arguments."""
    values = np.asarray(values)
    total = np.zeros(size)
    step = max(size, 1 << 20)
    for start in range(0, len(group), step):
        rows = slice(start, start + step)
        total += np.bincount(group[rows], values[rows] if values.ndim else None, size)
    return total if values.ndim else total * values
