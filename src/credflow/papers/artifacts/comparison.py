"""From the comparison of PU learners to the files of `beyond_the_paper`."""

import pandas as pd

from credflow.papers.artifacts.flaws import PARTIAL_DUMP, is_partial
from credflow.papers.figures.beyond_the_paper import beyond_the_paper
from credflow.papers.figures.output import Heading, write_figure


def write_comparison(comparison: str, summary: str, corpus: str, folds: int, repeats: int, csv: str) -> None:
    """Write the artifact from a comparison's Parquet file and its corpus's JSON summary."""
    table = pd.read_parquet(comparison)
    notes = [
        f"{repeats} x {folds}-fold cross-validation by group, tagged against untagged articles; "
        "95% intervals over articles, paired on the right.",
        "The paper's gamma is tuned inside each training fold. The mean weighs flaws equally.",
    ]
    if corpus == "simulated":
        notes.append("Simulated classes are Gaussian, so this ranking reflects the generator.")
    if is_partial(summary):
        notes.append(PARTIAL_DUMP)
    notes += [f"{row.flaw} skipped: {row.note}." for row in table[table["method"].isna()].itertuples()]
    heading = Heading("Beyond the paper: PU learners compared", corpus, corpus == "simulated", notes)
    write_figure(table, beyond_the_paper, heading, csv)
