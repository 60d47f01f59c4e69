"""Where the driver keeps an audit. This store is in memory, and `folder.Folder` is the same on disk."""

from collections.abc import Sequence

import pandas as pd

from credflow.labelling.state import Name, State
from credflow.labelling.task import Task


class Store:
    """Holds an audit's state and tables. The results of one Python call and of its extensions share one."""

    def __init__(self) -> None:
        self.state = State()
        self.tables: dict[str, pd.DataFrame] = {}

    def names(self, task: Task) -> pd.Index:
        """Return what the state calls each of the task's items."""
        return pd.RangeIndex(len(task.ids))

    def now(self) -> str | None:
        """Return the time to record. There is none in memory, so that equal seeds give equal results."""
        return None

    def table(self, name: str | None) -> pd.DataFrame | None:
        """Return a table that `add_table` stored, or None if it is lost."""
        return self.tables.get(name or "")

    def add_table(self, kind: str, table: pd.DataFrame) -> str:
        """Keep a table, which never changes afterwards, and return its name."""
        name = f"{kind}-{self.state.saves}-{len(self.tables)}.parquet"
        self.tables[name] = table
        return name

    def register(self, task: Task, question: str | None, items: Sequence[Name], drawn: bool = False) -> None:
        """Note what the items look like, before they are asked for. `drawn` says that tests depend on them."""

    def answer(self, labels: dict[Name, str]) -> None:
        """Keep labels for items of the open batch."""
        self.state.labels.update(labels)

    def save(self) -> None:
        """Make the state and the tables outlast the process."""
