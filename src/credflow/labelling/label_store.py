"""A folder's labels. None is ever lost, and none is used for an item or a question that it was not given for."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import pandas as pd

from credflow.errors import InputError
from credflow.labelling.folder import LABELS, UNUSED_LABELS, Folder
from credflow.labelling.sheets import ROW_KEY, ReturnedSheet, labeller_name
from credflow.labelling.state import Subject
from credflow.labelling.task import Task
from credflow.tables import write_sheet
from credflow.tables.lookup import positions_in

# What a label of format version 1 was seen with, if its input has changed since. Nothing matches it.
UNKNOWN_CONTENT = "unknown"


class LabelStore:
    """The labels of `folder`, as they apply to `task` and `question`. With `correct`, they may be replaced."""

    def __init__(self, folder: Folder, task: Task, question: str | None, correct: bool) -> None:
        self.folder, self.state, self.task = folder, folder.state, task
        self.question, self.correct = question, correct
        self._corrected_by: dict[str, str] = {}
        self._applies: dict[str, bool] = {}

    def review(self, same_input: bool) -> None:
        """Put each label in or out of use."""
        state = self.state
        unchecked = [subject for subject in state.subjects.values() if subject.seen is None]
        # A statement's id says what it is, whatever its mentions.
        trusted = same_input or self.task.command == "extract"
        for subject, seen in zip(unchecked, self._seen([subject.id for subject in unchecked]), strict=True):
            subject.seen = seen if trusted else UNKNOWN_CONTENT
        self._applies = dict(zip(state.subjects, self.apply(list(state.subjects.values())), strict=True))
        outdated = [item for item, key in state.row_keys.items() if not self._applies[key]]
        for item in outdated:
            key = state.row_keys.pop(item)
            if item in state.labels:
                state.unused[key] = state.labels.pop(item)
        for key in [key for key in state.unused if self._applies[key]]:
            item = state.subjects[key].id
            if item not in state.labels:
                state.labels[item], state.row_keys[item] = state.unused.pop(key), key

    def apply(self, subjects: Sequence[Subject]) -> list[bool]:
        """Per subject, whether it is the item and the question of today. An item that is absent has not changed."""
        ids = [subject.id for subject in subjects]
        same = self.task.content.unchanged(ids, [s.seen or "" for s in subjects], self.state.ranking_name)
        absent = positions_in(self.task.names, ids) < 0
        return [
            subject.question == self.question and (unchanged or gone)
            for subject, unchanged, gone in zip(subjects, same, absent, strict=True)
        ]

    def _seen(self, ids: Sequence[str]) -> list[str]:
        return self.task.content.seen(ids, self.state.ranking_name)

    def register(self, ids: Sequence[str], source: str | None = None) -> None:
        """Give a row key to each item that has none, for the item as it looks now."""
        state = self.state
        new = [item for item in ids if item not in state.row_keys]
        for item, seen in zip(new, self._seen(new), strict=True):
            subject = Subject(item, self.question, seen, source)
            key = state.row_keys[item] = subject.row_key
            state.subjects.setdefault(key, subject)
            self._applies[key] = True

    def take(self, rows: Iterable[tuple[Any, str, str]], source: str, correct: bool = False) -> None:
        """Store (row, row key, label) triples, and then refuse any that contradicts a stored label.

        A correction is kept on record beside the label that it replaces.
        """
        state, conflicts = self.state, []
        for row, key, label in rows:
            subject = state.subjects[key]
            if subject.drawn_by:
                state.attempts[subject.drawn_by - 1].charged = True
            if not self._applies[key]:
                state.unused[key] = label
            elif subject.id not in state.labels:
                state.labels[subject.id], state.row_keys[subject.id] = label, key
            elif state.labels[subject.id] != label:
                conflicts.append((row, subject.id, label))
        self.folder.save()
        for row, item, label in conflicts:
            self._replace(f"{source}, row {row}" if row else source, item, label, correct or self.correct)
        if conflicts:
            self.folder.save()

    def _replace(self, where: str, item: str, label: str, correct: bool) -> None:
        state = self.state
        conflict = f"{where}: {item!r} is labelled {label} here but {state.labels[item]}"
        if item in self._corrected_by:
            raise InputError(f"{conflict} in {self._corrected_by[item]}; make the two agree")
        if not correct:
            raise InputError(
                f"{conflict} before; change it back, or add --correct to replace the earlier label"
            )
        self._corrected_by[item] = where
        change = {"id": item, "was": state.labels[item], "now": label, "attempt": len(state.attempts)}
        state.corrections.append(change | {"used": self._has_been_used(item)})
        state.labels[item] = label

    def _has_been_used(self, item: str) -> bool:
        """Whether a later batch, the ranking or a result rests on the item's label."""
        if not self.state.attempts:
            return False
        attempt = self.state.attempts[-1]
        last = len(attempt.batches) - 1
        taken = attempt.finished or attempt.budget_from > last or (attempt.training_batches or 0) > last
        return taken or item not in attempt.asked(last)

    def take_sheets(self, sheets: Sequence[ReturnedSheet], decided: Sequence[ReturnedSheet]) -> None:
        """Store the answers on which every copy of a sheet agrees, and the decisions on those that differ."""
        state, disputed = self.state, set(self.disputed())
        for sheet in sheets:
            for key, label in sheet.labels.itertuples(index=False):
                answers = state.votes.setdefault(key, {}).get(sheet.path.name, "")
                state.votes[key][sheet.path.name] = answers if answers.endswith(label) else answers + label
        for sheet in decided:
            state.settled = sorted({*state.settled, *sheet.labels[ROW_KEY]})
            self.take(sheet.labels.itertuples(), str(sheet.path), correct=True)
        open_now = set(self.disputed())
        for sheet in sheets:
            rows = sheet.labels[~sheet.labels[ROW_KEY].isin([*open_now, *state.settled])]
            agreed_at_last = rows[ROW_KEY].isin(disputed)
            if agreed_at_last.any():
                self.take(rows[agreed_at_last].itertuples(), str(sheet.path), correct=True)
            if len(sheet.labels):
                self.take(rows[~agreed_at_last].itertuples(), str(sheet.path))

    def disputed(self) -> list[str]:
        """The row keys on which copies of a sheet differ, and nobody has decided."""
        settled = set(self.state.settled)
        return [
            key
            for key, votes in self.state.votes.items()
            if len({answers[-1] for answers in votes.values()}) > 1
            and self._applies[key]
            and key not in settled
        ]

    def agreement(self) -> dict[str, Any] | None:
        """How often people's first answers agreed, on the items that several labelled."""
        shared = []
        for key, votes in self.state.votes.items():
            names, first = set(map(labeller_name, votes)), {answers[0] for answers in votes.values()}
            if self._applies[key] and (len(names) > 1 or len(first) > 1):
                shared.append(len(first) == 1)
        return (
            {"items": len(shared), "agreed": sum(shared), "share": sum(shared) / len(shared)}
            if shared
            else None
        )

    def export(self) -> None:
        """Copy the labels to tables that --known and --answers can read, with what each is a label of."""
        state = self.state
        in_use = {state.row_keys[item]: label for item, label in state.labels.items()}
        before = dict(state.written)
        for name, labels in ((LABELS, in_use), (UNUSED_LABELS, state.unused)):
            if labels or name in state.written or (self.folder.path / name).exists():
                subjects = [state.subjects[key] for key in labels]
                rows = [
                    (s.id, label, s.question or "", s.seen)
                    for s, label in zip(subjects, labels.values(), strict=True)
                ]
                table = pd.DataFrame(rows, columns=["id", "label", "question", "seen"])
                self.folder.write(name, partial(write_sheet, table))
        if state.written != before:
            self.folder.save()
