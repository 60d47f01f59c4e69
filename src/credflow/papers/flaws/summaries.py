"""The tidy numbers of the flaw paper's six artifacts."""

import numpy as np
import pandas as pd

from credflow.flaws.metrics import balanced_f1
from credflow.flaws.protocol import (
    BALANCED_STRATEGIES,
    LOG2_COSTS,
    LOG2_GAMMAS,
    MODELS,
    STRATEGIES,
    TEST_POSITIVES,
    TRAINING_SETS,
)
from credflow.papers.flaws import published
from credflow.papers.flaws.evidence import Evidence, interval
from credflow.papers.flaws.results import SetValidation
from credflow.papers.flaws.splits import Splits


def _with_intervals(draws: dict[str, np.ndarray]) -> dict[str, float]:
    return {
        metric + suffix: value
        for metric, values in draws.items()
        for suffix, value in zip(("", "_low", "_high"), interval(values), strict=True)
    }


def sizes(splits: Splits) -> pd.DataFrame:
    """The numbers of articles used for each flaw. Validation and test counts are over all its folds."""
    rows = []
    for flaw, places in splits.by_flaw().items():
        folds = [splits.folds[place] for place in places]
        rows.append(
            {
                "flaw": flaw,
                "folds": len(folds),
                "training_positives": len(folds[0].positives),
                "block_size": folds[0].blocks.shape[1],
                "validation_positives": sum(len(fold.validation.tagged) for fold in folds),
                "test_positives": sum(len(fold.test.tagged) for fold in folds),
                "test_untagged": sum(len(fold.test.untagged) for fold in folds),
            }
        )
    return pd.DataFrame(rows)


def strategies(evidence: Evidence, kernel: str) -> pd.DataFrame:
    """Table 2 or 4. False negatives are per 110 test positives, over every flaw and training set."""
    rows = []
    for strategy in (strategy for name, strategy in MODELS if name == kernel):
        recalls = evidence.recall_by_set(kernel, strategy)
        missed = TEST_POSITIVES * (1 - recalls)
        rows.append(
            {
                "strategy": strategy,
                **{f"fn_{name}": getattr(np, name)(missed) for name in ("mean", "median", "min", "max")},
                "recall_median": np.median(recalls),
                **_with_intervals(evidence.draws(kernel, [strategy])),
                "published_fn_mean": published.MEAN_FALSE_NEGATIVES[kernel][strategy],
                "published_recall": published.MEAN_RECALL[kernel][strategy],
            }
        )
    return pd.DataFrame(rows)


def recall_per_flaw(splits: Splits, evidence: Evidence) -> pd.DataFrame:
    """Table 3."""
    rows = [
        {
            "flaw": flaw,
            "strategy": strategy,
            **_with_intervals(evidence.draws("rbf", [strategy], [flaw])),
            "published_recall": published.RECALL_PER_FLAW[strategy][flaw],
        }
        for flaw in evidence.flaws
        for strategy in STRATEGIES
    ]
    return pd.DataFrame(rows).merge(sizes(splits))


def training_sets(evidence: Evidence) -> pd.DataFrame:
    """Each flaw on each set, averaged over the strategies that both kernels have."""
    rows = [
        {
            "kernel": kernel,
            "flaw": flaw,
            "set": name,
            "i": i,
            "j": j,
            **_with_intervals(evidence.draws(kernel, BALANCED_STRATEGIES, [flaw], [name])),
            "published_best_block": i == block,
        }
        for kernel, block in published.BEST_BLOCK.items()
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


def kernel_grid(splits: Splits, validation: SetValidation) -> pd.DataFrame:
    """Every cell's validation results, averaged over folds. A tie goes to the smaller C, then gamma."""
    rows = []
    for flaw, places in splits.by_flaw().items():
        rates, linear = validation.rbf[places].mean(axis=0), validation.linear[places].mean(axis=0)
        rows += [
            {
                "flaw": flaw,
                "log2_gamma": log2_gamma,
                "log2_cost": log2_cost,
                "recall": rates[row, column, 0],
                "flagged": rates[row, column, 1],
                "f1": balanced_f1(*rates[row, column]),
                "linear_f1": balanced_f1(*linear),
                "published": (log2_gamma, log2_cost) == (published.LOG2_GAMMA[flaw], published.LOG2_COST),
            }
            for column, log2_cost in enumerate(LOG2_COSTS)
            for row, log2_gamma in enumerate(LOG2_GAMMAS)
        ]
    table = pd.DataFrame(rows)
    highest_cost = table[table["log2_cost"] == LOG2_COSTS[-1]]
    return table.assign(
        best_by_f1=table.index.isin(table.groupby("flaw")["f1"].idxmax()),
        best_by_recall=table.index.isin(table.groupby("flaw")["recall"].idxmax()),
        best_at_highest_cost=table.index.isin(highest_cost.groupby("flaw")["f1"].idxmax()),
    )


def best_gamma(splits: Splits, validation: SetValidation) -> pd.DataFrame:
    """Table 5: a row per flaw and way of choosing, with the range of the gammas that its folds tested."""
    grid, chosen = kernel_grid(splits, validation), validation.chosen_log2_gammas()
    cells = [
        grid[grid[column]].assign(chosen_by=column.removeprefix("best_").removeprefix("by_"))
        for column in ("best_by_f1", "best_at_highest_cost", "best_by_recall")
    ]
    flaws = pd.DataFrame(
        {
            "flaw": flaw,
            "tested_log2_gamma_min": chosen[places].min(),
            "tested_log2_gamma_max": chosen[places].max(),
            "published_log2_gamma": published.LOG2_GAMMA[flaw],
            "published_log2_cost": published.LOG2_COST,
        }
        for flaw, places in splits.by_flaw().items()
    )
    columns = ["flaw", "chosen_by", "log2_gamma", "log2_cost", "recall", "flagged", "f1"]
    return sizes(splits)[["flaw"]].merge(pd.concat(cells)[columns]).merge(flaws).merge(sizes(splits))
