"""Figure 4 as the paper has it: the search's output over the baseline's, with a panel for each corpus."""

from collections.abc import Sequence

import pandas as pd
from matplotlib.figure import Figure

from credflow.papers.credibility.artifacts.drawing import TAU, side_by_side
from credflow.papers.credibility.artifacts.ratio_to_baseline import COLUMNS, ENDINGS, UNDEFINED, draw_ratios
from credflow.papers.credibility.artifacts.summaries import search_rows
from credflow.papers.credibility.methods import BASELINES

TITLE = "Figure 4. Output size over the baseline's"


def numbers(paths: Sequence[str], votes: str) -> pd.DataFrame:
    """Gather from each ratio_to_baseline.csv the ratio to the baseline that has the same features as the search."""
    table, baseline = search_rows(paths), BASELINES[votes]
    ratios = {f"ratio{ending}": table[COLUMNS[baseline] + ending] for ending in ENDINGS}
    return table[["corpus", "method", "tau", "size", "published_ratio"]].assign(baseline=baseline, **ratios)


def notes(table: pd.DataFrame) -> list[str]:
    return [
        f"The search's mean output size over that of the baseline, {table['baseline'].iloc[0]}, which has the same "
        f"features. Bands are 95% intervals, and the scale is logarithmic above 1. {UNDEFINED}"
    ]


def draw(table: pd.DataFrame) -> Figure:
    figure = side_by_side(table, draw_ratios, TAU, "ratio of sizes")
    figure.axes[0].set_ylim(0, 1.3 * max(7, table["ratio_high"].max()))
    return figure
