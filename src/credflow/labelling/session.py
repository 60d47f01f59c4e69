"""One run of an audit in a folder: take in the input and every file of labels, drive it, and write what comes of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from credflow.labelling import identity, results
from credflow.labelling.driver import Driver, LabelsNeeded
from credflow.labelling.finished import Finished
from credflow.labelling.folder import DISAGREEMENTS, LABELS, RESULTS, SCORES, SHEET, UNUSED_LABELS, Folder
from credflow.labelling.label_book import LabelBook, export_labels
from credflow.labelling.label_files import LabelFile, LabelFiles
from credflow.labelling.labellers import Labeller
from credflow.labelling.migrations import inputs as migration
from credflow.labelling.settings import settings_for
from credflow.labelling.sheets import ReturnedSheet, returned_sheets, write_blank_sheet
from credflow.labelling.task import Task


@dataclass(frozen=True)
class Sources:
    """Where labels come from, besides the sheets.

    Attributes:
        correct: whether an edit may replace a stored label.
        same_items: the user's word that the ids of a changed input still name the same items.
    """

    answers: LabelFile | None = None
    known: LabelFile | pd.DataFrame | None = None
    labellers: Sequence[Labeller] = ()
    correct: bool = False
    same_items: bool = False


class Session:
    """Making one brings the folder's state up to date in memory. Nothing on disk changes until `run`.

    `options` holds settings by name, and `say` receives what the user should be told on the way.
    """

    def __init__(
        self,
        folder: Folder,
        task: Task,
        options: dict[str, Any],
        sources: Sources,
        say: Callable[[str], None],
    ) -> None:
        self.folder, self.task, self.correct, self.say = folder, task, sources.correct, say
        state, book = folder.state, LabelBook(folder, sources.correct)
        migration.adopt_input(folder, task)
        # The input's own question counts only when it is new, so that it cannot undo an earlier --question.
        if options.get("question") is None and task.question != state.options.get("input_question"):
            options = options | {"question": task.question}
        settings = settings_for(task.command, options, state.settings)
        # The sheets were filled in for the items as they were, so they are read before today's input is.
        self._take_sheets(book)
        sheets = [sheet.path.name for sheet in (*self._returned, *self._decided)]
        names = [SHEET, DISAGREEMENTS, LABELS, UNUSED_LABELS, *RESULTS, *[SCORES] * task.learns]
        folder.outputs.check([*sheets, *names, *task.derived_tables()])
        task.cache = folder.path / "state" / "cache"
        unused = set(state.unused)
        self.changes = identity.admit(folder, task, settings.question, sources.same_items)
        state.options |= {"read_as": task.read_as, "input_question": task.question}
        if retired := len(state.unused.keys() - unused):
            say(
                f"The question or the item has changed for {retired:,} of the labels. Those are kept in "
                f"{folder.path / UNUSED_LABELS} and not used."
            )
        files = LabelFiles(book, task, settings.question, sources.same_items, say)
        files.take_edits()
        migration.complete(folder, None if sources.known is None else files.take_known(sources.known))
        labellers = [files.answering(sources.answers)] if sources.answers else []
        self.driver = Driver(folder, task, settings, [*labellers, *sources.labellers], say)
        self.finished: Finished | None = None

    def run(self, rebuild: bool = False) -> dict[str, Any]:
        """Return the certificate as it is stored, or raise `LabelsNeeded` until the last label is in.

        `finished` then holds the audit itself if this run wrote the results, or if `rebuild` asks for it.
        """
        folder, task, driver, reasons = self.folder, self.task, self.driver, self.changes.reasons
        if folder.state.attempts and not (driver.attempt.extendable or results.stored_certificate(folder)):
            reasons = reasons or ["the files of its one result are missing"]
        before = self._rankings()
        driver.prepare(reasons, self.changes.new)
        folder.save()
        try:
            for name in RESULTS if driver.attempt.certified is None else ():
                folder.outputs.set_aside(name)
            if folder.state.disputed:
                raise LabelsNeeded(
                    f"Labels needed: the sheets disagree on {len(folder.state.disputed):,} items. "
                    f"Decide them in {self._sheet_of_disagreements()}."
                )
            certificate = results.stored_certificate(folder)
            if certificate is None or (rebuild and driver.attempt.extendable):
                try:
                    self.finished = driver.advance()
                except LabelsNeeded as need:
                    results.write_ranking(folder, task, again=None in before or self._rankings() != before)
                    sheet = self._sheet_for(list(need.items))
                    raise LabelsNeeded(f"Labels needed: {len(need.items):,} in {sheet} ({need}).") from None
                results.write_ranking(folder, task, again=self._rankings() != before)
                certificate = results.stored_certificate(folder)
                certificate = certificate or results.write_results(folder, task, self.finished, self.say)
            self._set_sheets_aside()
        finally:
            export_labels(folder)
        return certificate

    def _rankings(self) -> list[str | None]:
        attempts = self.folder.state.attempts
        return [part.ranking for part in attempts[-1].parts] if attempts else [None]

    def _take_sheets(self, book: LabelBook) -> None:
        self._returned: list[ReturnedSheet] = returned_sheets(self.folder, SHEET)
        self._decided: list[ReturnedSheet] = returned_sheets(self.folder, DISAGREEMENTS)
        book.take_sheets(self._returned, self._decided)

    def _set_sheets_aside(self) -> None:
        """Move the sheets away, after reading them again: one may have been saved since this run began."""
        self._take_sheets(LabelBook(self.folder, self.correct))
        self.folder.save()
        for sheet in (*self._returned, *self._decided):
            self.folder.outputs.set_aside(sheet.path.name)

    def _sheet_for(self, ids: list[str]) -> Path:
        """Return a sheet that lists these items. One that is being filled in may be open, so it is left alone."""
        keys = {self.folder.state.row_keys[item] for item in ids}
        if keys <= set().union(*(sheet.listed for sheet in self._returned)):
            return max(self._returned, key=lambda sheet: (len(keys & sheet.listed), len(sheet.labels))).path
        self._set_sheets_aside()
        context = self.task.content.context(ids)
        return write_blank_sheet(self.folder, SHEET, self.task.key, context, self.driver.settings.question)

    def _sheet_of_disagreements(self) -> Path:
        """Return a sheet that lists the disputed items, with the answers given."""
        state = self.folder.state
        for sheet in self._decided:
            if (sheet.listed - set(sheet.labels["row_key"])).issuperset(state.disputed):
                return sheet.path
        for sheet in self._decided:
            self.folder.outputs.set_aside(sheet.path.name)
        state.last_said = {
            name: said for name, said in state.last_said.items() if not name.startswith(f"{DISAGREEMENTS}/")
        }
        answers = [
            ", ".join(f"{name}: {given[-1]}" for name, given in state.votes[key].items())
            for key in state.disputed
        ]
        context = self.task.content.context([state.subjects[key].id for key in state.disputed])
        question = self.driver.settings.question
        return write_blank_sheet(
            self.folder, DISAGREEMENTS, self.task.key, context.assign(answers_given=answers), question
        )
