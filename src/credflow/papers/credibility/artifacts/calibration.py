"""True precision against the threshold asked for. A point below the diagonal has missed it."""

import pandas as pd
from matplotlib.figure import Figure

from credflow.papers.credibility.artifacts.drawing import precision_against_tau, published_points
from credflow.papers.credibility.artifacts.summaries import BANDS, always_empty_note, spread, with_published
from credflow.papers.credibility.methods import OTHER_SAMPLING, PAPER_SEARCH
from credflow.papers.credibility.published import CURVE_PRECISION
from credflow.plots.style import panels, shared_legend

TITLE = "Figure 5. True precision against the threshold"


def numbers(peer_trials: pd.DataFrame) -> pd.DataFrame:
    table = spread(peer_trials[peer_trials["final"]], ["method", "tau"], ["precision", "size"])
    return with_published(table, precision=CURVE_PRECISION)


def notes(table: pd.DataFrame, draws: int) -> list[str]:
    return [
        BANDS.format(draws),
        "Empty outputs have no precision and are left out.",
        *always_empty_note(table),
    ]


def draw(table: pd.DataFrame) -> Figure:
    figure, grid = panels(1, 2, sharex=True, width_ratios=[3, 2])
    views = {
        "sampling in a random order": table[~table["method"].isin(OTHER_SAMPLING)],
        "the search with each way of sampling": table[table["method"].isin([PAPER_SEARCH, *OTHER_SAMPLING])],
    }
    for axes, (title, rows) in zip(grid, views.items(), strict=True):
        precision_against_tau(axes, rows)
        published_points(axes, table["tau"], table["published_precision"])
        axes.set_title(title)
    return shared_legend(figure)
