"""The files that an audit leaves in its folder."""

import json
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from importlib.metadata import version
from typing import Any

import numpy as np
import pandas as pd

from credflow.certification.report import Outcome
from credflow.labelling.finished import Finished, history
from credflow.labelling.folder import CERTIFICATE, EXACT_SELECTED, PLOT, SCORES, SELECTED, Folder
from credflow.labelling.label_book import agreement
from credflow.labelling.replay import rank_without_asking
from credflow.labelling.state import State
from credflow.labelling.task import Task
from credflow.tables import write_sheet
from credflow.tables.writing import write_json


def write_ranking(folder: Folder, task: Task, again: bool) -> None:
    """Write the learned scores and the task's derived tables, if they are missing or are wanted `again`.

    While the ranking is still being learned, the scores are those that the labels so far give.
    """
    attempt = folder.state.attempts[-1]

    def scores() -> pd.DataFrame:
        rankings = [(folder.table(part.ranking), part.removed) for part in attempt.parts]
        if fixed := [
            table.drop(index=removed)[["id", "score"]] for table, removed in rankings if table is not None
        ]:
            return pd.concat(fixed)
        ranked = rank_without_asking(
            task, task.names, folder.state.labels, attempt.settings.target, attempt.parts[0].draw_seed
        )
        return pd.DataFrame({"id": task.names, "score": ranked.scores})

    if task.learns and (again or not (folder.path / SCORES).exists()):
        best_first = scores().sort_values("score", ascending=False, kind="stable")
        folder.outputs.write(SCORES, partial(write_sheet, best_first.rename(columns={"id": task.key})))
    for name, table in task.derived_tables().items():
        if again or not (folder.path / name).exists():
            folder.outputs.write(name, partial(write_sheet, table))


def _write_selection(folder: Folder, task: Task, finished: Finished, say: Callable[[str], None]) -> list[str]:
    from credflow.plots.precision_by_size import save_precision_by_size

    outcome, write = finished.result, folder.outputs.write
    rows = pd.concat([run.ranking for run in finished.runs], ignore_index=True).iloc[outcome.selected]
    rows = rows.assign(verified=outcome.verified, at=finished.at[outcome.selected])
    if task.scores is not None and not task.learns:
        rows["score"] = np.where(rows["at"] >= 0, task.scores[rows["at"]], rows["score"])
    rows = rows.sort_values("score" if task.learns else "priority", ascending=False, kind="stable")
    selected = rows.filter(["id", "score", "verified", "group"]).rename(columns={"id": task.key})
    there = rows.loc[rows["at"] >= 0, "at"]
    others = task.other_columns(there.to_numpy()).set_axis(there.index)
    if "group" in selected and task.groups is not None:
        others = others.drop(
            columns=[name for name in others if name == task.groups.name and name.casefold() == "group"]
        )
    ours = {name.casefold() for name in selected}
    selected = selected.join(
        others.rename(columns=lambda name: f"input_{name}" if name.casefold() in ours else name)
    )
    if guarded := write(SELECTED, partial(write_sheet, selected)):
        say(
            f"{guarded:,} cells of {SELECTED} got a leading apostrophe, so that a spreadsheet does not run them as "
            f"formulas. {EXACT_SELECTED} has the exact text."
        )
    write(EXACT_SELECTED, partial(selected.to_parquet, index=False))
    write(PLOT, partial(save_precision_by_size, outcome.curve, outcome.certificate))
    tables = task.result_tables(*finished.by_position(len(task.ids)), there.to_numpy())
    for name, table in tables.items():
        write(name, partial(write_sheet, table))
    return [SELECTED, EXACT_SELECTED, PLOT, *tables]


def basis_of(state: State) -> dict[str, Any]:
    """Return what the results rest on. They are written again when any of it changes."""
    return {
        "budget": state.attempts[-1].settings.budget,
        "input": state.stamp,
        "labels": len(state.labels),
        "agreement": agreement(state),
        "risk": history(state)["summed_error_probability"],
    }


def write_results(
    folder: Folder, task: Task, finished: Finished, say: Callable[[str], None]
) -> dict[str, Any]:
    """Write the selection and its companions, and last the certificate, which is returned."""
    state, attempt = folder.state, folder.state.attempts[-1]
    # Without its certificate a result counts as unwritten, so a killed run writes it again.
    folder.outputs.set_aside(CERTIFICATE)
    attempt.certified = basis_of(state)
    folder.save()
    files = _write_selection(folder, task, finished, say) if isinstance(finished.result, Outcome) else []
    certificate = finished.certificate.to_dict() | {
        "advice": finished.advice,
        "agreement": agreement(state),
        "files": [*files, CERTIFICATE],
        "settings": asdict(attempt.settings),
        "inputs": attempt.inputs,
        "credflow": version("credflow"),
    }
    folder.outputs.write(CERTIFICATE, partial(write_json, certificate))
    return certificate


def stored_certificate(folder: Folder) -> dict[str, Any] | None:
    """Return the current attempt's certificate, if the attempt is finished and its files are there and up to date."""
    attempt = folder.state.attempts[-1]
    if not attempt.finished or (attempt.extendable and attempt.certified != basis_of(folder.state)):
        return None
    try:
        certificate = json.loads((folder.path / CERTIFICATE).read_bytes())
        complete = all((folder.path / name).exists() for name in certificate.get("files", [SELECTED]))
        return certificate if complete and certificate["claim"] and certificate["labels"] else None
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return None
