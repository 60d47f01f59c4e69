"""The gamma that validation articles choose for each flaw by recall, and what balanced F1 would choose."""

import numpy as np
import pandas as pd

from credflow.papers.flaws.artifacts.summaries import GAMMA, as_text, describe_fits, power, sizes
from credflow.papers.flaws.experiment.best_cells import CHOICES, validation_cells
from credflow.papers.flaws.experiment.design import CRITERIA, model
from credflow.papers.flaws.experiment.evidence import Evidence
from credflow.papers.flaws.experiment.splits import Splits
from credflow.papers.flaws.published import (
    GREATEST_LOG2_GAMMA,
    HEADINGS,
    LEAST_LOG2_GAMMA,
    LOG2_COST,
    LOG2_GAMMA,
)

TITLE = "Table 5. Best gamma and C"
_MEASURED = ["log2_gamma", "log2_cost", "recall", "flagged", "f1"]
_VALUES = {"gamma": f"2^{LEAST_LOG2_GAMMA} to 2^{GREATEST_LOG2_GAMMA}", "cost": f"2^{LOG2_COST}"}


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
