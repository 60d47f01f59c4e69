"""Recall against the number of training positives, which shows how much of the gap to the slides more would close."""

import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from credflow.articles.schema import FLAWS
from credflow.flaws.metrics import wilson_interval
from credflow.papers.flaws.artifacts.drawing import ESTIMATE_AND_ENDS, panel_per_flaw
from credflow.papers.flaws.experiment.design import BALANCED_STRATEGIES, KERNELS, TRAINING_POSITIVES
from credflow.papers.flaws.experiment.evidence import Evidence, balanced_mean
from credflow.papers.flaws.published import RECALL_PER_FLAW
from credflow.plots.style import COLOURS, PUBLISHED, shared_legend

TITLE = "Recall by the number of training positives"
NOTES = [
    "Recall (solid) and the share of untagged articles flagged (dashed), averaged over strategies 2 to 4. A classifier "
    "has learned only as much as its two lines part. Stars are the slides' recalls with the RBF kernel.",
    "The last point is the mean over the 40 sets. Each other is the mean over two disjoint samples of the positives, "
    "each with one set and its own gamma. Bands are Wilson's 95% intervals, for the test and the training articles.",
]


def numbers(evidence: Evidence, smaller: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for kernel in evidence.kernels:
        recall, flagged = (balanced_mean(evidence.by_set(rate, kernel)) for rate in ("recall", "flagged"))
        for place, flaw in enumerate(evidence.flaws):
            points = smaller[(smaller["flaw"] == flaw) & (smaller["kernel"] == kernel)].to_numpy().tolist()
            rows += [
                *points,
                [flaw, kernel, evidence.positives(flaw), recall[place].mean(), flagged[place].mean()],
            ]
    table = pd.DataFrame(rows, columns=smaller.columns)
    # As in the bootstrap, m training positives add the variance of a test on m articles.
    trials = 1 / (1 / table["flaw"].map(evidence.test_positives) + 1 / table["positives"])
    low, high = wilson_interval(table["recall"], trials)
    theirs = table["flaw"].map(pd.DataFrame(RECALL_PER_FLAW)[list(BALANCED_STRATEGIES)].mean(axis=1))
    return table.assign(
        recall_low=low, recall_high=high, published_recall=theirs.where(table["kernel"] == "rbf")
    )


def draw(table: pd.DataFrame) -> Figure:
    figure, grid = panel_per_flaw(table["flaw"].nunique(), "training positives", "recall; share flagged")
    for axes, (flaw, of_flaw) in zip(grid, table.groupby("flaw", sort=False), strict=True):
        label = axes.get_xlabel()
        for kernel, rows in of_flaw.groupby("kernel", sort=False):
            style = {
                "x": "positives",
                "color": COLOURS[list(KERNELS).index(str(kernel))],
                "legend": False,
                "ax": axes,
            }
            recalls = rows.melt("positives", ["recall", "recall_low", "recall_high"])
            sns.lineplot(
                recalls, y="value", label=KERNELS[str(kernel)], marker="o", **ESTIMATE_AND_ENDS, **style
            )
            sns.lineplot(rows, y="flagged", linestyle="--", marker=".", errorbar=None, **style)
        axes.plot(TRAINING_POSITIVES, of_flaw["published_recall"].max(), label="the slides", **PUBLISHED)
        axes.set(title=FLAWS[str(flaw)], xlabel=label, ylabel="")
    grid[0].set(xscale="log", ylim=(0, 1.06), xlim=(4, 2 * max(table["positives"].max(), TRAINING_POSITIVES)))
    return shared_legend(figure)
