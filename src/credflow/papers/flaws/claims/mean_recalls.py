"""Tables 2 and 4: each strategy has the published mean recall."""

from collections.abc import Iterator
from functools import partial

from credflow.articles.schema import FLAWS
from credflow.flaws.protocol import STRATEGIES, TEST_POSITIVES
from credflow.papers.flaws.claims.planting import plant_mean_recalls
from credflow.papers.flaws.claims.rules import (
    CLOSE,
    STAND_IN,
    Setup,
    estimate,
    require_kernels,
    require_same_experiment,
)
from credflow.papers.flaws.experiment.design import KERNELS, model
from credflow.papers.flaws.experiment.evidence import Evidence
from credflow.papers.flaws.published import STRATEGY_TABLES
from credflow.papers.verdicts import FAILS, HOLDS, INCONCLUSIVE, Claim, Estimate


def measure_mean_recall(evidence: Evidence, setup: Setup, *, kernel: str, strategy: int) -> Estimate:
    require_kernels(evidence, kernel)
    models = [model(kernel, strategy)]
    draws, flagged = evidence.draws("recall", models), evidence.mean("flagged", models)
    found = f"Our recall is {draws[0]:.2f}, with {flagged:.0%} of the untagged articles flagged."
    require_same_experiment(setup, kernel, FLAWS, found)
    return estimate(evidence, draws, flagged=flagged)


def recall_claims(source: str, kernel: str) -> Iterator[Claim]:
    flags = "It also flags {flagged:.0%} of the untagged articles, which the slides do not measure."
    for strategy, row in STRATEGY_TABLES[kernel].items():
        recall = row["recall"]
        yield Claim(
            source,
            f"Strategy {strategy} has recall {recall:.2f} with the {KERNELS[kernel]} kernel",
            f"{recall:.2f}",
            "mean recall",
            partial(measure_mean_recall, kernel=kernel, strategy=strategy),
            at_least=round(recall - CLOSE, 2),
            at_most=min(round(recall + CLOSE, 2), 1),
            id=f"{kernel}_recall_of_strategy_{strategy}",
            control=plant_mean_recalls,
            says=f"Strategy {strategy} ({STRATEGIES[strategy]} negatives) misses {row['fn_mean']:g} of "
            f"{TEST_POSITIVES} tagged articles on average, a recall of {recall:.2f}.",
            why={HOLDS: flags, INCONCLUSIVE: flags, FAILS: f"{flags} {STAND_IN}"},
        )
