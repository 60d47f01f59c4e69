"""Table 4: the RBF kernel beats the linear one."""

from functools import partial

import numpy as np

from credflow.papers.flaws.claims.mean_recalls import recall_claims
from credflow.papers.flaws.claims.planting import plant_rankings_by_f1, plant_rankings_by_recall, plant_slides
from credflow.papers.flaws.claims.rules import BETTER, estimate, require_kernels, whatever_the_verdict
from credflow.papers.flaws.experiment.design import BALANCED_STRATEGIES, KERNELS, balanced_models
from credflow.papers.flaws.experiment.evidence import Evidence
from credflow.papers.flaws.published import STRATEGY_TABLES, Slides
from credflow.papers.verdicts import (
    ERROR,
    EXTRA,
    FAILS,
    OWN_NUMBERS,
    Claim,
    Estimate,
    exactly,
)


def measure_rbf_gain(evidence: Evidence, *, metric: str) -> Estimate:
    require_kernels(evidence, *KERNELS)
    models = {kernel: balanced_models(kernel, metric) for kernel in KERNELS}
    facts = {
        f"{kernel}_{rate}": evidence.mean(rate, models[kernel])
        for kernel in KERNELS
        for rate in ("recall", "flagged")
    }
    gain = evidence.draws(metric, models["rbf"]) - evidence.draws(metric, models["linear"])
    return estimate(evidence, gain, **facts)


def measure_published_lead(slides: Slides) -> Estimate:
    recall = {strategy: row["recall"] for strategy, row in slides.strategy_tables["linear"].items()}
    return exactly(min(recall[2], recall[4]) - recall[3], OWN_NUMBERS)


_PUBLISHED = {
    kernel: np.mean([rows[strategy]["recall"] for strategy in BALANCED_STRATEGIES])
    for kernel, rows in STRATEGY_TABLES.items()
}
_RATES = whatever_the_verdict(
    "RBF finds {rbf_recall:.0%} of the tagged articles and flags {rbf_flagged:.0%} of the untagged; the linear "
    "kernel finds {linear_recall:.0%} and flags {linear_flagged:.0%}. As on the slides, only RBF is tuned.",
)

CLAIMS = [
    *recall_claims("Table 4", "linear"),
    Claim(
        "Conclusions",
        "RBF beats the linear kernel",
        f"{_PUBLISHED['rbf']:.2f} against {_PUBLISHED['linear']:.2f}",
        "the mean recall of strategies 2 to 4 with RBF, less that with the linear kernel,",
        partial(measure_rbf_gain, metric="recall"),
        at_least=BETTER,
        id="rbf_beats_linear",
        control=plant_rankings_by_recall,
        says=f"The RBF kernel is better than the linear one: over strategies 2 to 4, Tables 2 and 4 average a recall "
        f"of {_PUBLISHED['rbf']:.2f} and {_PUBLISHED['linear']:.2f}.",
        why=_RATES,
    ),
    Claim(
        "Conclusions",
        "RBF beats the linear kernel in balanced F1 too",
        "not measured",
        "the mean F1 of strategies 2 to 4 with RBF tuned by F1, less that with the linear kernel,",
        partial(measure_rbf_gain, metric="f1"),
        at_least=BETTER,
        id="rbf_beats_linear_in_f1",
        kind=EXTRA,
        control=plant_rankings_by_f1,
        says="The slides compare the kernels by recall alone.",
        why=_RATES,
    ),
    Claim(
        "Table 4",
        "Table 4 agrees with the conclusion that strategies 2 and 4 beat 3",
        "2 ≈ 4 > 3",
        "Table 4's recall for the worse of strategies 2 and 4, less that for 3,",
        measure_published_lead,
        at_least=BETTER,
        id="table4_gives_the_ranking",
        kind=ERROR,
        control=plant_slides,
        says="The conclusions put strategies 2 and 4 above 3, and name no kernel.",
        why={
            FAILS: "With the linear kernel the slides' own order is the reverse, so we judge it with RBF only."
        },
    ),
]
