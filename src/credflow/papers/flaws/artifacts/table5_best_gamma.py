"""Table 5: the gamma that validation articles choose for each flaw, by recall and by balanced F1."""

import pandas as pd

from credflow.papers.flaws.artifacts.grid_cells import CHOICES, MEASURED, validation_cells
from credflow.papers.flaws.artifacts.summaries import GAMMA, as_text, power, sizes
from credflow.papers.flaws.experiment.evidence import Evidence
from credflow.papers.flaws.published import HEADINGS, LOG2_COST, LOG2_GAMMA

TITLE = "Table 5. Best gamma and C"
NOTES = [
    f"The best {GAMMA} of the RBF kernel for each flaw, at the highest C: on the slides, and on our validation "
    "articles by recall and by balanced F1. Under each of ours are its recall and the share of untagged articles "
    "that it flags.",
    "These are means over any folds, whereas in Tables 2 and 3 each fold chooses for itself. Of equal recalls, the one "
    f"that flags less wins. Other ties go to the smaller C, and then to the smaller {GAMMA}.",
]


def numbers(evidence: Evidence) -> pd.DataFrame:
    """Return a row per flaw and way of choosing."""
    cells = validation_cells(evidence)
    table = pd.concat(
        sizes(evidence)
        .assign(chosen_by=choice)
        .merge(cells.loc[cells[f"best_by_{choice}"], ["flaw", *MEASURED]], "left")
        for choice in CHOICES
    )
    return table.assign(published_log2_gamma=table["flaw"].map(LOG2_GAMMA), published_log2_cost=LOG2_COST)


def _rows(table: pd.DataFrame, suffix: str) -> list[list[str]]:
    """Return the rows of the choice by recall, and then those of the choice by F1."""
    rows = []
    for criterion, name in {"recall": "recall", "f1": "F1"}.items():
        best = table[table["chosen_by"] == criterion + suffix]
        rows.append([f"{GAMMA} by {name}", *best["log2_gamma"].map(power)])
        rows += [] if suffix else [["C", *best["log2_cost"].map(power)]]
        rows += [[rate, *as_text(best[rate])] for rate in ("recall", "flagged")]
    return rows


def show(table: pd.DataFrame) -> dict[str, pd.DataFrame]:
    flaws = table.drop_duplicates("flaw")
    columns = ["Flaw", *flaws["flaw"].map(HEADINGS)]
    theirs = [f"{GAMMA}, slides", *flaws["published_log2_gamma"].map(power)]
    return {
        "": pd.DataFrame([theirs, *_rows(table, "_at_highest_cost")], columns=columns),
        f"With C chosen too (the slides have 2^{LOG2_COST})": pd.DataFrame(_rows(table, ""), columns=columns),
    }
