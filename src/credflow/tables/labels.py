"""Labels as people type them."""

from pathlib import Path

import pandas as pd

from credflow.errors import InputError
from credflow.tables.header import MissingColumnError
from credflow.tables.numbers import plain_characters, refuse_first
from credflow.tables.reading import Rename, one_row_each, read_list, read_table

# How a label is stored, and what an oracle returns for it.
MEANINGS: dict[str, bool | None] = {"1": True, "0": False, "?": None}
SPELLINGS = {
    **dict.fromkeys(("1", "yes", "y", "true", "t"), "1"),
    **dict.fromkeys(("0", "no", "n", "false", "f"), "0"),
    "?": "?",
}


def labelled_rows(path: Path | str, table: pd.DataFrame) -> pd.DataFrame:
    """The rows of `table` whose label is not blank, with the label spelled 1, 0 or ?."""
    table = table[table["label"] != ""]
    # A column formatted as numbers comes back as 1.00 or 1E+00.
    marks = (
        plain_characters(table["label"])
        .str.replace(r"^([01])([.,]0*)?(e\+?0+)?$", r"\1", regex=True)
        .map(SPELLINGS)
    )
    refuse_first(Path(path), table["label"], marks.isna(), "is not one of 1/0, yes/no, true/false or ?")
    return table.assign(label=marks)


def with_id_names(key: str, rename: Rename | None) -> Rename:
    theirs = (rename or {}).get(key, key)
    keys = [*([theirs] if isinstance(theirs, str) else theirs), key, "statement", "id"]
    return {**(rename or {}), key: list(dict.fromkeys(keys))}


def read_label_rows(
    path: Path | str, key: str = "statement", rename: Rename | None = None, encoding: str | None = None
) -> pd.DataFrame:
    """One row per labelled item: `key`, and `label` as 1, 0 or ?. The index holds the file's row numbers."""
    names = with_id_names(key, rename)
    table = read_table(path, [key, "label"], rename=names, may_be_blank=["label"], encoding=encoding)
    return one_row_each(path, labelled_rows(path, table), key, "label")


def read_labels(
    path: Path | str, key: str = "statement", rename: Rename | None = None, encoding: str | None = None
) -> pd.Series:
    """True, False or None ("can't tell") by id, from columns `label` and `key` (or `statement`, or `id`).

    Rows with a blank label are left out. `.astype(bool)` counts "can't tell" as false.
    """
    rows = read_label_rows(path, key, rename, encoding)
    labels = [MEANINGS[mark] for mark in rows["label"].tolist()]
    return pd.Series(labels, pd.Index(rows[key]), dtype=object, name="label")


def read_true_ids(
    path: Path | str,
    key: str = "statement",
    rename: Rename | None = None,
    encoding: str | None = None,
    ids: pd.Index | None = None,
) -> pd.Index:
    """The ids in a list of the true items, with or without a header; or the true rows of a table of labels.

    Args:
        ids: the items that exist. Only those are returned, and a list that has none of them is refused,
            since it would make every item false.
    """
    try:
        table = read_table(
            path, [key], ["label"], with_id_names(key, rename), others="text", encoding=encoding
        )
    except MissingColumnError as error:
        if error.column != key or error.has("label"):
            raise
        listed = read_list(path, encoding)
        if listed.str.contains(f"(?i)[,;\t] *(?:{'|'.join(SPELLINGS.keys() - {'?'})})$").all() and (
            ids is None or not listed.isin(ids).any()
        ):
            raise
    else:
        if "label" in table:
            table = one_row_each(path, labelled_rows(path, table), key, "label")
            table = table[table["label"] == "1"]
        else:
            _refuse_hidden_labels(path, table.drop(columns=key))
        listed = table[key]
    if ids is not None:
        if len(listed) and not listed.isin(ids).any():
            raise InputError(f"{path}: none of its ids, such as {listed.iloc[-1][:60]!r}, is among the items")
        listed = listed[listed.isin(ids)]
    return pd.Index(listed.unique(), name=key)


def _refuse_hidden_labels(path: Path | str, others: pd.DataFrame) -> None:
    """Refuse labels under another name, whose false rows would be taken for true."""
    for name, cells in others.items():
        marks = cells[cells != ""].str.lower().str.removesuffix(".0").map(SPELLINGS)
        if marks.notna().all() and (marks == "0").any():
            raise InputError(f"{path}: the column {name!r} looks like labels; name it label, or remove it")
