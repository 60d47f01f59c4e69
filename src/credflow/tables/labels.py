"""Read labels as people and programs spell them."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from credflow.errors import InputError, quoted
from credflow.tables.header import MissingColumnError
from credflow.tables.reading import Rename, one_row_each, read_list, read_table

# A label is stored as one of these marks, and an oracle returns its meaning.
MEANINGS: dict[str, bool | None] = {"1": True, "0": False, "?": None}
_WORDS = {
    "1": "1 yes y true t accept accepted include included correct relevant pass",
    "0": "0 no n false f reject rejected exclude excluded incorrect irrelevant fail",
    "?": "?",
}
ADVICE = "; name your own pair with --label-values TRUE,FALSE (label_values in Python)"
SPELLINGS = {word: mark for mark, words in _WORDS.items() for word in words.split()}


def spelling(value: object) -> str:
    """Return a label or a stance in lower case, without brackets, quotes or a full stop around it."""
    text = unicodedata.normalize("NFKC", str(value)).lower().replace("_", " ")
    text = re.sub("[\u2212\u2013]", "-", text).lstrip(" \t[\"'").rstrip(" \t\r\n]\"'.!")
    # A column that is formatted as numbers has 1.0, +1, 1,00 or 1E+00.
    return re.sub(r"^(?:[+-]?(0)|\+?(-?\d+))(?:[.,]0*)?(?:e\+?0+)?$", r"\1\2", text)


def spellings(pair: Sequence[str] | None = None) -> dict[str, str]:
    """Return the mark for each spelling of a label. `pair` adds the user's own words for true and for false."""
    if not pair:
        return SPELLINGS
    words = list(map(spelling, pair))
    if len(words) != 2 or len(set(words) - {"", "?"}) != 2:
        raise InputError("the label values must be two different words, for true and then for false")
    return SPELLINGS | dict(zip(words, "10", strict=True))


def _marks(cells: pd.Series, pair: Sequence[str] | None = None) -> pd.Series:
    known = spellings(pair)
    return cells.map({cell: known.get(spelling(cell)) for cell in cells.unique()}).astype("str")


def labelled_rows(
    path: Path | str, table: pd.DataFrame, pair: Sequence[str] | None = None, advice: str = ADVICE
) -> pd.DataFrame:
    """Return the rows whose label is not blank, with the label as 1, 0 or ?. `advice` ends an error's message."""
    table = table[~table["label"].isin(["", "[]"])]
    marks = _marks(table["label"], pair)
    if marks.isna().any():
        row = marks.isna().idxmax()
        raise InputError(
            f"{path}, row {row}: label {quoted(table['label'][row])} is not one of 1/0, yes/no, true/false or ?{advice}"
        )
    return table.assign(label=marks)


def with_id_names(key: str, rename: Rename | None) -> Rename:
    """Return `rename`, with `statement` and `id` as further names for the column `key`."""
    theirs = (rename or {}).get(key, key)
    keys = [*([theirs] if isinstance(theirs, str) else theirs), key, "statement", "id"]
    return {**(rename or {}), key: list(dict.fromkeys(keys))}


def read_labels(
    path: Path | str,
    key: str = "statement",
    rename: Rename | None = None,
    encoding: str | None = None,
    label_values: Sequence[str] | None = None,
) -> pd.Series:
    """Return True, False or None ("can't tell") by id, from the columns `label` and `key` (or `statement`, or `id`).

    Rows with a blank label are left out. `label_values` names the file's own words for true and for false.
    """
    names = with_id_names(key, rename)
    table = read_table(path, [key, "label"], rename=names, may_be_blank=["label"], encoding=encoding)
    rows = one_row_each(path, labelled_rows(path, table, label_values), key, "label")
    labels = [MEANINGS[mark] for mark in rows["label"].tolist()]
    return pd.Series(labels, pd.Index(rows[key]), dtype=object, name="label")


def read_true_ids(
    path: Path | str,
    key: str = "statement",
    rename: Rename | None = None,
    encoding: str | None = None,
    label_values: Sequence[str] | None = None,
) -> pd.Index:
    """Return the ids in a list of the true items, with or without a header, or the true ids in a table of labels.

    `label_values` names the file's own words for true and for false.
    """
    try:
        table = read_table(
            path, [key], ["label"], with_id_names(key, rename), others="text", encoding=encoding
        )
    except MissingColumnError as error:
        if error.column != key or error.has("label"):
            raise
        listed = read_list(path, encoding)
        # Lines that all end in a label are a table that lacks its header.
        if listed.str.contains(r"(?i)[,;\t] *(?:[01ynft]|yes|no|true|false)$").all():
            raise
    else:
        if "label" in table:
            table = one_row_each(path, labelled_rows(path, table, label_values), key, "label")
            table = table[table["label"] == "1"]
        else:
            _refuse_hidden_labels(path, table.drop(columns=key))
        listed = table[key]
    return pd.Index(listed.unique(), name=key)


def _refuse_hidden_labels(path: Path | str, others: pd.DataFrame) -> None:
    """Refuse labels under another name, whose false rows would be taken for true."""
    for name, cells in others.items():
        marks = _marks(cells[cells != ""])
        if marks.notna().all() and (marks == "0").any():
            raise InputError(f"{path}: the column {name!r} looks like labels; name it label, or remove it")
