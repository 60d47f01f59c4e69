"""Labels from files other than the sheets: known ones, answers, and edits to the folder's own copy."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from credflow.errors import InputError, quoted
from credflow.labelling.folder import LABELS
from credflow.labelling.identity import recognise
from credflow.labelling.label_book import LabelBook
from credflow.labelling.labellers import Labeller, Request
from credflow.labelling.spreadsheet_ids import could_be
from credflow.labelling.state import Subject
from credflow.labelling.task import Task
from credflow.tables import content_checksum, read_table, read_true_ids
from credflow.tables.labels import labelled_rows, with_id_names
from credflow.tables.lookup import positions_in
from credflow.tables.reading import Rename, one_row_each

# The column `seen` of a folder's copy of its labels. Anything else under that name is the user's own.
SEEN_RECORD = r"unknown|(\w+\.[0-9a-f]{8,} ?)+"


@dataclass(frozen=True)
class LabelFile:
    """A table of ids and labels. If `complete`, it may be a list of the true ids, and all others are false.

    `values` holds the file's own words for true and for false.
    """

    path: Path
    rename: Rename = field(default_factory=dict)
    encoding: str | None = None
    values: Sequence[str] | None = None
    complete: bool = False


def _loosely(ids: pd.Index) -> pd.Index:
    """Return ids without the differences that typing and spreadsheets bring: case, spaces and idle zeros."""
    plain = ids.str.normalize("NFKC").str.casefold().str.replace(r"\s+", "", regex=True)
    return plain.str.replace(r"^0*(\d+)([.,]0*)?$", r"\1", regex=True)


@dataclass(frozen=True)
class LabelFiles:
    """Reads files of labels for today's input and question, and enters them in `book`."""

    book: LabelBook
    task: Task
    question: str | None
    same_items: bool
    say: Callable[[str], None]

    def _complete_rows(self, file: LabelFile) -> pd.DataFrame:
        """Label every item from a list of the true ones. A misspelled id, whose item would be false, is refused."""
        names = self.task.names
        listed = read_true_ids(file.path, self.task.key, file.rename, file.encoding, file.values)
        is_true, strangers = names.isin(listed), listed[~listed.isin(names)]
        if len(strangers):
            false = names[~is_true]
            if len(misspelled := false[_loosely(false).isin(_loosely(strangers))]):
                raise InputError(
                    f"{file.path} spells {len(misspelled):,} ids differently from the input, such as "
                    f"{quoted(misspelled[0])}, so those items would count as false; make the spellings agree"
                )
            if not is_true.any():
                raise InputError(
                    f"{file.path}: none of its ids, such as {quoted(listed[-1])}, is among the items"
                )
            self.say(
                f"{file.path}: {len(strangers):,} of its ids, such as {quoted(strangers[0])}, are not in the input."
            )
        return pd.DataFrame({"id": names, "label": is_true.astype(int).astype(str)}, index=[0] * len(names))

    def _rows(self, file: LabelFile, said: dict[str, str]) -> pd.DataFrame:
        """Return `id` and `label`, by row number, for today's items. Rows that only repeat `said` are not examined."""
        if file.complete:
            return self._complete_rows(file)
        path, key = file.path, self.task.key
        names = with_id_names(key, file.rename)
        table = read_table(
            path, [key, "label"], ["question", "seen"], names, may_be_blank=["label"], encoding=file.encoding
        )
        rows = labelled_rows(path, table, file.values).rename(columns={key: "id"})
        absent = positions_in(self.task.names, rows["id"]) < 0
        if len(strangers := rows.loc[absent & ~rows["id"].isin(self.book.state.labels), "id"]):
            example = f"{path}, row {strangers.index[0]}: {quoted(strangers.iloc[0])} is not in the input"
            if len(strangers) == len(rows):
                raise InputError(f"{example}, and nor is any other id in this file")
            self.say(f"{example}; rows like it are ignored ({len(strangers):,} of {len(rows):,}).")
        rows = rows[~absent]
        if {"question", "seen"} <= set(rows):
            rows = rows.drop(self._outdated(path, rows[rows["id"].map(said) != rows["label"]]))
        return one_row_each(path, rows, "id", "label")[["id", "label"]]

    def _outdated(self, path: Path, rows: pd.DataFrame) -> pd.Index:
        """Return the rows of a folder's copy of its labels that are for another question or a changed item."""
        rows = rows[rows["seen"].str.fullmatch(f"id-only|{SEEN_RECORD}")]
        asked = rows[rows["question"] == (self.question or "")]
        subjects = [
            Subject(item, self.question, seen) for item, seen in zip(asked["id"], asked["seen"], strict=True)
        ]
        stamp = self.book.state.stamp
        known, _ = recognise(self.task, stamp, subjects, [True] * len(asked), self.same_items, str(path))
        if len(outdated := rows.index.difference(asked.index[known])):
            self.say(
                f"{path}: {len(outdated):,} of its labels were given for another question or for items that have "
                "changed, and are not used. If they still hold, delete its `seen` column."
            )
        return outdated

    def _take(self, rows: pd.DataFrame, name: str, where: str) -> None:
        state = self.book.state
        repeated = rows["id"].map(state.last_said.get(name, {})) == rows["label"]
        if stale := (repeated & ~rows["id"].isin(state.labels)).sum():
            self.say(
                f"{where}: {stale:,} of its labels were given before their item or the question changed, and are not "
                "used. If they still hold, give them under another name."
            )
        self.book.folder.register(self.task, self.question, rows.loc[~repeated, "id"].tolist())
        self.book.take_file(rows, name, where)

    def take_edits(self) -> None:
        """Take what a person added to or changed in the folder's copy of its labels."""
        folder, stored, name = self.book.folder, self.book.state.labels, f"./{LABELS}"
        if not folder.outputs.edited(LABELS):
            return
        path, said = folder.path / LABELS, folder.state.last_said.get(name, {})
        rows = self._rows(LabelFile(path), said)
        missing = stored.keys() - set(rows["id"])
        # A spreadsheet may have turned a labelled 007 into 7, which can be another item's id.
        for row, item in rows.loc[~rows["id"].isin([*stored, *said]), "id"].items() if missing else ():
            if original := next((other for other in missing if could_be(item, other)), None):
                raise InputError(
                    f"{path}, row {row}: {quoted(item)} may be {quoted(original)}; restore the ids"
                )
        self._take(rows[rows["id"].map(said) != rows["label"]], name, str(path))

    def take_known(self, known: LabelFile | pd.DataFrame) -> list[str]:
        """Take the known labels of a command or of a Python call, and return their ids."""
        if isinstance(known, LabelFile):
            name, where = known.path.name, str(known.path)
            rows = self._rows(known, self.book.state.last_said.get(name, {}))
        else:
            rows, name, where = known, f"known labels {content_checksum(known)[:8]}", "known"
        self._take(rows, name, where)
        return rows["id"].tolist()

    def answering(self, answers: LabelFile) -> Labeller:
        """Return a labeller that looks its answers up. What the file says of labelled items is taken at once."""
        rows, state = self._rows(answers, {}), self.book.state
        self._take(rows[rows["id"].isin(state.labels)], answers.path.name, str(answers.path))

        def look_up(request: Request) -> None:
            found = rows[rows["id"].isin(request.pending)]
            labels = dict(zip(found["id"], found["label"], strict=True))
            state.last_said[answers.path.name].update(labels)
            request.answer(labels)

        return look_up
