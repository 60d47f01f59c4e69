"""Check the quotes in delimited text, because Arrow's parser lets a stray quote swallow the rows below it."""

import io
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Literal

from credflow.errors import InputError

# Exports with these separators often have no quoting. Files with commas or semicolons follow RFC 4180.
OFTEN_UNQUOTED = "\t|"
# Even in a file that uses quotes, a cell that holds this many whole rows is taken for a mistake.
MANY_ROWS = 10
DETECTION_LINES = 200

Fault = Literal["inside a cell", "after spaces", "unclosed", "spans rows"]


def _faults(text: bytes, start: int, delimiter: str, width: int) -> Iterator[tuple[Fault, int, int]]:
    """Yield the kind and the span of each quote that breaks RFC 4180, or encloses lines that look like rows."""
    edge, mark = delimiter + "\r\n", re.escape(delimiter)
    plain, cell_ends = f"[^{edge}]*+", f" *+(?![^{edge}])"
    # Prose is full of commas, so a line looks like a row only if it has as many as the header.
    row = (
        f"[^{edge}]++{mark}"
        if delimiter in OFTEN_UNQUOTED
        else f"({plain}{mark}){{{width - 1}}}{plain}[\r\n]"
    )
    quoted = f'"[^"]*+(?:""[^"]*+)*+"{cell_ends}'
    over_rows = f'"[^"\r\n]*+(?:[\r\n]++(?={row})[^"\r\n]*+)++"{cell_ends}'
    regular = f'(?:[^"]*+(?<![^{edge}])(?!{over_rows}){quoted})*+[^"]*+'
    is_quoted, is_over_rows, is_regular = (re.compile(p.encode()).match for p in (quoted, over_rows, regular))

    while (run := is_regular(text, start)) and (quote := run.end()) < len(text):
        cell_start, start = quote, quote + 1
        while text[cell_start - 1] == ord(" "):
            cell_start -= 1
        if text[cell_start - 1] not in edge.encode():
            yield "inside a cell", quote, start
        elif cell := is_quoted(text, quote):
            start = cell.end()
            if cell_start < quote:
                yield "after spaces", cell_start, quote
            # A line break and a comma in a cell are ordinary, but a line break and a tab are not.
            ordinary = 0 if delimiter in OFTEN_UNQUOTED else 1
            if is_over_rows(text, quote) and cell[0].count(delimiter.encode()) > ordinary:
                yield "spans rows", quote, start
        else:
            yield "unclosed", quote, start


def _uses_quotes(text: bytes, start: int, delimiter: str) -> bool:
    """Return whether the first lines that have quotes make more regular rows with quoting, by CleverCSV's score."""
    from clevercsv.detect_pattern import pattern_score
    from clevercsv.dialect import SimpleDialect

    lines = io.BytesIO(text)
    lines.seek(start)
    sample = b"".join(islice((line for line in lines if b'"' in line), DETECTION_LINES)).decode()
    quoted, unquoted = (pattern_score(sample, SimpleDialect(delimiter, quote, "")) for quote in ('"', ""))
    return quoted > unquoted


def checked_rows(
    text: bytes, start: int, delimiter: str, width: int, quoted_header: bool, path: Path
) -> tuple[bytes | memoryview, bool]:
    """Return the rows from offset `start` on, ready for the parser, and whether quotes enclose their cells."""
    uses_quotes = True if quoted_header else None
    view, pieces, done = memoryview(text), [], start
    for fault, first, last in _faults(text, start, delimiter, width):
        if fault == "after spaces":
            pieces.append(view[done:first])
            done = last
            continue
        if uses_quotes is None and (fault == "spans rows" or delimiter in OFTEN_UNQUOTED):
            uses_quotes = _uses_quotes(text, start, delimiter)
            if not uses_quotes and delimiter in OFTEN_UNQUOTED:
                return view[start:], False
        lines = len(text[first:last].splitlines())
        if fault == "unclosed":
            cause = "a quote opens a cell and is not closed at its end; remove it, or double it inside quotes"
        elif fault == "spans rows" and not quoted_header and (lines > MANY_ROWS or not uses_quotes):
            cause = (
                f"a quote opens a cell that runs over {lines} lines, which look like whole rows; remove the "
                "quote or, if that is one cell, put quotes round the column names too"
            )
        else:
            continue
        raise InputError(f"{path}, line {len(text[: first + 1].splitlines())}: {cause}")
    return b"".join([*pieces, view[done:]]) if pieces else view[start:], True
