"""Figure 3 as the paper has it: the search's recall as it uses more labels, with a panel for each corpus."""

import pandas as pd

from credflow.papers.credibility.artifacts import recall_vs_labels
from credflow.papers.credibility.artifacts.summaries import BANDS, search_rows

TITLE = "Figure 3. Recall against labels"
numbers, draw = search_rows, recall_vs_labels.draw


def notes(table: pd.DataFrame) -> list[str]:
    return [
        "The share of the true statements in the largest output that the search has accepted so far. A line ends "
        f"where the search does. {BANDS.format(table['draws'].max())}"
    ]
