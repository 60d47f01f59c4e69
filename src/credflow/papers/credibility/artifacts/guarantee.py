"""Our certified method beside the others at each threshold, with and without credit for labels.

Only the certified method promises a bound on its miss rate, and only with credit.
"""

from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from credflow.papers.credibility.artifacts.drawing import TAU, outcome_panels
from credflow.papers.credibility.artifacts.summaries import (
    BANDS,
    CREDIT,
    always_empty_note,
    both_ways,
    outcomes,
)

TITLE = "Our certified method beside the others, at each threshold"


def numbers(trials: pd.DataFrame, confidence: float) -> pd.DataFrame:
    table = both_ways(trials[trials["final"]], partial(outcomes, by=["method", "tau"]))
    return table.assign(allowed=1 - confidence)


def notes(table: pd.DataFrame, draws: int) -> list[str]:
    labels = table.groupby("method", sort=False)["labels"].mean()
    used = "; ".join(f"{method}, {count:,.0f}" for method, count in labels.items())
    intervals = "Miss rates have exact 95% intervals, and an empty output is not a miss."
    return [BANDS.format(draws), intervals, CREDIT, f"Mean labels used: {used}.", *always_empty_note(table)]


def draw(table: pd.DataFrame) -> Figure:
    figure = outcome_panels(table, "tau", TAU)
    figure.axes[-1].locator_params(axis="x", nbins=5)
    return figure
