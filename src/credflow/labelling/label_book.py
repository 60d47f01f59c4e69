"""Takes labels from files into a folder. None is lost, and the latest deliberate edit wins.

The folder remembers what each file last said of each item. A file that repeats itself changes nothing, so an old sheet
or answer file cannot undo a correction. A file that says something new makes an edit.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Any

import pandas as pd

from credflow.errors import InputError, quoted
from credflow.labelling.folder import DISAGREEMENTS, LABELS, UNUSED_LABELS, Folder
from credflow.labelling.sheets import ReturnedSheet, labeller_name
from credflow.labelling.state import State
from credflow.tables import write_sheet


class LabelBook:
    """One run's edits to the labels of `folder`. With `correct`, an edit may replace a stored label.

    Nothing is saved here, so an edit that is refused is met again by the next run.
    """

    def __init__(self, folder: Folder, correct: bool) -> None:
        self.folder, self.state, self.correct = folder, folder.state, correct
        self._before = {key: self._label(key) for key in self.state.subjects}
        self._edited_in: dict[str, str] = {}

    def _label(self, key: str) -> str | None:
        item = self.state.subjects[key].id
        return (
            self.state.labels.get(item)
            if self.state.row_keys.get(item) == key
            else self.state.unused.get(key)
        )

    def _edit(self, where: str, key: str, label: str, decides: bool = False) -> None:
        """Apply one edit. It needs `correct` to replace a label, unless it `decides` a disagreement."""
        state, stored, item = self.state, self._label(key), self.state.subjects[key].id
        if key in state.disputed:
            state.disputed.remove(key)
            decides = True
        elif label in (stored, self._before.get(key)):
            return
        if stored not in (None, label) and state.row_keys.get(item) == key:
            conflict = f"{where}: {quoted(item)} is labelled {label} here but {stored}"
            if key in self._edited_in:
                raise InputError(f"{conflict} in {self._edited_in[key]}; make the two agree")
            if not (self.correct or decides):
                raise InputError(
                    f"{conflict} before; change it back, or add --correct to replace the earlier label"
                )
            used = bool(state.attempts) and not state.attempts[-1].is_open(item)
            state.corrections.append(
                {"id": item, "was": stored, "now": label, "attempt": len(state.attempts), "used": used}
            )
        self._edited_in[key] = where
        self.folder.use(key, label)

    def take_file(self, rows: pd.DataFrame, name: str, where: str) -> None:
        """Apply what is new in a table of `id` and `label`, which is remembered under `name`."""
        said = self.state.last_said.setdefault(name, {})
        for row, item, label in rows.itertuples():
            if said.get(item) != label:
                self._edit(f"{where}, row {row}" if row else where, self.state.row_keys[item], label)
                said[item] = label

    def take_sheets(self, sheets: Sequence[ReturnedSheet], decided: Sequence[ReturnedSheet]) -> None:
        """Apply what is new on the sheets, and the decisions on items that they disagreed about."""
        state, news = self.state, defaultdict(list)
        for sheet in decided:
            said = state.last_said.setdefault(f"{DISAGREEMENTS}/{sheet.path.name}", {})
            for row, key, label in sheet.labels.itertuples():
                if label != said.get(key) and (key in state.disputed or key in said):
                    self._edit(f"{sheet.path}, row {row}", key, label, decides=True)
                said[key] = label
        for sheet in sheets:
            name = sheet.path.name
            for row, key, label in sheet.labels.itertuples():
                votes = state.votes.setdefault(key, {})
                if not votes.get(name, "").endswith(label):
                    # A person's sheet that is saved in another format repeats that person, or corrects them.
                    own = [
                        answers[-1]
                        for other, answers in votes.items()
                        if labeller_name(other) == labeller_name(name)
                    ]
                    if name in votes or label not in own:
                        news[key].append((f"{sheet.path}, row {row}", label, name not in votes))
                    votes[name] = votes.get(name, "") + label
        for key, answers in news.items():
            self._take_answers(key, answers)

    def _take_answers(self, key: str, answers: list[tuple[str, str, bool]]) -> None:
        """Take an item's new answers: where each stands, its label, and whether it is that sheet's first."""
        state, stored = self.state, self._label(key)
        differ = len({given[-1] for given in state.votes[key].values()}) > 1
        second_opinion = any(is_first and label != stored for _, label, is_first in answers)
        if differ and (key in state.disputed or stored is None or second_opinion):
            if key not in state.disputed:
                state.disputed.append(key)
            return
        for where, label, _ in answers:
            self._edit(where, key, label)


def agreement(state: State) -> dict[str, Any] | None:
    """Return how often people's first answers agreed, on the items that several of them labelled."""
    shared = []
    for key, votes in state.votes.items():
        names, first = set(map(labeller_name, votes)), {answers[0] for answers in votes.values()}
        if state.row_keys.get(state.subjects[key].id) == key and (len(names) > 1 or len(first) > 1):
            shared.append(len(first) == 1)
    return (
        {"items": len(shared), "agreed": sum(shared), "share": sum(shared) / len(shared)} if shared else None
    )


def export_labels(folder: Folder) -> None:
    """Copy the labels to tables that --known and --answers can read, with what each is a label of."""
    state = folder.state
    in_use = {state.row_keys[item]: label for item, label in state.labels.items()}
    for name, labels in ((LABELS, in_use), (UNUSED_LABELS, state.unused)):
        if labels or (folder.path / name).exists():
            subjects = [state.subjects[key] for key in labels]
            rows = [
                (s.id, label, s.question or "", s.seen)
                for s, label in zip(subjects, labels.values(), strict=True)
            ]
            folder.outputs.write(
                name, partial(write_sheet, pd.DataFrame(rows, columns=["id", "label", "question", "seen"]))
            )
    state.last_said[f"./{LABELS}"] = dict(state.labels)
    folder.save()
