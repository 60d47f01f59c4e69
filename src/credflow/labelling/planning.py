"""Audits to forecast from. Nothing here is saved, and nothing that these audits draw is ever labelled."""

import numpy as np

from credflow.errors import InputError
from credflow.labelling import replay
from credflow.labelling.folder import Folder
from credflow.labelling.label_book import LabelBook
from credflow.labelling.migrations import inputs as migration
from credflow.labelling.settings import AuditSettings
from credflow.labelling.sheets import returned_sheets
from credflow.labelling.state import Part
from credflow.labelling.task import Task


def stored_runs(folder: Folder) -> list[replay.Run]:
    """Return the current attempt's parts as they stand, with the labels on sheets that no run has read yet."""
    LabelBook(folder, correct=True).take_sheets(returned_sheets(folder), [])
    migration.complete(folder, None)
    return replay.resume_all(folder, folder.state.attempts[-1].settings)


def unstarted_run(task: Task, settings: AuditSettings, labels: dict[str, str]) -> replay.Run:
    """Return an audit of the task that has only these labels."""
    if task.command == "certify" and task.scores is None and not labels:
        raise InputError(
            "with no score and no labels there is nothing to forecast from; label a few sheets first"
        )
    task.low_is_best = settings.low_is_best
    ranking = replay.ranking_table(
        task,
        task.names,
        replay.rank_without_asking(task, task.names, labels, settings.target, 0),
        np.arange(len(task.ids)),
    )
    return replay.resume(Part(0, list(labels)), settings, ranking, labels, task, task.names)
