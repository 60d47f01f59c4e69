"""The columns that `extract --learn` names, with one row for each statement."""

from typing import Any

import pandas as pd

from credflow.errors import InputError
from credflow.labelling.file_tasks import find_column
from credflow.learning.task import named_columns
from credflow.tables import as_features

MOST_TEXTS = 20  # A statement's text is made of at most this many of its mentions' distinct texts.


def _by_statement(table: pd.DataFrame, column: Any) -> pd.Series:
    """Return each statement's mean if the column holds numbers, and otherwise its distinct values joined."""
    values = as_features(pd.DataFrame({"value": table[column]}), "", f"the column {column}")["value"]
    pairs = pd.DataFrame({"statement": table["statement"].to_numpy(object), "value": values.array}).dropna()
    if values.dtype.kind == "f":
        return pairs.groupby("statement")["value"].mean()
    # Sorting makes the result independent of the order of the rows.
    pairs = pairs.astype({"value": "str"}).drop_duplicates().sort_values("value")
    texts = pairs.groupby("statement").head(MOST_TEXTS)
    return (texts["value"].astype(object) + " ").groupby(texts["statement"]).sum().astype("str")


def statement_columns(
    statements: pd.Index, mentions: pd.DataFrame, features: pd.DataFrame | None, names: Any
) -> pd.DataFrame | None:
    """Return the named columns in the order of `statements`, from the statement features or else the mentions."""
    if not (
        isinstance(names, (list, tuple, type(None))) and all(isinstance(name, str) for name in names or ())
    ):
        raise InputError(
            "learn must name columns of the statements or the mentions; give a table as statements="
        )
    if features is not None and "statement" not in features:
        features = features.reset_index()
    columns = {}
    for name in sorted(names or ()):
        table = features if features is not None and find_column(features, name) else mentions
        column = named_columns(table, [name], "the mentions").columns[0]
        columns[str(column)] = _by_statement(table, column).reindex(statements).reset_index(drop=True)
    return pd.DataFrame(columns) if columns else None
