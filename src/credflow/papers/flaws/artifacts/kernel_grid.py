"""Recall on validation articles over the grid of gamma and C, with the paper's choice for each flaw marked.

A dot marks a cell that flags most untagged articles too.
"""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from credflow.articles.schema import FLAWS
from credflow.papers.flaws.artifacts.drawing import (
    BEST_BY_F1,
    BEST_BY_RECALL,
    PUBLISHED_CHOICE,
    panel_per_flaw,
)
from credflow.papers.flaws.artifacts.summaries import NOT_RUN, describe_fits, power
from credflow.papers.flaws.experiment.best_cells import validation_cells
from credflow.papers.flaws.experiment.evidence import Evidence
from credflow.plots.style import panels

TITLE = "Recall over gamma and C"
_MARKS = {
    "flags_most": {"marker": ".", "markersize": 1.5, "color": "black", "linestyle": "none"}
    | {"label": "flags most untagged articles"},
    "published": PUBLISHED_CHOICE | {"label": "the slides' choice", "clip_on": False},
    "best_by_recall": BEST_BY_RECALL,
    "best_by_f1": BEST_BY_F1,
}


def numbers(rbf_evidence: Evidence, gammas: list[float], costs: list[float]) -> pd.DataFrame:
    return validation_cells(rbf_evidence, gammas, costs)


def notes(
    rbf_evidence: Evidence, tuned_sets: list[str], tuned_strategies: list[int], corpus_notes: list[str]
) -> list[str]:
    strategies = ", ".join(map(str, tuned_strategies))
    scope = f"Validation articles; the mean over {len(tuned_sets)} of the sets, strategies {strategies} and any folds."
    return [*describe_fits(rbf_evidence, "rbf"), scope, *corpus_notes]


def _ticks(log2_values: pd.Index, most: int) -> tuple[np.ndarray, list[str]]:
    places = np.arange(0, len(log2_values), max(-(-(len(log2_values) - 1) // (most - 1)), 1))
    labels = [power(log2_values[place]) for place in places]
    return places, [f"$2^{{{label[2:]}}}$" if label.startswith("2^") else label for label in labels]


def draw(table: pd.DataFrame) -> Figure:
    if table.empty:
        figure, (axes,) = panels(height=1)
        axes.set_axis_off()
        axes.text(0.5, 0.5, NOT_RUN, horizontalalignment="center")
        return figure
    # A cell for each value, however they are spaced.
    (x, costs), (y, gammas) = (pd.factorize(table[name], sort=True) for name in ("log2_cost", "log2_gamma"))
    table = table.assign(x=x, y=y, flags_most=table["flagged"] > 0.5)
    figure, grid = panel_per_flaw(table["flaw"].nunique(), "C", r"$\gamma$")
    grid[0].set_xticks(*_ticks(costs, 3))
    grid[0].set_yticks(*_ticks(gammas, 4))
    for axes, (flaw, rows) in zip(grid, table.groupby("flaw", sort=False), strict=True):
        recalls = rows.pivot(index="y", columns="x", values="recall")
        image = axes.imshow(recalls, vmin=0.5, vmax=1, origin="lower", aspect="auto", interpolation="nearest")
        for column, style in _MARKS.items():
            if table[column].any():
                axes.plot(rows["x"][rows[column]], rows["y"][rows[column]], **style)
        axes.set_title(FLAWS[str(flaw)], fontsize=8)
    figure.colorbar(image, ax=grid, label="recall", extend="min", shrink=0.8, pad=0.02)
    figure.legend(*grid[0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return figure
