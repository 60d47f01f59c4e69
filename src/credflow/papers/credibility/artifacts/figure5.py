"""Figure 5 as the paper has it: the true precision of the search, with a panel for each corpus."""

from collections.abc import Sequence

import pandas as pd

from credflow.papers.credibility.artifacts import calibration
from credflow.papers.credibility.artifacts.summaries import BANDS, search_rows
from credflow.papers.credibility.experiment.outputs import FEWEST_STATEMENTS

TITLE = "Figure 5. True precision against the threshold"
draw = calibration.draw


def numbers(paths: Sequence[str]) -> pd.DataFrame:
    """Gather the corpora's calibration.csv. As in the verdicts, almost empty outputs are given no precision."""
    table = search_rows(paths)
    table.loc[table["size_median"] < FEWEST_STATEMENTS, table.columns.str.startswith("precision")] = None
    return table


def notes(table: pd.DataFrame) -> list[str]:
    return [
        "The true precision of the search's output. Below the dashed line it misses the threshold. "
        f"{BANDS.format(table['draws'].max())} Thresholds at which it returns almost nothing are left out."
    ]
