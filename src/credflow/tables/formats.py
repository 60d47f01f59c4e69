"""File formats, each read into columns of text indexed by the file's row numbers."""

import bz2
import csv
import gzip
import io
import json
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime, time
from itertools import chain, islice
from operator import itemgetter
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from credflow.errors import InputError
from credflow.tables.header import HEADER_SEARCH_ROWS, Wanted

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
DELIMITERS = ",;\t|"
# What spreadsheets and editors write. Look-alike code pages cannot be told apart in a short table.
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1251", "cp932", "gb18030", "cp949"),
)
# Few enough that a block's rows are gone before the garbage collector comes to look at them.
BLOCK_ROWS = 300
# Blocks are merged on the way, since thousands of small chunks would slow every later step.
BLOCKS_PER_CHUNK = 100
SNIFFED_CHARACTERS = 8_000


def _unzip(data: bytes) -> bytes:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        files = [name for name in archive.namelist() if not name.endswith("/") and "__MACOSX" not in name]
        if len(files) != 1:
            raise zipfile.BadZipFile(f"it holds {len(files)} files, not one table")
        return archive.read(files[0])


DECOMPRESSORS: dict[str, Callable[[bytes], bytes]] = {
    ".gz": gzip.decompress,
    ".bz2": bz2.decompress,
    ".xz": lzma.decompress,
    ".zip": _unzip,
    ".zst": lambda data: pa.input_stream(pa.py_buffer(data), compression="zstd").read(),
}


def read_cells(wanted: Wanted, encoding: str | None) -> pd.DataFrame:
    """The wanted columns of a file, whose format is told by its name."""
    path = wanted.path
    suffix = path.suffix.lower()
    try:
        data = path.read_bytes()
        if suffix in DECOMPRESSORS:
            data, suffix = DECOMPRESSORS[suffix](data), path.with_suffix("").suffix.lower()
    except (OSError, EOFError, ValueError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from error
    if suffix in (".parquet", ".pq"):
        return _parquet(data, wanted)
    if suffix in WORKBOOKS:
        return _workbook(data, wanted)

    import chardet

    encoding = (
        encoding or chardet.detect(data, max_bytes=len(data) + 1, include_encodings=ENCODINGS)["encoding"]
    )
    if encoding is None:
        raise InputError(f"{path} is not a text table; name it for its format, such as .xlsx or .csv.gz")
    try:
        lines = io.TextIOWrapper(io.BytesIO(data), encoding, newline="")
    except LookupError as error:
        raise InputError(f"there is no text encoding named {encoding!r}") from error
    try:
        return (_json_lines if suffix in (".jsonl", ".ndjson", ".json") else _delimited)(lines, wanted)
    except UnicodeError as error:
        raise InputError(
            f"{path} is not valid {encoding} text; save it as UTF-8 or give --encoding"
        ) from error


def _as_text(value: Any) -> str:
    """A typed cell as a person sees it. Spreadsheets hold the id 7 as 7.0."""
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return str(value).lower() if isinstance(value, bool) else str(value)


def _frame(rows: Iterator[list[str]], header: Sequence[str], first_row: int, wanted: Wanted) -> pd.DataFrame:
    """Collect rows block by block, so that Python strings never exist for the whole file."""
    columns, width = wanted.locate(header), len(header)
    named_width = max(position for position, name in enumerate(header) if name.strip()) + 1
    blocks: dict[str, list[pa.Array]] = {name: [] for name in columns}
    done = 0
    while block := list(islice(rows, BLOCK_ROWS)):
        if set(map(len, block)) != {named_width}:
            for number, row in enumerate(block, first_row + done):
                if any(map(str.strip, row[width:])):
                    raise InputError(
                        f"{wanted.path}, row {number}: {len(row)} cells under {width} column names; "
                        "a value that holds the separator needs quotes"
                    )
                row.extend([""] * (width - len(row)))
        for name, position in columns.items():
            blocks[name].append(pa.array(list(map(itemgetter(position), block)), pa.large_string()))
        done += len(block)
        if done % (BLOCK_ROWS * BLOCKS_PER_CHUNK) == 0:
            for arrays in blocks.values():
                arrays[-BLOCKS_PER_CHUNK:] = [pa.concat_arrays(arrays[-BLOCKS_PER_CHUNK:])]
    table = pa.table({name: pa.chunked_array(arrays, pa.large_string()) for name, arrays in blocks.items()})
    frame = table.to_pandas().set_axis(pd.RangeIndex(first_row, first_row + done))
    # Files joined end to end repeat their header.
    repeated = np.all([frame[name] == header[position] for name, position in columns.items()], axis=0)
    return frame[~repeated] if len(columns) > 1 and repeated.any() else frame


def _delimited(lines: io.TextIOWrapper, wanted: Wanted) -> pd.DataFrame:
    import clevercsv

    top = list(islice(lines, HEADER_SEARCH_ROWS))
    start = wanted.header_among([re.split(f'"?[{DELIMITERS}] *"?', line.strip().strip('"')) for line in top])
    sample = "".join(top[start:])[:SNIFFED_CHARACTERS].replace("\0", "")
    candidates = [delimiter for delimiter in DELIMITERS if delimiter in top[start]] or [","]
    dialect = clevercsv.Sniffer().sniff(sample, delimiters=candidates)
    delimiter = dialect.delimiter if dialect and len(candidates) > 1 and dialect.delimiter else candidates[0]
    # Tab-separated exports often have no quoting, and then a quote is just a character.
    unquoted = delimiter == "\t" and '"' in sample and dialect is not None and dialect.quotechar != '"'
    csv.field_size_limit(2**31 - 1)
    reader = csv.reader(
        chain(top[start:], lines),
        delimiter=delimiter,
        quoting=csv.QUOTE_NONE if unquoted else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
        strict=True,
    )
    try:
        header = next(reader)
        wanted.header_among([*[[]] * start, header])
        frame = _frame(reader, header, start + 2, wanted)
    except csv.Error as error:
        raise InputError(
            f"{wanted.path}, line {start + reader.line_num}: a quote on or above this line is misplaced or "
            f"never closed ({error})"
        ) from error
    frame.attrs["delimiter"] = delimiter
    return frame


def _workbook(data: bytes, wanted: Wanted) -> pd.DataFrame:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            for name in book.sheet_names
        }
    except CalamineError as error:
        raise InputError(f"cannot read {wanted.path} as a workbook: {error}") from error
    tops = {name: list(_text_rows(rows[:HEADER_SEARCH_ROWS])) for name, rows in sheets.items()}
    fitting = [name for name, top in tops.items() if any(not wanted.missing(row) for row in top)]
    if len(fitting) > 1:
        raise InputError(
            f"{wanted.path}: sheets {fitting[0]!r} and {fitting[1]!r} both hold such a table; keep one"
        )
    name = fitting[0] if fitting else max(tops, key=lambda name: len(tops[name]))
    start = wanted.header_among(tops[name])
    return _frame(_text_rows(sheets[name][start + 1 :]), tops[name][start], start + 2, wanted)


