"""Balanced F1 on validation articles over the grid of gamma and C, with the paper's choice for each flaw marked."""

import pandas as pd
from matplotlib.figure import Figure

from credflow.articles.schema import FLAWS
from credflow.papers.flaws.artifacts.table5_best_gamma import validation_cells
from credflow.papers.flaws.drawing import BEST_BY_F1, BEST_BY_RECALL, PUBLISHED_CHOICE
from credflow.papers.flaws.results import SetValidation
from credflow.papers.flaws.splits import Splits
from credflow.plots.style import panels

TITLE = "Balanced F1 over gamma and C"


def numbers(splits: Splits, validation: SetValidation) -> pd.DataFrame:
    return validation_cells(splits, validation)


def notes(tuning_caveats: list[str]) -> list[str]:
    return [
        "The RBF figure is the best of 110 cells, and so optimistic. Flagging everything has F1 = 0.67.",
        *tuning_caveats,
    ]


def draw(table: pd.DataFrame) -> Figure:
    flaws = list(table["flaw"].unique())
    columns = min(len(flaws), 5)
    rows_of_panels = -(-len(flaws) // columns)
    figure, grid = panels(rows_of_panels, columns, 1.1 + 1.65 * rows_of_panels, sharex=True, sharey=True)
    # Cells far below flagging everything (F1 = 2/3) would use up the colours.
    lowest, highest = 0.5, max(table["f1"].max(), 0.7)
    for axes, flaw in zip(grid, flaws, strict=False):
        rows = table[table["flaw"] == flaw]
        values = rows.pivot(index="log2_gamma", columns="log2_cost", values="f1")
        image = axes.pcolormesh(
            values.columns, values.index, values, vmin=lowest, vmax=highest, rasterized=True
        )
        for column, style in (
            ("published", PUBLISHED_CHOICE | {"label": "published", "clip_on": False}),
            ("best_by_f1", BEST_BY_F1),
            ("best_by_recall", BEST_BY_RECALL),
        ):
            axes.plot("log2_cost", "log2_gamma", data=rows[rows[column]], **style)
        scores = f"RBF {rows['f1'].max():.2f}, linear {rows['linear_f1'].iloc[0]:.2f}"
        axes.set_title(f"{FLAWS[flaw]}\n{scores}", fontsize=7.5)
        axes.set(xticks=values.columns[::5], yticks=values.index[::3])
    for axes in grid[-columns:]:
        axes.set_xlabel(r"$\log_2 C$")
    for axes in grid[::columns]:
        axes.set_ylabel(r"$\log_2 \gamma$")
    for axes in grid[len(flaws) :]:
        axes.set_axis_off()
    figure.colorbar(image, ax=grid, label="balanced F1", extend="min", shrink=0.8, pad=0.02)
    figure.legend(*grid[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return figure
