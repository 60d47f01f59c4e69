"""The true precision of every method against the threshold asked for, on one corpus."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from credflow.papers.credibility.artifacts.drawing import (
    TAU,
    lines,
    published_points,
    say_if_empty,
    side_by_side,
)
from credflow.papers.credibility.artifacts.summaries import BANDS, always_empty_note, spread, with_published
from credflow.papers.credibility.published import CURVE_PRECISION
from credflow.plots.style import GUIDE

TITLE = "Figure 5, with every method. True precision against the threshold"


def numbers(trials: pd.DataFrame) -> pd.DataFrame:
    table = spread(trials[trials["final"]], ["method", "tau"], ["precision", "size"])
    return with_published(table, precision=CURVE_PRECISION)


def notes(table: pd.DataFrame, draws: int) -> list[str]:
    return [
        f"A point below the diagonal misses its threshold. {BANDS.format(draws)} Empty outputs are left out.",
        *always_empty_note(table),
    ]


def _draw_panel(axes: Axes, rows: pd.DataFrame) -> None:
    lines(axes, rows, "tau", "precision")
    ends = [rows["tau"].min(), rows["tau"].max()]
    axes.plot(ends, ends, label="precision = τ", **GUIDE)
    published_points(axes, rows["tau"], rows["published_precision"])
    say_if_empty(axes, rows["precision"], "almost nothing\nis returned")


def draw(table: pd.DataFrame) -> Figure:
    return side_by_side(table, _draw_panel, TAU, "true precision")
