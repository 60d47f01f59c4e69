"""Read a table of any format into a DataFrame. Every command reads its input through `read_table`."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd

from credflow.errors import InputError
from credflow.tables.cells import collect, tidy
from credflow.tables.formats import read_raw
from credflow.tables.header import ColumnRequest
from credflow.tables.numbers import parse_feature, parse_numbers, refuse_total_row

Rename = Mapping[str, str | Sequence[str]]


def read_table(
    path: Path | str,
    required: Sequence[str],
    optional: Sequence[str] = (),
    rename: Rename | None = None,
    *,
    numbers: Sequence[str] = (),
    categories: Sequence[str] = (),
    others: Literal["drop", "text", "numbers", "features"] = "drop",
    may_be_blank: Sequence[str] = (),
    encoding: str | None = None,
    lossy: bool = False,
) -> pd.DataFrame:
    """Read CSV, TSV, JSON (each may be compressed), Parquet or a workbook.

    Cells are trimmed text, "" where blank, and never guessed to be numbers or missing. Blank rows and
    any rows above the header are skipped. The index holds the file's row numbers, for messages, and
    `attrs["unused"]` the names of the file's columns that were not taken.

    Args:
        required: columns that must exist and be filled in every row, but for those in `may_be_blank`.
        optional: columns to take if they exist.
        rename: the file's name for each of ours, or several names to try.
        numbers: columns to read as floats.
        categories: columns to read as categoricals, which hold each distinct text once.
        others: what to do with the remaining columns. As numbers, they may have missing values (NaN).
            As features, each is read as numbers if it holds numbers and as a categorical otherwise.
        encoding: the encoding of a text file that is not Unicode.
        lossy: accept text of unknown encoding, of which only the ASCII characters are then sure to be right.

    Raises:
        InputError: for any fault in the file. `MissingColumnError` and `EncodingError` say more.
    """
    path = Path(path)
    given = {ours: (rename or {}).get(ours, ours) for ours in (*required, *optional)}
    names = {ours: [name] if isinstance(name, str) else name for ours, name in given.items()}
    # An optional column that the user names must exist: a typo must not drop it silently.
    named = [ours for ours in optional if isinstance(given[ours], str) and given[ours] != ours]
    # Only a table with a row for each id can have its ids in a pandas index.
    keys = [key for key in required[:1] if "id" in names[key] or others in ("numbers", "features")]
    index_as = next((key for key in keys if key in names[key]), None)
    request = ColumnRequest(path, names, [*required, *named], others != "drop", index_as)
    raw = read_raw(request, encoding, lossy)
    columns = request.locate(raw.header)
    table = collect(raw, columns, set(categories) - set(numbers))

    if (
        index_as
        and request.index_position(raw.header) is not None
        and not _are_ids(table[index_as], raw.header)
    ):
        raise request.lacks(index_as, raw.header)
    for name in required:
        if name not in may_be_blank and (blank := table[name] == "").any():
            raise InputError(f"{path}, row {blank.idxmax()}: the {name} is empty")
    for name in table.columns:
        if name in numbers or (others == "numbers" and name not in names):
            table[name] = parse_numbers(path, table[name], name not in required, raw.delimiter)
        elif others == "features" and name not in names:
            table[name] = parse_feature(path, table[name], raw.delimiter)
        if table[name].dtype == np.float64 and required[0] not in numbers:
            refuse_total_row(path, table[required[0]], table[name])
    table.attrs["unused"] = [raw.header[at].strip() for at in request.left_over(raw.header, columns)]
    return table


def _are_ids(index: pd.Series, header: Sequence[str]) -> bool:
    """Return whether an unnamed column holds the ids, and is not a margin or the row numbers beside an id column."""
    top = index.iloc[:100].astype("str")
    if (top == "").all():
        return top.empty
    named_like_an_id = any(
        re.search(r"(?i:^|[\W_])(?i:id|key)$|[a-z]I[dD]$", name.strip()) for name in header
    )
    return not (named_like_an_id and top.str.isdigit().all())


def read_list(path: Path | str, encoding: str | None = None) -> pd.Series:
    """Return the cells of a file that has one column. The first is included, since it may not be a header."""
    request = ColumnRequest(Path(path), {}, [], others=True)
    raw = read_raw(request, encoding)
    columns = request.locate(raw.header)
    if len(columns) != 1:
        raise InputError(f"{path} has {len(columns)} columns, where a list has one")
    cells = collect(raw, columns, ()).squeeze("columns")
    # In JSON and Parquet the column's name is not a cell.
    first = [tidy(raw.header[at]) for at in columns.values() if raw.first_row > 1]
    return pd.concat([pd.Series(first, [raw.first_row - 1] * len(first), dtype="str"), cells])


def one_row_each(path: Path | str, table: pd.DataFrame, key: str, value: str) -> pd.DataFrame:
    """Return `table` with one row for each `key`. Rows that share a key must agree on `value`."""
    if len(table[key].unique()) == len(table):
        return table
    table = table.drop_duplicates([key, value])
    repeated = table[key].duplicated()
    if repeated.any():
        row = repeated.idxmax()
        first = (table[key] == table.loc[row, key]).idxmax()
        raise InputError(f"{path}, row {row}: {table.loc[row, key]!r} has a different {value} in row {first}")
    return table
