"""The steps of a migration that need the folder's input. They do nothing to a folder that is up to date."""

import hashlib
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from credflow.certification.audit import Audit
from credflow.errors import InputError
from credflow.labelling import replay
from credflow.labelling.folder import Folder
from credflow.labelling.identity import close, stamp_of
from credflow.labelling.results import basis_of
from credflow.labelling.task import Input, Task
from credflow.tables import content_checksum
from credflow.tables.lookup import positions_in


def _same_table(given: Input, stored: dict[str, Any]) -> bool:
    if given.sha256 and given.sha256 == stored.get("sha256"):
        return True
    if given.table is None or not stored:
        return False
    if stored.get("version") != 1:
        return stored["content"] == content_checksum(given.table, given.count_repeats)
    # Version 1 did not read the columns `value` and `stance`, and hashed the others with pandas.
    rows = pd.util.hash_pandas_object(
        given.table[sorted(set(given.table) - {"value", "stance"})], index=False
    )
    return stored["content"] == hashlib.sha256(np.unique(rows).astype("<u8").tobytes()).hexdigest()


def _same_items(folder: Folder, task: Task) -> bool:
    attempt, (name, given) = folder.state.attempts[-1], next(iter(task.inputs.items()))
    stored, ranking = attempt.inputs.get(name, {}), folder.table(attempt.parts[0].ranking)
    if given.table is not None:
        return _same_table(given, stored)
    if ranking is None or not stored:
        return False
    at = positions_in(task.names, ranking["id"])
    if len(at) != len(task.ids) or (at < 0).any():
        return False
    if (
        task.scores is None
    ):  # Nothing but its ids was stored of a set to estimate, so only its file can vouch for it.
        return given.sha256 == stored["sha256"]
    rows = task.content.rows
    return bool(close(ranking["score"].to_numpy(), task.scores[at]).all()) and (
        _same_table(given, stored)
        or all(
            digest
            == content_checksum(pd.DataFrame({"id": task.content.ids.array, "value": rows[column].array}))
            for column, digest in stored["columns"].items()
            if column in rows
        )
    )


def adopt_input(folder: Folder, task: Task) -> None:
    """If today's input is the stored audit's, record it in the present way. Otherwise it will count as changed."""
    state = folder.state
    if state.snapshot or not state.attempts or not _same_items(folder, task):
        return
    attempt, part = state.attempts[-1], state.attempts[-1].parts[0]
    state.stamp, state.snapshot = stamp_of(task), folder.add_table("input", task.snapshot)
    first = next(iter(task.inputs))
    # Version 1 showed a constant column `question` like any other, so its labels answer that question.
    showed_question = (
        not any(subject.seen for subject in state.subjects.values()) and "version" in attempt.inputs[first]
    )
    if showed_question and task.question:
        attempt.settings = replace(attempt.settings, question=" ".join(task.question.split()))
    subjects = [state.subjects[key] for key in state.row_keys.values()]
    for subject, seen in zip(subjects, task.content.seen([subject.id for subject in subjects]), strict=True):
        words = [word for word in subject.seen.split() if word.startswith("c")] or seen
        subject.seen = " ".join([*words, state.stamp])
        subject.question = attempt.settings.question if showed_question else subject.question
    groups = None if task.groups is None else pd.DataFrame({"id": task.names, "group": task.groups.array})
    if attempt.inputs[first]["columns"].get("(groups)") == (
        None if groups is None else content_checksum(groups)
    ):
        part.snapshot, part.shown = state.snapshot, [name.casefold() for name in task.content.shown]
        state.options["read_as"] = task.read_as
    for name, given in task.inputs.items():
        if name == first or _same_table(given, attempt.inputs.get(name, {})):
            attempt.inputs[name] = given.record()
    if attempt.finished:
        attempt.certified = basis_of(state)


def complete(folder: Folder, known: list[str] | None) -> None:
    """Add to the current attempt what earlier versions did not store. `known` has the ids of today's known labels."""
    if not folder.state.attempts:
        return
    attempt, labels = folder.state.attempts[-1], folder.state.labels
    part, settings = attempt.parts[0], attempt.settings
    if "version" in attempt.inputs.get("known labels", {}):
        # The draws depend on which labels were known.
        if known is not None:
            part.known += sorted((set(known) & labels.keys()) - {*part.known, *part.asked()})
            del attempt.inputs["known labels"]
        elif not attempt.finished:
            raise InputError(
                f"give {attempt.inputs['known labels']['file']} as --known once more, to have its labels stored"
            )
    if not (part.ranking or "").startswith("attempt-") or (ranking := folder.table(part.ranking)) is None:
        return
    if "priority" not in ranking:  # Version 1 tied the learned scores above a cap.
        cap = (1 + (settings.precision or 1)) / 2 if settings.command == "extract" else np.inf
        ranking = ranking.assign(priority=np.minimum(ranking["score"], cap))
    part.ranking = folder.add_table("ranking", ranking)
    if part.tests_from is not None and part.tests is None:
        # Version 1 stored no tests. They are designed again from its pilot alone, and read the labels that it bought.
        pilot = replace(part, batches=part.batches[: part.tests_from], tests_from=None)
        audit = replay.resume(pilot, settings, ranking, labels).procedure
        assert isinstance(audit, Audit)
        part.tests = audit.design(audit.oracle.remaining, audit.planning_rng())
