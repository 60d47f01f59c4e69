"""True precision against the threshold asked for. A point below the diagonal has missed it."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from credflow.papers.credibility.drawing import precision_against_tau, published_points
from credflow.papers.credibility.methods import IMPORTANCE, PAPER_SEARCH
from credflow.papers.credibility.summaries import (
    BANDS,
    NEGLIGIBLE,
    NO_OUTPUT,
    always_empty_note,
    mean_over_draws,
    measure_precision,
    spread,
    with_published,
)
from credflow.papers.verdicts import Claim, Estimate, UntestableError
from credflow.plots.style import panels, shared_legend

TITLE = "Figure 5. True precision against the threshold"
PUBLISHED = {0.9: 0.92}


def numbers(trials: pd.DataFrame) -> pd.DataFrame:
    table = spread(trials[trials["final"]], ["method", "tau"], ["precision", "size"])
    return with_published(table, precision=PUBLISHED)


def notes(table: pd.DataFrame, draws: int, budget: int) -> list[str]:
    empty = f"Empty outputs have no precision and are left out. Certified: {budget:,} labels."
    return [BANDS.format(draws), empty, *always_empty_note(table)]


def draw(table: pd.DataFrame) -> Figure:
    figure, grid = panels(1, 2, sharex=True, width_ratios=[3, 2])
    views = {"random order": table[table["method"] != IMPORTANCE], "with importance order": table}
    for axes, (title, rows) in zip(grid, views.items(), strict=True):
        precision_against_tau(axes, rows)
        published_points(axes, table["tau"], table["published_precision"])
        axes.set_title(title)
    return shared_legend(figure)


def measure_worst_shortfall(trials: pd.DataFrame) -> Estimate:
    runs = trials[(trials["method"] == PAPER_SEARCH) & trials["final"] & ~trials["empty"]]
    if runs.empty:
        raise UntestableError(NO_OUTPUT)
    shortfalls = [mean_over_draws(tau - rows["precision"])[:3] for tau, rows in runs.groupby("tau")]
    return Estimate(*np.max(shortfalls, axis=0))


CLAIMS = [
    Claim(
        "Figure 5",
        f"Precision is {PUBLISHED[0.9]} at τ = 0.9",
        f"{PUBLISHED[0.9]}",
        "mean true precision",
        partial(measure_precision, tau=0.9),
        at_least=round(PUBLISHED[0.9] - NEGLIGIBLE, 2),
        at_most=round(PUBLISHED[0.9] + NEGLIGIBLE, 2),
    ),
    Claim(
        "Figure 5",
        "Any shortfall is negligible",
        f"under {NEGLIGIBLE}",
        "the worst mean shortfall over thresholds",
        measure_worst_shortfall,
        at_most=NEGLIGIBLE,
    ),
]