def _text_rows(rows: Iterable[Iterable[Any]]) -> Iterator[list[str]]:
    return (list(map(_as_text, row)) for row in rows)


def _json_lines(lines: io.TextIOWrapper, wanted: Wanted) -> pd.DataFrame:
    # Numbers stay as written, so that long ids keep their digits.
    decode = json.JSONDecoder(parse_int=str, parse_float=str).decode

    def records() -> Iterator[dict[str, Any]]:
        lines.seek(0)
        for number, line in enumerate(lines, 1):
            try:
                record = decode(line) if line.strip() else {}
            except json.JSONDecodeError:
                record = None
            if not isinstance(record, dict):
                raise InputError(
                    f"{wanted.path}, row {number}: JSON Lines needs one whole object on each line"
                )
            yield record

    # Any record may bring a key that the others lack, so the keys take a pass of their own.
    header = list(dict.fromkeys(chain.from_iterable(records())))
    wanted.header_among([header])
    return _frame(_text_rows(map(record.get, header) for record in records()), header, 1, wanted)


def _parquet(data: bytes, wanted: Wanted) -> pd.DataFrame:
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(pa.BufferReader(data))
        header = file.schema_arrow.names
        wanted.header_among([header])
        columns = wanted.locate(header)
        table = file.read(list({header[position] for position in columns.values()}))
        cells = {name: _parquet_text(table[header[position]]) for name, position in columns.items()}
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"cannot read {wanted.path} as Parquet: {str(error).splitlines()[0]}") from error
    return pa.table(cells).to_pandas().set_axis(pd.RangeIndex(1, table.num_rows + 1))


def _parquet_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_nested(column.type) or pa.types.is_floating(column.type):
        return pa.chunked_array([list(map(_as_text, column.to_pylist()))], pa.large_string())
    return column.cast(pa.large_string()).fill_null("")
