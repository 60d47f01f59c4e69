"""The gamma that validation articles choose for each flaw by recall, and what balanced F1 would choose."""

from functools import partial

import numpy as np
import pandas as pd

from credflow.flaws.metrics import balanced_f1
from credflow.papers.flaws.choices import Rates
from credflow.papers.flaws.controls import plant_best_cells
from credflow.papers.flaws.design import CRITERIA, model
from credflow.papers.flaws.evidence import Evidence
from credflow.papers.flaws.grid_cells import CHOICES, validation_cells
from credflow.papers.flaws.published import (
    GREATEST_LOG2_GAMMA,
    HEADINGS,
    LEAST_LOG2_GAMMA,
    LOG2_COST,
    LOG2_GAMMA,
)
from credflow.papers.flaws.rules import ROUNDING, estimate, require_kernels, whatever_the_verdict
from credflow.papers.flaws.splits import Splits
from credflow.papers.flaws.summaries import GAMMA, as_text, describe_fits, power, sizes
from credflow.papers.verdicts import (
    EXTRA,
    PAPER,
    Claim,
    Estimate,
    UntestableError,
)

TITLE = "Table 5. Best gamma and C"
_MEASURED = ["log2_gamma", "log2_cost", "recall", "flagged", "f1"]
_VALUES = {"gamma": f"2^{LEAST_LOG2_GAMMA} to 2^{GREATEST_LOG2_GAMMA}", "cost": f"2^{LOG2_COST}"}
_NAMES = {"gamma": "gamma", "cost": "C"}


def numbers(
    splits: Splits,
    rbf_evidence: Evidence,
    gammas: list[float],
    costs: list[float],
    tuned_strategies: list[int],
) -> pd.DataFrame:
    """A row per flaw and way of choosing, with the range of the gammas that its folds chose by that criterion."""
    cells, rows = validation_cells(rbf_evidence, gammas, costs), []
    for flaw in rbf_evidence.flaws:
        for choice in CHOICES:
            best = cells.loc[(cells["flaw"] == flaw) & cells[f"best_by_{choice}"], _MEASURED]
            tuned = model("rbf", tuned_strategies[0], choice.partition("_")[0])
            tested = np.log2(rbf_evidence.gammas[flaw][tuned] if rbf_evidence.gammas else [np.nan])
            rows.append(
                {
                    "flaw": flaw,
                    "chosen_by": choice,
                    **best.astype(float).max().to_dict(),
                    "tested_log2_gamma_min": tested.min(),
                    "tested_log2_gamma_max": tested.max(),
                    "published_log2_gamma": LOG2_GAMMA[flaw],
                    "published_log2_cost": LOG2_COST,
                }
            )
    return pd.DataFrame(rows).merge(sizes(splits, rbf_evidence.flaws))


def notes(table: pd.DataFrame, rbf_evidence: Evidence, gamma_note: str, corpus_notes: list[str]) -> list[str]:
    folds = " These are means over the folds; in Tables 2 and 3 each fold chooses for itself."
    method = (
        f"{gamma_note} Every figure here is from validation articles.{folds if table['folds'].max() > 1 else ''} "
        f"Of equal recalls the one that flags less wins; other ties go to the smaller C, then the smaller {GAMMA}."
    )
    return [*describe_fits(rbf_evidence, "rbf"), method, *corpus_notes]


def _across(flaws: pd.Series, rows: dict[str, pd.Series]) -> pd.DataFrame:
    cells = [[name, *values] for name, values in rows.items()]
    return pd.DataFrame(cells, columns=["Flaw", *flaws.map(HEADINGS)])


def show(table: pd.DataFrame) -> dict[str, pd.DataFrame]:
    chosen = {choice: table[table["chosen_by"] == choice] for choice in CHOICES}
    first = chosen["recall_at_highest_cost"]
    best = {"Slides": first["published_log2_gamma"].map(power), "Ours": first["log2_gamma"].map(power)}
    shown = {f"Best {GAMMA} by recall, at the highest C": best}
    if first["recall"].notna().any():
        best |= {"Recall": as_text(first["recall"]), "Flagged": as_text(first["flagged"])}
        for choice, heading in {
            "f1_at_highest_cost": f"Best {GAMMA} by balanced F1, at the highest C",
            "recall": f"Best {GAMMA} and C by recall (the slides have C = {_VALUES['cost']})",
            "f1": f"Best {GAMMA} and C by balanced F1",
        }.items():
            rows = chosen[choice]
            cost = {"C": rows["log2_cost"].map(power)} if choice in CRITERIA else {}
            rates = {name.capitalize(): as_text(rows[name]) for name in ("recall", "flagged")}
            shown[heading] = {GAMMA: rows["log2_gamma"].map(power), **cost, **rates}
    return {heading: _across(first["flaw"], rows) for heading, rows in shown.items()}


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
