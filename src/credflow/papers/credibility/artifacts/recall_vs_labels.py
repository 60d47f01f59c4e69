"""The recall of the largest output that each method has found, against the share of the labels used."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from credflow.papers.credibility.artifacts.drawing import lines, side_by_side
from credflow.papers.credibility.artifacts.summaries import BANDS, always_empty_note, spread
from credflow.papers.credibility.published import LEVELS_OFF_AT
from credflow.plots.style import GUIDE

TITLE = "Figure 3, with every method. Recall against labels"
CURVE_POINTS = 21


def best_within(runs: pd.DataFrame, label_counts: np.ndarray) -> pd.DataFrame:
    """For each draw of one search, return the best output that it had found within each number of labels."""
    points = pd.MultiIndex.from_product([label_counts, runs["draw"].unique()], names=["labels", "draw"])
    found = runs[["labels", "draw", "size", "recall", "precision"]].sort_values(["labels", "size"])
    best = pd.merge_asof(points.to_frame(index=False), found, on="labels", by="draw")
    return best.fillna({"size": 0, "recall": 0})


def _curve(runs: pd.DataFrame) -> pd.DataFrame:
    """Follow a method as it uses more labels. One that only runs within budgets has a point for each budget."""
    if runs["budget"].notna().all():
        return runs.assign(labels=runs.groupby("budget")["labels"].transform("mean"))
    runs = runs[runs["budget"].isna()]
    return best_within(runs, np.unique(np.linspace(0, runs["labels"].max(), CURVE_POINTS, dtype=np.int64)))


def numbers(trials: pd.DataFrame, focus_tau: float) -> pd.DataFrame:
    methods = trials[trials["tau"] == focus_tau].groupby("method", sort=False)
    runs = pd.concat([_curve(runs).assign(method=method) for method, runs in methods], ignore_index=True)
    table = spread(
        runs.assign(empty=runs["size"] == 0), ["method", "labels"], ["size", "recall", "precision"]
    )
    shares = table["labels"] / trials["labelled"].iloc[0]
    return table.assign(tau=focus_tau, label_share=shares, published_levels_off_at=LEVELS_OFF_AT)


def notes(table: pd.DataFrame, draws: int) -> list[str]:
    caution = "Outputs have passed an estimate only, and may be below τ. A line ends where its search does."
    return [f"{BANDS.format(draws)} {caution}", *always_empty_note(table)]


def _draw_panel(axes: Axes, rows: pd.DataFrame) -> None:
    lines(axes, rows, "label_share", "recall")
    axes.axvline(
        rows["published_levels_off_at"].iloc[0], label="where the output levels off in the paper", **GUIDE
    )
    axes.set_ylim(-0.03, 1.03)
    axes.xaxis.set_major_formatter(PercentFormatter(1))


def draw(table: pd.DataFrame) -> Figure:
    return side_by_side(table, _draw_panel, "share of labels used", f"recall at τ = {table['tau'].iloc[0]:g}")
