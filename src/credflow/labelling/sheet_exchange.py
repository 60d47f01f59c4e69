"""Hands out sheets, takes back what people put on them, and moves them away once they are used."""

from pathlib import Path

import pandas as pd

from credflow.labelling.folder import DISAGREEMENTS, SHEET
from credflow.labelling.label_store import LabelStore
from credflow.labelling.sheets import ReturnedSheet, returned_sheets, write_blank_sheet


class SheetExchange:
    """A sheet that is being filled in may still be open in a spreadsheet, so it is left alone while it is needed."""

    def __init__(self, store: LabelStore) -> None:
        self.store, self.folder, self.state = store, store.folder, store.state
        self._returned: list[ReturnedSheet] = []
        self._decided: list[ReturnedSheet] = []

    def take(self) -> None:
        """Store the labels on every sheet in the folder."""
        self._returned, self._decided = (
            returned_sheets(self.folder, name) for name in (SHEET, DISAGREEMENTS)
        )
        self.store.take_sheets(self._returned, self._decided)

    def set_aside(self) -> None:
        """Move the sheets away, after reading them again: one may have been saved since this run began."""
        self.take()
        for sheet in (*self._returned, *self._decided):
            self.folder.set_aside(sheet.path)
        self._returned, self._decided = [], []

    def for_items(self, ids: list[str]) -> Path:
        """A sheet that lists these items."""
        keys = {self.state.row_keys[item] for item in ids}
        if keys <= set().union(*(sheet.listed for sheet in self._returned)):
            return max(self._returned, key=lambda sheet: (len(keys & sheet.listed), len(sheet.labels))).path
        self.set_aside()
        return self._write(SHEET, self.store.task.content.context(ids))

    def for_disagreements(self, keys: list[str]) -> Path:
        """A sheet that lists these row keys, with the answers given."""
        for sheet in self._decided:
            if sheet.listed.issuperset(keys):
                return sheet.path
        for sheet in self._decided:
            self.folder.set_aside(sheet.path)
        ids = [self.state.subjects[key].id for key in keys]
        self.store.register(ids)
        votes = [self.state.votes[key].items() for key in keys]
        answers = [", ".join(f"{name}: {marks[-1]}" for name, marks in given) for given in votes]
        return self._write(DISAGREEMENTS, self.store.task.content.context(ids).assign(answers_given=answers))

    def _write(self, name: str, context: pd.DataFrame) -> Path:
        return write_blank_sheet(self.folder, name, self.store.task.key, context, self.store.question)
