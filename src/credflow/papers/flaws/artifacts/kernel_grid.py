"""Heat maps of each flaw's recall on validation articles, over the grid of gamma and C."""

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from credflow.articles.schema import FLAWS
from credflow.papers.flaws.artifacts.drawing import BEST_BY_RECALL, panel_per_flaw
from credflow.papers.flaws.artifacts.grid_cells import validation_cells
from credflow.papers.flaws.artifacts.summaries import GAMMA, NOT_RUN, power
from credflow.plots.style import COLOUR_MAP, COLOURS, panels, shared_legend

TITLE = "Recall over gamma and C"
NOTES = [
    f"Recall of the RBF kernel on validation articles, for each {GAMMA} and C, averaged over the tuning fits."
]
_MARKS: dict[str, dict] = {
    "flags_most": {"label": "flags most untagged articles", "marker": ".", "s": 3, "color": "black"},
    "published": {
        "label": "the slides' choice",
        "marker": "*",
        "s": 90,
        "color": "black",
        "edgecolor": "white",
    },
    "best_by_recall": BEST_BY_RECALL | {"label": "best by recall"},
    "best_by_f1": {"label": "best by balanced F1", "marker": "X", "color": COLOURS[5], "edgecolor": "white"},
}

numbers = validation_cells


def _ticks(log2_values: pd.Index) -> tuple[np.ndarray, list[str]]:
    """Label the first, the middle and the last cell of an axis."""
    places = np.unique([0, len(log2_values) // 2, len(log2_values) - 1])
    labels = map(power, log2_values[places])
    return places + 0.5, [f"$2^{{{label[2:]}}}$" if label.startswith("2^") else label for label in labels]


def draw(table: pd.DataFrame) -> Figure:
    if table.empty:
        figure, (axes,) = panels(height=1)
        axes.set(title=NOT_RUN, xticks=[], yticks=[])
        return figure
    (x, costs), (y, gammas) = (pd.factorize(table[name], sort=True) for name in ("log2_cost", "log2_gamma"))
    table = table.assign(x=x + 0.5, y=y + 0.5, flags_most=table["flagged"] > 0.5)
    figure, grid = panel_per_flaw(table["flaw"].nunique(), "C", GAMMA)
    for axes, (flaw, rows) in zip(grid, table.groupby("flaw", sort=False), strict=True):
        recalls = rows.pivot(index="y", columns="x", values="recall").to_numpy()
        label = axes.get_xlabel()
        sns.heatmap(
            recalls, vmin=0.5, vmax=1, cmap=COLOUR_MAP, cbar=False, xticklabels=[], yticklabels=[], ax=axes
        )
        for column, style in _MARKS.items():
            axes.scatter("x", "y", data=rows[rows[column]], **style | {"linewidth": 0.6, "clip_on": False})
        axes.set(title=FLAWS[str(flaw)], xlabel=label, ylim=(0, len(gammas)))
    grid[0].set_xticks(*_ticks(costs))
    grid[0].set_yticks(*_ticks(gammas))
    figure.colorbar(grid[0].collections[0], ax=grid, label="recall", extend="min", shrink=0.8, pad=0.02)
    return shared_legend(figure, columns=4)
