"""Repair a sheet that a spreadsheet opened with the wrong separator, and saved with each line in one cell."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from credflow.errors import InputError
from credflow.tables.cells import tidy
from credflow.tables.decoding import as_utf8, read_bytes
from credflow.tables.formats import WORKBOOKS, worksheets
from credflow.tables.header import OneColumnError, folded


def unpacked_sheet(path: Path) -> pd.DataFrame:
    """Return the sheet as it was written, with what a person typed in or beside each line as its label."""
    (packed, *_), *rows = _outer_rows(path)
    header = ["id" if at == 0 else folded(name) for at, name in enumerate(_split(packed))]
    records = dict(_records(rows, header, path))
    table = pd.DataFrame(list(records.values()), list(records), header, dtype="str")
    return table.loc[:, ~table.columns.duplicated()]


def _outer_rows(path: Path) -> list[list[str]]:
    """Return the rows as the spreadsheet holds them, in which the first cell is the sheet's header."""
    content, suffix = read_bytes(path)
    if suffix in WORKBOOKS:
        readings = list(worksheets(content, path).values())
    else:
        text = as_utf8(content, path, None, lossy=True).decode("utf-8-sig")
        readings = [list(csv.reader(io.StringIO(text, newline=""), delimiter=mark)) for mark in ";\t,"]
    fitting = [rows for rows in readings if rows and rows[0] and "label" in _split(rows[0][0].lower())[1:]]
    if not fitting:
        raise OneColumnError.at(path)
    # The spreadsheet saved with the separator that splits the most cells off the header.
    return max(fitting, key=lambda rows: len(rows[0]))


def _split(line: str) -> list[str]:
    """Return the cells in a line of the sheet, or none if its quotes are misplaced."""
    try:
        return next(csv.reader([line], skipinitialspace=True, strict=True), [])
    except csv.Error:
        return []


def _records(rows: list[list[str]], header: list[str], path: Path) -> Iterator[tuple[int, list[str]]]:
    """Yield the row number and the cells of each line of the sheet."""
    line, label = "", header.index("label")
    for number, row in enumerate(rows, 2):
        filled = max((at + 1 for at, cell in enumerate(row) if cell.strip()), default=0)
        line, used = line + "".join(row[:1]), 1
        # The spreadsheet cut the line wherever a cell held a semicolon or a line break.
        while used < filled and (line.count('"') % 2 or len(_split(line)) < len(header)):
            line, used = line + ";" + row[used], used + 1
        if line.count('"') % 2:
            line += "\n"
        elif line:
            cells = [tidy(cell) for cell in _split(line)]
            if not 0 < len(cells) <= len(header):
                raise OneColumnError.at(path, number)
            cells += [""] * (len(header) - len(cells))
            labels = {tidy(cell) for cell in [cells[label], *row[used:]]} - {""}
            if len(labels) > 1:
                raise InputError(
                    f"{path}, row {number}: the sheet was saved as one column, with two labels here"
                )
            cells[label], line = "".join(labels), ""
            yield number, cells
    if line:
        raise OneColumnError.at(path, len(rows) + 1)
