"""Choose a file's format by its name, and read workbooks, JSON and Parquet."""

import io
import json
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pyarrow as pa

from credflow.errors import InputError
from credflow.tables.decoding import as_utf8, read_bytes
from credflow.tables.delimited import read_delimited
from credflow.tables.header import HEADER_SEARCH_ROWS, ColumnRequest
from credflow.tables.rows import RawTable
from credflow.tables.typed import cell_text, nested_columns, text_column

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
JSON_RECORDS_AT_ONCE = 10_000


def read_raw(request: ColumnRequest, encoding: str | None, lossy: bool = False) -> RawTable:
    """Read the table in a file. Its header may still lack a required column."""
    content, suffix = read_bytes(request.path)
    if suffix in (".parquet", ".pq"):
        return _parquet(content, request.path)
    if suffix in WORKBOOKS:
        return _workbook(content, request)
    content = as_utf8(content, request.path, encoding, lossy)
    if suffix in (".jsonl", ".ndjson", ".json"):
        return _json(content, request.path)
    return read_delimited(content, request)


def worksheets(content: bytes, path: Path) -> dict[str, list[list[str]]]:
    """Return the rows of each sheet in a workbook, as text."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names}
        return {
            name: [list(map(cell_text, row)) for row in sheet.to_python(skip_empty_area=False)]
            for name, sheet in sheets.items()
        }
    except CalamineError as error:
        raise InputError(f"cannot read {path} as a workbook: {error}") from error


def _workbook(content: bytes, request: ColumnRequest) -> RawTable:
    sheets = worksheets(content, request.path)
    fitting = [
        name
        for name, rows in sheets.items()
        if any(any(row) and not request.missing(row) for row in rows[:HEADER_SEARCH_ROWS])
    ]
    if len(fitting) > 1:
        raise InputError(
            f"{request.path}: sheets {fitting[0]!r} and {fitting[1]!r} both hold such a table; keep one"
        )
    rows = sheets[fitting[0]] if fitting else max(sheets.values(), key=len)
    filled = [at for at, row in enumerate(rows[:HEADER_SEARCH_ROWS]) if any(map(str.strip, row))]
    if not filled:
        raise InputError(f"{request.path} is empty")
    if not fitting:
        request.refuse_one_column(rows[:HEADER_SEARCH_ROWS])
    start = min(filled, key=lambda at: request.misfit(rows[at]))
    columns = [text_column(cells[1:]) for cells in zip(*rows[start:], strict=True)]
    return RawTable(rows[start], columns, start + 2)


def _json_records(text: bytes, path: Path) -> Iterator[Any]:
    """Yield the values on the lines of JSON Lines, or those in one array."""
    # Numbers stay as they are written, so that long ids keep their digits.
    decode = json.JSONDecoder(parse_int=str, parse_float=str).decode
    lines = io.TextIOWrapper(io.BytesIO(text), "utf-8-sig")
    is_array = text[:1000].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"[")
    for number, part in enumerate([lines.read()] if is_array else lines):
        try:
            value = decode(part.rstrip()) if part.strip() else {}
        except json.JSONDecodeError as error:
            raise InputError(
                f"{path}, line {number + error.lineno}: {error.msg.lower()}; "
                "a JSON table is an array of objects, or one whole object on each line"
            ) from error
        except RecursionError as error:
            raise InputError(f"{path}, line {number + 1}: the JSON is nested too deeply") from error
        yield from value if is_array else [value]


def _json(text: bytes, path: Path) -> RawTable:
    records, parts, done = _json_records(text, path), [], 0
    while some := list(islice(records, JSON_RECORDS_AT_ONCE)):
        some = [{"id": record} if isinstance(record, str) else record for record in some]
        for number, record in enumerate(some, done + 1):
            # A lone object of objects or lists is a whole table in another layout, such as pandas' default.
            whole = number == len(some) == 1 and isinstance(record, dict) and record
            if not isinstance(record, dict) or (whole and {dict, list} >= set(map(type, record.values()))):
                raise InputError(f"{path}, row {number}: a row must be an object of names and values")
        # A placeholder column keeps the number of rows even if all of these records are empty.
        columns: dict[str, list[Any]] = {"\0": [None] * len(some)}
        for key in dict.fromkeys(chain.from_iterable(some)):
            columns[key] = [record.get(key) for record in some]
            for name, values in nested_columns(key, columns[key]):
                columns.setdefault(name, values)
        try:
            parts.append(pa.table({name: text_column(values) for name, values in columns.items()}))
        except UnicodeError as error:
            raise InputError(f"{path}: a \\u escape holds half of a character") from error
        done += len(some)
    if all(part.num_columns == 1 for part in parts):
        raise InputError(f"{path} is empty")
    table = pa.concat_tables(parts, promote_options="default").drop_columns("\0")
    return RawTable(table.column_names, table.columns, 1)


def _parquet(content: bytes, path: Path) -> RawTable:
    import pyarrow.parquet as pq

    try:
        table = pq.ParquetFile(pa.BufferReader(content)).read()
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"cannot read {path} as Parquet: {str(error).splitlines()[0]}") from error
    for name, column in zip(table.column_names, table.columns, strict=True):
        if "struct<" in str(column.type):
            for field, values in nested_columns(name, column.to_pylist()):
                table = table.append_column(field, text_column(values))
    # pandas stores an index of evenly spaced numbers in the metadata, and not as a column.
    for index in (table.schema.pandas_metadata or {}).get("index_columns", []):
        if isinstance(index, dict) and index["name"] and index["name"] not in table.column_names:
            numbers = range(index["start"], index["stop"], index["step"])
            if len(numbers) == len(table):
                table = table.append_column(str(index["name"]), text_column(numbers))
    return RawTable(table.column_names, table.columns, 1)
