"""The files that a finished audit leaves."""

import json
import math
from importlib.metadata import version
from typing import Any

import pandas as pd

from credflow.certification.certificate import Certified, percent
from credflow.labelling.attempts import history
from credflow.labelling.folder import CERTIFICATE, PLOT, SELECTED, TRUST, Folder
from credflow.labelling.tasks import Ranked, Task
from credflow.tables import write_sheet
from credflow.tables.writing import replacing, write_json


def write_results(folder: Folder, task: Task, ranked: Ranked, result: Certified) -> None:
    """Write the selection and its companions, and the certificate last."""
    from credflow.plots.precision_by_size import save_precision_by_size

    selected = pd.DataFrame(
        {
            task.key: task.ids[result.selected],
            "score": ranked.scores[result.selected],
            "verified": result.verified,
        }
    )
    write_sheet(selected.sort_values("score", ascending=False, kind="stable"), folder.path / SELECTED)
    if ranked.trust is not None:
        trust = ranked.trust.sort_values("trust", ascending=False, kind="stable")
        write_sheet(trust.round({"trust": 4}), folder.path / TRUST)
    with replacing(folder.path / PLOT) as draft:
        save_precision_by_size(result.curve, result.certificate, draft)

    attempt, certificate = folder.state.attempts[-1], result.certificate.to_dict()
    if not math.isfinite(certificate["lowest_unverified_score"] or 0):
        certificate["lowest_unverified_score"] = None  # JSON has no infinity
    certificate |= {"settings": attempt.settings, "inputs": attempt.inputs, **history(folder.state)}
    if len(folder.state.attempts) > 1 and result.certificate.selected:
        certificate["claim"] = (
            f"{certificate['claim'].removesuffix('.')}; counting all {len(folder.state.attempts)} attempts, "
            f"the chance of a false claim is at most {percent(certificate['summed_error_probability'])}."
        )
    write_json(certificate | {"credflow": version("credflow")}, folder.path / CERTIFICATE)


def stored_certificate(folder: Folder) -> dict[str, Any] | None:
    """The current attempt's certificate, if the attempt is finished and all its results are there."""
    attempt = folder.state.attempts[-1]
    names = [SELECTED, PLOT, CERTIFICATE, *[TRUST] * (attempt.settings["command"] == "extract")]
    if not attempt.finished or not all((folder.path / name).exists() for name in names):
        return None
    try:
        return json.loads((folder.path / CERTIFICATE).read_bytes())
    except ValueError:
        return None
