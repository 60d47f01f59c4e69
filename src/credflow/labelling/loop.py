"""The labelling loop.

Each run takes the attempt's recorded batches again, with an oracle that answers from the folder. At the first
batch that lacks a label it writes a sheet and stops. So there is no half-finished computation to store, and a
killed run loses nothing.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from credflow.certification.oracle import CountedOracle
from credflow.certification.outlook import shortfall
from credflow.certification.procedure import Batch, Procedure
from credflow.certification.target import MOST_BATCHES
from credflow.errors import InputError
from credflow.labelling import attempts, label_files, replay
from credflow.labelling.attempts import Choices
from credflow.labelling.folder import UNUSED_LABELS, Folder
from credflow.labelling.label_files import LabelFile
from credflow.labelling.label_store import LabelStore
from credflow.labelling.labellers import Labeller, Request, from_table
from credflow.labelling.results import Finished, stored_certificate, write_results
from credflow.labelling.sheet_exchange import SheetExchange
from credflow.labelling.state import Attempt
from credflow.labelling.task import Ranked, Task
from credflow.tables import write_sheet
from credflow.tables.labels import MEANINGS
from credflow.tables.lookup import positions_in
from credflow.tables.writing import replacing


@dataclass(frozen=True)
class Sources:
    """Where labels come from, besides the sheets. With `correct`, they may replace stored ones."""

    answers: LabelFile | None = None
    known: LabelFile | pd.DataFrame | None = None
    labellers: Sequence[Labeller] = ()
    correct: bool = False


class LabelsNeeded(Exception):
    """The audit waits for a person. The message says for what."""


class _TrainingDiffers(Exception):
    """Learning asked for another batch than the one on disk."""


class Loop:
    """One run of the loop in a locked folder. `say` receives what the user should be told on the way."""

    def __init__(
        self, folder: Folder, task: Task, choices: Choices, sources: Sources, say: Callable[[str], None]
    ):
        self.folder, self.state, self.task, self.sources, self.say = folder, folder.state, task, sources, say
        before = self.state.attempts[-1].settings if self.state.attempts else None
        choices = choices if choices.question is not None else replace(choices, question=task.question)
        self.settings: dict[str, Any] = choices.settings(task.command, before) | {"exclusive": task.exclusive}
        self.store = LabelStore(folder, task, self.settings["question"], sources.correct)
        self.sheets, self.labellers = SheetExchange(self.store), list(sources.labellers)
        self._ranking = folder.ranking()
        self.finished: Finished | None = None

    def run(self, rebuild: bool = False) -> dict[str, Any]:
        """The certificate, as stored. Raises `LabelsNeeded` until the last label is in.

        `finished` holds the audit itself if this run wrote the results, or if `rebuild` asks for it.
        """
        changes = self._take_labels()
        try:
            self._choose_attempt(changes)
            if keys := self.store.disputed():
                path = self.sheets.for_disagreements(keys)
                raise LabelsNeeded(
                    f"Labels needed: the sheets disagree on {len(keys):,} items. Decide them in {path}."
                )
            certificate = stored_certificate(self.folder, self.store)
            while certificate is None or (rebuild and self.finished is None and certificate["version"] > 1):
                try:
                    self.finished = self._advance()
                except replay.DrawsDiffer:
                    self._restart("this installation of credflow draws other items than the last")
                    certificate = None
                    continue
                certificate = certificate or write_results(self.folder, self.store, self.finished, self.say)
            self.sheets.set_aside()
        finally:
            self.store.export()
        return certificate

    def _take_labels(self) -> list[str]:
        """Store the labels of every sheet and file. Returns the reasons why the attempt cannot go on."""
        state, store = self.state, self.store
        changes = attempts.input_changes(self.folder, self.task, self._ranking) if state.attempts else []
        if changes or not state.ranking_name:
            state.ranking_name = attempts.ranking_name(self.task, self._ranking, state.ranking_name)
        unused = set(state.unused)
        store.review(same_input=not changes)
        self.sheets.take()
        if retired := len(state.unused.keys() - unused):
            self.say(
                f"{retired:,} labels were given for another question, or for items that have changed or cannot be "
                f"told from others. They are kept in {self.folder.path / UNUSED_LABELS} and not used."
            )
        label_files.take_edits(store, self.say)
        known = label_files.take_given(store, self.sources.known, self.say)
        if answers := self.sources.answers:
            self.labellers.insert(0, from_table(label_files.checked_answers(store, answers, self.say)))
        if not state.attempts:
            return []
        changes += attempts.other_changes(state, self.settings)
        return changes or attempts.label_changes(state, known)

    def _choose_attempt(self, changes: list[str]) -> None:
        attempt, budget = self.state.attempts[-1] if self.state.attempts else None, self.settings["budget"]
        if (
            attempt
            and not attempt.extendable
            and not changes
            and not stored_certificate(self.folder, self.store)
        ):
            changes = ["the results of this audit of format version 1 are missing"]
        if attempt and not changes and budget != attempt.settings["budget"] and not self._has_labels(attempt):
            changes = [f"budget changed from {attempt.settings['budget']} to {budget}"]
        if attempt is None or changes:
            self._restart("; ".join(changes) or None)
        elif budget != attempt.settings["budget"]:
            attempts.change_budget(self.folder, budget)
        else:
            return
        if warning := shortfall(attempts.target_of(self.settings), budget, len(self.task.ids)):
            self.say(warning)

    def _has_labels(self, attempt: Attempt) -> bool:
        return attempt.charged or any(item in self.state.labels for item in attempt.asked())

    def _restart(self, reason: str | None) -> None:
        charged = any(attempt.charged for attempt in self.state.attempts[-1:])
        if reason:
            self.sheets.set_aside()
        attempts.start_attempt(self.folder, self.task, self.settings, reason)
        self._ranking = None
        for note in self.task.notes:
            self.say(note)
        if reason:
            cost = (
                "The certificate will list every attempt."
                if charged
                else "The last draws had no label, and cost no risk."
            )
            kept = f"{len(self.state.labels):,} labels carry over"
            self.say(f"Starting again with fresh draws, because {reason}. {kept}. {cost}")

    def _advance(self) -> Finished:
        attempt, task, names = self.state.attempts[-1], self.task, self.task.names
        if self._ranking is None:
            self._fix_ranking()
        assert self._ranking is not None
        order = positions_in(names, self._ranking["id"])
        stored = self._ranking.iloc[np.argsort(order)]
        ranked = Ranked(
            stored["score"].to_numpy() if task.scores is None else task.scores, stored["priority"].to_numpy()
        )
        self._write_early_tables(lambda: ranked, again=False)
        oracle = replay.starting_oracle(attempt, names, self.state.labels, self._ask)
        procedure = replay.resume(attempt, names, replace(task.items(ranked), first_order=order), oracle)
        if procedure.tests is not None:
            oracle.add_known(replay.by_position(names, self.state.labels, list(self.state.labels)))
            procedure.refresh()
        while (
            not attempt.finished and (left := MOST_BATCHES - len(attempt.batches) + attempt.budget_from) > 0
        ):
            batch = procedure.next_batch(left)
            self._record(batch, procedure)
            if not batch:
                break
            procedure.take(batch)
        return Finished(task, ranked, procedure)

    def _record(self, batch: Batch | None, procedure: Procedure | None = None) -> None:
        """Put a batch on disk, and the tests that it serves, before any of its labels is sought."""
        state, attempt = self.state, self.state.attempts[-1]
        if procedure and procedure.tests is not None and attempt.tests is None:
            attempt.tests, attempt.tests_from = procedure.tests, len(attempt.batches)
            attempt.draws_checksum = procedure.draws_checksum
        if batch:
            attempt.batches.append(
                {purpose: self.task.names[items].tolist() for purpose, items in batch.items()}
            )
            self.store.register(attempt.asked(-1))
            for item in attempt.asked(-1) if attempt.tests is not None else ():
                state.subjects[state.row_keys[item]].drawn_by = len(state.attempts)
        self.folder.save()

    def _fix_ranking(self) -> None:
        """Learn the ranking and put it on disk, before any label tests it."""
        attempt, task, names = self.state.attempts[-1], self.task, self.task.names
        target = attempts.target_of(self.settings)

        def ask(indices: np.ndarray) -> list[bool | None]:
            if oracle.batches >= len(attempt.batches):
                self._record({"training": indices})
            elif set(attempt.batches[oracle.batches]["training"]) != set(names[indices]):
                raise _TrainingDiffers
            return self._ask(indices)

        def so_far() -> Ranked:
            given = replay.by_position(names, self.state.labels, list(self.state.labels))
            return task.rank(CountedOracle(ask, len(names), 0, given), target, attempt.draw_seed)

        attempt.batches = [batch for batch in attempt.batches if any(batch.values())]
        while True:
            oracle = replay.starting_oracle(attempt, names, self.state.labels, ask)
            try:
                for batch in attempt.batches[: attempt.prepaid_batches]:
                    oracle(positions_in(names, batch["training"]))
                ranked = task.rank(oracle, target, attempt.draw_seed)
                break
            except _TrainingDiffers:
                # The budget or the release has changed. The labels still teach.
                attempt.prepaid_batches = len(attempt.batches)
            except LabelsNeeded:
                self._write_early_tables(so_far, again=True)
                raise
        self._ranking = replay.ranking_table(names, ranked.scores, task.items(ranked))
        with replacing(self.folder.ranking_file) as draft:
            self._ranking.to_parquet(draft, index=False)
        attempt.training_batches, attempt.first_budget = len(attempt.batches), oracle.budget
        self._write_early_tables(lambda: ranked, again=True)
        self.folder.save()

    def _write_early_tables(self, ranked: Callable[[], Ranked], again: bool) -> None:
        inputs = [given.path.resolve() for given in self.task.inputs.values() if given.path]
        for name, table in self.task.early_tables(ranked).items():
            if (self.folder.path / name).resolve() in inputs:
                raise InputError(
                    f"{self.folder.path / name} is an input, and credflow writes that name; choose another --out"
                )
            if again or not (self.folder.path / name).exists():
                self.folder.write(name, partial(write_sheet, table()))
                self.folder.save()

    def _ask(self, indices: np.ndarray) -> list[bool | None]:
        state, batch = self.state, self.task.names[indices].tolist()

        def pending() -> list[str]:
            waiting = [item for item in batch if item not in state.labels]
            self.store.register(waiting)
            return sorted(waiting, key=state.row_keys.__getitem__)

        for labeller in self.labellers:
            if ids := pending():
                for labels in labeller(
                    Request(ids, self.settings["question"], partial(self.task.content.context, ids))
                ):
                    if labels:
                        self.store.take(
                            ((0, state.row_keys[item], mark) for item, mark in labels.items()), "the labeller"
                        )
        if ids := pending():
            attempt = state.attempts[-1]
            number, done = len(attempt.batches) - attempt.budget_from, len(attempt.asked()) - len(ids)
            raise LabelsNeeded(
                f"Labels needed: {len(ids):,} in {self.sheets.for_items(ids)} (batch {number} of at most "
                f"{MOST_BATCHES}; {done:,} of at most {self.settings['budget']:,} labels done)."
            )
        return [MEANINGS[state.labels[item]] for item in batch]
