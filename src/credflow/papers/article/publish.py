"""A copy of a run that is fit to commit: its aggregate tables, its article and a page of its verdicts."""

import json
import shutil
from pathlib import Path

from credflow.errors import InputError
from credflow.papers.article.conclusions import overall_conclusions, paper_conclusions
from credflow.papers.article.page import SHORT
from credflow.papers.article.run import PaperRun, Run
from credflow.papers.verdicts import PAPER
from credflow.papers.writing.table_formats import markdown_table


def _grid(paper: PaperRun) -> str:
    claims = paper.verdicts[paper.verdicts["kind"] == PAPER]
    cells = claims.groupby(["source", "claim", "corpus"], sort=False)["verdict"].first().map(SHORT)
    return markdown_table(cells.unstack(sort=False).reset_index())


def _front_page(run: Run, place: Path) -> str:
    blocks = [
        f"# Results of the run `{run.record['settings']['run']}`\n",
        "Open [article.html](article.html) in a browser for every figure and table, with the reason for each verdict. "
        "Every figure and table also has its numbers here, and needs no corpus to be drawn again:\n",
        f"```sh\npython scripts/redraw.py {place}/flaws/kernel_grid.csv   # one, beside its CSV\n"
        f"python scripts/redraw.py {place}   # all, and the article\n```\n",
        " ".join(overall_conclusions(run.verdicts, run.controls)) + "\n",
    ]
    for paper in run.papers:
        tally = paper_conclusions(paper.about["name"], paper.verdicts)[0]
        blocks += [f"## {paper.about['title']}\n", tally + "\n", _grid(paper)]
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
    for file in [*numbers, folder / "article.html", *(folder / picture for picture in pictures)]:
        copy = place / file.relative_to(folder)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
    # Where the downloads lay is no business of the reader's.
    data_dir = json.dumps(run.record["settings"]["data_dir"]).strip('"')
    record = json.dumps(run.record, indent=2).replace(f'"{data_dir}', '"data')
    (place / "record.json").write_text(record + "\n", encoding="utf-8")
    (place / "README.md").write_text(_front_page(run, place), encoding="utf-8")
