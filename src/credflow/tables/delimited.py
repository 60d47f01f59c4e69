"""Comma-, semicolon-, tab- and bar-separated text.

Arrow's parser reads what is regular. It cannot pad short rows and lets misplaced quotes pass, so from the
first irregular block on the `csv` module takes over.
"""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import IO, Any

import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow_csv

from credflow.errors import InputError
from credflow.tables import decoding
from credflow.tables.header import HEADER_SEARCH_ROWS, ColumnRequest
from credflow.tables.one_column import packed_header, unpacked
from credflow.tables.quoting import quoting_of
from credflow.tables.rows import TEXT, Block, RawTable, row_blocks
from credflow.tables.threads import in_threads

DELIMITERS = ",;\t|"
# For a table of one column, whose cells may hold any of the above.
NO_DELIMITER = "\x1f"


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    quoted: bool = True

    def reader(self, lines: Any, strict: bool = False) -> Any:
        quoting: Any = csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE
        return csv.reader(
            lines, delimiter=self.delimiter, quoting=quoting, skipinitialspace=True, strict=strict
        )


@contextmanager
def text_lines(stream: IO[bytes], offset: int) -> Iterator[io.TextIOWrapper]:
    """The lines of a UTF-8 stream from `offset` on. The stream stays open."""
    stream.seek(offset)
    lines = io.TextIOWrapper(stream, "utf-8", newline="")
    try:
        yield lines
    finally:
        if not stream.closed:
            lines.detach()


def text_start(stream: IO[bytes]) -> int:
    """The offset of the first byte after any byte-order mark."""
    stream.seek(0)
    return 3 if stream.read(3) == codecs.BOM_UTF8 else 0


def read_delimited(stream: IO[bytes], request: ColumnRequest) -> RawTable:
    """The table in UTF-8 text. Its separator is the one that splits some line into the header."""
    csv.field_size_limit(2**31 - 1)
    offset = text_start(stream)
    with text_lines(stream, offset) as lines:
        top = list(islice(lines, HEADER_SEARCH_ROWS))
    # The row that would start at each line, for each separator. A title may hold a stray quote.
    splits: dict[str, list[list[str]]] = {
        delimiter: [next(Dialect(delimiter).reader(top[at:]), []) for at in range(len(top))]
        for delimiter in (DELIMITERS if request.required else NO_DELIMITER)
    }
    fits = [
        (request.misfit(row), at, -len(row), delimiter)
        for delimiter, rows in splits.items()
        for at, row in enumerate(rows)
        if any(map(str.strip, row))
    ]
    if not fits:
        raise InputError(f"{request.path} is empty")
    (missing, *_), start, _, delimiter = min(fits, key=lambda fit: fit[:3])
    # Semicolons after a comma-separated header, as in "id,label;;", also show that it became one column.
    if missing or (delimiter == "," and re.search(r"(?i);(\s*label)?[;\s]*$", top[start])):
        packed = {outer: found for outer, rows in splits.items() if (found := packed_header(rows, request))}
        if packed:
            # The spreadsheet saved with the separator that splits the most cells off the header.
            outer = max(packed, key=lambda outer: len(splits[outer][packed[outer][0]]))
            return _one_column(stream, offset, outer, *packed[outer], request)
    header = splits[delimiter][request.header_among(splits[delimiter])]
    delimiter = delimiter if len(header) > 1 else NO_DELIMITER

    reader = Dialect(delimiter).reader(top[start:])
    next(reader)
    lines_above = start + reader.line_num
    body = offset + len("".join(top[:lines_above]).encode())
    quoting = "quoted"
    quoted_header = any(cell.lstrip().startswith('"') for cell in top[start].split(delimiter))
    if not quoted_header and any(b'"' in block for block in decoding.byte_blocks(stream)):
        with text_lines(stream, body) as lines:
            quoting = quoting_of(lines, lines_above + 1, delimiter, len(header), request.path)
    if quoting == "one column":
        return _one_column(stream, offset, ";", start, delimiter, request)
    dialect = Dialect(delimiter, quoting == "quoted")
    return RawTable(header, _blocks(stream, body, dialect, header, start + 2, request), start + 2, delimiter)


