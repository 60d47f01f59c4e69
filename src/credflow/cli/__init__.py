"""The `credflow` command. Each subcommand imports what it needs when it runs, so that --help is instant."""

import atexit
import gc
import io
import sys
from typing import Annotated

import typer

from credflow.cli.audits import certify, estimate, extract, plan, threshold
from credflow.cli.flaws import flaws
from credflow.cli.reproduce import reproduce
from credflow.errors import InputError, printable

BAD_INPUT = 2
LONGEST_MESSAGE = 700

app = typer.Typer(
    no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)
app.command()(extract)
app.command()(certify)
app.command()(threshold)
app.command()(estimate)
app.command()(plan)
app.command()(flaws)
app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(reproduce)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"credflow {version('credflow')}")
        raise typer.Exit


@app.callback()
def credflow(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Select true statements with a guaranteed precision, and find flawed Wikipedia articles.

    Exit status: 0 done, 2 bad input, 3 labels needed.

    \b
    Example:
      credflow extract examples/mentions.csv --budget 200 --out audit
    """


def main() -> None:
    """Run the command line. A user's mistake gets one line and no traceback."""
    # Importing and compiling make little garbage, and looking for it would take a fifth of a short run.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A user's text may have letters that the terminal lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="credflow")
    except InputError as error:
        message = printable(str(error))
        if len(message) > LONGEST_MESSAGE:  # The file is named at the start, and the remedy at the end.
            message = f"{message[: LONGEST_MESSAGE // 2]} [...] {message[-LONGEST_MESSAGE // 2 :]}"
        typer.echo(f"credflow: {message}", err=True)
        sys.exit(BAD_INPUT)
