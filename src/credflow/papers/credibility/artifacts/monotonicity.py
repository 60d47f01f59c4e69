"""The share of true statements in each bin of a feature. The search assumes that it rises with the feature."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from credflow.papers.credibility.artifacts.drawing import errors, published_points
from credflow.papers.credibility.experiment.feature_bins import AFFECT, EDGES, VALUE, Bins, Cells
from credflow.papers.credibility.published import AFFECT_PRECISION
from credflow.papers.intervals import share_interval
from credflow.plots.style import COLOURS, panels, plain, shared_legend

TITLE = "Figure 2. Precision by feature"
COLUMNS = ["feature", "scale", "bin_from", "bin_to", "statements", "true", "precision", "low", "high"]
FEWEST_DRAWN = 5  # statements in a bin


def _rows(feature: str, scale: str, cells: Cells) -> pd.DataFrame:
    statements, true = cells.statements.sum(axis=0), cells.true.sum(axis=0)
    count, edges = np.where(statements > 0, statements, np.nan), EDGES[scale]
    values = [feature, scale, edges[:-1], edges[1:], statements, true, true / count]
    table = pd.DataFrame(dict(zip(COLUMNS, [*values, *share_interval(true, statements)], strict=True)))
    by_stratum = cells.true.sum(axis=1) / np.maximum(cells.statements.sum(axis=1), 1)
    expected = (by_stratum[:, None] * cells.statements).sum(axis=0)
    adjusted = true.sum() / max(statements.sum(), 1) + (true - expected) / count
    published = table["bin_from"].map(AFFECT_PRECISION if (feature, scale) == (AFFECT, VALUE) else {})
    table = table.assign(adjusted_precision=adjusted.clip(0, 1), published_precision=published.astype(float))
    return table[(statements > 0) | published.notna()]


def numbers(bins: Bins) -> pd.DataFrame:
    views = sorted(bins.cells, key=lambda view: view[1] != VALUE)
    empty = pd.DataFrame(columns=[*COLUMNS, "adjusted_precision", "published_precision"])
    return pd.concat([_rows(*view, bins.cells[view]) for view in views] or [empty], ignore_index=True)


def notes(table: pd.DataFrame) -> list[str]:
    return [
        "A value is a statement's mean over the largest such mean. Lengths are logarithms first."
        if (table["scale"] == VALUE).any()
        else "The corpus has neither of the paper's two features, affect and post length.",
        "Percentiles of a user or post feature are among statements with a like number of posts, since a mean over "
        f"few posts is extreme by chance. Bars are exact 95% intervals. Bins of under {FEWEST_DRAWN} are not drawn.",
    ]


def _draw_panel(axes: Axes, rows: pd.DataFrame, feature: str, scale: str) -> None:
    unit = 1 if scale == VALUE else 100
    rows = rows.assign(middle=unit * (rows["bin_from"] + rows["bin_to"]) / 2)
    published_points(axes, rows["middle"], rows["published_precision"])
    rows = rows[rows["statements"] >= FEWEST_DRAWN]
    axes.errorbar(
        rows["middle"], rows["precision"], errors(rows, "precision"), marker="o", label="this corpus"
    )
    if scale == VALUE:
        label = "adjusted for the number of posts"
        axes.plot(rows["middle"], rows["adjusted_precision"], color=COLOURS[1], marker="s", label=label)
    ticks = EDGES[scale][:-1] if scale == VALUE else EDGES[scale]  # 0.9 and 1 would overlap
    axes.set(xlabel=f"{plain(feature)} ({scale})", xlim=(0, unit), xticks=unit * ticks, ylim=(0, 1.02))


def draw(table: pd.DataFrame) -> Figure:
    views = table.groupby(["feature", "scale"], sort=False)
    columns = 2 if views.ngroups == 4 else min(max(views.ngroups, 1), 3)
    rows_of_panels = max(-(-views.ngroups // columns), 1)
    figure, grid = panels(rows_of_panels, columns, height=0.8 + 1.8 * rows_of_panels, sharey=True)
    for axes, ((feature, scale), rows) in zip(grid, views, strict=False):
        _draw_panel(axes, rows, feature, scale)
    for axes in grid[::columns]:
        axes.set_ylabel("share true")
    for axes in grid[views.ngroups :]:
        axes.set_visible(False)
    return shared_legend(figure)
