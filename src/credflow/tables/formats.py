"""Choosing a file's format, and the formats whose cells have types: workbooks, JSON and Parquet."""

import json
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from datetime import datetime, time
from itertools import chain, islice
from typing import IO, Any

import pyarrow as pa
import pyarrow.compute as pc

from credflow.errors import InputError
from credflow.tables.decoding import as_utf8, open_bytes
from credflow.tables.delimited import read_delimited, text_lines, text_start
from credflow.tables.header import HEADER_SEARCH_ROWS, ColumnRequest
from credflow.tables.one_column import packed_header, unpacked
from credflow.tables.rows import TEXT, Block, RawTable, from_rows

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
JSON_RECORDS_AT_ONCE, PARQUET_ROWS_AT_ONCE = 10_000, 200_000


def open_table(request: ColumnRequest, encoding: str | None, files: ExitStack) -> RawTable:
    """The table in a file, whose format is told by its name. It can be read until `files` is closed."""
    stream, suffix = open_bytes(request.path, files)
    if suffix in (".parquet", ".pq"):
        return _parquet(stream, request)
    if suffix in WORKBOOKS:
        return _workbook(stream, request)
    text = as_utf8(stream, request.path, encoding, files)
    return (_json if suffix in (".jsonl", ".ndjson", ".json") else read_delimited)(text, request)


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


def _text_rows(rows: Iterable[Iterable[Any]]) -> Iterator[list[str]]:
    return (list(map(_as_text, row)) for row in rows)


def _workbook(stream: IO[bytes], request: ColumnRequest) -> RawTable:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(stream)
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            for name in book.sheet_names
        }
    except CalamineError as error:
        raise InputError(f"cannot read {request.path} as a workbook: {error}") from error
    tops = {name: list(_text_rows(rows[:HEADER_SEARCH_ROWS])) for name, rows in sheets.items()}
    fitting = [
        name for name, top in tops.items() if any(any(row) and not request.missing(row) for row in top)
    ]
    if len(fitting) > 1:
        raise InputError(
            f"{request.path}: sheets {fitting[0]!r} and {fitting[1]!r} both hold such a table; keep one"
        )
    name = fitting[0] if fitting else max(tops, key=lambda name: len(tops[name]))
    if not fitting and (packed := packed_header(tops[name], request)):
        return unpacked(_text_rows(sheets[name]), *packed, request)
    return from_rows(_text_rows(sheets[name][HEADER_SEARCH_ROWS:]), tops[name], request)


def _json_records(stream: IO[bytes], request: ColumnRequest) -> Iterator[Any]:
    """The objects of JSON Lines, or of one array."""
    # Numbers stay as written, so that long ids keep their digits.
    decode = json.JSONDecoder(parse_int=str, parse_float=str).decode
    with text_lines(stream, text_start(stream)) as lines:
        first = "".join(islice(lines, 2))
    with text_lines(stream, text_start(stream)) as lines:
        is_array, number = first.lstrip().startswith("["), 0
        try:
            if is_array:
                yield from decode(lines.read())
            else:
                for number, line in enumerate(lines):  # noqa: B007
                    yield decode(line) if line.strip() else {}
        except json.JSONDecodeError as error:
            raise InputError(
                f"{request.path}, line {error.lineno if is_array else number + 1}: {error.msg.lower()}; "
                "a JSON table is an array of objects, or one whole object on each line"
            ) from error


def _json(stream: IO[bytes], request: ColumnRequest) -> RawTable:
    records, parts, done = _json_records(stream, request), [], 0
    while some := list(islice(records, JSON_RECORDS_AT_ONCE)):
        some = [{"id": record} if isinstance(record, str) else record for record in some]
        for number, record in enumerate(some, done + 1):
            if not isinstance(record, dict) or (
                record and all(type(v) in (dict, list) for v in record.values())
            ):
                raise InputError(f"{request.path}, row {number}: a row must be an object of names and values")
        keys = dict.fromkeys(chain.from_iterable(some))
        try:
            part = {key: pa.array([_as_text(record.get(key)) for record in some], TEXT) for key in keys}
        except UnicodeError as error:
            raise InputError(f"{request.path}: a \\u escape holds half of a character") from error
        parts.append((len(some), part))
        done += len(some)
    # Any record may bring a key that the others lack.
    header = list(dict.fromkeys(key for _, part in parts for key in part))
    request.header_among([header])
    positions = request.locate(header).values()
    blocks = (
        {at: part.get(header[at], pa.repeat(pa.scalar("", TEXT), rows)) for at in positions}
        for rows, part in parts
    )
    return RawTable(header, blocks, 1)


def _parquet(stream: IO[bytes], request: ColumnRequest) -> RawTable:
    import pyarrow.parquet as pq

    def refusal(error: Exception) -> InputError:
        return InputError(f"cannot read {request.path} as Parquet: {str(error).splitlines()[0]}")

    try:
        file = pq.ParquetFile(stream, pre_buffer=False)
    except (pa.ArrowException, OSError) as error:
        raise refusal(error) from error
    header = file.schema_arrow.names
    request.header_among([header])
    names = {position: header[position] for position in request.locate(header).values()}

    def blocks() -> Iterator[Block]:
        try:
            for batch in file.iter_batches(
                PARQUET_ROWS_AT_ONCE, columns=[*names.values()], use_threads=False
            ):
                yield {position: _parquet_text(batch[name]) for position, name in names.items()}
        except (pa.ArrowException, OSError, KeyError) as error:
            raise refusal(error) from error

    return RawTable(header, blocks(), 1)


def _parquet_text(column: pa.Array) -> pa.Array:
    if pa.types.is_float64(column.type):
        # Arrow writes the same digits as Python, except where either turns to an exponent.
        size = pc.abs(column)
        if pc.all(pc.or_(pc.equal(size, 0), pc.and_(pc.greater(size, 1e-4), pc.less(size, 1e9)))).as_py():
            return pc.add(column, 0.0).cast(TEXT).fill_null("")
    if pa.types.is_nested(column.type) or pa.types.is_floating(column.type):
        return pa.array(list(map(_as_text, column.to_pylist())), TEXT)
    return column.cast(TEXT).fill_null("")
