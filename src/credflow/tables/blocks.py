"""Work on large text columns a block at a time, so that no step holds a second copy of them."""

from collections.abc import Iterator
from typing import TypeVar

import numpy as np
import pandas as pd

BLOCK_ROWS = 20_000

Rows = TypeVar("Rows", pd.Series, pd.DataFrame)


def blocks(rows: Rows) -> Iterator[Rows]:
    """Yield consecutive slices of `rows`. An empty table gives one empty slice."""
    return (rows.iloc[start : start + BLOCK_ROWS] for start in range(0, max(len(rows), 1), BLOCK_ROWS))


def _plain(column: pd.Series) -> pd.Series:
    """Return a categorical as its values, since pandas would hash all its categories for each block."""
    if not isinstance(column.dtype, pd.CategoricalDtype):
        return column
    return pd.Series(column.cat.categories.array.take(column.array.codes, allow_fill=True), column.index)


def row_hashes(rows: Rows) -> np.ndarray:
    """Return a 64-bit hash of each row's content. Audit folders of version 1 store checksums of these values."""
    plain = (
        _plain(block) if block.ndim == 1 else pd.DataFrame({name: _plain(block[name]) for name in block})
        for block in blocks(rows)
    )
    return np.concatenate(
        [pd.util.hash_pandas_object(block, index=False, categorize=False) for block in plain]
    )