def _one_column(
    stream: IO[bytes], offset: int, outer: str, start: int, inner: str, request: ColumnRequest
) -> RawTable:
    return unpacked(_rows(stream, offset, Dialect(outer), request), start, inner, request)


def _rows(stream: IO[bytes], offset: int, dialect: Dialect, request: ColumnRequest) -> Iterator[list[str]]:
    with text_lines(stream, offset) as lines:
        reader = dialect.reader(lines, strict=True)
        try:
            yield from reader
            return
        except csv.Error as error:
            cause = error
    stream.seek(0)
    line = len(stream.read(offset).splitlines()) + reader.line_num
    raise InputError(
        f"{request.path}, line {line}: a quote on or above this line is misplaced or never closed ({cause})"
    ) from cause


def _blocks(
    stream: IO[bytes], offset: int, dialect: Dialect, header: list[str], row: int, request: ColumnRequest
) -> Iterator[Block]:
    positions = sorted(set(request.locate(header).values()))
    stream.seek(offset)

    def parse(data: bytes) -> tuple[int, pa.Table | None]:
        return len(data), _parse_regular(data, dialect, len(header), positions)

    for size, table in in_threads(parse, iter(partial(_whole_rows, stream, dialect), b"")):
        if table is None:
            yield from row_blocks(_rows(stream, offset, dialect, request), header, row, request)
            return
        yield {position: table[str(position)].chunk(0) for position in positions}
        offset, row = offset + size, row + table.num_rows


def _is_quote(data: bytes) -> np.ndarray:
    return np.frombuffer(data, np.uint8) == ord('"')


def _whole_rows(stream: IO[bytes], dialect: Dialect) -> bytes:
    """The next block of lines, ending outside quotes if that is near."""
    lines = [stream.read(decoding.BLOCK_BYTES) + stream.readline()]
    if dialect.quoted and b'"' in lines[0] and np.count_nonzero(_is_quote(lines[0])) % 2:
        for line in islice(stream, 100_000):
            lines.append(line)
            if line.count(b'"') % 2:
                break
    return b"".join(lines)


def _well_quoted(data: bytes, delimiter: str) -> bool:
    """Whether quotes come in pairs that open and close at the edges of cells, or are doubled inside them."""
    if b'"' not in data:
        return True
    quotes = np.flatnonzero(_is_quote(data))
    # A quote at either end of the data has itself beside it.
    beside = np.frombuffer(data, np.uint8).take(np.append(quotes[::2] - 1, quotes[1::2] + 1), mode="clip")
    return len(quotes) % 2 == 0 and bool(np.isin(beside, list(f'{delimiter}"\r\n'.encode())).all())


def _parse_regular(data: bytes, dialect: Dialect, width: int, positions: list[int]) -> pa.Table | None:
    """The columns at `positions`, or None unless every row is well quoted and has `width` cells."""
    if dialect.quoted and not _well_quoted(data, dialect.delimiter):
        return None
    taken = list(map(str, positions))
    try:
        return arrow_csv.read_csv(
            pa.BufferReader(data),
            arrow_csv.ReadOptions(
                use_threads=False, block_size=len(data) + 1, column_names=list(map(str, range(width)))
            ),
            arrow_csv.ParseOptions(
                delimiter=dialect.delimiter,
                quote_char=dialect.quoted and '"',
                newlines_in_values=True,
                ignore_empty_lines=False,
            ),
            arrow_csv.ConvertOptions(
                check_utf8=False, column_types=dict.fromkeys(taken, TEXT), include_columns=taken
            ),
        ).combine_chunks()
    except pa.ArrowInvalid:
        return None
