"""Our findings about the paper as printed. They belong to no figure or table."""

from collections.abc import Mapping

from credflow.papers.credibility.artifacts.table1 import SIZE
from credflow.papers.verdicts import AS_PRINTED, OWN_NUMBERS, Claim, Estimate, exactly

LABELLED_STATEMENTS = 72_819  # published


def measure_share_returned(printed: Mapping[str, float]) -> Estimate:
    return exactly(printed["share_returned"])


def measure_overestimate(printed: Mapping[str, float]) -> Estimate:
    return exactly(printed["importance_estimate"] - printed["true_share"])


def measure_published_excess() -> Estimate:
    return exactly(min(SIZE.values()) / LABELLED_STATEMENTS, OWN_NUMBERS)


CLAIMS = [
    Claim(
        AS_PRINTED,
        "The literal model returns everything",
        "higher weights are stricter",
        "the share of statements returned with every weight at 1",
        measure_share_returned,
        at_least=0.95,
    ),
    Claim(
        AS_PRINTED,
        "Importance-ordered sampling overestimates precision",
        "accurate",
        "the estimate for all statements less their true precision",
        measure_overestimate,
        at_least=0.05,
    ),
    Claim(
        AS_PRINTED,
        "Table 1 returns more statements than it selects from",
        f"{min(SIZE.values()):,} to {max(SIZE.values()):,} of {LABELLED_STATEMENTS:,}",
        "the smallest published size over the statements available",
        measure_published_excess,
        at_least=1,
    ),
]
