"""Figure 2 as the paper has it: precision by affect and by post length, with a panel for each corpus with text."""

from collections.abc import Sequence

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from credflow.papers.credibility.artifacts.drawing import lines, say_if_empty, side_by_side
from credflow.papers.credibility.experiment.feature_bins import PAPERS_FEATURES, PERCENTILE
from credflow.papers.writing.artifacts import read_numbers

TITLE = "Figure 2. Precision by affect and post length"
FEWEST_DRAWN = 30  # statements in a bin


def numbers(paths: Sequence[str]) -> pd.DataFrame:
    """Gather from each monotonicity.csv the bins on which the paper's claim is judged."""
    table = pd.concat(map(read_numbers, paths), ignore_index=True)
    judged = table["feature"].isin(PAPERS_FEATURES) & (table["scale"] == PERCENTILE)
    return table[judged & (table["statements"] >= FEWEST_DRAWN)].drop(columns="published_precision")


def notes() -> list[str]:
    return [
        "The share of true statements in each fifth of a feature, among statements with a similar number of posts, "
        f"on the corpora with text. Bands are 95% intervals, and bins under {FEWEST_DRAWN} statements are left out. "
        "The paper's curves rise."
    ]


def _draw_panel(axes: Axes, rows: pd.DataFrame) -> None:
    rows = rows.assign(middle=50 * (rows["bin_from"] + rows["bin_to"]))
    lines(axes, rows, "middle", "precision", ("low", "high"), by="feature", first=PAPERS_FEATURES)
    axes.set(xlim=(0, 100), ylim=(0, 1))


def draw(table: pd.DataFrame) -> Figure:
    figure = side_by_side(table, _draw_panel, "percentile of the feature", "precision")
    say_if_empty(figure.axes[0], table["precision"], "no corpus of this run has text")
    return figure
