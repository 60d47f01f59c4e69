"""`credflow flaws`: from a MediaWiki dump to ranked worklists."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from credflow.articles.schema import FLAWS
from credflow.errors import InputError

if TYPE_CHECKING:
    from credflow.flaws.worklist import Worklists


def _describe_corpus(corpus: dict[str, Any]) -> str:
    skipped = dict(corpus["skipped"])
    files = skipped.pop("other_file")
    causes = ", ".join(f"{count:,} {cause.replace('_', ' ')}" for cause, count in skipped.items() if count)
    line = f"Read {corpus['pages']:,} pages" + (f" (skipped: {causes})." if causes else ".")
    if files:
        names = ", ".join(map(repr, corpus["other_files"][:3])) + (", ..." if files > 3 else "")
        line += f" Passed over {files:,} other file{'s' * (files > 1)}: {names}"
    return line


def _describe(worklists: "Worklists", folders: dict[str, Path], moved: list[str], out: Path) -> str:
    from credflow.flaws.folder import EARLIER
    from credflow.flaws.report.render import caveats, findings

    reports = [worklist.report for worklist in worklists.lists.values()]
    lines = [_describe_corpus(reports[0]["corpus"])]
    for report in reports:
        lines.append(
            f"Listed {report['listed']:,} of {report['ranked']:,} articles without the tag "
            f"in {folders[report['flaw']] / 'worklist.csv'} (and .html, .wiki)."
        )
        lines += [f"  {line}" for line in findings(report)]
    lines += [f"Skipped: {reason}." for reason in worklists.skipped.values()]
    lines += caveats(reports)
    if moved:
        names = ", ".join(moved[:5]) + (", ..." if len(moved) > 5 else "")
        lines.append(f"Kept the files that were in the way in {out / EARLIER}: {names}")
    lines.append(f"Saved the model: rank other articles with --model {out}.")
    lines.append("For a list with a guaranteed precision, run `credflow certify` on a worklist.csv.")
    return "\n".join(lines)


def flaws(
    dumps: Annotated[
        list[Path],
        typer.Argument(metavar="DUMP", help="MediaWiki XML dumps, wikitext files, or folders of either."),
    ],
    out: Annotated[Path, typer.Option(help="Folder for the lists, report.json and the model.")],
    flaw: Annotated[
        list[str] | None,
        typer.Option(
            help=f"One of {', '.join(FLAWS)}; all; or any template's name. Repeat it for several.",
            show_default="those of --model",
        ),
    ] = None,
    model: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Start from the model that an earlier run saved in its --out."),
    ] = None,
    top: Annotated[int, typer.Option(min=1, help="Most articles to list.")] = 100_000,
    max_tagged: Annotated[int, typer.Option(min=1, help="Most tagged articles to train on.")] = 5000,
    max_untagged: Annotated[int, typer.Option(min=1, help="Most untagged articles to train on.")] = 50_000,
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same list.")] = 0,
    workers: Annotated[
        int | None, typer.Option(min=1, help="Processes.", show_default="the cores, up to 8")
    ] = None,
) -> None:
    """Rank Wikipedia articles by how likely they have a flaw that they are not tagged with.

    It learns from the articles that editors tagged, and scores each only by models that never saw it.

    \b
    Example:
      credflow flaws examples/encyclopedia.xml.bz2 --flaw unreferenced --out worklist
    """
    from joblib import cpu_count
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress, ProgressColumn

    from credflow.flaws.folder import EARLIER, FILES, write_worklists
    from credflow.flaws.saved import FILE_NAME
    from credflow.flaws.worklist import make_worklists
    from credflow.outputs import Outputs

    if not flaw and not model:
        raise InputError(f"give --flaw (all, any template, or one of {', '.join(FLAWS)}) or --model")
    try:
        out.mkdir(parents=True, exist_ok=True)  # Fail now, not after hours of reading.
        tempfile.TemporaryFile(dir=out).close()
    except OSError as error:
        raise InputError(f"cannot write to the folder {out}: {error.strerror}") from error
    inputs = [*dumps, model, model / FILE_NAME] if model else dumps
    Outputs(out, inputs).check([*FILES, FILE_NAME])
    console = Console(stderr=True)
    columns: list[str | ProgressColumn] = [*Progress.get_default_columns(), MofNCompleteColumn(), "pages"]
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:

        def on_pass(name: str, pages: int | None) -> Callable[[int], None]:
            for finished in progress.task_ids:
                progress.remove_task(finished)
            task = progress.add_task(name, total=pages)
            return lambda count: progress.advance(task, count)

        worklists = make_worklists(
            dumps,
            flaw,
            model=model,
            scratch=out,
            top=top,
            max_tagged=max_tagged,
            max_untagged=max_untagged,
            seed=seed,
            workers=workers or min(cpu_count(), 8),
            on_pass=on_pass,
        )
    kept_before = set(out.glob(f"{EARLIER}/*"))
    folders = write_worklists(worklists, out, inputs)
    moved = sorted(path.name for path in set(out.glob(f"{EARLIER}/*")) - kept_before)
    typer.echo(_describe(worklists, folders, moved, out))
