"""Brings a stored part back to where it stood, by taking its recorded batches again.

There is thus no half-finished computation to store, and a killed run loses nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from credflow.certification.audit import Audit
from credflow.certification.estimation import Estimation
from credflow.certification.items import Earlier, Items
from credflow.certification.oracle import UNLABELLED, CountedOracle
from credflow.certification.procedure import Procedure
from credflow.certification.target import Target
from credflow.certification.threshold import Thresholding
from credflow.errors import InputError
from credflow.labelling.settings import AuditSettings
from credflow.labelling.state import Name, Part
from credflow.labelling.store import Store
from credflow.labelling.task import Ranked, Task
from credflow.tables.labels import MEANINGS
from credflow.tables.lookup import positions_in

PROCEDURES: dict[str, type[Procedure]] = {
    "certify": Audit,
    "extract": Audit,
    "estimate": Estimation,
    "threshold": Thresholding,
}


class DrawsDiffer(InputError):
    """This installation would not draw what the stored tests were run on."""


def positions(names: pd.Index, items: Sequence[Name] | pd.Series) -> np.ndarray:
    """Return the position of each item among `names`, or -1."""
    return names.get_indexer(items) if isinstance(names, pd.RangeIndex) else positions_in(names, items)


def by_position(names: pd.Index, labels: dict[Name, str]) -> dict[int, bool | None]:
    """Return the labels of the items that are among `names`, as an oracle takes them."""
    pairs = zip(positions(names, list(labels)).tolist(), labels.values(), strict=True) if labels else ()
    return {at: MEANINGS[label] for at, label in pairs if at >= 0}


def rank_without_asking(
    task: Task, names: pd.Index, labels: dict[Name, str], target: Target, seed: int
) -> Ranked:
    """Return the ranking that the task learns from these labels alone."""
    return task.rank(CountedOracle(list, len(names), 0, by_position(names, labels)), target, seed)


def ranking_table(task: Task, names: pd.Index, ranked: Ranked, rows: np.ndarray) -> pd.DataFrame:
    """Return all that a replay needs to know of the task's items at `rows`, given the ranking of every item."""
    if len(rows) < len(names):
        names, ranked = names[rows], Ranked(ranked.scores[rows], ranked.priority[rows])
    items = task.items(ranked, rows)
    columns = {"id": names, "score": ranked.scores, "priority": items.scores, "chance": items.chances}
    if task.groups is not None:
        columns["group"] = pd.Categorical(task.groups.astype("str").fillna("").iloc[rows])
    if items.exclusive:
        columns["subject"] = items.subject
    return pd.DataFrame({name: values for name, values in columns.items() if values is not None}, copy=False)


def items_of(ranking: pd.DataFrame, task: Task | None = None, at: np.ndarray | None = None) -> Items:
    """Return the items of a `ranking_table`. A task that has them all, at the positions `at`, adds what it knows."""
    ranked = Ranked(ranking["score"].to_numpy(), ranking["priority"].to_numpy())
    if task is not None and at is not None and (at >= 0).all():
        items = task.items(ranked, at)
    else:
        items = Items(ranked.priority, chances=ranking["chance"].to_numpy() if "chance" in ranking else None)
    if "group" in ranking:
        groups = ranking["group"].array
        items = replace(items, group=groups.codes, group_names=groups.categories.tolist())
    if "subject" in ranking:
        items = replace(items, subject=ranking["subject"].to_numpy(), exclusive=True)
    return items


@dataclass
class Run:
    """A part with its procedure, whose items are the rows of `ranking`.

    Attributes:
        at: each row's position in today's input, or -1.
        labels: every label of its items, which is what its oracle answers from.
    """

    part: Part
    ranking: pd.DataFrame
    names: pd.Index
    at: np.ndarray
    labels: dict[int, bool | None]
    procedure: Procedure

    def take_in(self, labels: dict[Name, str]) -> None:
        """Make the labels of its latest batch available to its oracle."""
        self.labels.update(by_position(self.names, {item: labels[item] for item in self.part.asked(-1)}))

    def credit_unasked_labels(self) -> None:
        """Count the labels that the user gave unasked after the part began. No test may be designed afterwards."""
        oracle = self.procedure.oracle
        if any(oracle.labels[at] == UNLABELLED for at in self.labels):
            oracle.add_known(self.labels)
            self.procedure.refresh()


