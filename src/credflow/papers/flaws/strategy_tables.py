"""What Tables 2 and 4 share: they differ in the kernel."""

from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np
import pandas as pd

from credflow.flaws.protocol import STRATEGIES, TEST_POSITIVES
from credflow.papers.flaws.design import (
    KERNELS,
)
from credflow.papers.flaws.evidence import Evidence
from credflow.papers.flaws.rules import (
    pooled,
    recall_claim,
)
from credflow.papers.flaws.splits import Splits
from credflow.papers.flaws.summaries import (
    metric_columns,
    with_intervals,
)
from credflow.papers.verdicts import Claim, Estimate

MISSES_NOTE = "False negatives (fn) are per 110 test positives, over all flaws and the 40 training sets."


def strategy_numbers(
    evidence: Evidence, kernel: str, recall: Mapping[int, float], false_negatives: Mapping[int, float]
) -> pd.DataFrame:
    """A row per strategy, beside the published means."""
    rows = []
    for strategy in recall:
        recalls = evidence.recall_by_set(kernel, strategy)
        missed = TEST_POSITIVES * (1 - recalls)
        rows.append(
            {
                "strategy": strategy,
                **{f"fn_{name}": getattr(np, name)(missed) for name in ("mean", "median", "min", "max")},
                "recall_median": np.median(recalls),
                **with_intervals(evidence.draws(kernel, [strategy])),
                "published_fn_mean": false_negatives[strategy],
                "published_recall": recall[strategy],
            }
        )
    return pd.DataFrame(rows)


def show_strategies(table: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "strategy": table["strategy"].map(lambda strategy: f"{strategy} {STRATEGIES[strategy]}"),
            "fn mean": table["fn_mean"].map("{:.1f}".format),
            **{name: table[f"fn_{name}"].map("{:.0f}".format) for name in ("median", "min", "max")},
            **metric_columns(table),
        }
    )


def measure_mean(splits: Splits, evidence: Evidence, *, kernel: str, strategy: int, metric: str) -> Estimate:
    return pooled(splits, evidence, evidence.draws(kernel, [strategy])[metric])


def recall_claims(source: str, kernel: str, published: Mapping[int, float]) -> Iterator[Claim]:
    for strategy, recall in published.items():
        claim = f"Strategy {strategy} has recall {recall:.2f} with the {KERNELS[kernel]} kernel"
        yield recall_claim(
            source, claim, recall, partial(measure_mean, kernel=kernel, strategy=strategy, metric="recall")
        )
