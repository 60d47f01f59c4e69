"""Labels from files other than the sheets: known ones, answers, and edits to the folder's own copy."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from credflow.errors import InputError
from credflow.labelling.folder import LABELS
from credflow.labelling.label_store import LabelStore
from credflow.labelling.spreadsheet_ids import could_be
from credflow.labelling.state import Subject
from credflow.tables import content_checksum, read_table, read_true_ids
from credflow.tables.labels import labelled_rows, with_id_names
from credflow.tables.lookup import positions_in
from credflow.tables.reading import Rename, one_row_each


@dataclass(frozen=True)
class LabelFile:
    """A table of ids and labels. If `complete`, it may be a list of the true ids, and all others are false."""

    path: Path
    rename: Rename = field(default_factory=dict)
    encoding: str | None = None
    complete: bool = False

    def rows(self, store: LabelStore, say: Callable[[str], None]) -> pd.DataFrame:
        """`id` and `label`, indexed by row, for the items of the input as they are now."""
        path, task = self.path, store.task
        if self.complete:
            true = read_true_ids(path, task.key, self.rename, self.encoding, task.names)
            marks = pd.Series(task.names.isin(true)).map({True: "1", False: "0"})
            return pd.DataFrame({"id": task.names, "label": marks}).set_axis([0] * len(marks))
        names = with_id_names(task.key, self.rename)
        table = read_table(
            path,
            [task.key, "label"],
            ["question", "seen"],
            names,
            may_be_blank=["label"],
            encoding=self.encoding,
        )
        rows = labelled_rows(path, table).rename(columns={task.key: "id"})
        if {"question", "seen"} <= set(rows):
            rows = self._still_applying(rows, store, say)
        rows = one_row_each(path, rows, "id", "label")
        strangers = rows.loc[positions_in(task.names, rows["id"]) < 0, "id"]
        strangers_to_folder = strangers[~strangers.isin(store.state.labels)]
        if len(strangers_to_folder):
            example = f"{path}, row {strangers_to_folder.index[0]}: {strangers_to_folder.iloc[0]!r} is not in the input"
            if len(strangers_to_folder) == len(rows):
                raise InputError(f"{example}, and nor is any other id in this file")
            say(f"{example}; rows like it are ignored ({len(strangers_to_folder):,} of {len(rows):,}).")
        return rows.drop(strangers.index)[["id", "label"]]

    def _still_applying(
        self, rows: pd.DataFrame, store: LabelStore, say: Callable[[str], None]
    ) -> pd.DataFrame:
        """A folder's copy of its labels says what each is a label of. Rows that a person added do not."""
        bound = rows[rows["seen"].str.fullmatch(r"id-only|unknown|(\w+\.[0-9a-f]{8,} ?)+")]
        subjects = [
            Subject(item, question or None, seen)
            for item, question, seen in bound[["id", "question", "seen"]].values
        ]
        outdated = bound.index[[not applies for applies in store.apply(subjects)]]
        if len(outdated) and self.path != store.folder.path / LABELS:
            say(
                f"{self.path}: {len(outdated):,} of its labels were given for another question or for items that "
                "have changed, and are not used. If they still hold, delete its `seen` column."
            )
        return rows.drop(outdated)


def take_known(store: LabelStore, rows: pd.DataFrame, source: str, say: Callable[[str], None]) -> None:
    """Store labels that nobody asked for. `source` names where they are from.

    A source that repeats what it said of an item or a question that has changed since is not believed.
    """
    state = store.state
    outdated = {
        (subject.id, label)
        for key, label in state.unused.items()
        if (subject := state.subjects[key]).id not in state.labels
        and Path(source).name in (subject.source, LABELS)
    }
    repeated = [pair in outdated for pair in zip(rows["id"], rows["label"], strict=True)]
    if any(repeated):
        say(
            f"{source}: {sum(repeated):,} of its labels were given before their item or the question changed, and "
            "are not used. If they still hold, give them under another name."
        )
        rows = rows[[not repeat for repeat in repeated]]
    store.register(rows["id"].tolist(), Path(source).name)
    store.take(zip(rows.index, map(state.row_keys.get, rows["id"]), rows["label"], strict=True), source)  # type: ignore[arg-type]


def take_edits(store: LabelStore, say: Callable[[str], None]) -> None:
    """Store what a person added to or changed in the folder's copy of its labels."""
    folder, stored = store.folder, store.state.labels
    if folder.edited(LABELS):
        rows = LabelFile(folder.path / LABELS).rows(store, say)
        listed = set(rows["id"])
        missing = [item for item in stored if item not in listed]
        # A spreadsheet may have turned a labelled 007 into 7, which can be another item's id.
        for row, item in rows.loc[~rows["id"].isin(stored), "id"].items() if missing else ():
            if original := next((other for other in missing if could_be(item, other)), None):
                raise InputError(
                    f"{folder.path / LABELS}, row {row}: {item!r} may be {original!r}; restore the ids"
                )
        take_known(store, rows, str(folder.path / LABELS), say)


def take_given(
    store: LabelStore, known: LabelFile | pd.DataFrame | None, say: Callable[[str], None]
) -> list[str] | None:
    """Store the known labels of a command or of a Python call, and return their ids."""
    if known is None or (
        isinstance(known, LabelFile) and known.path.resolve() == (store.folder.path / LABELS).resolve()
    ):
        return None
    rows = known.rows(store, say) if isinstance(known, LabelFile) else known
    source = str(known.path) if isinstance(known, LabelFile) else f"known labels {content_checksum(rows)[:8]}"
    take_known(store, rows, source, say)
    return rows["id"].tolist()


def checked_answers(store: LabelStore, answers: LabelFile, say: Callable[[str], None]) -> pd.DataFrame:
    """The file's rows, which must agree with the stored labels. None is stored until it is asked for."""
    rows, keys = answers.rows(store, say), store.state.row_keys
    given = rows[rows["id"].isin(store.state.labels)]
    store.take(((row, keys[item], label) for row, item, label in given.itertuples()), str(answers.path))
    return rows
