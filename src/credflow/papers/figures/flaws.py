"""The flaw paper's heat maps."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke

from credflow.articles.schema import FLAWS
from credflow.plots.style import COLOURS, PUBLISHED, panels

_KERNELS = {"rbf": "RBF kernel", "linear": "Linear kernel"}
_BEST_BY_F1: dict[str, Any] = {
    "marker": "o",
    "markersize": 7,
    "markerfacecolor": "white",
    "markeredgecolor": "black",
    "linestyle": "none",
    "zorder": 6,
    "label": "best by balanced F1",
}
_BEST_BY_RECALL = _BEST_BY_F1 | {
    "marker": "x",
    "markeredgewidth": 1.3,
    "markeredgecolor": COLOURS[5],
    "path_effects": [withStroke(linewidth=2.8, foreground="white")],
    "markersize": 4,
    "label": "best by recall",
}
_PUBLISHED = PUBLISHED | {"markeredgecolor": "white", "markeredgewidth": 0.5, "markersize": 11}


def training_sets(table: pd.DataFrame) -> Figure:
    flaws, sets = list(table["flaw"].unique()), list(table["set"].unique())
    table = table.assign(x=table["set"].map(sets.index), y=table["flaw"].map(flaws.index))
    figure, grid = panels(2, 1, height=2.2 + 0.38 * len(flaws), sharex=True)
    reach = max(table["f1_above_flaw_mean"].abs().max(), 0.01)
    for axes, (kernel, title) in zip(grid, _KERNELS.items(), strict=True):
        rows = table[table["kernel"] == kernel]
        values = rows.pivot(index="y", columns="x", values="f1_above_flaw_mean")
        image = axes.imshow(values, cmap="PuOr", vmin=-reach, vmax=reach, aspect="auto")
        for column, style in (("best_by_f1", _BEST_BY_F1), ("best_by_recall", _BEST_BY_RECALL)):
            axes.plot(rows["x"][rows[column]], rows["y"][rows[column]], **style)
        block = rows.loc[rows["published_best_block"], "x"].unique()
        axes.plot(block, np.full(len(block), -1), label="the paper's best block", **_PUBLISHED)
        for edge in rows.loc[(rows["j"] == 0) & (rows["i"] > 1), "x"].unique():
            axes.axvline(edge - 0.5, color="0.3", linewidth=0.5)
        means = rows.groupby("y")["f1"].mean()
        axes.set_yticks(means.index, [f"{FLAWS[flaws[y]]} ({f1:.2f})" for y, f1 in means.items()], fontsize=8)
        axes.set(title=title, ylim=(len(flaws) - 0.5, -1.6), ylabel="flaw (mean F1)")
    columns = table.drop_duplicates("x")
    labels = [
        f"{j}\n$U_{{{i}}}$" if j == 1 else str(j) for i, j in zip(columns["i"], columns["j"], strict=True)
    ]
    grid[-1].set_xticks(columns["x"], labels, fontsize=7)
    grid[-1].set_xlabel("training set $U_{i.j}$: block $i$ and the next $j$")
    figure.colorbar(image, ax=grid, label="balanced F1 less the flaw's mean", shrink=0.7, pad=0.02)
    figure.legend(*grid[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return figure


def kernel_grid(table: pd.DataFrame) -> Figure:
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
            ("published", _PUBLISHED | {"label": "published", "clip_on": False}),
            ("best_by_f1", _BEST_BY_F1),
            ("best_by_recall", _BEST_BY_RECALL),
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
