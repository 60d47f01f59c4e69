"""Heat maps of each flaw's recall on each of the 40 training sets, for each kernel."""

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from credflow.articles.schema import FLAWS
from credflow.papers.flaws.experiment.design import BLOCKS, EVERY_J, KERNELS, TRAINING_SETS
from credflow.papers.flaws.experiment.evidence import Evidence, balanced_mean
from credflow.plots.style import panels

TITLE = "Recall over the 40 training sets"
NOTES = [
    "Test recall of strategies 2 to 4 on each training set, less the flaw's mean, which is in parentheses. Each group "
    "of four columns starts at one block, and adds the next 0 to 3 blocks.",
    "The slides find one block best for most flaws. Our blocks are random samples, so they cannot test that.",
]


def numbers(evidence: Evidence) -> pd.DataFrame:
    sets = pd.DataFrame([(name, i, j) for name, (i, j) in TRAINING_SETS.items()], columns=["set", "i", "j"])
    parts = []
    for kernel in evidence.kernels:
        rates = {rate: balanced_mean(evidence.by_set(rate, kernel)).ravel() for rate in ("recall", "flagged")}
        rows = pd.DataFrame({"kernel": kernel, "flaw": evidence.flaws}).merge(sets, how="cross")
        parts.append(rows.assign(**rates))
    table = pd.concat(parts, ignore_index=True)
    means = table.groupby(["kernel", "flaw"])["recall"].transform("mean")
    return table.assign(recall_above_flaw_mean=table["recall"] - means)


def draw(table: pd.DataFrame) -> Figure:
    flaws, kernels = table["flaw"].unique(), table.groupby("kernel", sort=False)
    figure, grid = panels(len(kernels), 1, height=0.6 + len(kernels) * (0.5 + 0.19 * len(flaws)))
    reach = max(table["recall_above_flaw_mean"].abs().quantile(0.98), 0.01)
    for axes, (kernel, rows) in zip(grid, kernels, strict=True):
        values = rows["recall_above_flaw_mean"].to_numpy().reshape(len(flaws), -1)
        means = rows.groupby("flaw")["recall"].mean()
        labels = [f"{FLAWS[flaw]} ({means[flaw]:.2f})" for flaw in flaws]
        sns.heatmap(values, cmap="PuOr", vmin=-reach, vmax=reach, cbar=False, yticklabels=labels, ax=axes)
        starts = len(EVERY_J) * np.arange(BLOCKS)
        axes.vlines(starts[1:], 0, len(flaws), color="0.3", linewidth=0.6)
        axes.set_xticks(starts + len(EVERY_J) / 2, [f"$U_{{{i + 1}}}$" for i in range(BLOCKS)])
        axes.tick_params(rotation=0, length=0)
        axes.set_title(f"{KERNELS[str(kernel)]} kernel")
    figure.colorbar(grid[0].collections[0], ax=grid, label="recall less the mean", extend="both", shrink=0.8)
    return figure
