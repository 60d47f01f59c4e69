"""Read comma-, semicolon-, tab- and bar-separated text with Arrow's parser."""

import codecs
import csv
import io
import re
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from credflow.errors import InputError
from credflow.tables.header import HEADER_SEARCH_ROWS, ColumnRequest, MissingColumnError, OneColumnError
from credflow.tables.quoting import checked_rows
from credflow.tables.rows import TEXT, RawTable

DELIMITERS = ",;\t|"
# A table of one column is parsed with this separator, since its cells may hold any of the others.
NO_DELIMITER = "\x1f"
LONGEST_ROW_BYTES = 16 << 20
OTHER_FORMATS = {
    "RIS": r"^TY  - ",
    "BibTeX": r"^@[A-Za-z]+\{.*,\s*$",
    "PubMed's text format": r"^PMID- ",
    "XML or HTML": r"(?i)\A\s*<(\?xml|!doctype|html)",
}


def read_delimited(text: bytes, request: ColumnRequest) -> RawTable:
    """Read UTF-8 text. Its separator is the one that splits one of the first lines into the required columns."""
    csv.field_size_limit(2**31 - 1)
    text = text if text.endswith((b"\n", b"\r")) else text + b"\n"
    top = list(islice(io.TextIOWrapper(io.BytesIO(text), "utf-8-sig", newline=""), HEADER_SEARCH_ROWS))
    delimiter, start, header = _find_header(top, request)
    header_lines = 1 + len(re.findall("\r\n|\r|\n", "".join(header)))
    if header_lines > 1 and "".join(top[start : start + header_lines]).count('"') % 2:
        raise InputError(f"{request.path}, line {start + 1}: a quote opens a column's name and is not closed")
    offset = len("".join(top[: start + header_lines]).encode()) + 3 * text.startswith(codecs.BOM_UTF8)
    quoted_header = any(cell.lstrip().startswith('"') for cell in top[start].split(delimiter))
    rows, quoted = checked_rows(text, offset, delimiter, len(header), quoted_header, request.path)
    first = _split(top[start + header_lines :], delimiter)
    usual = len(first) if len(first) > 1 else len(header)
    table = _parse(rows, delimiter, quoted, len(header), usual, start + 2, request.path)
    return RawTable(header, table.columns, start + 2, delimiter)


def _split(lines: list[str], delimiter: str) -> list[str]:
    """Return the cells of the row that starts on the first of `lines`."""
    return next(csv.reader(lines, delimiter=delimiter, skipinitialspace=True), [])


def _too_many_cells(path: Path, row: int) -> InputError:
    return InputError(
        f"{path}, row {row}: more cells than column names; a value that holds the separator needs quotes"
    )


def _find_header(top: list[str], request: ColumnRequest) -> tuple[str, int, list[str]]:
    """Return the separator, the index of the header among the `top` lines, and the names in the header."""
    # Each line is split afresh, because a title above the header may hold a stray quote.
    candidates = [
        (delimiter, at, _split(top[at:], delimiter))
        for at in range(len(top))
        for delimiter in (DELIMITERS if request.required else NO_DELIMITER)
        if top[at].strip(DELIMITERS + ' "\r\n')
    ]
    if not candidates:
        raise InputError(f"{request.path} is empty")
    delimiter, start, header = min(candidates, key=lambda it: (request.misfit(it[2]), it[1], -len(it[2])))
    if missing := request.missing(header):
        request.refuse_one_column([row for _, _, row in candidates])
        for name, pattern in OTHER_FORMATS.items():
            if re.search(pattern, "".join(top), re.MULTILINE):
                raise InputError(f"{request.path} is {name}, not a table; export it as CSV")
        if len(header) == 1 and all(len(line.split()) != 1 for line in top[start:]):
            message = f"{request.path} has no column {missing[0]!r}, and seems to be separated by spaces"
            raise MissingColumnError(f"{message}; use commas or tabs", request.path, missing[0])
        raise request.lacks(missing[0], header, f", row {start + 1}")
    # A spreadsheet that splits on semicolons leaves them after a comma-separated header, as in "id,label;;".
    if delimiter == "," and re.search(r"(?i);(\s*label)?[;\s]*$", top[start]):
        raise OneColumnError.at(request.path, start + 1)
    return delimiter if len(header) > 1 else NO_DELIMITER, start, header


def _parse(
    rows: bytes | memoryview, delimiter: str, quoted: bool, width: int, usual: int, first_row: int, path: Path
) -> pa.Table:
    """Parse rows into `width` columns of text. A row may lack its last cells, or have further empty ones.

    Arrow takes rows of one length. Those that do not have the `usual` number of cells are set aside, padded or
    cut to `width`, and parsed in a second pass.
    """
    names = list(map(str, range(max(width, usual))))
    if not len(rows):
        return pa.table(dict.fromkeys(names, pa.array([], TEXT)))
    ragged: list[arrow_csv.InvalidRow] = []

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        ragged.append(row)
        return "skip"

    def parse(data: bytes | memoryview, names: list[str]) -> pa.Table:
        # Arrow numbers the rows that it sets aside only when it uses one thread.
        reading = arrow_csv.ReadOptions(use_threads=False, block_size=LONGEST_ROW_BYTES, column_names=names)
        parsing = arrow_csv.ParseOptions(
            delimiter=delimiter,
            quote_char=quoted and '"',
            newlines_in_values=quoted,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        )
        types = arrow_csv.ConvertOptions(check_utf8=False, column_types=dict.fromkeys(names, TEXT))
        try:
            return arrow_csv.read_csv(pa.BufferReader(data), reading, parsing, types)
        except pa.ArrowInvalid as error:
            raise InputError(f"{path} has a row of over {LONGEST_ROW_BYTES >> 20} MB") from error

    def evened(row: arrow_csv.InvalidRow) -> str:
        excess, number = row.actual_columns - width, first_row + row.number - 1
        if row.actual_columns == 1 and '""' in row.text and row.text.count(delimiter) >= width - 1:
            raise OneColumnError.at(path, number)
        if excess <= 0:
            return row.text + delimiter * -excess + "\n"
        kept, *extra = row.text.rsplit(delimiter, excess)
        if any(cell.strip() not in ("", '""') for cell in extra):
            raise _too_many_cells(path, number)
        return kept + "\n"

    table = parse(rows, names[:usual])
    was_ragged = np.zeros(len(table) + len(ragged), bool)
    was_ragged[[row.number - 1 for row in ragged]] = True
    for name in names[width:]:
        if (at := pc.index(pc.match_substring_regex(table[name], r"\S"), True).as_py()) >= 0:
            raise _too_many_cells(path, first_row + np.flatnonzero(~was_ragged)[at])
    for name in names[usual:]:
        table = table.append_column(name, pa.repeat(pa.scalar("", TEXT), len(table)))
    table = table.select(names[:width])
    if not ragged:
        return table
    table = pa.concat_tables([table, parse("".join(map(evened, ragged)).encode(), names[:width])])
    return table.take(np.argsort(np.argsort(was_ragged, kind="stable")))
