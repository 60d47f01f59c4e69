"""Write files atomically, and write CSV in which a spreadsheet runs no text as a formula."""

import codecs
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from credflow.errors import InputError
from credflow.tables.rows import TEXT
from credflow.tables.threads import in_threads

# A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. One that splits on
# semicolons alone ignores our quotes, so it also starts a cell after each semicolon and line break.
# Text that already has apostrophes there gets one more, so that reading can always take one off.
_CELL_START, _FORMULA = r"(^|[;\r\n])", r"'*[=+\-@]"
_SIGNED_NUMBER = r"[+-](\d+\.?\d*|\.\d+)([eE][+-]?\d+)?"
_UNGUARDED = re.compile(rf"{_CELL_START}(?={_FORMULA})(?!{_SIGNED_NUMBER}(?:\Z|[;\r\n]))", re.ASCII)
_GUARDED = re.compile(f"{_CELL_START}'(?={_FORMULA})")
# Spreadsheets may split on any of these at once.
_NEEDS_QUOTES = '[,;\t"\r\n]'
ROWS_AT_ONCE = 20_000


def unguarded(text: str) -> str:
    """Return text without the apostrophes that `write_sheet` puts before formulas."""
    return _GUARDED.sub(r"\1", text)


def _joined(parts: list[Any], separator: str) -> pa.Array:
    parts = [pa.scalar(part, TEXT) if isinstance(part, str) else part for part in [*parts, separator]]
    return pc.binary_join_element_wise(*parts)


def _csv_cells(column: pd.Series) -> tuple[pa.Array, np.ndarray]:
    """Return a column as it is written, and a mask of the cells that got an apostrophe."""
    if column.dtype == "category" and len(column.cat.categories) < len(column):
        cells, is_guarded = _csv_cells(pd.Series([*column.cat.categories.astype("str"), ""], dtype="str"))
        codes = column.array.codes.astype(np.int64) % len(cells)
        return cells.take(codes), is_guarded[codes]
    is_guarded = np.zeros(len(column), bool)
    is_number = column.dtype.kind in "iuf"
    values = pa.array(column if is_number else column.astype("str"), from_pandas=True)
    cells = (
        (values.combine_chunks() if isinstance(values, pa.ChunkedArray) else values).cast(TEXT).fill_null("")
    )
    if is_number:
        return cells, is_guarded
    cells = pc.utf8_ltrim_whitespace(cells)
    suspect = pc.match_substring_regex(cells, _CELL_START + _FORMULA)
    guarded = [_UNGUARDED.subn(r"\1'", cell) for cell in cells.filter(suspect).to_pylist()]
    cells = pc.replace_with_mask(cells, suspect, pa.array([cell for cell, _ in guarded], TEXT))
    quoted = pc.match_substring_regex(cells, _NEEDS_QUOTES)
    if quoted.true_count:
        cells = pc.if_else(quoted, _joined(['"', pc.replace_substring(cells, '"', '""'), '"'], ""), cells)
    is_guarded[np.flatnonzero(suspect)] = [count > 0 for _, count in guarded]
    return cells, is_guarded


def _csv_lines(rows: pd.DataFrame) -> tuple[bytes, int]:
    """Return some rows as they are written, and the number of cells that got an apostrophe."""
    cells, guarded = zip(*(_csv_cells(column) for _, column in rows.items()), strict=True)
    lines = _joined([_joined(list(cells), ","), "\n"], "")
    size = pc.sum(pc.binary_length(lines)).as_py()
    return lines.buffers()[2][:size].to_pybytes(), int(np.count_nonzero(guarded))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to, which then takes the place of `path` in one step that survives a crash."""
    draft = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        draft.replace(path)
        if os.name == "posix":
            folder = os.open(path.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        draft.unlink(missing_ok=True)


def write_sheet(frame: pd.DataFrame, path: Path | str) -> int:
    """Write `frame`, without its index, as CSV that `read_table` reads back to the same text.

    Returns:
        How many cells got an apostrophe, so that a spreadsheet does not run them as formulas.
    """
    chunks, guarded = [], 0
    parts = (frame.iloc[start : start + ROWS_AT_ONCE] for start in range(0, len(frame), ROWS_AT_ONCE))
    for lines, count in in_threads(_csv_lines, parts):
        chunks.append(lines)
        guarded += count
    names, in_header = _csv_cells(frame.columns.to_series().astype("str"))
    first, *others = names.to_pylist()
    # A quoted name tells the reader that a cell of several lines is meant as one.
    if sum(chunk.count(b"\n") + chunk.count(b"\r") for chunk in chunks) > len(frame) and '"' not in first:
        first = f'"{first}"'
    chunks.insert(0, (",".join([first, *others]) + "\n").encode())
    with replacing(Path(path)) as draft, draft.open("wb") as file:
        # Excel needs a byte-order mark to see UTF-8; plain ASCII is kinder to scripts without one.
        file.write(b"" if all(map(bytes.isascii, chunks)) else codecs.BOM_UTF8)
        file.writelines(chunks)
    return guarded + int(in_header.sum())


def write_json(content: dict[str, Any], path: Path | str) -> None:
    """Write strict JSON in one step."""
    with replacing(Path(path)) as draft:
        draft.write_text(json.dumps(content, indent=1, allow_nan=False) + "\n", encoding="utf-8")
