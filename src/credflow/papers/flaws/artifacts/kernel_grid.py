"""Heat maps of each flaw's recall on validation articles, over the grid of gamma and C."""

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from credflow.papers.flaws.artifacts.drawing import panel_per_flaw
from credflow.papers.flaws.artifacts.summaries import GAMMA
from credflow.papers.flaws.artifacts.table5_best_gamma import best_cells, validation_cells
from credflow.papers.flaws.experiment.evidence import Evidence
from credflow.plots.style import COLOUR_MAP, COLOURS

TITLE = "Recall over gamma and C"
NOTES = [
    f"Recall of the RBF kernel on validation articles for each {GAMMA} and C, averaged over the tuning fits."
]
_MARKS: dict[str, dict] = {
    "flags_most": {"label": "flags most untagged articles", "marker": ".", "s": 2, "color": "black"},
    "published": {"label": "the slides' choice", "marker": "*", "s": 70, "color": "black"},
    "best_by_recall": {"label": "best by recall", "s": 40, "color": "white", "edgecolor": "black"},
    "best_by_f1": {"label": "best by balanced F1", "marker": "x", "color": COLOURS[5]},
}


def numbers(evidence: Evidence) -> pd.DataFrame:
    cells = validation_cells(evidence)
    best = {f"best_by_{by}": cells.index.isin(best_cells(cells, by).index) for by in ("recall", "f1")}
    return cells.assign(flags_most=cells["flagged"] > 0.5, **best)


def _draw_flaw(axes: Axes, rows: pd.DataFrame) -> None:
    recalls = rows.pivot(index="log2_gamma", columns="log2_cost", values="recall")
    labelled = recalls.rename(index="{:.3g}".format, columns="{:.3g}".format)
    sns.heatmap(
        labelled, vmin=0.5, vmax=1, cmap=COLOUR_MAP, cbar=False, xticklabels=5, yticklabels=3, ax=axes
    )
    x, y = (rows[name].rank(method="dense") - 0.5 for name in ("log2_cost", "log2_gamma"))
    for column, style in _MARKS.items():
        axes.scatter(x[rows[column]], y[rows[column]], clip_on=False, **style)
    axes.set_ylim(0, len(recalls))
    axes.tick_params(rotation=0)


def draw(table: pd.DataFrame) -> Figure:
    figure = panel_per_flaw(table, _draw_flaw, "log₂ C", f"log₂ {GAMMA}")
    if len(table):
        figure.colorbar(figure.axes[0].collections[0], ax=figure.axes, label="recall", extend="min", pad=0.02)
    return figure
