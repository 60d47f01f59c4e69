"""The one table reader."""

import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

import pandas as pd

from credflow.errors import InputError
from credflow.tables.blocks import blocks
from credflow.tables.formats import read_cells
from credflow.tables.header import Wanted
from credflow.tables.numbers import parse_numbers, refuse_total_row
from credflow.tables.writing import unescaped

Rename = Mapping[str, str | Sequence[str]]

_SPACE = "[\x00-\x20\x85\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]"
# One fast search finds the few cells that need work, so a tidy column is never copied.
UNTIDY = f"^'|^{_SPACE}|{_SPACE}$|[\u00a0\u0300-\u036f\u1100-\u11ff\u3099\u309a]"


def read_table(
    path: Path | str,
    required: Sequence[str],
    optional: Sequence[str] = (),
    rename: Rename | None = None,
    *,
    numbers: Sequence[str] = (),
    others: Literal["drop", "text", "numbers"] = "drop",
    may_be_blank: Sequence[str] = (),
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read CSV, TSV, JSON Lines (each may be compressed), Parquet or a workbook.

    Cells are trimmed text, "" where blank, and never guessed to be numbers or missing. Blank rows and
    any rows above the header are skipped. The index holds the file's row numbers, for messages.

    Args:
        required: columns that must exist and be filled in every row, but for those in `may_be_blank`.
        optional: columns to take if they exist.
        rename: the file's name for each of ours, or several names to try.
        numbers: columns to read as floats.
        others: what to do with the remaining columns. As numbers, they may have missing values (NaN).
        encoding: overrides the detected encoding of a text file.
    """
    path = Path(path)
    given = {ours: (rename or {}).get(ours, ours) for ours in (*required, *optional)}
    names = {ours: [name] if isinstance(name, str) else name for ours, name in given.items()}
    # An optional column that the user names must exist: a typo must not drop it silently.
    named = [ours for ours in optional if isinstance(given[ours], str) and given[ours] != ours]
    cells = read_cells(Wanted(path, names, [*required, *named], others != "drop"), encoding)

    table = pd.DataFrame({name: pd.concat(map(_tidied, blocks(cells.pop(name)))) for name in list(cells)})
    filled = (table != "").any(axis="columns")
    table = table if filled.all() else table[filled]
    for name in required:
        blank = table[name] == ""
        if name not in may_be_blank and blank.any():
            raise InputError(f"{path}, row {blank.idxmax()}: the {name} is empty")
    for name in table.columns:
        if name in numbers or (others == "numbers" and name not in names):
            table[name] = parse_numbers(path, table[name], name not in required, cells.attrs.get("delimiter"))
            if required[0] not in numbers:
                refuse_total_row(path, table[required[0]], table[name])
    return table


def _tidied(cells: pd.Series) -> pd.Series:
    """Text in the one form in which it matches: trimmed, unescaped, with plain spaces and composed accents."""
    if not cells.str.contains(UNTIDY).any():
        return cells
    tidy = cells.str.strip()
    untidy = tidy.str.contains(UNTIDY)
    texts = (cell.replace("\u00a0", " ").strip("\0").strip() for cell in tidy[untidy])
    tidy[untidy] = [unescaped(unicodedata.normalize("NFC", text)) for text in texts]
    return tidy


def one_row_each(path: Path | str, table: pd.DataFrame, key: str, value: str) -> pd.DataFrame:
    """`table` without its repeats of a `key`, which must all agree on `value`."""
    if table[key].is_unique:
        return table
    table = table.drop_duplicates([key, value])
    repeated = table[key].duplicated()
    if repeated.any():
        row = repeated.idxmax()
        first = (table[key] == table.loc[row, key]).idxmax()
        raise InputError(f"{path}, row {row}: {table.loc[row, key]!r} has a different {value} in row {first}")
    return table
