"""Hash text and whole tables. Audit folders store these hashes, so their values must never change.

A text is cut into words of eight bytes. Each word is mixed with the number of bytes from its start to the end of
the text, and the results are summed. This works on Arrow's buffers, where pandas' hashes need Python strings.
"""

import hashlib
from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa

from credflow.tables.rows import TEXT
from credflow.tables.threads import in_threads

BYTES_AT_ONCE, ROWS_AT_ONCE = 1 << 19, 1 << 16
_STEP = np.uint64(0x9E3779B97F4A7C15)
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)


def _mixed(words: np.ndarray) -> np.ndarray:
    """Apply SplitMix64's finaliser in place, and return `words`."""
    words ^= words >> 30
    words *= 0xBF58476D1CE4E5B9
    words ^= words >> 27
    words *= 0x94D049BB133111EB
    words ^= words >> 31
    return words


def _blocks(texts: pa.Array | pa.ChunkedArray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield a few texts at a time, as a buffer of bytes and the offsets of the texts in it."""
    for chunk in texts.chunks if isinstance(texts, pa.ChunkedArray) else [texts]:
        _, offset_buffer, data = (chunk := chunk.fill_null("")).buffers()
        offsets = np.frombuffer(offset_buffer or bytes(8), np.int64)[chunk.offset :][: len(chunk) + 1]
        while len(offsets) > 1:
            rows = np.searchsorted(offsets[1 : ROWS_AT_ONCE + 1], offsets[0] + BYTES_AT_ONCE) or 1
            yield np.frombuffer(data, np.uint8), offsets[: rows + 1]
            offsets = offsets[rows:]


def _block_hashes(block: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
    data, offsets = block
    padded = np.concatenate([data[offsets[0] : offsets[-1]], np.zeros(8, np.uint8)])
    word_at = np.ndarray(len(padded) - 7, "<u8", padded, strides=1)
    starts, lengths = offsets[:-1] - offsets[0], np.diff(offsets)
    counts = np.maximum((lengths + 7) >> 3, 1)
    firsts = np.cumsum(counts) - counts
    # Within a text, a word's offset rises by 8 and the bytes left fall by 8, so both follow from one ramp.
    ramp = np.arange(0, 8 * (firsts[-1] + counts[-1]), 8)
    words = word_at[np.repeat(starts - 8 * firsts, counts) + ramp]
    words[firsts + counts - 1] &= _FIRST_BYTES[lengths - 8 * (counts - 1)]
    left = np.repeat(lengths + 8 * firsts, counts) - ramp
    return np.add.reduceat(_mixed(words + left.view(np.uint64) * _STEP), firsts)


def text_hashes(texts: pd.Series | pd.Index) -> np.ndarray:
    """Return a 64-bit hash of each text. A missing text counts as empty."""
    if isinstance(texts.dtype, pd.CategoricalDtype):
        return np.append(text_hashes(texts.array.categories), np.uint64(0))[texts.array.codes]
    hashes, done = np.empty(len(texts), np.uint64), 0
    for some in in_threads(_block_hashes, _blocks(pa.array(texts.astype("str").array, TEXT))):
        hashes[done : done + len(some)] = some
        done += len(some)
    return hashes


def _cell_hashes(column: pd.Series) -> np.ndarray:
    if column.dtype.kind not in "fb":
        return text_hashes(column)
    # Adding zero turns -0.0 into 0.0.
    values = column.to_numpy(np.float64, na_value=np.nan) + 0.0
    return np.where(np.isnan(values), np.nan, values).view(np.uint64)


def content_checksum(table: pd.DataFrame, count_repeats: bool = False) -> str:
    """Return a checksum that ignores the order of rows and columns, and whether text is held as categories.

    Whole numbers count as their text. Repeated rows count once, unless `count_repeats`.
    """
    names = sorted(table.columns, key=str)
    rows = np.full(len(table), _STEP)
    for name in names:
        rows ^= _cell_hashes(table[name])
        for start in range(0, len(rows), ROWS_AT_ONCE):
            _mixed(rows[start : start + ROWS_AT_ONCE])
    rows.sort()
    if not count_repeats and len(rows):
        rows = rows[np.append(True, rows[1:] != rows[:-1])]
    checksum = hashlib.sha256("\0".join(map(str, names)).encode())
    checksum.update(rows.astype("<u8", copy=False).data)
    return checksum.hexdigest()
