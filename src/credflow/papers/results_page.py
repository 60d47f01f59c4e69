"""The manual's results page, written from a finished run."""

import json
import shutil
from pathlib import Path

from credflow.papers.output import read_numbers
from credflow.papers.replication import METHOD, tally
from credflow.papers.table_formats import markdown_table
from credflow.papers.verdicts import FAILS, HOLDS, UNTESTABLE


def _verdicts(run: Path, paper: str) -> str:
    verdicts = read_numbers(run / "replication.csv").query("paper == @paper")
    cells = verdicts["verdict"].replace({HOLDS: "holds", FAILS: "fails"}) + ": " + verdicts["ours"]
    verdicts = verdicts.assign(cell=cells.mask(verdicts["verdict"] == UNTESTABLE, UNTESTABLE))
    table = verdicts.groupby(["source", "claim", "reported", "corpus"], sort=False)["cell"].first()
    return markdown_table(table.unstack(sort=False).reset_index())


def write_results_page(run: Path, docs: Path) -> None:
    """Write results.md into `docs`, and the figures that it shows into `docs`/figures."""
    settings = json.loads((run / "record.json").read_text())["settings"]
    (docs / "figures").mkdir(exist_ok=True)

    def figure(path: Path) -> str:
        name = f"{path.parent.name}_{path.name}"
        shutil.copyfile(path, docs / "figures" / name)
        return f"![{path.stem} ({path.parent.name})](figures/{name})\n"

    corpora = sorted((run / "credibility").iterdir())
    sections = [
        "# Results\n",
        f"From the run `{settings['run']}` with seed {settings['seed']}. To write this page again:\n",
        f"```sh\nsnakemake --cores 2 --configfile config/{settings['run']}.yaml\n"
        f"python scripts/write_results.py results/{settings['run']}\n```\n",
        f"## Verdicts\n\n{METHOD} The run's `replication.md` gives each rule, and why a claim cannot be tested.\n",
        markdown_table(tally(read_numbers(run / "replication.csv")).reset_index()),
        "## Credibility guarantee\n",
        _verdicts(run, "credibility"),
        *((corpus / "table1.md").read_text(encoding="utf-8") for corpus in corpora),
        *(figure(corpus / "guarantee.png") for corpus in corpora),
        "## Wikipedia flaws\n",
        _verdicts(run, "flaws"),
        *(table.read_text(encoding="utf-8") for table in sorted(run.glob("flaws/table[24]*.md"))),
        figure(run / "flaws" / "beyond_the_paper.png"),
    ]
    (docs / "results.md").write_text("\n".join(sections), encoding="utf-8")
