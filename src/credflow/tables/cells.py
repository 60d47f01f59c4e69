"""From blocks of raw cells to tidy pandas columns, of text or of categories."""

import re
import unicodedata
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from credflow.tables.rows import TEXT, Block, RawTable
from credflow.tables.threads import in_threads
from credflow.tables.writing import unguarded

_CONTROLS = "".join(map(chr, range(0x21)))
_SPACE = "[\x00-\x20\x85\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]"
_UNTIDY = f"(^|[;\r\n])'|^{_SPACE}|{_SPACE}$|[\u00a0\u0300-\u036f\u1100-\u11ff\u3099\u309a]"
_INNER_GUARD = re.compile(rb"'(?<=[;\r\n]')")


def tidy(cell: str) -> str:
    """Text in the one form in which it matches: trimmed, unguarded, with plain spaces and composed accents."""
    return unguarded(unicodedata.normalize("NFC", cell.replace("\u00a0", " ").strip().strip("\0").strip()))


def tidied(cells: pa.Array) -> pa.Array:
    """`tidy` for a column."""
    # Cheap tests find the few cells that may need work, so a tidy column is never copied.
    inner_length = pc.binary_length(pc.ascii_trim(cells, _CONTROLS))
    if pc.less(inner_length, pc.binary_length(cells)).true_count:
        cells = pc.ascii_trim_whitespace(cells)
    suspect = pc.or_(pc.invert(pc.string_is_ascii(cells)), pc.starts_with(cells, "'"))
    suspect = pc.or_(suspect, pc.less(inner_length, pc.binary_length(cells)))
    if _INNER_GUARD.search(cells.buffers()[2] or b""):
        suspect = pc.or_(suspect, pc.match_substring(cells, "'"))
    if not suspect.true_count:
        return cells
    some = pc.utf8_trim_whitespace(cells.filter(suspect))
    untidy = pc.match_substring_regex(some, _UNTIDY)
    some = pc.replace_with_mask(some, untidy, pa.array(map(tidy, some.filter(untidy).to_pylist()), TEXT))
    return pc.replace_with_mask(cells, suspect, some)


def text_series(cells: pa.Array | pa.ChunkedArray) -> Any:
    """Arrow text as the values of a pandas column, without a copy."""
    return pd.array(cells, dtype="str")


def categorical(codes: np.ndarray, distinct: pa.Array | pa.ChunkedArray) -> pd.Categorical:
    """A categorical over text that is known to be distinct."""
    # The public constructor checks that, by making a Python string of every category.
    dtype = pd.CategoricalDtype._from_fastpath(pd.Index(text_series(distinct)), ordered=False)
    return pd.Categorical.from_codes(codes, dtype=dtype, validate=False)


def _merged(parts: list[pa.DictionaryArray]) -> pd.Categorical:
    """Blocks that each have a dictionary of their own, as one categorical. Empties `parts`."""
    codes = np.empty(sum(map(len, parts)), np.int32)
    shared = pa.chunked_array([part.dictionary for part in parts], TEXT).dictionary_encode()
    recode = np.concatenate([np.empty(0, np.int32), *(chunk.indices for chunk in shared.chunks)])
    end, last = len(codes), len(recode)
    while parts:
        part = parts.pop()
        last -= len(part.dictionary)
        codes[end - len(part) : end] = recode[last:][part.indices.to_numpy()]
        end -= len(part)
    return categorical(codes, shared.chunk(0).dictionary if shared.num_chunks else pa.array([], TEXT))


def _all_among(columns: Mapping[str, pa.Array], values: Mapping[str, list[str]]) -> pa.Array | None:
    """Which rows have one of each column's `values` in every column, or None if no row has."""
    rows = None
    for name, cells in columns.items():
        for_column = [pc.equal(cells, pa.scalar(value, TEXT)) for value in values[name]]
        matching = for_column[0] if len(for_column) == 1 else pc.or_(*for_column)
        rows = matching if rows is None else pc.and_(rows, matching)
        if not rows.true_count:
            return None
    return rows


def collect(raw: RawTable, columns: Mapping[str, int], categories: Collection[str]) -> pd.DataFrame:
    """The `columns` of a table, indexed by the file's row numbers, without blank rows and repeated headers."""
    parts: dict[str, list[pa.Array]] = {name: [] for name in columns}
    # A table copied from Markdown ends in a code fence.
    skipped = [{name: ["", "```"] if at == 0 else [""] for name, at in columns.items()}]
    if len(columns) > 1:  # files joined end to end repeat their header
        names = {name: tidy(raw.header[at]) for name, at in columns.items()}
        skipped.append({name: [cell, "\ufeff" + cell] for name, cell in names.items()})

    def kept(block: Block) -> tuple[int, pa.Array | None, dict[str, pa.Array]]:
        """The block's number of rows, which of them are dropped, and the cells of the others."""
        cells = {name: tidied(block[at]) for name, at in columns.items()}
        masks = [mask for values in skipped if (mask := _all_among(cells, values)) is not None]
        size, drop = len(next(iter(cells.values()))), pc.or_(masks[0], masks[-1]) if masks else None
        for name, column in cells.items():
            column = column if drop is None else column.filter(pc.invert(drop))
            cells[name] = column.dictionary_encode() if name in categories else column
        return size, drop, cells

    rows, dropped = 0, []
    for size, drop, cells in in_threads(kept, raw.blocks):
        if drop is not None:
            dropped.append(rows + pc.indices_nonzero(drop).to_numpy().astype(np.int64))
        for name, column in cells.items():
            parts[name].append(column)
        rows += size
    index = pd.RangeIndex(raw.first_row, raw.first_row + rows)
    table = {
        name: _merged(arrays) if name in categories else text_series(pa.chunked_array(arrays, TEXT))
        for name, arrays in parts.items()
    }
    pa.default_memory_pool().release_unused()
    return pd.DataFrame(table, index.delete(np.concatenate(dropped)) if dropped else index, copy=False)
