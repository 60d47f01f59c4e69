"""False negatives and recall of the four ways to choose negatives, beside the share of untagged articles flagged."""

import pandas as pd

from credflow.papers.flaws.artifacts.strategy_tables import (
    MISSES_NOTE,
    show_strategies,
    strategy_headlines,
    strategy_numbers,
)
from credflow.papers.flaws.artifacts.summaries import METRICS_NOTE, describe_f1_choice, describe_fits
from credflow.papers.flaws.experiment.evidence import Evidence

TITLE = "Table 2. Strategies for choosing negatives, RBF kernel"


def numbers(rbf_evidence: Evidence) -> pd.DataFrame:
    return strategy_numbers(rbf_evidence, "rbf")


def headlines(table: pd.DataFrame) -> pd.DataFrame:
    return strategy_headlines(table, "strategy {}")


def notes(rbf_evidence: Evidence, gamma_note: str, corpus_notes: list[str]) -> list[str]:
    method = " ".join([MISSES_NOTE, gamma_note, *describe_f1_choice(rbf_evidence), METRICS_NOTE])
    return [*describe_fits(rbf_evidence, "rbf"), method, *corpus_notes]


def show(table: pd.DataFrame) -> dict[str, pd.DataFrame]:
    return show_strategies(table)
