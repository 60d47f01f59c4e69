"""Recall of each flaw on each of the 40 untagged training sets, less the flaw's mean, for each kernel."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from credflow.articles.schema import FLAWS
from credflow.flaws.metrics import balanced_f1, balanced_precision
from credflow.papers.flaws.controls import plant_best_block, plant_rankings_by_f1, plant_rankings_by_recall
from credflow.papers.flaws.design import KERNELS, TRAINING_SETS, balanced_models
from credflow.papers.flaws.evidence import Evidence
from credflow.papers.flaws.published import BEST_BLOCK, BEST_BLOCK_SHARE, BEST_J
from credflow.papers.flaws.rules import BETTER, estimate, require_kernels, whatever_the_verdict
from credflow.papers.flaws.summaries import describe_fits
from credflow.papers.verdicts import EXTRA, Claim, Estimate, UntestableError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TITLE = "Recall over the 40 training sets"
_LARGE = tuple(name for name, (_, j) in TRAINING_SETS.items() if j in BEST_J)
_SMALL = tuple(name for name in TRAINING_SETS if name not in _LARGE)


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

    from credflow.papers.flaws.drawing import BEST_BY_F1, BEST_BY_RECALL, PUBLISHED_CHOICE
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


def measure_gain_of_larger_sets(evidence: Evidence, *, metric: str) -> Estimate:
    """Without strategy 1, whose classes grow less balanced with j, and over each kernel that was run."""
    models = [model for kernel in evidence.kernels for model in balanced_models(kernel, metric)]
    more, fewer = (evidence.draws(metric, models, sets=sets) for sets in (_LARGE, _SMALL))
    return estimate(evidence, more - fewer, more=more[0], fewer=fewer[0])


def measure_shared_best_block(evidence: Evidence, *, kernel: str) -> Estimate:
    """Any block may be the one, since they are drawn at random. Blocks that tie for a flaw share it."""
    require_kernels(evidence, kernel)
    if len(evidence.flaws) < len(FLAWS) / 2:
        raise UntestableError(
            f"Only {len(evidence.flaws)} of the ten flaws, which may share a best block by chance."
        )
    recall = evidence.recall_by_block(balanced_models(kernel))
    best = recall >= recall.max(axis=1, keepdims=True) - 1e-9
    shares = (best / best.sum(axis=1, keepdims=True)).mean(axis=0).round(9)
    spread = np.ptp(recall[..., 0].mean(axis=0))
    return estimate(evidence, shares.max(axis=0), block=1 + shares[:, 0].argmax(), spread=spread)


_BY_SIZE = whatever_the_verdict("The larger sets average {more:.3f}, and the smaller ones {fewer:.3f}.")

CLAIMS = [
    Claim(
        "Conclusions",
        "Larger untagged sets are better",
        "j = 2 or 3",
        "the mean recall of strategies 2 to 4 with j = 2 or 3, less that with j = 0 or 1,",
        partial(measure_gain_of_larger_sets, metric="recall"),
        at_least=BETTER,
        id="larger_sets_better",
        control=plant_rankings_by_recall,
        says="In general the sets of three or four blocks (j = 2 or 3) give the best results.",
        why=_BY_SIZE,
    ),
    *(
        Claim(
            "Conclusions",
            f"One untagged block is best for {BEST_BLOCK_SHARE:.0%} of the flaws with the {name} kernel",
            f"U{BEST_BLOCK[kernel]} for {BEST_BLOCK_SHARE:.0%}",
            "the largest share of flaws whose best block by recall is the same",
            partial(measure_shared_best_block, kernel=kernel),
            at_least=BEST_BLOCK_SHARE,
            id=f"{kernel}_best_block",
            control=plant_best_block,
            says=f"Some untagged sets are more promising: with the {name} kernel, those that start at block "
            f"{BEST_BLOCK[kernel]} are the best for {BEST_BLOCK_SHARE:.0%} of the flaws.",
            why=whatever_the_verdict(
                "Block {block} is the best most often here. Averaged over the flaws, the best and the worst block "
                "differ by {spread:.3f} in recall. Our blocks are random samples of one pool; the slides do not "
                "say how theirs were drawn.",
            ),
        )
        for kernel, name in KERNELS.items()
    ),
    Claim(
        "Conclusions",
        "Larger untagged sets are better in balanced F1 too",
        "not measured",
        "the mean F1 of strategies 2 to 4 with j = 2 or 3, less that with j = 0 or 1,",
        partial(measure_gain_of_larger_sets, metric="f1"),
        at_least=BETTER,
        id="larger_sets_better_in_f1",
        kind=EXTRA,
        control=plant_rankings_by_f1,
        says="The slides compare the sets by recall alone.",
        why=_BY_SIZE,
    ),
]
