"""The labelling loop.

Each run replays the attempt from its seed, with an oracle that answers from the folder. At the first batch
that lacks a label it records the batch, writes a sheet and stops. So there is no half-finished
computation to store, and a killed run loses nothing.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from credflow.certification.oracle import CountedOracle
from credflow.errors import InputError
from credflow.labelling import sheets
from credflow.labelling.attempts import Settings, start_attempt, what_changed
from credflow.labelling.folder import Folder
from credflow.labelling.results import stored_certificate, write_results
from credflow.labelling.tasks import Ranked, Reading, Task, fingerprint
from credflow.tables.labels import MEANINGS, read_label_rows
from credflow.tables.writing import replacing

# Given an item's id, its context and how many are left, returns 1, 0 or ?, or None to stop for now.
Prompt = Callable[[str, dict[str, str], int], str | None]


@dataclass(frozen=True)
class Sources:
    """Where labels come from, besides the sheet. With `correct`, they may replace stored ones."""

    answers: Path | None = None
    known: Path | None = None
    prompt: Prompt | None = None
    correct: bool = False


class LabelsNeeded(Exception):
    """The audit waits for `pending` labels on `sheet`, with `done` of this attempt's labels in hand."""

    def __init__(self, sheet: Path, pending: int, done: int, batch: int) -> None:
        super().__init__(f"{pending} labels are needed in {sheet}")
        self.sheet, self.pending, self.done, self.batch = sheet, pending, done, batch


class _DrawsDiffer(Exception):
    """The replay asked for another batch than the one on disk."""


