"""Whether the quotes in delimited text enclose cells, or are just characters.

Tab- and bar-separated exports often have no quoting. Read as if they had, a cell that starts with a quote
takes in every row down to the next quote.
"""

import csv
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Literal

from credflow.errors import InputError

OFTEN_UNQUOTED = "\t|"
RECORDS_EXAMINED, LONGEST_RECORD = 2_000, 100_000
# In a file that does use quotes, a cell must take in this many whole rows to be suspect.
MANY_ROWS = 10

Quoting = Literal["quoted", "unquoted", "one column"]


def _record(first: str, lines: Iterator[str], delimiter: str) -> tuple[list[str] | None, list[str]]:
    """The cells of the record that starts with the line `first`, or None if it is malformed, and its lines."""
    taken = [first]

    def source() -> Iterator[str]:
        yield first
        for line in islice(lines, LONGEST_RECORD):
            taken.append(line)
            yield line

    try:
        return next(csv.reader(source(), delimiter=delimiter, skipinitialspace=True, strict=True)), taken
    except csv.Error:
        return None, taken


def _are_rows(lines: list[str], delimiter: str, width: int) -> bool:
    """Whether lines that one record spans look like whole rows of the table."""
    whole = [line.count(delimiter) + 1 == width and line[0] != "\t" for line in lines if line.strip()]
    if delimiter not in OFTEN_UNQUOTED:
        return sum(whole) >= 0.9 * len(whole)
    # Prose seldom holds a tab except to indent, and exports may drop or add empty cells at a row's end.
    inner = [delimiter in line.strip() for line in lines[1:-1] if line.strip()]
    return sum(whole) > len(whole) / 2 or (len(inner) > 1 and sum(inner) >= 0.9 * len(inner))


def _evidence(cells: list[str] | None, lines: list[str], delimiter: str, width: int) -> Quoting | None:
    """What one record that holds a quote says of the file."""
    if cells is None:
        return "unquoted"
    if len(cells) == 1 < width and '"' in cells[0] and cells[0].count(delimiter) >= width - 1:
        return "one column"
    if len(lines) > 1:
        return "unquoted" if _are_rows(lines, delimiter, width) else "quoted"
    pieces = lines[0].split(delimiter)
    if len(pieces) > len(cells):
        return "quoted" if len(pieces) > width else "unquoted"
    if any('"' in piece and not piece.lstrip().startswith('"') for piece in pieces):
        return "unquoted"
    return "quoted" if any('"' in cell for cell in cells) else None


def quoting_of(lines: Iterator[str], first_line: int, delimiter: str, width: int, path: Path) -> Quoting:
    """How the `lines` below a header of `width` unquoted names are to be read."""
    votes: Counter[Quoting | None] = Counter()
    spans: list[tuple[int, int]] = []  # the first and last line of records that look like several rows
    skipped = 0
    for number, line in enumerate(lines, first_line):
        if '"' not in line:
            continue
        cells, taken = _record(line, lines, delimiter)
        vote = _evidence(cells, taken, delimiter, width)
        votes[vote] += 1
        if vote == "unquoted" and cells is not None and len(taken) > 1:
            spans.append((number + skipped, number + skipped + len(taken) - 1))
        skipped += len(taken) - 1
        if votes.total() == RECORDS_EXAMINED:
            break
    if delimiter in OFTEN_UNQUOTED and votes["unquoted"] > votes["quoted"]:
        return "unquoted"
    if delimiter == "," and votes["one column"] > votes["quoted"]:
        return "one column"
    for first, last in spans:
        # One line break and one comma in a cell are ordinary.
        if last - first >= MANY_ROWS or (not votes["quoted"] and (last - first) * max(width - 1, 1) > 1):
            raise InputError(
                f"{path}, line {first}: a quote opens a cell that runs to line {last}, over what look like whole "
                "rows; remove the quote or, if that is one cell, put quotes round the column names too"
            )
    return "quoted"
