"""Recall of each strategy on each flaw, with the RBF kernel, averaged over the 40 training sets."""

import pandas as pd

from credflow.flaws.protocol import STRATEGIES
from credflow.papers.flaws.artifacts.summaries import (
    BY_F1,
    GAMMA,
    as_text,
    beside,
    describe_f1_choice,
    describe_fits,
    metrics_of,
    sizes,
)
from credflow.papers.flaws.experiment.evidence import Evidence
from credflow.papers.flaws.experiment.splits import Splits
from credflow.papers.flaws.published import HEADINGS, RECALL_PER_FLAW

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
