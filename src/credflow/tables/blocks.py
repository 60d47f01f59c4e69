"""Work on large text columns a block at a time, so that no step holds a second copy of them."""

from collections.abc import Iterator
from typing import TypeVar

import pandas as pd

BLOCK_ROWS = 20_000

Rows = TypeVar("Rows", pd.Series, pd.DataFrame)


def blocks(rows: Rows) -> Iterator[Rows]:
    """Yield consecutive slices of `rows`. An empty table gives one empty slice."""
    return (rows.iloc[start : start + BLOCK_ROWS] for start in range(0, max(len(rows), 1), BLOCK_ROWS))
