"""Items to audit, from a file or from Python."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from credflow.certification.items import Items
from credflow.certification.oracle import CountedOracle
from credflow.certification.target import Target
from credflow.downloads import checksum
from credflow.labelling.content import Content
from credflow.tables import content_checksum


@dataclass(frozen=True)
class Ranked:
    """`scores` are for the user, and `priority` is what the audit sorts by."""

    scores: np.ndarray
    priority: np.ndarray


@dataclass(frozen=True)
class Input:
    """A table that the ranking rests on. Without a `table`, the ranking itself is compared."""

    table: pd.DataFrame | None
    path: Path | None = None
    count_repeats: bool = False

    @cached_property
    def sha256(self) -> str | None:
        return checksum(self.path) if self.path else None

    @cached_property
    def content(self) -> str | None:
        """A checksum that ignores the file's format and the order of its rows."""
        return None if self.table is None else content_checksum(self.table, self.count_repeats)

    def record(self) -> dict[str, Any]:
        return {"file": self.path and self.path.name, "sha256": self.sha256, "content": self.content}


@dataclass(kw_only=True)
class Task:
    """Items with given scores. A task that learns its ranking overrides the methods.

    Attributes:
        command: certify, extract or estimate.
        key: what an item's id is called in sheets and results.
        groups: per item, the name of its group.
        question: the one that the input brings, if any.
        notes: what the user should know about how the input was read.
    """

    command: str
    key: str = "id"
    ids: pd.Index
    scores: np.ndarray | None = None
    groups: pd.Series | None = None
    exclusive: bool = False
    given_content: Content | None = None
    inputs: dict[str, Input]
    question: str | None = None
    notes: list[str] = field(default_factory=list)

    @cached_property
    def names(self) -> pd.Index:
        """The ids as text, as a folder stores them."""
        return self.ids.astype("str")

    @cached_property
    def content(self) -> Content:
        """What a labeller sees of the items."""
        return self.given_content or Content.of_ids(self.names)

    def rank(self, oracle: CountedOracle, target: Target, seed: int) -> Ranked:
        """The ranking. It may ask for labels."""
        assert self.scores is not None
        return Ranked(self.scores, self.scores)

    def items(self, ranked: Ranked) -> Items:
        """What the audit needs to know."""
        if self.groups is None:
            return Items(ranked.priority)
        codes, names = pd.factorize(self.groups.astype("str").fillna(""), sort=True)
        return Items(ranked.priority, codes, names.tolist())

    def early_tables(self, ranked: Callable[[], Ranked]) -> dict[str, Callable[[], pd.DataFrame]]:
        """By file name, tables that a folder gets with its first sheet."""
        return {}

    def result_tables(
        self, ranked: Ranked, labels: np.ndarray, selected: np.ndarray
    ) -> dict[str, pd.DataFrame]:
        """By file name, tables that go with the selection."""
        return {}
