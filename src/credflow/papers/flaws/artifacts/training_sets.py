"""Recall of each flaw on each of the 40 untagged training sets, less the flaw's mean, for each kernel."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from credflow.articles.schema import FLAWS
from credflow.flaws.metrics import balanced_f1, balanced_precision
from credflow.papers.flaws.artifacts.summaries import describe_fits
from credflow.papers.flaws.experiment.design import KERNELS, TRAINING_SETS, balanced_models
from credflow.papers.flaws.experiment.evidence import Evidence
from credflow.papers.flaws.published import BEST_BLOCK, BEST_J

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TITLE = "Recall over the 40 training sets"
_LARGE = tuple(name for name, (_, j) in TRAINING_SETS.items() if j in BEST_J)


def numbers(evidence: Evidence) -> pd.DataFrame:
    """Each flaw on each set, averaged over the strategies that both kernels have."""
    sets = pd.DataFrame([(name, i, j) for name, (i, j) in TRAINING_SETS.items()], columns=["set", "i", "j"])
    parts = []
    for kernel in evidence.kernels:
        recall, flagged = (
            np.array([evidence.by_set(rate, model) for model in balanced_models(kernel)])
            for rate in ("recall", "flagged")
        )
        metrics = {"recall": recall, "flagged": flagged}
        metrics |= {"precision": balanced_precision(recall, flagged), "f1": balanced_f1(recall, flagged)}
        rows = pd.DataFrame({"kernel": kernel, "flaw": evidence.flaws}).merge(sets, how="cross")
        parts.append(rows.assign(**{name: values.mean(axis=0).ravel() for name, values in metrics.items()}))
    table = pd.concat(parts, ignore_index=True)
    by_flaw = table.groupby(["kernel", "flaw"])
    of_block = table.groupby(["kernel", "flaw", "i"])["recall"].transform("mean").round(9)
    return table.assign(
        recall_above_flaw_mean=table["recall"] - by_flaw["recall"].transform("mean"),
        best_block=of_block == of_block.groupby([table["kernel"], table["flaw"]]).transform("max"),
        best_by_recall=table.index.isin(by_flaw["recall"].idxmax()),
        best_by_f1=table.index.isin(by_flaw["f1"].idxmax()),
        published_best_block=table["i"] == table["kernel"].map(BEST_BLOCK),
    )


def notes(evidence: Evidence, corpus_notes: list[str]) -> list[str]:
    return [
        *describe_fits(evidence, *KERNELS),
        "Test articles; the mean of strategies 2 to 4, with gamma chosen by recall. The best sets are descriptive: "
        "nothing is chosen by them. Blocks are drawn at random, so block 6 here is not the slides' block 6.",
        *corpus_notes,
    ]


def draw(table: pd.DataFrame) -> "Figure":
    from matplotlib.patches import Rectangle  # judging the claims needs no Matplotlib

    from credflow.papers.flaws.artifacts.drawing import BEST_BY_F1, BEST_BY_RECALL, PUBLISHED_CHOICE
    from credflow.plots.style import panels

    flaws, sets, kernels = (list(table[name].unique()) for name in ("flaw", "set", "kernel"))
    table = table.assign(x=table["set"].map(sets.index), y=table["flaw"].map(flaws.index))
    figure, grid = panels(len(kernels), 1, height=1.3 + len(kernels) * (0.6 + 0.19 * len(flaws)), sharex=True)
    reach = max(table["recall_above_flaw_mean"].abs().quantile(0.98), 0.01)
    for axes, kernel in zip(grid, kernels, strict=True):
        rows = table[table["kernel"] == kernel]
        values = rows.pivot(index="y", columns="x", values="recall_above_flaw_mean")
        image = axes.imshow(values, cmap="PuOr", vmin=-reach, vmax=reach, aspect="auto")
        for column, style in (("best_by_recall", BEST_BY_RECALL), ("best_by_f1", BEST_BY_F1)):
            axes.plot(rows["x"][rows[column]], rows["y"][rows[column]], **style)
        firsts = rows[rows["j"] == 0]
        for x, y in firsts.loc[firsts["best_block"], ["x", "y"]].to_numpy():
            label = "best block by recall"
            axes.add_patch(
                Rectangle(
                    (x - 0.5, y - 0.5), 4, 1, fill=False, linewidth=1.3, zorder=4, clip_on=False, label=label
                )
            )
        theirs = firsts.loc[firsts["published_best_block"], "x"].iloc[0] + 1.5
        axes.plot(theirs, -1, label="the slides' best block", **PUBLISHED_CHOICE)
        axes.vlines(firsts["x"].unique()[1:] - 0.5, -0.5, len(flaws) - 0.5, color="0.5", linewidth=0.5)
        means = rows.groupby("y")["recall"].mean()
        axes.set_yticks(
            means.index, [f"{FLAWS[flaws[y]]} ({mean:.2f})" for y, mean in means.items()], fontsize=8
        )
        axes.set(title=f"{KERNELS[kernel]} kernel (mean recall in brackets)", ylim=(len(flaws) - 0.5, -1.6))
    columns = table.drop_duplicates("x")
    labels = [
        f"{j}\n$U_{{{i}}}$" if j == 1 else str(j) for i, j in zip(columns["i"], columns["j"], strict=True)
    ]
    grid[-1].set_xticks(columns["x"], labels, fontsize=7)
    grid[-1].set_xlabel("training set $U_{i.j}$: block $i$ and the next $j$")
    figure.colorbar(image, ax=grid, label="recall less the mean", extend="both", shrink=0.8, pad=0.02)
    handles, names = grid[0].get_legend_handles_labels()
    entries = dict(zip(names, handles, strict=True))
    figure.legend(entries.values(), entries, loc="outside lower center", ncols=4)
    return figure
