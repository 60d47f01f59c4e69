"""The validation results of every cell of the grid, which Table 5 and its figure share."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from credflow.flaws.metrics import balanced_f1
from credflow.papers.flaws import published
from credflow.papers.flaws.evidence import Evidence

COLUMNS = ["flaw", "log2_gamma", "log2_cost", "recall", "flagged", "f1", "published"]
CHOICES = ["recall_at_highest_cost", "f1_at_highest_cost", "recall", "f1"]


def validation_cells(evidence: Evidence, gammas: Sequence[float], costs: Sequence[float]) -> pd.DataFrame:
    """Means over folds, with a column `best_by_*` for each of `CHOICES`.

    Of equal recalls the one that flags less wins. Any other tie goes to the smaller C, then gamma.
    """
    rows = []
    for flaw, grids in evidence.grids.items():
        recall = np.mean([grid.validation.recall for grid in grids], axis=0)
        flagged = np.mean([grid.validation.flagged for grid in grids], axis=0)
        for column, log2_cost in enumerate(np.log2(costs)):
            for row, log2_gamma in enumerate(np.log2(gammas)):
                rates = recall[row, column], flagged[row, column]
                theirs = (log2_gamma, log2_cost) == (published.LOG2_GAMMA[flaw], published.LOG2_COST)
                rows.append([flaw, log2_gamma, log2_cost, *rates, balanced_f1(*rates), theirs])
    table = pd.DataFrame(rows, columns=COLUMNS)
    for choice in CHOICES:
        criterion, _, restricted = choice.partition("_")
        cells = table[table["log2_cost"] == table["log2_cost"].max()] if restricted else table
        ranked = cells.round(9).sort_values([criterion, "flagged"], ascending=[False, True], kind="stable")
        table[f"best_by_{choice}"] = table.index.isin(ranked.drop_duplicates("flaw").index)
    return table