def _look_up(labels: dict[int, bool | None], indices: np.ndarray) -> list[bool | None]:
    """Answer an oracle's request from `labels`. Unlike a closure, this can be pickled with a result."""
    return [labels[at] for at in indices.tolist()]


def _earlier_labels(runs: Sequence[Run], group_names: list[str]) -> Earlier:
    rows = pd.concat(run.ranking.iloc[list(run.labels)] for run in runs)
    labels = np.array([bool(label) for run in runs for label in run.labels.values()], dtype=bool)
    group = pd.Index(group_names).get_indexer(rows["group"]) if "group" in rows else None
    return Earlier(rows["priority"].to_numpy(), labels, group)


def resume(
    part: Part,
    settings: AuditSettings,
    ranking: pd.DataFrame,
    labels: dict[Name, str],
    task: Task | None = None,
    task_names: pd.Index | None = None,
    earlier: Sequence[Run] = (),
) -> Run:
    """Return the part after its last batch. A batch that still lacks labels is taken as far as it has them."""
    in_memory = isinstance(task_names, pd.RangeIndex)
    names = pd.RangeIndex(len(ranking)) if in_memory else pd.Index(ranking["id"])
    at = np.arange(len(names)) if in_memory or task_names is None else positions(task_names, ranking["id"])
    removed = set(part.removed)
    at[part.removed] = -1
    held = {row: label for row, label in by_position(names, labels).items() if row not in removed}
    held |= by_position(names, part.removed_labels)

    def labelled(items: list[Name]) -> np.ndarray:
        return np.array([row for row in positions(names, items).tolist() if row in held], dtype=np.intp)

    items = items_of(ranking, task, at)
    if part.removed:
        items = replace(items, removed=np.isin(np.arange(len(names)), part.removed))
    # Learned scores are on another scale in each part.
    if earlier and not (task and task.learns):
        items = replace(items, earlier=_earlier_labels(earlier, list(items.group_names)))
    budget = max(part.budget, part.first_budget, len(part.asked()))
    known = {row: held[row] for row in labelled(part.known).tolist()}
    oracle = CountedOracle(partial(_look_up, held), len(names), budget, known)
    for batch in part.batches[: part.training_batches]:
        oracle(labelled(batch["training"]))
    oracle.budget = part.first_budget  # The ranking's bins depend on it, and so do the stored tests.
    procedure = PROCEDURES[settings.command](items, oracle, settings.target, part.draw_seed)
    oracle.budget = budget
    if part.draws_checksum not in (None, procedure.draws_checksum):
        raise DrawsDiffer(
            "this installation of credflow draws other items than the last; run the audit first"
        )
    for number in range(part.training_batches, len(part.batches) + 1):
        if number == part.tests_from:
            procedure.start(part.tests)
        if number < len(part.batches):
            procedure.take({purpose: labelled(asked) for purpose, asked in part.batches[number].items()})
    oracle.budget = max(part.budget, oracle.labels_used)
    procedure.kept, procedure.passed_over = part.kept or procedure.kept, part.passed_over
    run = Run(part, ranking, names, at, held, procedure)
    if part.tests is not None:
        run.credit_unasked_labels()
    return run


def resume_all(store: Store, settings: AuditSettings, task: Task | None = None) -> list[Run]:
    """Return every part of the current attempt as it stands."""
    runs: list[Run] = []
    for part in store.state.attempts[-1].parts:
        if (ranking := store.table(part.ranking)) is None:
            raise InputError("the audit's stored ranking is missing; run the audit first")
        runs.append(
            resume(part, settings, ranking, store.state.labels, task, task and store.names(task), runs)
        )
    return runs
