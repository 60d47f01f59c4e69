"""Runs a task with a Python oracle, in memory or in a folder."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from credflow.api.naming import ByIds, Label, as_label
from credflow.certification.oracle import TRUE, UNLABELLED, CountedOracle, check_budget
from credflow.certification.outlook import shortfall
from credflow.certification.target import MOST_BATCHES
from credflow.errors import InputError
from credflow.labelling.attempts import Choices, target_of
from credflow.labelling.folder import open_folder
from credflow.labelling.labellers import Request
from credflow.labelling.loop import LabelsNeeded, Loop, Sources
from credflow.labelling.replay import by_position, new_procedure
from credflow.labelling.results import Finished
from credflow.labelling.task import Task
from credflow.tables.labels import MEANINGS

Oracle = Callable[[Any], Any]
MARKS = {label: mark for mark, label in MEANINGS.items()}
say = logging.getLogger("credflow").warning


def labels_of(oracle: CountedOracle) -> dict[int, Label]:
    """Every label that `oracle` holds, by position."""
    labelled = np.flatnonzero(oracle.labels != UNLABELLED)
    pairs = zip(labelled.tolist(), (oracle.labels[labelled] == TRUE).tolist(), strict=True)
    return dict(pairs) | dict.fromkeys(oracle.unsure)


@dataclass(frozen=True)
class Call:
    """All that it takes to run a call again, but its oracle."""

    task: Task
    naming: ByIds
    choices: Choices
    known: dict[int, Label]
    folder: str | PathLike[str] | None

    def run(self, oracle: Oracle, earlier: Finished | None = None) -> Finished:
        """Spend the budget, carrying on from `earlier`. Whatever is raised carries every label, as `labels`."""
        if not callable(oracle):
            raise InputError(f"the oracle must be a function, not {type(oracle).__name__}")
        labels = self.known | (labels_of(earlier.procedure.oracle) if earlier else {})
        try:
            if self.folder is not None:
                return self._in_folder(Path(self.folder), oracle, labels)
            return self._in_memory(partial(self._ask, oracle, labels), earlier)
        except BaseException as error:
            if labels or not isinstance(error, InputError):
                error.add_note(
                    f"credflow: the {len(labels):,} labels so far are in this exception's `labels`."
                )
            vars(error)["labels"] = self.naming.labels(labels)
            raise

    def extended(self, budget: int, seed: int) -> "Call":
        """The same call with a new total budget. A folder remembers the rest by itself."""
        chosen = replace(self.choices, seed=seed) if self.folder is None else Choices()
        return replace(self, choices=replace(chosen, budget=check_budget(budget)))

    def _answers(self, oracle: Oracle, positions: np.ndarray) -> Iterator[dict[int, Label]]:
        """The valid labels as they come, and only then an error about the others."""
        answers, faults, missing = oracle(self.naming.asked(positions)), [], set(positions.tolist())
        whole, labels = hasattr(answers, "__len__"), {}
        for at, value in self.naming.answers(answers, positions):
            try:
                labels[at] = as_label(value)
                missing.discard(at)
            except InputError as fault:
                faults.append(fault)
            if not whole:
                yield labels
                labels = {}
        yield labels
        if faults:
            raise faults[0]
        if missing:
            raise InputError(
                f'the oracle left out {len(missing):,} of the items; return None for "can\'t tell"'
            )

    def _ask(self, oracle: Oracle, labels: dict[int, Label], positions: np.ndarray) -> list[Label]:
        for some in self._answers(oracle, positions):
            labels.update(some)
        return [labels[at] for at in positions.tolist()]

    def _in_memory(self, ask: Callable[[np.ndarray], list[Label]], earlier: Finished | None) -> Finished:
        task, settings = self.task, self.choices.settings(self.task.command)
        target, budget, seed = target_of(settings), settings["budget"], settings["seed"]
        if warning := shortfall(target, budget, len(task.ids)):
            say(warning)
        if earlier and earlier.procedure.oracle.labels_used:
            ranked, procedure, batches = earlier.ranked, earlier.procedure.fork(), MOST_BATCHES
            if budget < (used := procedure.oracle.labels_used):
                raise InputError(
                    f"the budget is the total, and {used:,} labels are given already; it cannot be {budget:,}"
                )
            procedure.oracle.ask, procedure.oracle.budget = ask, budget
        else:
            counted = CountedOracle(ask, len(task.ids), budget, self.known)
            ranked = task.rank(counted, target, seed)
            procedure, batches = (
                new_procedure(task.items(ranked), counted, target, seed),
                MOST_BATCHES - counted.batches,
            )
        del procedure.run(batches).oracle.ask  # so that a result can be pickled
        return Finished(task, ranked, procedure)

    def _in_folder(self, path: Path, oracle: Oracle, labels: dict[int, Label]) -> Finished:
        names = self.task.names
        if not names.is_unique:
            raise InputError("a folder stores ids as text, and two of these read the same")

        def labeller(request: Request) -> Iterator[dict[str, str]]:
            for some in self._answers(oracle, np.sort(names.get_indexer(request.ids))):
                yield {names[at]: MARKS[label] for at, label in some.items()}

        known = pd.DataFrame(
            {"id": names[list(self.known)], "label": [MARKS[x] for x in self.known.values()]}, dtype="str"
        )
        sources = Sources(
            known=known.set_axis([0] * len(known)) if len(known) else None, labellers=[labeller]
        )
        with open_folder(path) as folder:
            loop = Loop(folder, self.task, self.choices, sources, say)
            try:
                certificate = loop.run(rebuild=True)
            except LabelsNeeded as need:
                raise InputError(str(need)) from None
            finally:
                labels.update(by_position(names, folder.state.labels, list(folder.state.labels)))
        if loop.finished is None:
            raise InputError(
                f"the audit in {path} was finished in format version 1; its results are the files there"
            )
        if certificate["summed_error_probability"] > loop.finished.procedure.target.risk + 1e-9:
            say(certificate["claim"])
        del loop.finished.procedure.oracle.ask
        return loop.finished
