"""`credflow plan`: a forecast from an input, or from an audit's folder."""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import typer

from credflow.certification import outlook
from credflow.certification.target import percent
from credflow.certification.threshold import Thresholding
from credflow.cli import inputs, terminal
from credflow.errors import InputError
from credflow.labelling import replay
from credflow.labelling.finished import advice, forecast, result_of
from credflow.labelling.folder import Folder
from credflow.labelling.planning import stored_runs, unstarted_run
from credflow.labelling.session import Session, Sources
from credflow.labelling.settings import settings_for
from credflow.outputs import Outputs
from credflow.tables import MissingColumnError, read_table, write_sheet


def _command_for(options: inputs.Options) -> str:
    """Return extract for a table of mentions or raw posts, and certify for any other."""
    pairs = (pair.partition("=") for pair in options["column"] or ())
    rename = {ours.strip(): theirs.strip() for ours, _, theirs in pairs}
    try:
        read_table(
            options["table"], ["score"], rename=rename, may_be_blank=["score"], encoding=options["encoding"]
        )
    except MissingColumnError as error:
        learns_items = options["learn"] and not options["vocabulary"]
        signs = ["statement", "task"] if learns_items else ["statement", "task", "subject", "text"]
        if any(name in rename or error.has(name) for name in signs):
            return "extract"
    return "certify"


def _runs(given: inputs.Options, folder: Folder | None) -> list[replay.Run]:
    """Return the stored audit as it stands if it could go on, and otherwise a new one that has its labels."""
    given = given | {"budget": None}
    if folder is None:
        command = _command_for(given)
        return [unstarted_run(inputs.read_task(command, given), settings_for(command, given), {})]
    attempt = folder.state.attempts[-1]
    command = attempt.settings.command
    settings = settings_for(command, given, attempt.settings)
    goes_on = attempt.extendable and not settings.changes_since(attempt.settings) and attempt.parts[0].ranking
    if not attempt.extendable:
        terminal.say("This audit spent all its risk on its result. The forecast is for a new attempt.")
    if goes_on and not any(given.get(name) for name in inputs.REMEMBERED):
        return stored_runs(folder)
    options = inputs.with_remembered(command, given, folder.state.options, folder.path)
    if not options["table"]:
        raise InputError(
            f"give the input of the audit in {folder.path} too: credflow plan INPUT --out {folder.path}"
        )
    task = inputs.read_task(command, options)
    session = Session(folder, task, given, Sources(same_items=given["same_items"]), lambda note: None)
    if not goes_on or session.changes.reasons:
        return [unstarted_run(task, settings, folder.state.labels)]
    if session.changes.new is not None and len(session.changes.new):
        session.driver.add_part(session.changes.new)
    return replay.resume_all(folder, settings, task)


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
    folder = Folder(audit) if audit and (audit / "state" / "audit.json").exists() else None
    folder = folder if folder and folder.state.attempts else None
    if not (folder or given["table"]):
        raise InputError("give a table of scores or mentions, or the folder of an audit")
    out = given["out"] or audit or Path()
    outputs = Outputs(out, inputs.files_read(given))
    outputs.check(["plan.csv", "plan.png"])
    with terminal.working("Forecasting"):
        runs = _runs(given, folder)
        oracles, target = [run.procedure.oracle for run in runs], runs[0].procedure.target
        used = sum(oracle.labels_used for oracle in oracles)
        asked = [budget - used for budget in given["budget"] or () if budget > used]
        table = forecast(runs, np.append(outlook.usual_steps(used), asked).astype(int))
        goal = (
            " and ".join(f"{name} {percent(share)}" for name, share in target.shares.items())
            or "the interval"
        )
        title = f"A forecast, not a promise: {goal} with {percent(target.confidence)} confidence"
    outputs.write("plan.csv", partial(write_sheet, table))
    outputs.write("plan.png", partial(save_plan, table, title))
    what = (
        "labels still needed"
        if "chance" in table
        else "items selected"
        if "median" in table
        else "half its width"
    )
    labelled = used + sum(oracle.labels_known for oracle in oracles)
    basis = f"from {labelled:,} labels" if labelled else "before any label, so from the scores alone"
    lines = [f"{title}.", f"The table shows {what}, {basis}.", _described(table)]
    budgets = given["budget"] or table["budget"].tolist()
    lines += [
        line
        for budget in sorted(budgets)[::-1]
        if not isinstance(runs[0].procedure, Thresholding)
        and (line := outlook.shortfall(target, budget, sum(oracle.size for oracle in oracles)))
    ][:1]
    typer.echo(
        "\n".join(
            [*lines, f"Wrote {out / 'plan.csv'} and plan.png.", advice(runs, result_of(runs, target.risk))]
        )
    )
