"""The share of true statements in each bin of a feature. The search assumes that it rises with the feature."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from credflow.papers.credibility.artifacts.drawing import lines, published_points, side_by_side
from credflow.papers.credibility.experiment.feature_bins import AFFECT, EDGES, VALUE, Bins, Cells
from credflow.papers.credibility.published import AFFECT_PRECISION
from credflow.papers.intervals import share_interval

TITLE = "Figure 2, with more features. Precision by feature"
COLUMNS = ["feature", "scale", "bin_from", "bin_to", "statements", "true", "precision", "low", "high"]
FEWEST_DRAWN = 5  # statements in a bin


def _rows(feature: str, scale: str, cells: Cells) -> pd.DataFrame:
    statements, true = cells.statements.sum(axis=0), cells.true.sum(axis=0)
    count, edges = np.where(statements > 0, statements, np.nan), EDGES[scale]
    values = [feature, scale, edges[:-1], edges[1:], statements, true, true / count]
    table = pd.DataFrame(dict(zip(COLUMNS, [*values, *share_interval(true, statements)], strict=True)))
    published = table["bin_from"].map(AFFECT_PRECISION if (feature, scale) == (AFFECT, VALUE) else {})
    table = table.assign(published_precision=published.astype(float))
    return table[(statements > 0) | published.notna()]


def numbers(bins: Bins) -> pd.DataFrame:
    views = sorted(bins, key=lambda view: view[1] != VALUE)
    empty = pd.DataFrame(columns=[*COLUMNS, "published_precision"])
    return pd.concat([_rows(*view, bins[view]) for view in views] or [empty], ignore_index=True)


def notes(table: pd.DataFrame) -> list[str]:
    return [
        "A value is a statement's mean feature divided by the largest such mean. Lengths are logarithms."
        if (table["scale"] == VALUE).any()
        else "The corpus has neither of the paper's two features, affect and post length.",
        "Percentiles of a user or post feature are among statements with a similar number of posts, since a mean over "
        f"few posts is extreme by chance. Bands are exact 95% intervals. Bins of under {FEWEST_DRAWN} are not drawn.",
    ]


def _draw_panel(axes: Axes, rows: pd.DataFrame) -> None:
    published_points(axes, rows["middle"], rows["published_precision"])
    lines(
        axes, rows[rows["statements"] >= FEWEST_DRAWN], "middle", "precision", ("low", "high"), "corpus", ()
    )
    axes.set(xlim=(0, 1), ylim=(0, 1.02))


def draw(table: pd.DataFrame) -> Figure:
    views = [f"{feature} ({scale})" for feature, scale in zip(table["feature"], table["scale"], strict=True)]
    table = table.assign(view=views, middle=(table["bin_from"] + table["bin_to"]) / 2)
    return side_by_side(table, _draw_panel, "feature, from 0 to 1", "precision", by="view")
