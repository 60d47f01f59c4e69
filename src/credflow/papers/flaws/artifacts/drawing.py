"""The parts that the figures share."""

from collections.abc import Callable

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from credflow.articles.schema import FLAWS
from credflow.plots.style import panels, shared_legend

# The tables are already aggregated. Given an estimate and its interval's two ends, seaborn then draws just those.
ESTIMATE_AND_ENDS: dict = {"estimator": "median", "errorbar": ("pi", 100)}


def panel_per_flaw(table: pd.DataFrame, draw: Callable[[Axes, pd.DataFrame], None], x: str, y: str) -> Figure:
    """Draw each flaw's rows in a panel, up to five to a row, with shared axes that are labelled `x` and `y`."""
    flaws = [flaw for flaw in FLAWS if flaw in set(table["flaw"])]
    columns = min(max(len(flaws), 1), 5)
    rows = 1 + (len(flaws) > columns)
    figure, grid = panels(rows, columns, 1.3 + 1.4 * rows, sharex=True, sharey=True)
    for axes, flaw in zip(grid, flaws, strict=False):
        draw(axes, table[table["flaw"] == flaw])
        axes.set(title=FLAWS[flaw], xlabel=x, ylabel=y)
        axes.label_outer()
    for axes in grid[len(flaws) :]:
        axes.set_axis_off()
    return shared_legend(figure, columns=4)
