"""Recall of each strategy on each flaw, with the RBF kernel, averaged over the 40 training sets."""

from functools import partial

import numpy as np
import pandas as pd

from credflow.articles.schema import FLAWS
from credflow.flaws.protocol import STRATEGIES
from credflow.papers.flaws.controls import plant_recalls_per_flaw, plant_slides
from credflow.papers.flaws.design import model
from credflow.papers.flaws.evidence import Evidence
from credflow.papers.flaws.published import HEADINGS, RECALL_PER_FLAW, STRATEGY_TABLES, Slides
from credflow.papers.flaws.rules import (
    CLOSE_FOR_ONE_FLAW,
    ROUNDING,
    STAND_IN,
    Setup,
    estimate,
    require_kernels,
    require_same_experiment,
)
from credflow.papers.flaws.splits import Splits
from credflow.papers.flaws.summaries import (
    BY_F1,
    GAMMA,
    as_text,
    beside,
    describe_f1_choice,
    describe_fits,
    metrics_of,
    sizes,
)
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

TITLE = "Table 3. Recall per flaw, RBF kernel"


def numbers(splits: Splits, rbf_evidence: Evidence) -> pd.DataFrame:
    rows = [
        {
            "flaw": flaw,
            "strategy": strategy,
            **metrics_of(rbf_evidence, "rbf", strategy, [flaw]),
            "published_recall": RECALL_PER_FLAW[strategy][flaw],
        }
        for flaw in rbf_evidence.flaws
        for strategy in STRATEGIES
    ]
    return pd.DataFrame(rows).merge(sizes(splits, rbf_evidence.flaws))


def notes(rbf_evidence: Evidence, gamma_note: str, corpus_notes: list[str]) -> list[str]:
    method = [
        "Means over the 40 training sets.",
        gamma_note,
        *describe_f1_choice(rbf_evidence),
        "Intervals cover test articles and training data.",
    ]
    return [*describe_fits(rbf_evidence, "rbf"), " ".join(method), *corpus_notes]


def show(table: pd.DataFrame) -> dict[str, pd.DataFrame]:
    def across(cells: pd.Series) -> pd.DataFrame:
        wide = table.assign(cell=cells).pivot(index="strategy", columns="flaw", values="cell")
        wide = wide[table["flaw"].unique()].rename(columns=HEADINGS)
        return wide.rename_axis(index="Strategy", columns=None).reset_index()

    text = table.select_dtypes("number").apply(as_text)
    shown = {
        f"Our recall, and in parentheses the slides'; {GAMMA} is chosen by recall": beside(
            text["recall"], text["published_recall"]
        )
    }
    if table["recall"].notna().any():
        shown |= {
            "Its 95% interval": "[" + text["recall_low"] + ", " + text["recall_high"] + "]",
            "The share of untagged articles flagged": text["flagged"],
            f"With {GAMMA} chosen by balanced F1 instead: recall, and in parentheses the share flagged": beside(
                text[f"{BY_F1}recall"], text[f"{BY_F1}flagged"]
            ),
        }
    return {heading: across(cells) for heading, cells in shown.items()}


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
