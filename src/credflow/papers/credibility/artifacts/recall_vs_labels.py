"""The largest output that each method has found, and its recall, against the share of the labels used."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from credflow.papers.credibility.drawing import bands, label_log_axis
from credflow.papers.credibility.methods import IMPORTANCE, PAPER_SEARCH
from credflow.papers.credibility.summaries import (
    BANDS,
    always_empty_note,
    mean_over_draws,
    search_results,
    spread,
)
from credflow.papers.verdicts import Claim, Estimate, UntestableError
from credflow.plots.style import GUIDE, panels, shared_legend

TITLE = "Figure 3. Output against labels"
LEVELS_OFF_AT = 0.22  # published, as a share of the labels
CURVE_POINTS, FEWEST_LABELS = 40, 100


def best_within(runs: pd.DataFrame, label_counts: np.ndarray) -> pd.DataFrame:
    """For each draw of one search, the best output that it had found within each number of labels."""
    points = pd.MultiIndex.from_product([label_counts, runs["draw"].unique()], names=["labels", "draw"])
    found = runs[["labels", "draw", "size", "recall", "precision"]].sort_values(["labels", "size"])
    best = pd.merge_asof(points.to_frame(index=False), found, on="labels", by="draw")
    return best.fillna({"size": 0, "recall": 0})


def _curve(runs: pd.DataFrame) -> pd.DataFrame:
    """A method with budgets has a point for each. Any other is followed as it uses more labels."""
    if runs["budget"].notna().all():
        return runs.assign(labels=runs.groupby("budget")["labels"].transform("mean"))
    most = max(runs["labels"].max(), 1)
    counts = np.unique(np.geomspace(min(FEWEST_LABELS, most), most, CURVE_POINTS).round())
    return best_within(runs, counts.astype(np.int64))


def numbers(trials: pd.DataFrame, focus_tau: float) -> pd.DataFrame:
    methods = trials[(trials["tau"] == focus_tau) & (trials["method"] != IMPORTANCE)].groupby(
        "method", sort=False
    )
    runs = pd.concat([_curve(runs).assign(method=method) for method, runs in methods], ignore_index=True)
    table = spread(
        runs.assign(empty=runs["size"] == 0), ["method", "labels"], ["size", "recall", "precision"]
    )
    shares = table["labels"] / trials["labelled"].iloc[0]
    return table.assign(tau=focus_tau, label_share=shares, published_levels_off_at=LEVELS_OFF_AT)


def notes(table: pd.DataFrame, draws: int) -> list[str]:
    caution = "The searches' outputs passed an estimate only, and may be below τ."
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


def measure_early_output(trials: pd.DataFrame, focus_tau: float) -> Estimate:
    if focus_tau != 0.9:
        raise UntestableError("focus_tau is not 0.9.")
    runs, final = (
        trials[(trials["method"] == PAPER_SEARCH) & (trials["tau"] == 0.9)],
        search_results(trials, 0.9),
    )
    early = best_within(runs, np.array([int(LEVELS_OFF_AT * runs["labelled"].iloc[0])]))
    return mean_over_draws(early.set_index("draw")["size"] / final["size"].mask(final["empty"]))


CLAIMS = [
    Claim(
        "Figure 3",
        f"Output levels off by {LEVELS_OFF_AT:.0%} of the labels",
        f"{LEVELS_OFF_AT:.0%}",
        f"at τ = 0.9, the output at {LEVELS_OFF_AT:.0%} of the labels over the final output",
        measure_early_output,
        at_least=0.95,
    )
]
