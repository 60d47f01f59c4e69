"""The validation results over the grid of gamma and C, from which Table 5 and the grid's figure are made."""

import numpy as np
import pandas as pd

from credflow.flaws.metrics import balanced_f1
from credflow.papers.flaws import published
from credflow.papers.flaws.experiment.evidence import Evidence
from credflow.papers.flaws.experiment.outcomes import merit

MEASURED = ["log2_gamma", "log2_cost", "recall", "flagged", "f1"]
CHOICES = ["recall_at_highest_cost", "f1_at_highest_cost", "recall", "f1"]


def validation_cells(evidence: Evidence) -> pd.DataFrame:
    """Return a row per flaw and cell, averaged over the folds, with a column `best_by_*` for each of `CHOICES`.

    A tie goes to the smaller C, and then to the smaller gamma.
    """
    rows = []
    for flaw in evidence.flaws if "rbf" in evidence.kernels else []:
        grids = evidence.fits["rbf", flaw].grids
        recall = np.mean([grid.validation.tagged.mean(axis=(2, 3)) for grid in grids], axis=0)
        flagged = np.mean([grid.validation.untagged.mean(axis=2) for grid in grids], axis=0)
        for column, log2_cost in enumerate(np.log2(grids[0].costs)):
            for row, log2_gamma in enumerate(np.log2(grids[0].gammas)):
                rates = recall[row, column], flagged[row, column]
                theirs = (log2_gamma, log2_cost) == (published.LOG2_GAMMA[flaw], published.LOG2_COST)
                rows.append([flaw, log2_gamma, log2_cost, *rates, balanced_f1(*rates), theirs])
    table = pd.DataFrame(rows, columns=["flaw", *MEASURED, "published"]).astype(
        dict.fromkeys(MEASURED, float)
    )
    for choice in CHOICES:
        criterion, _, restricted = choice.partition("_")
        cells = table[table["log2_cost"] == table["log2_cost"].max()] if restricted else table
        merits = pd.Series(merit(criterion, cells["recall"], cells["flagged"]))
        table[f"best_by_{choice}"] = table.index.isin(merits.groupby(cells["flaw"]).idxmax())
    return table
