"""Sheets for a person to fill in, and reading them back."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from credflow.errors import InputError
from credflow.labelling.folder import SHEET, Folder
from credflow.tables import read_table, write_sheet
from credflow.tables.formats import WORKBOOKS
from credflow.tables.labels import labelled_rows
from credflow.tables.reading import one_row_each

ROW_KEY = "row_key"


def row_key(item: str) -> str:
    """A stand-in for an id that no spreadsheet alters, as they alter 007, 1e5, 3-4 and foreign letters."""
    return "k" + hashlib.sha256(item.encode()).hexdigest()[:12]


def shuffled(items: Collection[str]) -> list[str]:
    """An order that gives nothing of the ranking away."""
    return sorted(items, key=row_key)


@dataclass(frozen=True)
class ReturnedSheet:
    """`listed` holds every id on the sheet, and `labels` the rows (`id`, `label`) that are filled in."""

    path: Path
    listed: set[str]
    labels: pd.DataFrame


def returned_sheets(folder: Folder) -> list[ReturnedSheet]:
    """The sheet, and any copy of it that was saved in another format."""
    paths = [(folder.path / SHEET).with_suffix(suffix) for suffix in (".csv", ".tsv", ".txt", *WORKBOOKS)]
    return [_read_sheet(path, folder.state.asked) for path in paths if path.exists()]


def _read_sheet(path: Path, asked: set[str]) -> ReturnedSheet:
    table = read_table(
        path, ["id", "label"], [ROW_KEY], {"id": ["id", "statement"]}, may_be_blank=["id", "label"]
    )
    if ROW_KEY in table:
        keyed = table[ROW_KEY].str.lower().map({row_key(item): item for item in asked}).astype("str")
        # Where only some columns were sorted, nobody can tell which item a label was meant for.
        # Two ids that are one number (007 and 7) are the spreadsheet's doing instead.
        same_number = pd.to_numeric(keyed, errors="coerce") == pd.to_numeric(table["id"], errors="coerce")
        mixed = keyed.notna() & table["id"].isin(asked) & (keyed != table["id"]) & ~same_number
        if mixed.any():
            row = mixed.idxmax()
            raise InputError(
                f"{path}, row {row}: {table.loc[row, 'id']!r} has the {ROW_KEY} of {keyed[row]!r}; "
                f"if only some columns were sorted, undo that, or else delete the {ROW_KEY} column"
            )
        table["id"] = keyed.fillna(table["id"])
    labels = one_row_each(path, labelled_rows(path, table), "id", "label")
    unasked = ~labels["id"].isin(asked)
    if unasked.any():
        row = unasked.idxmax()
        raise InputError(
            f"{path}, row {row}: {labels.loc[row, 'id']!r} was never asked for; "
            "restore its id, or move the row to a file for --known"
        )
    return ReturnedSheet(path, set(table["id"]), labels)


def write_pending(folder: Folder, key: str, context: pd.DataFrame) -> Path:
    """Write a blank sheet for the items that index `context`."""
    items = context.index.tolist()
    sheet = pd.DataFrame({key: items, "label": ""}, index=context.index).join(context)
    write_sheet(sheet.assign(**{ROW_KEY: list(map(row_key, items))}), folder.path / SHEET)
    return folder.path / SHEET
