"""Items whose ranking is learned from their own columns, as a task for the audit driver."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from credflow.certification.items import Earlier, Items
from credflow.certification.oracle import CountedOracle
from credflow.certification.target import DEFAULT_PRECISION, Target
from credflow.errors import InputError, quoted
from credflow.labelling.content import Content
from credflow.labelling.file_tasks import find_column
from credflow.labelling.task import Input, Ranked, Task
from credflow.tables import as_frame

if TYPE_CHECKING:
    from credflow.learning.learner import ActiveLearner

LEARNED = "columns to learn from"  # This is the name of the input that records them.
LEAST_OF_EACH = 5  # With this many true and as many false labels, the learned scores count as calibrated.
MOST_AS_PILOT = (
    100  # This many labels hardly reorder a given score, so they can serve as the audit's pilot too.
)
# A regularised fit to few labels is too unsure of its best items, so the audit plans with steeper log-odds.
SHARPENING = 1.5


@dataclass(kw_only=True)
class LearnedTask(Task):
    """`table` has the columns to learn from, with a row for each item. `scores`, if given, are the starting point."""

    learns = True

    table: pd.DataFrame
    embeddings: str | None = None

    @cached_property
    def _learner(self) -> "ActiveLearner":
        # Later rounds have the ranking, and start faster without these imports.
        from credflow.learning.columns import item_regression, learned_columns
        from credflow.learning.learner import ActiveLearner

        scores = None  # Scores that are all equal give no start.
        if self.scores is not None and (self.scores != self.scores[0]).any():
            scores = -self.scores if self.low_is_best else self.scores
        columns = learned_columns(self.table, scores is not None, self.embeddings, self.cache)
        return ActiveLearner(item_regression(len(self.ids), scores, columns))

    def rank(self, oracle: CountedOracle, target: Target, seed: int) -> Ranked:
        precision = target.precision or DEFAULT_PRECISION
        ranking = self._learner.learn(oracle, seed, None, precision, target.confidence, target.recall)
        return Ranked(ranking.scores, ranking.priority)

    def other_columns(self, rows: np.ndarray) -> pd.DataFrame:
        return self.content.rows.drop(columns="id", errors="ignore").iloc[rows]

    def items(self, ranked: Ranked, rows: np.ndarray) -> Items:
        vars(self).pop("_learner", None)  # The ranking is fixed, so its matrices can be freed.
        scores, earlier = ranked.scores, None
        labelled = np.flatnonzero((scores == 0) | (scores == 1))
        true = scores[labelled] == 1
        if self.scores is not None and self.groups is None and 0 < len(labelled) <= MOST_AS_PILOT:
            earlier = Earlier(ranked.priority[labelled], true)
        if min(true.sum(), (~true).sum()) < LEAST_OF_EACH:
            return Items(ranked.priority, earlier=earlier)
        chances = scores**SHARPENING / (scores**SHARPENING + (1 - scores) ** SHARPENING)
        return Items(ranked.priority, chances=chances, calibrated=True, earlier=earlier)


def check_embeddings(learn: Any, embeddings: Any) -> None:
    """Refuse a model that has nothing to embed."""
    if embeddings and learn is None:
        raise InputError("--embeddings (embeddings=) needs --learn (learn=) to name a column of text")


def named_columns(table: pd.DataFrame, names: Sequence[str], where: object) -> pd.DataFrame:
    """Return the table's columns with these names, whatever their letter case."""
    found = [find_column(table, name) for name in names]
    if None in found:
        missing, columns = names[found.index(None)], ", ".join(map(str, table))
        raise InputError(f"cannot learn from {quoted(missing)}: the columns of {where} are {columns}")
    return table[sorted(set(found), key=str)]


def table_to_learn(learn: Any) -> pd.DataFrame:
    """Return the argument `learn` as a table. It may also be one column, or a matrix."""
    is_column = isinstance(learn, (list, tuple, np.ndarray)) or getattr(learn, "ndim", None) == 1
    is_column |= len(getattr(learn, "shape", ())) == 1
    table = pd.DataFrame(learn if isinstance(learn, pd.Series) else list(learn)) if is_column else learn
    table = as_frame(table, "learn").rename(columns=str)
    if table.empty or not table.columns.is_unique:
        raise InputError("learn must have a row for each item, and at least one column, with distinct names")
    return table


def learning(task: Task, table: pd.DataFrame, embeddings: Any) -> LearnedTask:
    """Return the task with its ranking learned from `table`, which has a row for each of its items."""
    model = str(embeddings) if embeddings else None
    # A new choice of columns or of a model starts a new attempt. New rows do not.
    choice = pd.DataFrame({"column": sorted(map(str, table)), "embeddings": model or ""})
    given = {field.name: getattr(task, field.name) for field in fields(task)}
    given["inputs"] = task.inputs | {LEARNED: Input(choice, next(iter(task.inputs.values())).path)}
    if task.given_content is None:  # In a Python call, the table is all that tells the items apart.
        given["given_content"] = Content(
            pd.Series(task.names), table, list(table.select_dtypes(exclude="number"))
        )
    return LearnedTask(**given, table=table, embeddings=model)
