"""Table 5: the best gamma and C lie where the slides found them."""

from functools import partial

import numpy as np

from credflow.flaws.metrics import balanced_f1
from credflow.papers.flaws.claims.planting import plant_best_cells
from credflow.papers.flaws.claims.rules import ROUNDING, estimate, require_kernels, whatever_the_verdict
from credflow.papers.flaws.experiment.best_cells import Rates
from credflow.papers.flaws.experiment.design import CRITERIA
from credflow.papers.flaws.experiment.evidence import Evidence
from credflow.papers.flaws.published import (
    GREATEST_LOG2_GAMMA,
    LEAST_LOG2_GAMMA,
    LOG2_COST,
)
from credflow.papers.verdicts import (
    EXTRA,
    PAPER,
    Claim,
    Estimate,
    UntestableError,
)

_VALUES = {"gamma": f"2^{LEAST_LOG2_GAMMA} to 2^{GREATEST_LOG2_GAMMA}", "cost": f"2^{LOG2_COST}"}
_NAMES = {"gamma": "gamma", "cost": "C"}


def measure_gain_of_published(evidence: Evidence, choices: Rates, *, axis: str, metric: str) -> Estimate:
    """The best cell with the published values on `axis` against the best of the rest.

    Choosing on validation articles and measuring on test articles does not favour the side with more cells.
    """
    require_kernels(evidence, "rbf")
    if not {(metric, axis), (metric, f"other {axis}")} <= set(choices):
        raise UntestableError(
            f"The grid needs a {_NAMES[axis]} of {_VALUES[axis]} and another to compare it with."
        )
    theirs, others = choices[metric, axis], choices[metric, f"other {axis}"]
    gain = theirs[0] - others[0] if metric == "recall" else balanced_f1(*theirs) - balanced_f1(*others)
    rates = np.concatenate([theirs, others])[..., 0].mean(axis=1)
    facts = dict(zip(["recall", "flagged", "other_recall", "other_flagged"], rates, strict=True))
    return estimate(evidence, gain.mean(axis=0), **facts)


def measure_flagged_at_best_recall(evidence: Evidence, choices: Rates) -> Estimate:
    require_kernels(evidence, "rbf")
    (recall, flagged), by_f1 = choices["recall", "all"].mean(axis=1), choices["f1", "all"].mean(axis=1)
    return estimate(evidence, flagged, recall=recall[0], recall_by_f1=by_f1[0, 0], flagged_by_f1=by_f1[1, 0])


_SAYS = {
    "gamma": f"The best gamma of every flaw is very low, from {_VALUES['gamma']}. The slides say neither how they "
    "choose it, though recall is their only measure, nor how they scale the features, on which it depends.",
    "cost": f"The best C is {_VALUES['cost']}, the highest that the slides try.",
}

CLAIMS = [
    *(
        Claim(
            "Table 5",
            f"The best {name} is {_VALUES[axis]}" + " in balanced F1 too" * (metric == "f1"),
            _VALUES[axis] if metric == "recall" else "not measured",
            f"the mean test {CRITERIA[metric]} of the best cell with such a {name}, less that of the best other,",
            partial(measure_gain_of_published, axis=axis, metric=metric),
            at_least=-ROUNDING,  # a tie is a best too
            id=f"best_{axis}" + "_in_f1" * (metric == "f1"),
            kind=PAPER if metric == "recall" else EXTRA,
            control=plant_best_cells,
            says=_SAYS[axis] if metric == "recall" else "The slides measure recall alone.",
            why=whatever_the_verdict(
                f"With such a {name} the best cell finds {{recall:.0%}} of the tagged articles and flags "
                "{flagged:.0%} of the untagged; with another it finds {other_recall:.0%} and flags "
                "{other_flagged:.0%}.",
            ),
        )
        for metric in CRITERIA
        for axis, name in _NAMES.items()
    ),
    Claim(
        "Table 5",
        "Tuning by recall chooses a model that does not flag most articles",
        "not measured",
        "the share of untagged test articles flagged by the cell with the best validation recall",
        measure_flagged_at_best_recall,
        at_most=0.5,
        id="best_recall_flags_a_minority",
        kind=EXTRA,
        control=plant_best_cells,
        says="The slides measure recall alone, at which a model that flags everything is the best.",
        why=whatever_the_verdict(
            "That cell has recall {recall:.2f}. The best by balanced F1 has recall {recall_by_f1:.2f} and flags "
            "{flagged_by_f1:.0%}.",
        ),
    ),
]
