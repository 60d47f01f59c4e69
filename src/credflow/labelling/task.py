"""Items to audit, from a file or from Python."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from credflow.certification.items import Items
from credflow.certification.oracle import CountedOracle
from credflow.certification.target import Target
from credflow.labelling.content import Content, cell_values
from credflow.outputs import checksum
from credflow.tables import content_checksum

# The name under which a snapshot holds each item's group.
GROUP = "(group)"


@dataclass(frozen=True)
class Ranked:
    """`scores` are for the user, and `priority` is what the audit sorts by."""

    scores: np.ndarray
    priority: np.ndarray


@dataclass(frozen=True)
class Input:
    """A file or table that the audit rests on. If the content of its `table` changes, so does the whole ranking."""

    table: pd.DataFrame | None
    path: Path | None = None
    count_repeats: bool = False

    @cached_property
    def sha256(self) -> str | None:
        return checksum(self.path) if self.path else None

    @cached_property
    def content(self) -> str | None:
        """A checksum that ignores the file's format, the order of its rows and the last digits of its numbers."""
        if self.table is None:
            return None
        rounded = dict.fromkeys(self.table.select_dtypes("float64"), "float32")
        return content_checksum(self.table.astype(rounded), self.count_repeats)

    def record(self) -> dict[str, Any]:
        return {"file": self.path and self.path.name, "sha256": self.sha256, "content": self.content}


@dataclass(kw_only=True)
class Task:
    """Items with given scores. A task that learns its ranking overrides the methods.

    Attributes:
        command: the name of the command or Python call.
        key: what an item's id is called in sheets and results.
        groups: for each item, the name of its group.
        inputs: by name. The first one holds the items.
        read_as: the options that decided how the files were read.
        question: the one that the input brings, if any.
        notes: what the user should know about how the input was read.
        cache: a folder in which the task may keep what it computes, if the audit has a folder.
        low_is_best: the audit's setting of that name, which the driver copies here.
    """

    # Whether the ranking is learned, and so is written to scores.csv.
    learns: ClassVar[bool] = False

    command: str
    key: str = "id"
    ids: pd.Index
    scores: np.ndarray | None = None
    groups: pd.Series | None = None
    given_content: Content | None = None
    inputs: dict[str, Input]
    read_as: dict[str, Any] = field(default_factory=dict)
    question: str | None = None
    notes: list[str] = field(default_factory=list)
    cache: Path | None = None
    low_is_best: bool = False

    @cached_property
    def names(self) -> pd.Index:
        """The ids as text, as a folder stores them."""
        return self.ids.astype("str")

    @cached_property
    def content(self) -> Content:
        """What a labeller sees of the items."""
        return self.given_content or Content(pd.Series(self.names), pd.DataFrame(index=range(len(self.ids))))

    @cached_property
    def snapshot(self) -> pd.DataFrame:
        """A row for each item, with its `id` and a number for each of its values, to compare a later input with."""
        columns = self.compared_columns()
        if self.groups is not None:
            columns[GROUP] = cell_values(self.groups)
        return pd.DataFrame(columns | {"id": self.names})

    def compared_columns(self) -> dict[str, np.ndarray]:
        """Return the columns of `snapshot`, apart from the id and the group."""
        others = self.content.rows.drop(
            columns=["id", *["score"] * (self.scores is not None)], errors="ignore"
        )
        columns = {str(name).casefold(): cell_values(cells) for name, cells in others.items()}
        return columns if self.scores is None else columns | {"score": self.scores}

    def rank(self, oracle: CountedOracle, target: Target, seed: int) -> Ranked:
        """Return the ranking. It may ask for labels, and picks up from those that the oracle already holds."""
        scores = np.zeros(len(self.ids)) if self.scores is None else self.scores
        return Ranked(scores, -scores if self.low_is_best else scores)

    def items(self, ranked: Ranked, rows: np.ndarray) -> Items:
        """Return what an audit needs to know of the items at `rows`, apart from their groups. `ranked` ranks those."""
        return Items(ranked.priority)

    def other_columns(self, rows: np.ndarray) -> pd.DataFrame:
        """Return the input's columns that go into selected.csv, for the items at `rows`."""
        return self.content.rows.drop(columns=["id", "score"], errors="ignore").iloc[rows]

    def derived_tables(self) -> dict[str, pd.DataFrame]:
        """Return, by file name, the tables that a folder gets with its first sheet."""
        return {}

    def result_tables(
        self, scores: np.ndarray, labels: np.ndarray, selected: np.ndarray
    ) -> dict[str, pd.DataFrame]:
        """Return, by file name, the tables that go with the selection."""
        return {}
