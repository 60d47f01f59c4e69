"""The largest output that each method has found, and its recall, against the share of the labels used."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from credflow.papers.credibility.artifacts.drawing import bands, label_log_axis
from credflow.papers.credibility.artifacts.summaries import (
    BANDS,
    always_empty_note,
    spread,
)
from credflow.papers.credibility.methods import OTHER_SAMPLING
from credflow.papers.credibility.published import LEVELS_OFF_AT
from credflow.plots.style import GUIDE, panels, shared_legend

TITLE = "Figure 3. Output against labels"
CURVE_POINTS, FEWEST_LABELS = 40, 100


def best_within(runs: pd.DataFrame, label_counts: np.ndarray) -> pd.DataFrame:
    """For each draw of one search, the best output that it had found within each number of labels."""
    points = pd.MultiIndex.from_product([label_counts, runs["draw"].unique()], names=["labels", "draw"])
    found = runs[["labels", "draw", "size", "recall", "precision"]].sort_values(["labels", "size"])
    best = pd.merge_asof(points.to_frame(index=False), found, on="labels", by="draw")
    return best.fillna({"size": 0, "recall": 0})


def _curve(runs: pd.DataFrame) -> pd.DataFrame:
    """A method that only has budgets has a point for each. Any other is followed as it uses more labels."""
    if runs["budget"].notna().all():
        return runs.assign(labels=runs.groupby("budget")["labels"].transform("mean"))
    runs = runs[runs["budget"].isna()]
    most = max(runs["labels"].max(), 1)
    counts = np.unique(np.geomspace(min(FEWEST_LABELS, most), most, CURVE_POINTS).round())
    return best_within(runs, counts.astype(np.int64))


def numbers(peer_trials: pd.DataFrame, focus_tau: float) -> pd.DataFrame:
    trials = peer_trials[(peer_trials["tau"] == focus_tau) & ~peer_trials["method"].isin(OTHER_SAMPLING)]
    methods = trials.groupby("method", sort=False)
    runs = pd.concat([_curve(runs).assign(method=method) for method, runs in methods], ignore_index=True)
    table = spread(
        runs.assign(empty=runs["size"] == 0), ["method", "labels"], ["size", "recall", "precision"]
    )
    shares = table["labels"] / trials["labelled"].iloc[0]
    return table.assign(tau=focus_tau, label_share=shares, published_levels_off_at=LEVELS_OFF_AT)


def notes(table: pd.DataFrame, draws: int) -> list[str]:
    caution = "Outputs passed an estimate only, and may be below τ. A line ends where its search does."
    return [BANDS.format(draws), caution, *always_empty_note(table)]


def draw(table: pd.DataFrame) -> Figure:
    figure, grid = panels(1, 2, sharex=True)
    for axes, measure, label in zip(grid, ["size", "recall"], ["statements returned", "recall"], strict=True):
        bands(axes, table, "label_share", measure)
        axes.axvline(table["published_levels_off_at"].iloc[0], label="published: levels off here", **GUIDE)
        axes.set(xscale="log", xlabel="share of the labels used", ylim=(0, None))
        axes.set_ylabel(f"{label} at τ = {table['tau'].iloc[0]:g}")
        label_log_axis(axes.xaxis, lambda share: f"{100 * share:.3g}%")
    return shared_legend(figure)
