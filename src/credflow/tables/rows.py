"""What every format is read into: a header, and blocks of text columns below it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from operator import itemgetter

import pyarrow as pa

from credflow.errors import InputError
from credflow.tables.header import ColumnRequest

TEXT = pa.large_string()
# Few enough that the rows are gone before the garbage collector comes to look at them.
ROWS_AT_ONCE = 300
PIECES_PER_BLOCK = 100

Block = dict[int, pa.Array]  # the requested columns, by their position in the header


@dataclass(frozen=True)
class RawTable:
    """A table whose cells are yet to be read. `first_row` is the file's number for the row below the header."""

    header: Sequence[str]
    blocks: Iterable[Block]
    first_row: int
    delimiter: str | None = None


def row_blocks(
    rows: Iterator[list[str]], header: Sequence[str], first_row: int, request: ColumnRequest
) -> Iterator[Block]:
    """Rows of any length as blocks, so that Python strings never exist for the whole file."""
    positions, width = set(request.locate(header).values()), len(header)
    while True:
        pieces: dict[int, list[pa.Array]] = {position: [] for position in positions}
        start = first_row
        for _ in range(PIECES_PER_BLOCK):
            some = list(islice(rows, ROWS_AT_ONCE))
            if set(map(len, some)) != {width}:
                for number, row in enumerate(some, first_row):
                    if any(map(str.strip, row[width:])):
                        raise InputError(
                            f"{request.path}, row {number}: {len(row)} cells under {width} column names; "
                            "a value that holds the separator needs quotes"
                        )
                    row.extend([""] * (width - len(row)))
            for position in positions:
                pieces[position].append(pa.array(list(map(itemgetter(position), some)), TEXT))
            first_row += len(some)
            if len(some) < ROWS_AT_ONCE:
                break
        if first_row == start:
            return
        yield {position: pa.concat_arrays(arrays) for position, arrays in pieces.items()}


def from_rows(rows: Iterator[list[str]], top: list[list[str]], request: ColumnRequest) -> RawTable:
    """The table in `rows`, which continue from the rows `top` that hold its header."""
    start = request.header_among(top)
    below = (row for part in (top[start + 1 :], rows) for row in part)
    return RawTable(top[start], row_blocks(below, top[start], start + 2, request), start + 2)
