"""Labels as people type them."""

from pathlib import Path

import pandas as pd

from credflow.tables.numbers import refuse_first
from credflow.tables.reading import Rename, one_row_each, read_table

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
        table["label"]
        .str.lower()
        .str.replace(r"^([01])([.,]0*)?(e\+?0+)?$", r"\1", regex=True)
        .map(SPELLINGS)
    )
    refuse_first(Path(path), table["label"], marks.isna(), "is not one of 1/0, yes/no, true/false or ?")
    return table.assign(label=marks)


def read_label_rows(
    path: Path | str, key: str = "statement", rename: Rename | None = None, encoding: str | None = None
) -> pd.DataFrame:
    """One row per labelled item: `key`, and `label` as 1, 0 or ?. The index holds the file's row numbers."""
    theirs = (rename or {}).get(key, key)
    keys = [*([theirs] if isinstance(theirs, str) else theirs), key, "statement", "id"]
    names = {**(rename or {}), key: list(dict.fromkeys(keys))}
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
