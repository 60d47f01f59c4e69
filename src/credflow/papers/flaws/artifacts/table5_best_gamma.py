"""Table 5: the gamma that validation articles choose for each flaw, by recall and by balanced F1."""

import numpy as np
import pandas as pd

from credflow.flaws.metrics import balanced_f1
from credflow.papers.flaws.artifacts.summaries import GAMMA, as_text, power
from credflow.papers.flaws.experiment.evidence import Evidence
from credflow.papers.flaws.experiment.outcomes import merit
from credflow.papers.flaws.published import HEADINGS, LOG2_COST, LOG2_GAMMA

TITLE = "Table 5. Best gamma"
NOTES = [
    f"The best {GAMMA} of the RBF kernel for each flaw, at the highest C: on the slides, and on our validation "
    "articles by recall and by balanced F1. Under each of ours are its recall and the share of untagged articles "
    "that it flags.",
    "These are means over any folds, whereas in Tables 2 and 3 each fold chooses for itself.",
]
_CRITERIA = {"recall": "recall", "f1": "F1"}


def validation_cells(evidence: Evidence) -> pd.DataFrame:
    """Return a row per flaw and cell of the grid, with its validation results averaged over the folds."""
    rows = []
    for flaw in evidence.flaws if "rbf" in evidence.kernels else []:
        grids = evidence.fits["rbf", flaw].grids
        recall = np.mean([grid.validation.tagged.mean(axis=(2, 3)) for grid in grids], axis=0)
        flagged = np.mean([grid.validation.untagged.mean(axis=2) for grid in grids], axis=0)
        for column, row in np.ndindex(recall.T.shape):
            cell = np.log2(grids[0].gammas[row]), np.log2(grids[0].costs[column])
            rates = recall[row, column], flagged[row, column]
            rows.append([flaw, *cell, *rates, balanced_f1(*rates), cell == (LOG2_GAMMA[flaw], LOG2_COST)])
    columns = ["flaw", "log2_gamma", "log2_cost", "recall", "flagged", "f1", "published"]
    return pd.DataFrame(rows, columns=columns)


def best_cells(cells: pd.DataFrame, criterion: str) -> pd.DataFrame:
    """Return each flaw's best row. A tie goes to the smaller C, and then to the smaller gamma."""
    merits = pd.Series(merit(criterion, cells["recall"].astype(float), cells["flagged"].astype(float)))
    return cells.loc[merits.groupby(cells["flaw"]).idxmax()].drop(columns="published")


def numbers(evidence: Evidence) -> pd.DataFrame:
    cells, flaws = validation_cells(evidence), pd.DataFrame({"flaw": evidence.flaws})
    cells = cells[cells["log2_cost"] == cells["log2_cost"].max()]
    table = pd.concat(flaws.assign(chosen_by=by).merge(best_cells(cells, by), "left") for by in _CRITERIA)
    return table.assign(published_log2_gamma=table["flaw"].map(LOG2_GAMMA), published_log2_cost=LOG2_COST)


def show(table: pd.DataFrame) -> pd.DataFrame:
    flaws = table.drop_duplicates("flaw")
    rows = [[f"{GAMMA}, slides", *flaws["published_log2_gamma"].map(power)]]
    for criterion, name in _CRITERIA.items():
        best = table[table["chosen_by"] == criterion]
        rows.append([f"{GAMMA} by {name}", *best["log2_gamma"].map(power)])
        rows += [[rate, *as_text(best[rate])] for rate in ("recall", "flagged")]
    return pd.DataFrame(rows, columns=["Flaw", *flaws["flaw"].map(HEADINGS)])
