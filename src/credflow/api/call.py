"""Hands a Python call to the audit driver, with the caller's oracle as its labeller."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from credflow.api.naming import ByIds, Label, as_label
from credflow.errors import InputError
from credflow.labelling.driver import Driver, LabelsNeeded
from credflow.labelling.finished import Finished
from credflow.labelling.folder import open_folder
from credflow.labelling.labellers import Request
from credflow.labelling.replay import by_position, positions
from credflow.labelling.session import Session, Sources
from credflow.labelling.settings import AuditSettings, settings_for
from credflow.labelling.store import Store
from credflow.labelling.task import Task
from credflow.tables.labels import MEANINGS

Oracle = Callable[[Any], Any]
MARKS = {label: mark for mark, label in MEANINGS.items()}
say = logging.getLogger("credflow").warning


def options_among(arguments: dict[str, Any]) -> dict[str, Any]:
    """Return those of a call's arguments that are settings of the audit, and `same_items`."""
    names = {"same_items", *(setting.name for setting in fields(AuditSettings))}
    return {name: value for name, value in arguments.items() if name in names}


@dataclass(frozen=True)
class Call:
    """All that it takes to run a call again, but its oracle.

    Attributes:
        options: the call's settings and `same_items`, by name.
        memory: holds the audit if there is no folder. Every extension of any of its results goes on with it.
    """

    task: Task
    naming: ByIds
    options: dict[str, Any]
    known: dict[int, Label]
    folder: str | PathLike[str] | None
    memory: Store = field(default_factory=Store)

    def extended(self, budget: int, batches: int | None) -> "Call":
        """Return the same call with a new total budget. The store remembers the rest."""
        return replace(self, options={"budget": budget, "batches": batches}, known={})

    def run(self, oracle: Oracle) -> Finished:
        """Spend the budget. Whatever is raised carries every label so far, as `labels`."""
        if not callable(oracle):
            raise InputError(f"the oracle must be a function, not {type(oracle).__name__}")
        store = self.memory
        try:
            if self.folder is None:
                settings = settings_for(self.task.command, self.options, store.state.settings)
                store.answer({at: MARKS[label] for at, label in self.known.items()})
                driver = Driver(
                    store, self.task, settings, [partial(self._ask, oracle, store.names(self.task))], say
                )
                driver.prepare()
                return driver.advance()
            # A bad setting is refused before the folder is made.
            settings_for(self.task.command, self.options)
            if not self.task.names.is_unique:
                raise InputError("a folder stores ids as text, and two of these read the same")
            known = {
                "id": self.task.names[list(self.known)],
                "label": [MARKS[x] for x in self.known.values()],
            }
            sources = Sources(
                known=pd.DataFrame(known, [0] * len(self.known), dtype="str") if self.known else None,
                labellers=[partial(self._ask, oracle, self.task.names)],
                same_items=bool(self.options.get("same_items")),
            )
            with open_folder(Path(self.folder)) as folder:
                session, store = Session(folder, self.task, self.options, sources, say), folder
                try:
                    session.run(rebuild=True)
                except LabelsNeeded as need:
                    raise InputError(str(need)) from None
            if session.finished is None:
                raise InputError(f"the audit in {self.folder} cannot go on; its results are the files there")
            return session.finished
        except BaseException as error:
            labels = self.known | by_position(store.names(self.task), store.state.labels)
            if labels or not isinstance(error, InputError):
                error.add_note(
                    f"credflow: the {len(labels):,} labels so far are in this exception's `labels`."
                )
            vars(error)["labels"] = self.naming.labels(labels)
            raise

    def _ask(self, oracle: Oracle, names: pd.Index, request: Request) -> None:
        """Store the oracle's valid labels as they come, and only then raise an error about the others."""
        pending = request.pending
        name_at = dict(zip(positions(names, pending).tolist(), pending, strict=True))
        asked = np.array(sorted(name_at), dtype=np.intp)
        answers, faults, labels = oracle(self.naming.asked(asked)), [], {}
        for at, value in self.naming.answers(answers, asked):
            try:
                labels[name_at[at]] = MARKS[as_label(value)]
            except InputError as fault:
                faults.append(fault)
            if not hasattr(answers, "__len__"):  # A generator may fail at its next item.
                request.answer(labels)
                labels = {}
        request.answer(labels)
        if faults:
            raise faults[0]
        if request.pending:
            raise InputError(
                f'the oracle left out {len(request.pending):,} of the items; return None for "can\'t tell"'
            )
