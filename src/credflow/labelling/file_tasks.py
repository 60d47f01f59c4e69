"""Tasks from a file of scored items, or of a set to estimate."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from credflow.errors import InputError
from credflow.labelling.content import Content
from credflow.labelling.shown_columns import RESERVED, shown_columns
from credflow.labelling.task import Input, Task
from credflow.tables import read_table
from credflow.tables.header import folded
from credflow.tables.reading import Rename, one_row_each


@dataclass(frozen=True)
class Reading:
    """The options that say how to read the user's tables."""

    rename: Rename = field(default_factory=dict)
    encoding: str | None = None
    show: Sequence[str] = ()
    group: str | None = None
    abstain: str | None = None
    learn: Sequence[str] = ()
    embeddings: str | None = None


def require_rows(path: Path, table: pd.DataFrame) -> None:
    if table.empty:
        raise InputError(f"{path} has no rows below its header")


def find_column(table: pd.DataFrame, name: str) -> str | None:
    """The table's spelling of a column's name."""
    return next((column for column in table if folded(str(column)) == folded(name)), None)


def read_items_task(command: str, path: Path, reading: Reading) -> Task:
    """Read items with a score from any model or, for estimate, any list of ids."""
    numbers = ["score"] if command != "estimate" else []
    rename = {"id": ["id", "statement"], **reading.rename}
    required, optional = (["id"], numbers) if reading.learn else (["id", *numbers], [])
    table = read_table(
        path, required, optional, rename, numbers=numbers, others="text", encoding=reading.encoding
    )
    require_rows(path, table)
    numbers = [name for name in numbers if name in table]
    if numbers and table["score"].isna().any():
        raise InputError(f"{path}, row {table['score'].isna().idxmax()}: the score is empty")
    group = reading.group and find_column(table, reading.group)
    if reading.group and not group:
        raise InputError(f"--group {reading.group}: {path} has only {', '.join(table)}")
    if group:
        one_row_each(path, table, "id", group)
    # Sorted, so that the order of the input's rows does not matter.
    table = (
        one_row_each(path, table, "id", "score") if numbers else table.drop_duplicates("id")
    ).sort_values("id")
    scores = table["score"].to_numpy() if numbers else None

    # The same question in every row is the one to answer. Different ones are the items' own text.
    question, column = None, find_column(table, "question")
    if column and len(table) > 1 and (table[column] == table[column].iloc[0]).all():
        question = table.pop(column).iloc[0] or None
    shown = shown_columns(str(path), table, reading.show, scores)
    hidden = [name for name in table if name not in shown and name.casefold() not in RESERVED]
    return Task(
        command=command,
        ids=pd.Index(table["id"]),
        scores=scores,
        groups=table[group] if group else None,
        given_content=Content(table["id"], table, shown),
        inputs={"scores" if numbers else "items": Input(None, path)},
        question=question,
        notes=[f"The labeller does not see {', '.join(hidden)}; --show COLUMN picks the columns."]
        if hidden and not reading.show
        else [],
    )
