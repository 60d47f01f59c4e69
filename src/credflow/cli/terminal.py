"""What the audit commands say and ask in the terminal."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import typer
from rich.console import Console
from rich.text import Text

from credflow.certification.audit import check_settings
from credflow.errors import InputError
from credflow.labelling.attempts import Settings
from credflow.labelling.folder import RESULTS, open_folder
from credflow.labelling.loop import LabelsNeeded, Loop, Sources
from credflow.labelling.tasks import Reading, Task
from credflow.tables.labels import SPELLINGS

LABELS_NEEDED = 3


def parse_columns(pairs: Sequence[str] | None, ours: Sequence[str]) -> dict[str, str]:
    """The --column options as a mapping from our names to the user's."""
    rename = {}
    for pair in pairs or ():
        name, _, theirs = (part.strip() for part in pair.partition("="))
        if name not in ours or not theirs:
            raise InputError(f"--column {pair}: write OURS=YOURS, where OURS is one of {', '.join(ours)}")
        rename[name] = theirs
    return rename


def prompt_for_label(item: str, context: dict[str, str], left: int) -> str | None:
    """Ask about one item until the answer is a label, or None if the user stops."""
    lines = [
        f"[{left} left in this batch] {item}",
        *(f"  {name}: {text}" for name, text in context.items() if text),
    ]
    # The text comes from strangers' posts and must not drive the terminal.
    typer.echo("\n" + "\n".join("".join(c if c.isprintable() else " " for c in line) for line in lines))
    while True:
        try:
            answer = input("True? y = yes, n = no, ? = can't tell, q = stop for now: ").strip().lower()
        except (EOFError, KeyboardInterrupt):
            typer.echo()
            return None
        if answer in ("q", "quit") or answer in SPELLINGS:
            return SPELLINGS.get(answer)


def run_audit(
    load: Callable[[], Task], out: Path, settings: Settings, reading: Reading, sources: Sources
) -> None:
    """Take the audit in `out` as far as the labels allow, and say what comes next."""
    check_settings(settings.precision, settings.confidence, settings.seed)
    console = Console(stderr=True)

    def working(doing: str) -> Any:
        return console.status(doing) if console.is_terminal and not sources.prompt else nullcontext()

    def say(message: str) -> None:
        console.print(Text(message), soft_wrap=True)

    try:
        with working("Reading the input"):
            task = load()
        with open_folder(out) as folder, working(f"Ranking and auditing {len(task.ids):,} items"):
            certificate = Loop(folder, task, reading, sources, say).run(settings)
    except LabelsNeeded as need:
        typer.echo(
            f"Labels needed: {need.pending:,} in {need.sheet} "
            f"(batch {need.batch} of at most 10; {need.done:,} of at most {settings.budget:,} labels done).\n"
            "In its label column put 1 (true), 0 (false) or ? (can't tell), save, and run the same command again."
        )
        raise typer.Exit(LABELS_NEEDED) from None
    typer.echo(_summary(certificate, out))


def _summary(certificate: dict[str, Any], out: Path) -> str:
    labels, estimate = certificate["labels"], certificate["unverified_precision_estimate"]
    lines = [certificate["claim"], certificate["note"]]
    if estimate is not None:
        lines.append(f"An estimated {estimate:.0%} of the unverified items are true.")
    lines.append(
        f"Labels: {certificate['labels_used']:,} asked and {labels['known']:,} known; "
        f"{labels['true']:,} true, {labels['false']:,} false, {labels['cant_tell']:,} can't tell."
    )
    lines.append(f"Results in {out}: {', '.join(name for name in RESULTS if (out / name).exists())}.")
    return "\n".join(filter(None, lines))