class Loop:
    """One run of the loop in a locked folder. `say` receives what the user should be told on the way."""

    def __init__(
        self, folder: Folder, task: Task, reading: Reading, sources: Sources, say: Callable[[str], None]
    ) -> None:
        self.folder, self.task, self.sources, self.say = folder, task, sources, say
        self.sheets = sheets.returned_sheets(folder)
        for sheet in self.sheets:
            folder.take_labels(sheet.labels, sheet.path, sources.correct)
        self.answers = self._read_labels(sources.answers, reading)
        self.known = self._read_labels(sources.known, reading)
        self.inputs = dict(task.inputs)
        # Labels that the folder has anyway are no news, so its own export can be given as --known.
        self.known = self.known[~self.known["id"].isin(folder.state.labels)]
        if sources.known and len(self.known):
            self.inputs["known labels"] = fingerprint(sources.known, self.known)
        self.batches_replayed = 0

    def run(self, settings: Settings) -> dict[str, Any]:
        """The certificate, as stored. Raises `LabelsNeeded` until the last label is in."""
        if not self.folder.state.attempts:
            start_attempt(self.folder, settings, self.inputs, None)
        elif changes := what_changed(self.folder.state, settings, self.inputs):
            self._restart(settings, "; ".join(changes))
        try:
            while (certificate := stored_certificate(self.folder)) is None:
                try:
                    self._replay(settings)
                except _DrawsDiffer:
                    self._restart(settings, "this installation of credflow draws other items than the last")
            self._set_sheets_aside()
        finally:
            self.folder.export_labels()
        return certificate

    def _read_labels(self, path: Path | None, reading: Reading) -> pd.DataFrame:
        if path is None:
            return pd.DataFrame({"id": [], "label": []}, dtype="str")
        rows = read_label_rows(path, self.task.key, reading.rename, reading.encoding)
        rows = rows.rename(columns={self.task.key: "id"})
        strangers = rows.loc[self.task.ids.get_indexer(rows["id"]) < 0, "id"]
        if len(strangers):
            example = f"{path}, row {strangers.index[0]}: {strangers.iloc[0]!r} is not in the input"
            if len(strangers) == len(rows):
                raise InputError(f"{example}, and nor is any other id in this file")
            self.say(f"{example}; rows like it are ignored ({len(strangers):,} of {len(rows):,}).")
        self.folder.take_labels(rows, path, self.sources.correct, add=False)
        return rows.drop(strangers.index)

    def _restart(self, settings: Settings, reason: str) -> None:
        start_attempt(self.folder, settings, self.inputs, reason)
        state = self.folder.state
        self.say(
            f"Starting attempt {len(state.attempts)} with fresh draws, because {reason}. The {len(state.labels):,} "
            "labels so far are kept as known ones, and the certificate will list every attempt."
        )

    def _replay(self, settings: Settings) -> None:
        state, ids = self.folder.state, self.task.ids
        attempt = state.attempts[-1]
        marks = dict(zip(self.known["id"].tolist(), self.known["label"].tolist(), strict=True))
        marks.update(list(state.labels.items())[: attempt.earlier_labels])
        positions = ids.get_indexer(list(marks))
        known = {at: MEANINGS[mark] for at, mark in zip(positions, marks.values(), strict=True) if at >= 0}
        self.batches_replayed = 0
        oracle = CountedOracle(self._ask, len(ids), settings.budget, known)
        ranked = self._fixed_ranking(oracle)
        result = self.task.audit(
            ranked.scores, oracle, settings.precision, settings.confidence, attempt.draw_seed
        )
        if self.batches_replayed < len(attempt.batches):
            raise _DrawsDiffer
        write_results(self.folder, self.task, ranked, result)
        attempt.finished = True
        self.folder.save()

    def _fixed_ranking(self, oracle: CountedOracle) -> Ranked:
        """The ranking, which is on disk before any label tests it and is read from there ever after."""
        attempt, ids = self.folder.state.attempts[-1], self.task.ids
        scores_file, trust_file = map(self.folder.attempt_file, ("ranking.parquet", "trust.parquet"))
        if attempt.training_batches is not None and scores_file.exists():
            stored = pd.read_parquet(scores_file)
            if not ids.equals(pd.Index(stored["id"])):
                raise _DrawsDiffer
            for batch in attempt.batches[: attempt.training_batches]:
                oracle(ids.get_indexer(batch))
            return Ranked(
                stored["score"].to_numpy(), pd.read_parquet(trust_file) if trust_file.exists() else None
            )

        ranked = self.task.rank(oracle, attempt.draw_seed)
        for table, file in (
            (ranked.trust, trust_file),
            (pd.DataFrame({"id": ids, "score": ranked.scores}), scores_file),
        ):
            if table is not None:
                with replacing(file) as draft:
                    table.to_parquet(draft, index=False)
        attempt.training_batches = self.batches_replayed
        self.folder.save()
        return ranked

    def _ask(self, indices: np.ndarray) -> list[bool | None]:
        batch, state = self.task.ids[indices].tolist(), self.folder.state
        batches = state.attempts[-1].batches
        if self.batches_replayed == len(batches):
            batches.append(batch)
            self.folder.save()
        elif batches[self.batches_replayed] != batch:
            raise _DrawsDiffer
        self.batches_replayed += 1

        if self.sources.answers:
            self.folder.take_labels(self.answers[self.answers["id"].isin(batch)], self.sources.answers, False)
        if self.sources.prompt:
            self._prompt_for(self._pending(batch), self.sources.prompt)
        if pending := self._pending(batch):
            done = sum(map(len, batches)) - len(pending)
            raise LabelsNeeded(self._sheet_for(pending), len(pending), done, len(batches))
        return [MEANINGS[state.labels[item]] for item in batch]

    def _pending(self, batch: list[str]) -> list[str]:
        return sheets.shuffled([item for item in batch if item not in self.folder.state.labels])

    def _prompt_for(self, pending: list[str], prompt: Prompt) -> None:
        if not pending:
            return
        for done, (item, context) in enumerate(self.task.context(pending).iterrows()):
            mark = prompt(item, context.to_dict(), len(pending) - done)
            if mark is None:
                return
            self.folder.state.labels[item] = mark
            self.folder.save()

    def _sheet_for(self, pending: list[str]) -> Path:
        # A sheet that is being filled in may still be open in a spreadsheet, so it is left alone.
        for sheet in reversed(self.sheets):
            if sheet.listed.issuperset(pending):
                return sheet.path
        self._set_sheets_aside()
        return sheets.write_pending(self.folder, self.task.key, self.task.context(pending))

    def _set_sheets_aside(self) -> None:
        # Read again: a sheet may have been saved since this run began.
        for sheet in sheets.returned_sheets(self.folder):
            self.folder.take_labels(sheet.labels, sheet.path, self.sources.correct)
            self.folder.set_aside(sheet.path)
