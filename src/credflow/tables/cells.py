"""Tidy the cells of a raw table, drop the rows that hold no data, and make pandas columns of the rest."""

import re
import unicodedata
from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from credflow.tables.rows import TEXT, RawTable
from credflow.tables.threads import in_threads
from credflow.tables.typed import as_text
from credflow.tables.writing import unguarded

_SPACE = "[\x00-\x20\x85\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]"
# This matches every cell that `tidy` may change.
_UNTIDY = f"(^|[;\r\n])'|^{_SPACE}|{_SPACE}$|[\u00a0\u0300-\u036f\u1100-\u11ff\u3099\u309a]"
# Each is the number of a row below the header, a column's name, and the cell that shows the row to be a heading.
_SURVEY_HEADINGS = {
    (1, "ResponseId", "Response ID"),
    (1, "StartDate", "Start Date"),
    (1, "Collector ID", ""),
}


def tidy(cell: str) -> str:
    """Return text trimmed, with plain spaces and composed accents, and without our guards against formulas."""
    return unguarded(unicodedata.normalize("NFC", cell.replace("\u00a0", " ").strip().strip("\0").strip()))


def tidied(cells: pa.Array) -> pa.Array:
    """Apply `tidy` to each cell of a column."""
    if not pc.match_substring_regex(cells, _UNTIDY).true_count:
        return cells
    # Arrow trims the spaces, which leaves few cells for Python.
    cells = pc.utf8_trim_whitespace(cells)
    untidy = pc.match_substring_regex(cells, _UNTIDY)
    return pc.replace_with_mask(cells, untidy, pa.array(map(tidy, cells.filter(untidy).to_pylist()), TEXT))


def categorical(codes: np.ndarray, distinct: pa.Array | pa.ChunkedArray) -> pd.Categorical:
    """Return the categorical that has these `codes` into the `distinct` texts."""
    return pd.Categorical.from_codes(codes, pd.Index(pd.array(distinct, dtype="str")), validate=False)


def _rows_with(columns: Mapping[str, pa.ChunkedArray], values: Mapping[str, list[str]]) -> np.ndarray:
    """Return a mask of the rows in which every column has one of its `values`."""
    rows = np.True_
    for name, cells in columns.items():
        rows = rows & np.any([pc.equal(cells, value).to_numpy() for value in values[name]], axis=0)
        if not rows.any():
            break
    return np.asarray(rows)


def _survey_header_rows(raw: RawTable) -> int:
    """Count the further header rows that Qualtrics and SurveyMonkey write below the column names."""
    count = 0
    for name, column in zip(raw.header, raw.columns, strict=True):
        for row, cell in enumerate(as_text(column[:2]).to_pylist(), 1):
            if re.match(r"""\{["']ImportId["']:""", cell) or (row, name.strip(), cell) in _SURVEY_HEADINGS:
                count = max(count, row)
    return count


def collect(raw: RawTable, positions: Mapping[str, int], categories: Collection[str]) -> pd.DataFrame:
    """Return the columns at `positions`, without blank rows and further headers, indexed by row in the file."""
    columns = {
        name: pa.chunked_array(list(in_threads(tidied, as_text(raw.columns[at]).chunks)), TEXT)
        for name, at in positions.items()
    }
    # A table that was copied from Markdown ends in a code fence.
    dropped = _rows_with(columns, {name: ["", "```"] if at == 0 else [""] for name, at in positions.items()})
    if len(columns) > 1:  # Files that were joined end to end repeat their header.
        names = {name: tidy(raw.header[at]) for name, at in positions.items()}
        dropped |= _rows_with(columns, {name: [cell, "\ufeff" + cell] for name, cell in names.items()})
    dropped[: _survey_header_rows(raw)] = True
    index = pd.RangeIndex(raw.first_row, raw.first_row + len(dropped))

    def finished(name: str) -> pd.api.extensions.ExtensionArray:
        cells = columns[name].filter(~dropped) if dropped.any() else columns[name]
        if name not in categories:
            return pd.array(cells, dtype="str")
        if not len(cells):
            return pd.Categorical(pd.array(cells, dtype="str"))
        coded = cells.dictionary_encode().combine_chunks()
        return categorical(coded.indices.to_numpy(), coded.dictionary)

    table = dict(zip(columns, in_threads(finished, columns), strict=True))
    return pd.DataFrame(table, index[~dropped] if dropped.any() else index, copy=False)
