"""Recall of each strategy on each flaw, with the RBF kernel, averaged over the 40 training sets."""

from functools import partial

import pandas as pd

from credflow.articles.schema import FLAWS
from credflow.flaws.protocol import STRATEGIES
from credflow.papers.flaws.artifacts.table2_strategies_rbf import RECALL as TABLE2_RECALL
from credflow.papers.flaws.design import BALANCED_STRATEGIES
from credflow.papers.flaws.evidence import Evidence, interval
from credflow.papers.flaws.rules import FEWEST_TEST_POSITIVES, recall_claim, size_note
from credflow.papers.flaws.splits import Splits
from credflow.papers.flaws.summaries import METRICS_NOTE, metric_columns, sizes, with_intervals
from credflow.papers.verdicts import AS_PRINTED, OWN_NUMBERS, Claim, Estimate, UntestableError, exactly

TITLE = "Table 3. Recall per flaw, RBF kernel"
PUBLISHED_RECALL = pd.DataFrame(
    {
        1: [0.58, 0.98, 0.57, 0.99, 0.30, 1.00, 0.74, 0.61, 0.99, 0.97],
        2: [0.90, 0.99, 0.86, 0.99, 1.00, 1.00, 0.90, 0.99, 0.99, 0.98],
        3: [0.95, 0.98, 0.94, 0.99, 0.97, 0.99, 0.95, 0.96, 0.97, 0.95],
        4: [0.90, 0.99, 0.89, 0.99, 1.00, 1.00, 0.89, 0.99, 0.99, 0.99],
    },
    index=list(FLAWS),
)


def numbers(splits: Splits, evidence: Evidence) -> pd.DataFrame:
    rows = [
        {
            "flaw": flaw,
            "strategy": strategy,
            **with_intervals(evidence.draws("rbf", [strategy], [flaw])),
            "published_recall": PUBLISHED_RECALL[strategy][flaw],
        }
        for flaw in evidence.flaws
        for strategy in STRATEGIES
    ]
    return pd.DataFrame(rows).merge(sizes(splits))


def notes(test_caveats: list[str]) -> list[str]:
    return [f"Means over the 40 training sets. {METRICS_NOTE}", *test_caveats]


def show(table: pd.DataFrame) -> pd.DataFrame:
    flaws = table["flaw"].map(FLAWS).mask(table["flaw"].duplicated(), "")
    return pd.DataFrame({"flaw": flaws, "strategy": table["strategy"], **metric_columns(table)})


def measure_recall(splits: Splits, evidence: Evidence, partial_wiki: bool, *, flaw: str) -> Estimate:
    if flaw in splits.skipped:
        raise UntestableError(f"Skipped: {splits.skipped[flaw]}.")
    if evidence.test_positives(flaw) < FEWEST_TEST_POSITIVES:
        raise UntestableError(f"Only {evidence.test_positives(flaw)} test positives.")
    if flaw == "orphan" and partial_wiki:
        raise UntestableError("In-link counts mean little on a partial dump.")
    draws = evidence.draws("rbf", BALANCED_STRATEGIES, [flaw])["recall"]
    return Estimate(*interval(draws), size_note(splits, [flaw]))


def measure_published_difference() -> Estimate:
    return exactly(TABLE2_RECALL[1] - PUBLISHED_RECALL[1].mean(), OWN_NUMBERS)


CLAIMS = [
    *(
        recall_claim(
            "Table 3",
            f"{FLAWS[flaw]} has recall {recall:.2f} over strategies 2 to 4",
            recall,
            partial(measure_recall, flaw=flaw),
        )
        for flaw, recall in PUBLISHED_RECALL[list(BALANCED_STRATEGIES)].mean(axis=1).items()
    ),
    Claim(
        AS_PRINTED,
        "Tables 2 and 3 disagree on strategy 1",
        f"{TABLE2_RECALL[1]:.2f} and {PUBLISHED_RECALL[1].mean():.2f}",
        "Table 2's mean recall less the mean of Table 3's row",
        measure_published_difference,
        at_least=0.01,  # rounding explains no more
    ),
]
