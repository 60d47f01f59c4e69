"""`credflow flaws`: from a MediaWiki dump to a ranked worklist."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from credflow.articles.schema import FLAWS
from credflow.errors import InputError


def _describe(report: dict[str, Any], worklist: Path) -> str:
    held_out, corpus = report["held_out"], report["corpus"]
    skipped = ", ".join(
        f"{count:,} {cause.replace('_', ' ')}" for cause, count in corpus["skipped"].items() if count
    )
    lines = [
        f"Read {corpus['pages']:,} pages" + (f" (skipped: {skipped})." if skipped else "."),
        f"Held out, on {held_out['tagged']:,} articles tagged {FLAWS[report['flaw']]} "
        f"and {held_out['untagged']:,} untagged:",
        f"  ROC AUC {held_out['auc']:.3f} "
        f"(95% interval {held_out['auc_low']:.3f} to {held_out['auc_high']:.3f})",
        f"  a score above 0.5 finds {held_out['recall']:.0%} of the tagged "
        f"and flags {held_out['untagged_flagged']:.0%} of the untagged",
        f"Listed {report['listed']:,} of {corpus['untagged']:,} untagged articles in {worklist}.",
        "For a list with a guaranteed precision, run `credflow certify` on that file.",
    ]
    if corpus["partial"] and report["flaw"] == "orphan":
        lines.append(
            "Warning: this dump is partial, so its in-links say little about which articles are orphans."
        )
    return "\n".join(lines)


def flaws(
    dumps: Annotated[
        list[Path],
        typer.Argument(metavar="DUMP", help="MediaWiki XML dumps, or folders of dumps or of wikitext files."),
    ],
    flaw: Annotated[str, typer.Option(help=f"One of: {', '.join(FLAWS)}.")],
    out: Annotated[Path, typer.Option(help="Folder for worklist.csv and report.json.")],
    top: Annotated[int, typer.Option(min=1, help="Most articles to list.")] = 100_000,
    max_tagged: Annotated[int, typer.Option(min=1, help="Most tagged articles to train on.")] = 5000,
    max_untagged: Annotated[int, typer.Option(min=1, help="Most untagged articles to train on.")] = 50_000,
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same list.")] = 0,
    workers: Annotated[
        int | None, typer.Option(min=1, help="Processes.", show_default="the cores, up to 8")
    ] = None,
) -> None:
    """Rank a Wikipedia dump's untagged articles by how likely they have a flaw.

    It learns from the articles that editors tagged, and scores each only by models that never saw it.

    \b
    Example:
      credflow flaws examples/encyclopedia.xml.bz2 --flaw unreferenced --out worklist
    """
    from joblib import cpu_count
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress, ProgressColumn

    from credflow.flaws.worklist import make_worklist
    from credflow.tables.writing import write_json, write_sheet

    try:
        out.mkdir(parents=True, exist_ok=True)  # Fail now, not after hours of reading.
    except OSError as error:
        raise InputError(f"cannot create the folder {out}: {error.strerror}") from error
    console = Console(stderr=True)
    columns: list[str | ProgressColumn] = [*Progress.get_default_columns(), MofNCompleteColumn(), "pages"]
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:

        def on_pass(name: str, pages: int | None) -> Callable[[int], None]:
            for finished in progress.task_ids:
                progress.remove_task(finished)
            task = progress.add_task(name, total=pages)
            return lambda count: progress.advance(task, count)

        worklist = make_worklist(
            dumps,
            flaw,
            top=top,
            max_tagged=max_tagged,
            max_untagged=max_untagged,
            seed=seed,
            workers=workers or min(cpu_count(), 8),
            on_pass=on_pass,
        )
    write_sheet(worklist.articles, out / "worklist.csv")
    write_json(worklist.report, out / "report.json")
    typer.echo(_describe(worklist.report, out / "worklist.csv"))
