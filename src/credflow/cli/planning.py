"""`credflow plan`: a forecast from an input, or from an audit's folder."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import typer

from credflow.certification import outlook
from credflow.certification.audit import Audit
from credflow.certification.procedure import Procedure
from credflow.certification.report import conclude
from credflow.certification.target import percent
from credflow.cli import inputs, terminal
from credflow.errors import InputError
from credflow.labelling.attempts import input_changes, target_of
from credflow.labelling.folder import Folder, state_file
from credflow.labelling.replay import DrawsDiffer
from credflow.labelling.stored_plan import labels_with_sheets, stored_procedure, unstarted_procedure
from credflow.tables import MissingColumnError, read_table, write_sheet
from credflow.tables.writing import replacing


def _command_for(options: inputs.Options) -> str:
    """certify for a table with scores, and extract for any other."""
    pairs = (pair.partition("=") for pair in options["column"] or ())
    rename = {ours.strip(): theirs.strip() for ours, _, theirs in pairs}
    try:
        read_table(
            options["table"], ["score"], rename=rename, may_be_blank=["score"], encoding=options["encoding"]
        )
    except MissingColumnError as error:
        if "statement" in rename or "text" in rename or error.has("statement") or error.has("text"):
            return "extract"
    return "certify"


def _procedure(given: inputs.Options, folder: Folder | None) -> Procedure:
    choices = replace(inputs.choices_of(given), budget=None)
    if folder is None:
        command = _command_for(given)
        return unstarted_procedure(inputs.read_task(command, given), target_of(choices.settings(command)), {})
    attempt, ranking = folder.state.attempts[-1], folder.ranking()
    command = attempt.settings["command"]
    target = target_of(choices.settings(command, attempt.settings))
    options = inputs.with_remembered(command, given, folder.state.options, folder.path)
    goes_on = ranking is not None and target == target_of(attempt.settings) and attempt.extendable
    if not attempt.extendable:
        terminal.say(
            "This audit, of format version 1, spent all its risk. The forecast is for a new attempt."
        )
    if not (goes_on or options["table"]):
        raise InputError(
            f"give the input of the audit in {folder.path} too: credflow plan INPUT --out {folder.path}"
        )
    task = (
        None
        if goes_on and not any(given[name] for name in inputs.REMEMBERED if name in given)
        else inputs.read_task(command, options)
    )
    changed = task is not None and bool(input_changes(folder, task, ranking))
    if goes_on and not changed and ranking is not None:
        try:
            return stored_procedure(folder, ranking)
        except DrawsDiffer:
            raise InputError(
                "this installation of credflow draws other items than the last; run the audit first"
            ) from None
    assert task
    return unstarted_procedure(task, target, {} if changed else labels_with_sheets(folder))


def _described(table: pd.DataFrame) -> str:
    names = {
        "more_labels": "more labels",
        "low": "10%",
        "high": "90%",
        "chance": "chance of both",
        "half_width": "±",
    }
    shares = dict.fromkeys(("chance of both", "±"), "{:.1%}".format)
    shown = table.rename(columns=names)
    return shown.to_string(
        index=False, col_space=9, formatters={name: shares.get(name, "{:,}".format) for name in shown}
    )


def run_plan(given: inputs.Options) -> None:
    """Print the forecast, and write it as a table and a plot."""
    from credflow.plots.plan import save_plan

    if given["table"] and given["table"].is_dir():
        audit, given = given["table"], given | {"table": None}
    else:
        audit = given["out"]
    folder = Folder(audit) if audit and state_file(audit).exists() else None
    folder = folder if folder and folder.state.attempts else None
    if not (folder or given["table"]):
        raise InputError("give a table of scores or mentions, or the folder of an audit")
    with terminal.working("Forecasting"):
        procedure = _procedure(given, folder)
        used, target = procedure.oracle.labels_used, procedure.target
        asked = [budget - used for budget in given["budget"] or () if budget > used]
        table = outlook.plan(procedure, np.append(outlook.usual_steps(used), asked).astype(int))
        selected = len(conclude(procedure).selected) if isinstance(procedure, Audit) else 0
        goal = (
            " and ".join(f"{name} {percent(share)}" for name, share in target.shares.items())
            or "the interval"
        )
        title = f"A forecast, not a promise: {goal} with {percent(target.confidence)} confidence"
    out = given["out"] or audit or Path()
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot use the folder {out}: {error.strerror}") from error
    write_sheet(table, out / "plan.csv")
    with replacing(out / "plan.png") as draft:
        save_plan(table, title, draft)
    what = (
        "labels still needed"
        if "chance" in table
        else "items selected"
        if "median" in table
        else "half its width"
    )
    labelled = used + procedure.oracle.labels_known
    basis = f"from {labelled:,} labels" if labelled else "before any label, so from the scores alone"
    lines = [f"{title}.", f"The table shows {what}, {basis}.", _described(table)]
    budgets = given["budget"] or table["budget"].tolist()
    lines += [
        line
        for budget in sorted(budgets)[::-1]
        if (line := outlook.shortfall(target, budget, procedure.oracle.size))
    ][:1]
    typer.echo(
        "\n".join([*lines, f"Wrote {out / 'plan.csv'} and plan.png.", outlook.advice(procedure, selected)])
    )
