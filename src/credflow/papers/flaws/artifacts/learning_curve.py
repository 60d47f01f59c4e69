"""Recall against the number of training positives, which shows how much of the gap to the slides more would close."""

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from credflow.flaws.metrics import wilson_interval
from credflow.papers.flaws.artifacts.drawing import ESTIMATE_AND_ENDS, panel_per_flaw
from credflow.papers.flaws.experiment.design import BALANCED_STRATEGIES, KERNELS, TRAINING_POSITIVES
from credflow.papers.flaws.experiment.evidence import Evidence, balanced_mean
from credflow.papers.flaws.published import RECALL_PER_FLAW
from credflow.plots.style import COLOURS, PUBLISHED

TITLE = "Recall by the number of training positives"
NOTES = [
    "Recall (solid) and the share of untagged articles flagged (dashed), averaged over strategies 2 to 4. A classifier "
    "has learned only as much as its two lines part. Stars are the slides' recalls with the RBF kernel.",
    "The last point is the mean over the 40 sets. Each other is the mean over two disjoint samples of the positives, "
    "each with one set and its own gamma. Bands are Wilson's 95% intervals, for the test and the training articles.",
]


def numbers(evidence: Evidence, smaller: list[tuple]) -> pd.DataFrame:
    rows, key = list(smaller), ["flaw", "kernel", "positives"]
    for kernel in evidence.kernels:
        rates = (
            balanced_mean(evidence.by_set(rate, kernel)).mean(axis=(1, 2)) for rate in ("recall", "flagged")
        )
        for flaw, recall, flagged in zip(evidence.flaws, *rates, strict=True):
            rows.append((flaw, kernel, evidence.positives(flaw), recall, flagged))
    table = pd.DataFrame(rows, columns=[*key, "recall", "flagged"]).groupby(key, as_index=False).mean()
    # As in the bootstrap, m training positives add the variance of a test on m articles.
    trials = 1 / (1 / table["flaw"].map(evidence.test_positives) + 1 / table["positives"])
    low, high = wilson_interval(table["recall"], trials)
    theirs = table["flaw"].map(pd.DataFrame(RECALL_PER_FLAW)[list(BALANCED_STRATEGIES)].mean(axis=1))
    return table.assign(recall_low=low, recall_high=high, published_rbf_recall=theirs)


def _draw_flaw(axes: Axes, table: pd.DataFrame) -> None:
    for colour, (kernel, name) in zip(COLOURS, KERNELS.items(), strict=False):
        rows, style = table[table["kernel"] == kernel], {"color": colour, "legend": False, "ax": axes}
        recalls = rows.melt("positives", ["recall", "recall_low", "recall_high"])
        sns.lineplot(recalls, x="positives", y="value", label=name, marker="o", **ESTIMATE_AND_ENDS, **style)
        sns.lineplot(rows, x="positives", y="flagged", linestyle="--", marker=".", errorbar=None, **style)
    axes.plot(TRAINING_POSITIVES, table["published_rbf_recall"].max(), label="the slides", **PUBLISHED)
    axes.set(xscale="log", ylim=(0, 1.06))


def draw(table: pd.DataFrame) -> Figure:
    return panel_per_flaw(table, _draw_flaw, "positives", "recall; share flagged")
