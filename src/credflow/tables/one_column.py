"""A table that a spreadsheet opened with the wrong separator, and saved with each line in its first column."""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from credflow.errors import InputError
from credflow.tables.header import ColumnRequest, folded
from credflow.tables.rows import RawTable, from_rows


def _split(line: str, delimiter: str) -> list[str]:
    """The cells of a line, or none if its quotes are misplaced."""
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True, strict=True), [])
    except csv.Error:
        return []


def packed_header(rows: Sequence[Sequence[str]], request: ColumnRequest) -> tuple[int, str] | None:
    """The first row whose first cell is a whole header, and the separator inside that cell."""
    for index, row in enumerate(rows):
        for delimiter in ",;\t" if row and request.required else "":
            cells = _split(row[0], delimiter)
            if len(cells) > 1 and not replace(request, index_as=None).missing(cells):
                return index, delimiter
    return None


def unpacked(rows: Iterator[list[str]], start: int, delimiter: str, request: ColumnRequest) -> RawTable:
    """The table whose header is packed into row `start`.

    What a person typed beside the lines goes to the column that they named, or else to `label`.
    """
    packed, *added = next(islice(rows, start, None))
    header = _split(packed, delimiter)
    names = list(map(folded, header))
    header += [name for name in added if name.strip() and folded(name) not in names]
    width, names = len(names), list(map(folded, header))
    split_at = ";" if delimiter == "," else ","

    def records() -> Iterator[list[str]]:
        line = ""
        for number, row in enumerate(rows, start + 2):
            filled = max((at + 1 for at, cell in enumerate(row) if cell.strip()), default=0)
            line, used = line + "".join(row[:1]), 1
            # The spreadsheet cut the line wherever a cell held its own separator or a line break.
            while used < filled and (line.count('"') % 2 or len(_split(line, delimiter)) < width):
                line, used = line + split_at + row[used], used + 1
            if line.count('"') % 2:
                line += "\n"
                continue
            cells = _split(line, delimiter)
            if line and not cells:
                raise _damaged(request, f", row {number}", "its quotes were changed")
            line = ""
            cells += [""] * (len(header) - len(cells))
            for at in (at for at in range(used, filled) if row[at].strip()):
                name = folded("".join(added[at - 1 : at])) or "label"
                if name not in names or cells[names.index(name)].strip() not in ("", row[at].strip()):
                    raise _damaged(request, f", row {number}", f"{row[at][:30]!r} belongs to no column")
                cells[names.index(name)] = row[at]
            yield cells
        if line:
            raise _damaged(request, "", "part of a line is missing")

    return replace(from_rows(records(), [*[[]] * start, header], request), delimiter=delimiter)


def _damaged(request: ColumnRequest, where: str, cause: str) -> InputError:
    return InputError(
        f"{request.path}{where}: the table was saved as one column, and {cause}; "
        "open the original again with the separator that it uses"
    )
