"""As Table 2, with the linear kernel and strategies 2 to 4."""

from functools import partial

import pandas as pd

from credflow.papers.flaws.design import (
    BALANCED_STRATEGIES,
    KERNELS,
)
from credflow.papers.flaws.evidence import Evidence
from credflow.papers.flaws.rules import BETTER, MEASURES, pooled
from credflow.papers.flaws.splits import Splits
from credflow.papers.flaws.strategy_tables import (
    MISSES_NOTE,
    recall_claims,
    show_strategies,
    strategy_numbers,
)
from credflow.papers.flaws.summaries import METRICS_NOTE
from credflow.papers.verdicts import AS_PRINTED, OWN_NUMBERS, Claim, Estimate, exactly

TITLE = "Table 4. Strategies for choosing negatives, linear kernel"
# Published means, by strategy.
RECALL = {2: 0.81, 3: 0.94, 4: 0.82}
FALSE_NEGATIVES = {2: 21.0, 3: 6.20, 4: 20.0}


def numbers(evidence: Evidence) -> pd.DataFrame:
    return strategy_numbers(evidence, "linear", RECALL, FALSE_NEGATIVES)


def notes(test_caveats: list[str]) -> list[str]:
    return [f"{MISSES_NOTE} C = 1. {METRICS_NOTE}", *test_caveats]


def show(table: pd.DataFrame) -> pd.DataFrame:
    return show_strategies(table)


def measure_rbf_gain(splits: Splits, evidence: Evidence, *, metric: str) -> Estimate:
    rbf, linear = (evidence.draws(kernel, BALANCED_STRATEGIES)[metric] for kernel in KERNELS)
    return pooled(splits, evidence, rbf - linear)


def measure_published_lead() -> Estimate:
    return exactly(RECALL[3] - max(RECALL[2], RECALL[4]), OWN_NUMBERS)


CLAIMS = [
    *recall_claims("Table 4", "linear", RECALL),
    *(
        Claim(
            "Conclusions",
            f"RBF beats the linear kernel in {name}",
            "better",
            "over strategies 2 to 4, RBF less linear",
            partial(measure_rbf_gain, metric=metric),
            at_least=BETTER,
        )
        for metric, name in MEASURES.items()
    ),
    Claim(
        AS_PRINTED,
        "Table 4 ranks strategy 3 first, against the conclusions",
        "2 ≈ 4 > 3",
        "Table 4's recall for 3 less the better of 2 and 4",
        measure_published_lead,
        at_least=0.01,
    ),
]
