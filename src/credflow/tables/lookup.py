"""Find and take rows of text columns, without pandas making a Python string of every cell."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from credflow.tables.rows import TEXT


def _as_text(values: Sequence[str] | pd.Series | pd.Index) -> pa.ChunkedArray:
    arrow = pa.array(pd.array(values, dtype="str"))
    return pa.chunked_array(getattr(arrow, "chunks", [arrow]), arrow.type).cast(TEXT)


def positions_in(names: pd.Index, ids: Sequence[str] | pd.Series | pd.Index) -> np.ndarray:
    """Return the position of each of `ids` among the distinct `names`, or -1."""
    known, wanted, kept = _as_text(names), _as_text(ids), np.arange(len(names))
    if known.equals(wanted):
        return kept
    if 2 * len(wanted) < len(known):  # The smaller side is quicker to hash.
        among = pc.is_in(known, wanted)
        known, kept = known.filter(among), np.flatnonzero(among)
    return np.append(kept, -1)[pc.index_in(wanted, known).fill_null(-1).to_numpy()]


def is_filled(column: pd.Series) -> np.ndarray:
    """Return a mask of the cells that are not the empty string."""
    return (column != "").to_numpy(bool, na_value=True)


def cells_at(column: pd.Series, rows: np.ndarray) -> pd.Series:
    """Return the cells at the ascending positions `rows`. A categorical keeps only the categories in use."""
    chosen = np.zeros(len(column), dtype=bool)
    chosen[rows] = True
    cells = column[chosen]
    return cells.cat.remove_unused_categories() if cells.dtype == "category" else cells
