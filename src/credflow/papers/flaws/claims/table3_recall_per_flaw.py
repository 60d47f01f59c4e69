"""Table 3: each flaw has the published recall."""

from functools import partial

import numpy as np

from credflow.articles.schema import FLAWS
from credflow.flaws.protocol import STRATEGIES
from credflow.papers.flaws.claims.planting import plant_recalls_per_flaw, plant_slides
from credflow.papers.flaws.claims.rules import (
    CLOSE_FOR_ONE_FLAW,
    ROUNDING,
    STAND_IN,
    Setup,
    estimate,
    require_kernels,
    require_same_experiment,
)
from credflow.papers.flaws.experiment.design import model
from credflow.papers.flaws.experiment.evidence import Evidence
from credflow.papers.flaws.experiment.splits import Splits
from credflow.papers.flaws.published import RECALL_PER_FLAW, STRATEGY_TABLES, Slides
from credflow.papers.verdicts import (
    ERROR,
    FAILS,
    HOLDS,
    INCONCLUSIVE,
    OWN_NUMBERS,
    Claim,
    Estimate,
    UntestableError,
    exactly,
)


def _listed(recalls: np.ndarray) -> str:
    return ", ".join(f"{recall:.2f}" for recall in recalls.round(6))  # as the table rounds them


def _column(flaw: str) -> np.ndarray:
    return np.array([row[flaw] for row in RECALL_PER_FLAW.values()])


def measure_distance(splits: Splits, evidence: Evidence, setup: Setup, *, flaw: str) -> Estimate:
    """From the flaw's column of Table 3. Gaps in opposite directions do not cancel."""
    require_kernels(evidence, "rbf")
    if flaw in splits.skipped:
        raise UntestableError(f"The flaw is skipped: {splits.skipped[flaw]}.")
    if flaw not in evidence.flaws:
        raise UntestableError("The setting flaws leaves it out.")
    recalls = np.array(
        [evidence.draws("recall", [model("rbf", strategy)], [flaw]) for strategy in STRATEGIES]
    )
    ours, gaps = _listed(recalls[:, 0]), np.abs(recalls - _column(flaw)[:, None])
    require_same_experiment(setup, "rbf", [flaw], f"Our recalls are {ours}.")
    return estimate(evidence, gaps.mean(axis=0), [flaw], ours=ours, furthest=1 + gaps[:, 0].argmax())


def measure_published_difference(slides: Slides) -> Estimate:
    per_flaw = float(np.mean(list(slides.recall_per_flaw[1].values())))
    return exactly(slides.strategy_tables["rbf"][1]["recall"] - per_flaw, OWN_NUMBERS, per_flaw=per_flaw)


_MEAN_IN_TABLE_2 = STRATEGY_TABLES["rbf"][1]["recall"]
_OURS = "Here they have {ours}; strategy {furthest} is the furthest from the slides."

CLAIMS = [
    *(
        Claim(
            "Table 3",
            f"{name} has the published recall under each strategy",
            _listed(_column(flaw)),
            "the mean distance of the four recalls from the published ones",
            partial(measure_distance, flaw=flaw),
            at_most=CLOSE_FOR_ONE_FLAW,
            id=f"recall_of_{flaw}",
            control=plant_recalls_per_flaw,
            says=f"On {name}, strategies 1 to 4 have recall {_listed(_column(flaw))}.",
            why={HOLDS: _OURS, INCONCLUSIVE: _OURS, FAILS: f"{_OURS} {STAND_IN}"},
        )
        for flaw, name in FLAWS.items()
    ),
    Claim(
        "Table 3",
        "Tables 2 and 3 agree on strategy 1",
        f"{_MEAN_IN_TABLE_2:.2f} and {np.mean(list(RECALL_PER_FLAW[1].values())):.2f}",
        "Table 2's mean recall less the mean of Table 3's row",
        measure_published_difference,
        at_least=-ROUNDING,
        at_most=ROUNDING,
        id="tables_2_and_3_agree",
        kind=ERROR,
        control=plant_slides,
        says=f"Table 2 gives strategy 1 a mean recall of {_MEAN_IN_TABLE_2:.2f} over the flaws that Table 3 lists.",
        why={FAILS: "Table 3's row averages {per_flaw:.3f}, a larger gap than rounding can explain."},
    ),
]
