"""Sheets for people to fill in, and reading them back."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import Any

import pandas as pd

from credflow.errors import InputError, quoted
from credflow.labelling.folder import SHEET, Folder
from credflow.labelling.one_column import unpacked_sheet
from credflow.labelling.spreadsheet_ids import could_be
from credflow.labelling.state import State
from credflow.tables import read_table, write_sheet
from credflow.tables.formats import WORKBOOKS
from credflow.tables.header import OneColumnError
from credflow.tables.labels import labelled_rows
from credflow.tables.reading import one_row_each

ROW_KEY = "row_key"
# Excel holds 32,767 characters in a cell.
LONGEST_CELL = 32_000
FORMATS = (".csv", ".tsv", ".txt", *WORKBOOKS)
# Lock files and backups of editors, and the drafts of credflow's own writes.
NOT_SHEETS = re.compile(r"[.~#].*|.*(~|\.bak|\.tmp|\.swp)")


@dataclass(frozen=True)
class ReturnedSheet:
    """`listed` holds every row key on the sheet, and `labels` the rows (`row_key`, `label`) that are filled in."""

    path: Path
    listed: set[str]
    labels: pd.DataFrame


def labeller_name(file_name: str) -> str:
    """Return what a sheet's name has in common with the same person's copies in other formats."""
    return re.sub(f"({'|'.join(map(re.escape, FORMATS))})+$", "", file_name.casefold())


def returned_sheets(folder: Folder, name: str = SHEET) -> list[ReturnedSheet]:
    """Read the sheet and every copy of it: any file whose name holds the sheet's, in any case and format."""
    stem = re.compile("(?<![a-z])" + labeller_name(name).replace("_", "[ _-]?"), re.IGNORECASE)
    sheets = []
    for path in sorted(folder.path.iterdir()):
        if path.is_file() and stem.search(path.name) and not NOT_SHEETS.fullmatch(path.name):
            if path.suffix and path.suffix.lower() not in FORMATS:
                raise InputError(
                    f"{path} cannot be read as a sheet; save it as CSV, .xlsx or .ods, and move it away"
                )
            sheets.append(
                _read_sheet(path, folder.state, is_copy=labeller_name(path.name) != labeller_name(name))
            )
    return sheets


def sheet_table(path: Path) -> pd.DataFrame:
    """Return a sheet's `id`, `label` and row key. Keys and labels are ASCII, so any encoding will do."""
    try:
        names = {"id": ["id", "statement"]}
        return read_table(path, ["id", "label"], [ROW_KEY], names, may_be_blank=["id", "label"], lossy=True)
    except OneColumnError:
        return unpacked_sheet(path)


def _read_sheet(path: Path, state: State, is_copy: bool) -> ReturnedSheet:
    table = sheet_table(path)
    keys_of = defaultdict(list)
    for key, subject in state.subjects.items():
        keys_of[subject.id].append(key)
    cells = table[ROW_KEY].str.lower() if ROW_KEY in table else [""] * len(table)
    keys = []
    for row, cell, label, key in zip(table.index, table["id"], table["label"], cells, strict=True):
        try:
            if key in state.subjects:
                _check_id(cell, state.subjects[key].id, keys_of)
            else:
                key = _key_by_id(cell, keys_of, state, is_copy)
        except InputError as error:
            if label:
                raise InputError(f"{path}, row {row}: {error}") from None
        keys.append(key)
    labels = labelled_rows(path, table.assign(**{ROW_KEY: pd.array(keys, dtype="str")}), advice="")
    return ReturnedSheet(path, set(keys), one_row_each(path, labels, ROW_KEY, "label")[[ROW_KEY, "label"]])


def _check_id(cell: str, item: str, asked: dict[str, list[str]]) -> None:
    """Where only some columns were sorted, nobody can tell which item a label was meant for."""
    if cell and not could_be(cell, item) and (cell in asked or any(could_be(cell, other) for other in asked)):
        raise InputError(
            f"{quoted(cell)} has the {ROW_KEY} of {quoted(item)}; if only some columns were sorted, undo that, "
            f"or else delete the {ROW_KEY} column"
        )


def _key_by_id(cell: str, keys_of: dict[str, list[str]], state: State, is_copy: bool) -> str:
    """Return the row key of a row that has lost its own."""
    # Only a cell that looks like a number or a date can be another id in disguise.
    plain = cell in keys_of and not re.fullmatch(r"[\d\W]+|.*\d[eE][+-]?\d+|(?i:true|false)", cell)
    items = [cell] if plain else [item for item in keys_of if could_be(cell, item)]
    if not items:
        raise InputError(
            f"{quoted(cell)} was never asked for; restore its id, or move the row to a file for --known"
        )
    if len(items) > 1:
        raise InputError(
            f"{quoted(cell)} could be {quoted(items[0])} or {quoted(items[1])}; restore its {ROW_KEY}"
        )
    keys = keys_of[items[0]]
    if len(keys) > 1 and is_copy:
        raise InputError(
            f"{quoted(cell)} was asked for both before and after a change; restore its {ROW_KEY}"
        )
    return state.row_keys.get(items[0], keys[-1])


def _fitted(column: str, texts: pd.Series) -> dict[str, list[str]]:
    """Return a column on one line a cell, followed by further columns for whatever a cell cannot hold."""
    pieces = []
    for text in (" ".join(text.split()) for text in texts):
        # Spreadsheets count a character outside the basic plane, such as an emoji, as two.
        size = LONGEST_CELL if max(text, default="") <= "\uffff" else LONGEST_CELL // 2
        *cut, last = [text[start : start + size] for start in range(0, len(text), size)] or [""]
        pieces.append(
            [*(f"{piece} [too long for one cell: continued in the next column]" for piece in cut), last]
        )
    return {
        f"{column} (continued, {number + 1})" if number else column: list(cells)
        for number, cells in enumerate(zip_longest(*pieces, fillvalue=""))
    }


def write_blank_sheet(
    folder: Folder, name: str, key: str, context: pd.DataFrame, question: str | None
) -> Path:
    """Write a sheet for the items that index `context`, in an order that gives nothing of the ranking away."""
    sheet: dict[str, Any] = {key: context.index, "label": ""}
    if question:
        sheet["labelling_question" if "question" in map(str.casefold, context) else "question"] = question
    for column, texts in context.drop(columns=key, errors="ignore").items():
        sheet |= _fitted(str(column), texts)
    sheet[ROW_KEY] = [folder.state.row_keys[item] for item in context.index]
    folder.outputs.write(name, partial(write_sheet, pd.DataFrame(sheet).sort_values(ROW_KEY)))
    return folder.path / name
