"""Takes an audit in a folder as far as its labels allow, and says what comes next."""

from dataclasses import replace
from functools import partial
from typing import Any

import typer

from credflow.cli import inputs, terminal
from credflow.errors import InputError, printable
from credflow.labelling.driver import LabelsNeeded
from credflow.labelling.folder import LABELS, PLOT, Folder, open_folder
from credflow.labelling.keyboard import Keyboard
from credflow.labelling.label_files import LabelFile
from credflow.labelling.labellers import Labeller, from_program
from credflow.labelling.session import Session, Sources
from credflow.labelling.settings import settings_for

LABELS_NEEDED = 3


def _sources(command: str, options: inputs.Options) -> Sources:
    reading = inputs.reading_of(command, options)
    if options["complete"] and not options["answers"]:
        raise InputError("--answers-complete needs --answers")
    values = options["label_values"] and options["label_values"].split(",")
    labellers = [from_program(options["labeller"], values)] if options["labeller"] is not None else []
    return Sources(
        options["answers"]
        and LabelFile(options["answers"], reading.rename, reading.encoding, values, options["complete"]),
        options["known"] and LabelFile(options["known"], reading.rename, reading.encoding, values),
        labellers + [Keyboard()] * options["interactive"],
        options["correct"],
        options["same_items"],
    )


def run_audit(command: str, given: inputs.Options) -> None:
    """Run certify, extract or estimate with the options `given`."""
    out = given["out"]
    settings_for(command, given)  # A bad setting is refused before the work.
    options = inputs.with_remembered(command, given, Folder(out).state.options, out)
    for name in ("known", "answers"):  # The folder's own copy of its labels is read in any case.
        if options[name] and options[name].resolve() == (out / LABELS).resolve():
            options |= {name: None, "complete": options["complete"] and name == "known"}
    options["exclusive"] = bool(options.get("exclusive"))
    sources, quiet = (
        _sources(command, options),
        not (given["interactive"] or given["browser"] or given["labeller"]),
    )
    with terminal.working("Reading the input", quiet):
        options["column"] = inputs.input_columns(options)
        task = inputs.read_task(command, options)

    def run(page: Labeller | None = None, budget: int | None = None) -> dict[str, Any]:
        chosen = options | ({"budget": budget} if budget else {})
        asked = replace(sources, labellers=[*sources.labellers, page]) if page else sources
        with (
            open_folder(out, inputs.files_read(options)) as folder,
            terminal.working(f"Ranking and auditing {len(task.ids):,} items", quiet),
            inputs.advising_columns([given["answers"], given["known"]]),
        ):
            session = Session(folder, task, chosen, asked, terminal.say)
            folder.state.options = inputs.to_remember(task, options, out)
            return session.run()

    try:
        if given["browser"]:
            from credflow.labelling.page.audit import audit_in_browser

            certificate = audit_in_browser(run, partial(terminal.summary, out=out), out / PLOT, terminal.say)
        else:
            certificate = run()
    except LabelsNeeded as need:
        typer.echo(printable(str(need)))
        typer.echo(
            "In its label column put 1 (true), 0 (false) or ? (can't tell), save, and run the same command again."
        )
        raise typer.Exit(LABELS_NEEDED) from None
    typer.echo(terminal.summary(certificate, out))
