"""An audit as it stands in a folder, for a forecast. Nothing here changes the folder."""

from dataclasses import replace

import pandas as pd

from credflow.certification.oracle import CountedOracle
from credflow.certification.procedure import Procedure
from credflow.certification.target import Target
from credflow.labelling import replay
from credflow.labelling.folder import Folder
from credflow.labelling.sheets import returned_sheets
from credflow.labelling.task import Task
from credflow.tables.labels import MEANINGS


def labels_with_sheets(folder: Folder) -> dict[str, str]:
    """The stored labels, and those on sheets that no run has read yet."""
    state = folder.state
    rows = [row for sheet in returned_sheets(folder) for row in sheet.labels.itertuples(index=False)]
    return {
        item: label for key, label in rows if state.row_keys.get(item := state.subjects[key].id) == key
    } | state.labels


def stored_procedure(folder: Folder, ranking: pd.DataFrame) -> Procedure:
    """The current attempt, with as much of its last batch as has labels."""
    attempt, labels, names = folder.state.attempts[-1], labels_with_sheets(folder), pd.Index(ranking["id"])
    batches = [
        {purpose: [i for i in ids if i in labels] for purpose, ids in batch.items()}
        for batch in attempt.batches
    ]
    oracle = replay.starting_oracle(
        attempt, names, labels, lambda at: [MEANINGS[labels[item]] for item in names[at]]
    )
    items = replay.stored_items(ranking, learned=attempt.settings["command"] == "extract")
    return replay.resume(replace(attempt, batches=batches), names, items, oracle)


def unstarted_procedure(task: Task, target: Target, labels: dict[str, str]) -> Procedure:
    """An audit that has only these labels. Its seed is fixed, since nothing that it draws is ever labelled."""
    oracle = CountedOracle(list, len(task.ids), 0, replay.by_position(task.names, labels, list(labels)))
    items = task.items(task.rank(oracle, target, 0))
    scores = items.scores
    # With few labels, scores that look like chances are the best guide that there is.
    if items.chances is None and task.command == "certify" and 0 <= scores.min() < scores.max() <= 1:
        items = replace(items, chances=scores)
    return replay.new_procedure(items, oracle, target, 0)
