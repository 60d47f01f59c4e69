"""False negatives and recall of the four ways to choose negatives, beside the share of untagged articles flagged."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import pandas as pd

from credflow.papers.flaws.evidence import Evidence
from credflow.papers.flaws.rules import ALIKE, BETTER, MEASURES, pooled
from credflow.papers.flaws.splits import Splits
from credflow.papers.flaws.strategy_tables import (
    MISSES_NOTE,
    measure_mean,
    recall_claims,
    show_strategies,
    strategy_numbers,
)
from credflow.papers.flaws.summaries import (
    METRICS_NOTE,
)
from credflow.papers.verdicts import AS_PRINTED, Claim, Estimate

TITLE = "Table 2. Strategies for choosing negatives, RBF kernel"
# Published means, by strategy.
RECALL = {1: 0.80, 2: 0.96, 3: 0.96, 4: 0.96}
FALSE_NEGATIVES = {1: 22.17, 2: 4.48, 3: 4.00, 4: 4.17}


def numbers(evidence: Evidence) -> pd.DataFrame:
    return strategy_numbers(evidence, "rbf", RECALL, FALSE_NEGATIVES)


def headlines(table: pd.DataFrame) -> pd.DataFrame:
    return table[["recall", "flagged", "f1", "auc"]].assign(
        series=table["strategy"].map("strategy {}".format)
    )


def notes(test_caveats: list[str]) -> list[str]:
    gamma = "C = 2^15, with each flaw's best gamma on validation articles."
    return [f"{MISSES_NOTE} {gamma} {METRICS_NOTE}", *test_caveats]


def show(table: pd.DataFrame) -> pd.DataFrame:
    return show_strategies(table)


def measure_lead(
    splits: Splits, evidence: Evidence, *, metric: str, of: Sequence[int], over: int
) -> Estimate:
    """The worst of the strategies `of`, less the strategy `over`."""
    *ahead, behind = (evidence.draws("rbf", [strategy])[metric] for strategy in [*of, over])
    return pooled(splits, evidence, np.min(ahead, axis=0) - behind)


def _ranking_claims(metric: str, name: str) -> Iterator[Claim]:
    for claim, quantity, of, over, limits in [
        ("Strategies 2 and 4 are alike", "2 less 4", [2], 4, (-ALIKE, ALIKE)),
        ("Strategies 2 and 4 beat 3", "the worse of 2 and 4, less 3", [2, 4], 3, (BETTER, np.inf)),
        ("Strategy 3 beats 1", "3 less 1", [3], 1, (BETTER, np.inf)),
    ]:
        measure = partial(measure_lead, metric=metric, of=of, over=over)
        yield Claim("Conclusions", f"{claim} in {name}", "2 ≈ 4 > 3 > 1", quantity, measure, *limits)


CLAIMS = [
    *recall_claims("Table 2", "rbf", RECALL),
    *(claim for metric, name in MEASURES.items() for claim in _ranking_claims(metric, name)),
    Claim(
        AS_PRINTED,
        "Strategy 3 owes its recall to flagging most articles",
        "not measured",
        "the share of untagged test articles that it flags",
        partial(measure_mean, kernel="rbf", strategy=3, metric="flagged"),
        at_least=0.5,
    ),
]
