"""A copy of a run that is fit to commit: its aggregate tables, its article and a page of its verdicts."""

import json
import shutil
from pathlib import Path

from credflow.errors import InputError
from credflow.papers.article.conclusions import summary_table
from credflow.papers.article.page import PAGES
from credflow.papers.article.run import PAPERS, Run
from credflow.papers.writing.table_formats import markdown_table


def _front_page(run: Run, place: Path) -> str:
    blocks = [
        f"# Results of the run `{run.record['settings']['run']}`\n",
        "Open [article.html](article.html) in a browser for the argument, and [supplement.html](supplement.html) for "
        "every verdict, figure and table. Each has its numbers here, from which "
        f"`python scripts/redraw.py {place}` draws them all again.\n",
        "Every claim is judged under each choice that the papers leave open ([sensitivity.csv](sensitivity.csv)). "
        "The tables leave out the corpora on which it stays undecided whatever we choose.\n",
    ]
    for paper, name in PAPERS.items():
        blocks += [f"## {name}\n", markdown_table(summary_table(run.sensitivity, paper))]
    return "\n".join(blocks)


def publish(folder: Path, place: Path, *pictures: Path) -> None:
    """Replace the published run at `place` with the finished run in `folder`, and its `pictures` too."""
    run = Run(folder)
    if not (folder / "article.html").is_file():
        raise InputError(f"{folder} is not a finished run: it has no article.html")
    if place.exists():
        if any(place.iterdir()) and not all(
            (place / name).is_file() for name in ("README.md", "article.html")
        ):
            raise InputError(f"{place} holds something other than a published run")
        shutil.rmtree(place)
    numbers = [csv.with_suffix(suffix) for csv in run.artifacts for suffix in (".csv", ".json")]
    for file in [*numbers, *(folder / name for name in [*PAGES, *map(str, pictures)])]:
        copy = place / file.relative_to(folder)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
    # Where the downloads lay is no business of the reader's.
    data_dir = json.dumps(run.record["settings"]["data_dir"]).strip('"')
    record = json.dumps(run.record, indent=2).replace(f'"{data_dir}', '"data')
    (place / "record.json").write_text(record + "\n", encoding="utf-8")
    (place / "README.md").write_text(_front_page(run, place), encoding="utf-8")
