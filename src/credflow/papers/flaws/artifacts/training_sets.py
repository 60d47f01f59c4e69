"""Balanced F1 of each flaw on each of the 40 untagged training sets, less the flaw's mean, for both kernels."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from credflow.articles.schema import FLAWS
from credflow.papers.flaws.design import BALANCED_STRATEGIES, BLOCKS, KERNELS, TRAINING_SETS
from credflow.papers.flaws.drawing import BEST_BY_F1, BEST_BY_RECALL, PUBLISHED_CHOICE
from credflow.papers.flaws.evidence import Evidence
from credflow.papers.flaws.rules import BETTER, MEASURES, pooled
from credflow.papers.flaws.splits import Splits
from credflow.papers.flaws.summaries import with_intervals
from credflow.papers.verdicts import Claim, Estimate, UntestableError
from credflow.plots.style import panels

TITLE = "The 40 training sets"
# Published.
BEST_BLOCK = {"rbf": 6, "linear": 4}
BEST_BLOCK_SHARE = 0.6
BEST_J = (2, 3)


def numbers(evidence: Evidence) -> pd.DataFrame:
    """Each flaw on each set, averaged over the strategies that both kernels have."""
    rows = [
        {
            "kernel": kernel,
            "flaw": flaw,
            "set": name,
            "i": i,
            "j": j,
            **with_intervals(evidence.draws(kernel, BALANCED_STRATEGIES, [flaw], [name])),
            "published_best_block": i == block,
        }
        for kernel, block in BEST_BLOCK.items()
        for flaw in evidence.flaws
        for name, (i, j) in TRAINING_SETS.items()
    ]
    table = pd.DataFrame(rows)
    by_flaw = table.groupby(["kernel", "flaw"])
    return table.assign(
        f1_above_flaw_mean=table["f1"] - by_flaw["f1"].transform("mean"),
        best_by_f1=table.index.isin(by_flaw["f1"].idxmax()),
        best_by_recall=table.index.isin(by_flaw["recall"].idxmax()),
    )


def notes(test_caveats: list[str]) -> list[str]:
    return [
        "Test articles; the mean of strategies 2 to 4. The best sets are descriptive: nothing is chosen by "
        "them. Blocks are drawn at random, so block 6 here is not the paper's block 6.",
        *test_caveats,
    ]


def draw(table: pd.DataFrame) -> Figure:
    flaws, sets = list(table["flaw"].unique()), list(table["set"].unique())
    table = table.assign(x=table["set"].map(sets.index), y=table["flaw"].map(flaws.index))
    figure, grid = panels(2, 1, height=2.2 + 0.38 * len(flaws), sharex=True)
    reach = max(table["f1_above_flaw_mean"].abs().max(), 0.01)
    for axes, (kernel, name) in zip(grid, KERNELS.items(), strict=True):
        rows = table[table["kernel"] == kernel]
        values = rows.pivot(index="y", columns="x", values="f1_above_flaw_mean")
        image = axes.imshow(values, cmap="PuOr", vmin=-reach, vmax=reach, aspect="auto")
        for column, style in (("best_by_f1", BEST_BY_F1), ("best_by_recall", BEST_BY_RECALL)):
            axes.plot(rows["x"][rows[column]], rows["y"][rows[column]], **style)
        block = rows.loc[rows["published_best_block"], "x"].unique()
        axes.plot(block, np.full(len(block), -1), label="the paper's best block", **PUBLISHED_CHOICE)
        for edge in rows.loc[(rows["j"] == 0) & (rows["i"] > 1), "x"].unique():
            axes.axvline(edge - 0.5, color="0.3", linewidth=0.5)
        means = rows.groupby("y")["f1"].mean()
        axes.set_yticks(means.index, [f"{FLAWS[flaws[y]]} ({f1:.2f})" for y, f1 in means.items()], fontsize=8)
        axes.set(title=f"{name} kernel", ylim=(len(flaws) - 0.5, -1.6), ylabel="flaw (mean F1)")
    columns = table.drop_duplicates("x")
    labels = [
        f"{j}\n$U_{{{i}}}$" if j == 1 else str(j) for i, j in zip(columns["i"], columns["j"], strict=True)
    ]
    grid[-1].set_xticks(columns["x"], labels, fontsize=7)
    grid[-1].set_xlabel("training set $U_{i.j}$: block $i$ and the next $j$")
    figure.colorbar(image, ax=grid, label="balanced F1 less the flaw's mean", shrink=0.7, pad=0.02)
    figure.legend(*grid[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return figure


def measure_gain_of_larger_sets(splits: Splits, evidence: Evidence, *, metric: str) -> Estimate:
    large = [name for name, (_, j) in TRAINING_SETS.items() if j in BEST_J]
    small = [name for name in TRAINING_SETS if name not in large]
    more, fewer = (evidence.draws("rbf", BALANCED_STRATEGIES, sets=sets)[metric] for sets in (large, small))
    return pooled(splits, evidence, more - fewer)


def measure_shared_best_block(splits: Splits, evidence: Evidence, *, kernel: str) -> Estimate:
    if len(evidence.flaws) < len(FLAWS) / 2:
        raise UntestableError(f"Only {len(evidence.flaws)} of the ten flaws can be compared.")
    starting_at = [[name for name, (i, _) in TRAINING_SETS.items() if i == b + 1] for b in range(BLOCKS)]
    f1 = [
        [evidence.draws(kernel, BALANCED_STRATEGIES, [flaw], sets)["f1"] for sets in starting_at]
        for flaw in evidence.flaws
    ]
    best = np.argmax(f1, axis=1)
    return pooled(splits, evidence, np.max([(best == block).mean(axis=0) for block in range(BLOCKS)], axis=0))


CLAIMS = [
    *(
        Claim(
            "Conclusions",
            f"Larger untagged sets are better in {name}",
            "j = 2 or 3",
            "with RBF and strategies 2 to 4, j = 2 or 3 less j = 0 or 1",
            partial(measure_gain_of_larger_sets, metric=metric),
            at_least=BETTER,
        )
        for metric, name in MEASURES.items()
    ),
    *(
        Claim(
            "Conclusions",
            f"One untagged block is best for most flaws with the {name} kernel",
            f"U{BEST_BLOCK[kernel]} for {BEST_BLOCK_SHARE:.0%}",
            "the largest share of flaws whose best block by balanced F1 is the same",
            partial(measure_shared_best_block, kernel=kernel),
            at_least=BEST_BLOCK_SHARE,
        )
        for kernel, name in KERNELS.items()
    ),
]
