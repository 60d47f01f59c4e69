"""Finding and taking rows of text columns. pandas would make Python strings of them all, or copy them whole."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from credflow.tables.cells import categorical
from credflow.tables.rows import TEXT


def _as_text(values: Sequence[str] | pd.Series | pd.Index) -> pa.ChunkedArray:
    arrow = pa.array(pd.array(values, dtype="str"))
    return pa.chunked_array(getattr(arrow, "chunks", [arrow]), arrow.type).cast(TEXT)


def positions_in(names: pd.Index, ids: Sequence[str] | pd.Series | pd.Index) -> np.ndarray:
    """The position of each of `ids` among the distinct `names`, or -1."""
    known, wanted, kept = _as_text(names), _as_text(ids), np.arange(len(names))
    if known.equals(wanted):
        return kept
    if 2 * len(wanted) < len(known):  # the smaller side is quicker to hash
        among = pc.is_in(known, wanted)
        known, kept = known.filter(among), np.flatnonzero(among)
    return np.append(kept, -1)[pc.index_in(wanted, known).fill_null(-1).to_numpy()]


def is_filled(column: pd.Series) -> np.ndarray:
    """`column != ""`. Of a categorical, pandas would hash every category."""
    if column.dtype != "category":
        return (column != "").to_numpy(bool, na_value=True)
    return np.append(column.cat.categories != "", True)[column.array.codes]


def cells_at(column: pd.Series, rows: np.ndarray) -> pd.Series:
    """`column.iloc[rows]` for ascending `rows`. Of a categorical of text, only the categories in use are kept."""
    chosen = np.zeros(len(column), dtype=bool)
    chosen[rows] = True
    cells = column[chosen]
    if cells.dtype != "category" or cells.cat.categories.dtype != "str":
        return cells
    codes, names = cells.array.codes, cells.cat.categories
    used = np.zeros(len(names) + 1, dtype=bool)
    used[codes] = True
    renumbered = np.append(np.cumsum(used[:-1]) - 1, -1)[codes]
    return pd.Series(categorical(renumbered, _as_text(names).filter(used[:-1])), cells.index, name=cells.name)
