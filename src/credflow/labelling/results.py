"""The files that a finished audit leaves."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from credflow.certification.audit import Audit
from credflow.certification.estimation import Estimation, Interval
from credflow.certification.outlook import advice
from credflow.certification.procedure import Procedure
from credflow.certification.report import Outcome, conclude
from credflow.certification.target import percent
from credflow.labelling.attempts import history
from credflow.labelling.folder import CERTIFICATE, EXACT_SELECTED, PLOT, SELECTED, Folder
from credflow.labelling.label_store import LabelStore
from credflow.labelling.task import Ranked, Task
from credflow.tables import write_sheet
from credflow.tables.writing import replacing, write_json


@dataclass(frozen=True)
class Finished:
    """A procedure that has spent its budget."""

    task: Task
    ranked: Ranked
    procedure: Procedure

    @cached_property
    def outcome(self) -> Outcome:
        assert isinstance(self.procedure, Audit)
        return conclude(self.procedure, self.ranked.scores)

    @cached_property
    def interval(self) -> Interval:
        assert isinstance(self.procedure, Estimation)
        return self.procedure.interval()

    @property
    def summary(self) -> str:
        """The claim, and any note on it."""
        return str(self.interval if isinstance(self.procedure, Estimation) else self.outcome.certificate)

    @cached_property
    def advice(self) -> str:
        """What further labels would probably bring, in a line."""
        if isinstance(self.procedure, Estimation):
            return advice(self.procedure)
        if len(self.outcome.certificate.proved) == 2:
            return "Both targets are proved, so no more labels are needed."
        return advice(self.procedure, len(self.outcome.selected))


def _write_selection(folder: Folder, finished: Finished, say: Callable[[str], None]) -> list[str]:
    from credflow.plots.precision_by_size import save_precision_by_size

    task, outcome, scores = finished.task, finished.outcome, finished.ranked.scores
    selected = pd.DataFrame(
        {
            task.key: task.names[outcome.selected],
            "score": scores[outcome.selected],
            "verified": outcome.verified,
        },
        index=outcome.selected,
    )
    if task.groups is not None:
        selected["group"] = task.groups.array[outcome.selected]
    selected = selected.sort_values("score", ascending=False, kind="stable")
    if guarded := folder.write(SELECTED, partial(write_sheet, selected)):
        say(
            f"{guarded:,} cells of {SELECTED} got a leading apostrophe, so that a spreadsheet does not run them as "
            f"formulas. {EXACT_SELECTED} has the exact ids."
        )

    def whole(save: Callable[[Path], Any], path: Path) -> None:
        with replacing(path) as draft:
            save(draft)

    folder.write(EXACT_SELECTED, partial(whole, partial(selected.to_parquet, index=False)))
    folder.write(PLOT, partial(whole, partial(save_precision_by_size, outcome.curve, outcome.certificate)))
    tables = task.result_tables(finished.ranked, finished.procedure.oracle.labels, selected.index.to_numpy())
    for name, table in tables.items():
        folder.write(name, partial(write_sheet, table))
    return [SELECTED, EXACT_SELECTED, PLOT, *tables]


def write_results(
    folder: Folder, store: LabelStore, finished: Finished, say: Callable[[str], None]
) -> dict[str, Any]:
    """Write the selection and its companions, and the certificate last, which is returned."""
    attempt, procedure = folder.state.attempts[-1], finished.procedure
    estimating = isinstance(procedure, Estimation)
    certificate = (finished.interval if estimating else finished.outcome.certificate).to_dict()
    summary: dict[str, Any] = {
        name: certificate[name]
        for name in ("budget", "labels_used", "selected", "low", "high")
        if name in certificate
    }
    if attempt.results[-1:] != [summary]:
        attempt.results.append(summary)
    attempt.kept, attempt.finished = procedure.kept, True
    attempt.charged |= procedure.tests is not None
    # Without its certificate a result counts as unwritten, so a killed run writes it again.
    folder.set_aside(folder.path / CERTIFICATE)
    folder.save()
    files = [] if estimating else _write_selection(folder, finished, say)
    certificate |= {
        "question": attempt.settings["question"],
        "advice": finished.advice,
        "agreement": store.agreement(),
        "labels_in_folder": len(folder.state.labels),
        "files": [*files, CERTIFICATE],
        "settings": attempt.settings,
        "inputs": attempt.inputs,
        **history(folder.state),
        "credflow": version("credflow"),
    }
    charged = sum(entry["error_probability"] > 0 for entry in certificate["attempts"])
    if charged > 1 and certificate.get("selected", 1):
        certificate["claim"] = (
            f"{certificate['claim'].removesuffix('.')}; counting all {charged} attempts, "
            f"the chance of a false claim is at most {percent(certificate['summed_error_probability'])}."
        )
    folder.write(CERTIFICATE, partial(write_json, certificate))
    folder.save()
    return certificate


def stored_certificate(folder: Folder, store: LabelStore) -> dict[str, Any] | None:
    """The current attempt's certificate, if it is finished, up to date with the labels, and its files are there."""
    attempt = folder.state.attempts[-1]
    try:
        certificate = json.loads((folder.path / CERTIFICATE).read_bytes())
        current = certificate["version"] == 1 or (
            certificate["budget"] == attempt.settings["budget"]
            and certificate["agreement"] == store.agreement()
            and certificate["labels_in_folder"] == len(folder.state.labels)
            and certificate["summed_error_probability"] == history(folder.state)["summed_error_probability"]
        )
        complete = all((folder.path / name).exists() for name in certificate.get("files", [SELECTED]))
    except (OSError, ValueError, KeyError, TypeError):
        return None
    return certificate if attempt.finished and current and complete else None
