"""Recall against the number of training positives, with the slides' recall at their 1,000.

It shows how much of the gap to the slides more positives would close. Dashed lines are the share of untagged
articles flagged: a classifier learns only as far as its two lines part.
"""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from credflow.articles.schema import FLAWS
from credflow.papers.flaws.artifacts.summaries import GAMMA, describe_fits
from credflow.papers.flaws.experiment.design import BALANCED_STRATEGIES, KERNELS, TRAINING_POSITIVES
from credflow.papers.flaws.experiment.evidence import Evidence, curve_point
from credflow.papers.flaws.published import RECALL_PER_FLAW, STRATEGY_TABLES

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TITLE = "Recall by the number of training positives"
_SERIES = {"recall": f"RBF, {GAMMA} by recall", "f1": f"RBF, {GAMMA} by F1", "nothing": "Linear"}


def _published_recall(kernel: str, flaw: str) -> float:
    """Table 4 has no column per flaw, so the linear kernel has its mean over the ten."""
    if kernel == "linear":
        return float(np.mean([row["recall"] for row in STRATEGY_TABLES[kernel].values()]))
    return float(np.mean([RECALL_PER_FLAW[strategy][flaw] for strategy in BALANCED_STRATEGIES]))


def numbers(smaller_fits: list[dict[str, object]], evidence: Evidence) -> pd.DataFrame:
    full_size = [row for flaw in evidence.flaws for row in curve_point(flaw, [evidence])]
    table = pd.DataFrame([*full_size, *smaller_fits]).astype({"flaw": pd.CategoricalDtype(list(FLAWS))})
    table = table.sort_values(["flaw", "positives"], kind="stable").astype({"flaw": str})
    return table.assign(published_recall=list(map(_published_recall, table["kernel"], table["flaw"])))


def _per_doubling(rows: pd.DataFrame) -> float:
    """The slope of one line through these points, with each flaw at its own height."""
    points = rows[["recall"]].assign(doublings=np.log2(rows["positives"]))
    centred = points - points.groupby(rows["flaw"]).transform("mean")
    return float(centred["doublings"] @ centred["recall"] / (centred["doublings"] ** 2).sum())


def _trend(rows: pd.DataFrame, name: str) -> str:
    """Curves flatten, so the last doubling is given beside the mean one."""
    last, rates = (
        rows.groupby("flaw").tail(1),
        [_per_doubling(rows), _per_doubling(rows.groupby("flaw").tail(2))],
    )
    text = (
        f"{name}: a doubling changes recall by {rates[0]:+z.3f} on average, and the last by {rates[1]:+z.3f}"
    )
    missing = np.log2(TRAINING_POSITIVES / last["positives"]).clip(lower=0)
    if not missing.any():
        return f"{text}."
    reached = " or ".join(f"{(last['recall'] + rate * missing).clip(0, 1).mean():.2f}" for rate in rates)
    return (
        f"{text}; at those rates {TRAINING_POSITIVES:,} positives would take it from {last['recall'].mean():.2f} to "
        f"{reached}, where the slides have {last['published_recall'].mean():.2f}."
    )


def notes(table: pd.DataFrame, evidence: Evidence, corpus_notes: list[str]) -> list[str]:
    method = (
        "The mean of strategies 2 to 4 on the same test articles; the band is the first series' 95% interval. The "
        "last point is over the 40 sets; each other is over two disjoint samples of the positives, each with one "
        f"set, shrunk in proportion, and its own {GAMMA}."
    )
    several = table.groupby("flaw")["positives"].nunique().max() > 1
    series = table.groupby("tuned_by", sort=False) if several else []
    trends = [_trend(rows, _SERIES[str(tuned_by)]) for tuned_by, rows in series]
    return [*describe_fits(evidence, *KERNELS), method, *trends, *corpus_notes]


def draw(table: pd.DataFrame) -> "Figure":
    from matplotlib.ticker import NullLocator  # judging the claims needs no Matplotlib

    from credflow.papers.flaws.artifacts.drawing import panel_per_flaw
    from credflow.papers.writing.style import series_style
    from credflow.plots.style import GUIDE, PUBLISHED, shared_legend

    figure, grid = panel_per_flaw(table["flaw"].nunique(), "positives", "recall; share flagged")
    for axes, (flaw, of_flaw) in zip(grid, table.groupby("flaw", sort=False), strict=True):
        for number, (tuned_by, rows) in enumerate(of_flaw.groupby("tuned_by", sort=False)):
            style, sizes = series_style(list(_SERIES).index(str(tuned_by))), rows["positives"]
            axes.plot(
                sizes, rows["recall"], label=_SERIES[str(tuned_by)], markersize=2.5, linewidth=1.1, **style
            )
            axes.plot(
                sizes,
                rows["flagged"],
                "--",
                color=style["color"],
                linewidth=0.8,
                marker="_" * (len(rows) == 1),
            )
            if not number:  # three bands would hide each other
                axes.fill_between(
                    sizes, rows["recall_low"], rows["recall_high"], color=style["color"], alpha=0.2, lw=0
                )
                theirs = f"the slides, {KERNELS[rows['kernel'].iloc[0]]}"
                axes.plot(
                    TRAINING_POSITIVES,
                    rows["published_recall"].iloc[0],
                    label=theirs,
                    clip_on=False,
                    **PUBLISHED,
                )
        axes.set_title(FLAWS[str(flaw)], fontsize=8)
    grid[0].plot([], [], label="share flagged", **GUIDE)
    lowest = min(table["flagged"].min(), table["recall_low"].min())
    grid[0].set(
        xscale="log",
        ylim=(max(lowest - 0.05, 0), 1.02),
        xlim=(4, 1.6 * max(table["positives"].max(), TRAINING_POSITIVES)),
    )
    grid[0].set_xticks([10, 100, 1000], ["10", "100", "1,000"], fontsize=8)
    grid[0].xaxis.set_minor_locator(NullLocator())
    return shared_legend(figure, columns=5)
