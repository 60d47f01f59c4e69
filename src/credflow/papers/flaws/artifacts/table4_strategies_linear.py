"""As Table 2, with the linear kernel and strategies 2 to 4."""

import pandas as pd

from credflow.papers.flaws.artifacts.strategy_tables import (
    MISSES_NOTE,
    show_strategies,
    strategy_headlines,
    strategy_numbers,
)
from credflow.papers.flaws.artifacts.summaries import METRICS_NOTE, describe_fits
from credflow.papers.flaws.experiment.evidence import Evidence

TITLE = "Table 4. Strategies for choosing negatives, linear kernel"


def numbers(linear_evidence: Evidence) -> pd.DataFrame:
    return strategy_numbers(linear_evidence, "linear")


def headlines(table: pd.DataFrame) -> pd.DataFrame:
    return strategy_headlines(table, "linear, strategy {}")


def notes(linear_evidence: Evidence, corpus_notes: list[str]) -> list[str]:
    return [*describe_fits(linear_evidence, "linear"), f"{MISSES_NOTE} C = 1. {METRICS_NOTE}", *corpus_notes]


def show(table: pd.DataFrame) -> dict[str, pd.DataFrame]:
    return show_strategies(table)
