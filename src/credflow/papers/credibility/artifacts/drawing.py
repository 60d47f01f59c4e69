"""What the figures share. Every method in a table is drawn, whether or not it is named here."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, PercentFormatter

from credflow.papers.credibility.methods import CERTIFIED, MIRA, OTHER_SAMPLING, PAPER_SEARCH, STRONG_MIRA
from credflow.papers.writing.style import series_style
from credflow.plots.style import GUIDE, PUBLISHED, panels, plain, shared_legend

TAU = "precision threshold τ"


def series(table: pd.DataFrame, x: str) -> Iterator[tuple[pd.DataFrame, dict[str, Any]]]:
    """Each method's rows and style. Those named keep their colours in a figure that lacks some of them."""
    for number, method in enumerate(
        dict.fromkeys([PAPER_SEARCH, MIRA, CERTIFIED, STRONG_MIRA, *OTHER_SAMPLING, *table["method"]])
    ):
        rows = table[table["method"] == method].sort_values(x)
        if len(rows):
            yield rows, series_style(number) | {"label": plain(method)}


def bands(axes: Axes, table: pd.DataFrame, x: str, y: str, ends: tuple[str, str] | None = None) -> None:
    """A line per method, in a band between the columns `ends`: by default the 10th and 90th percentiles."""
    low, high = ends or (f"{y}_p10", f"{y}_p90")
    for rows, style in series(table, x):
        axes.plot(rows[x], rows[y], markevery=max(1, len(rows) // 8), **style)
        axes.fill_between(rows[x], rows[low], rows[high], color=style["color"], alpha=0.18, linewidth=0)


def errors(rows: pd.DataFrame, value: str) -> np.ndarray:
    return np.abs([rows[value] - rows["low"], rows["high"] - rows[value]])


def published_points(axes: Axes, x: pd.Series, y: pd.Series) -> None:
    if y.notna().any():
        axes.plot(x, y, label="published (the paper's corpus)", **PUBLISHED)


def precision_against_tau(axes: Axes, table: pd.DataFrame) -> None:
    bands(axes, table, "tau", "precision")
    ends = [table["tau"].min(), table["tau"].max()]
    axes.plot(ends, ends, label="precision = τ", **GUIDE)
    axes.set(xlabel=TAU, ylabel="true precision")
    axes.locator_params(axis="x", nbins=5)


def label_log_axis(axis: Axis, text: Callable[[float], str]) -> None:
    axis.set_major_formatter(FuncFormatter(lambda value, _: text(value)))
    low, high = axis.get_view_interval()
    # The narrower the range, the more minor ticks need a label: by their first digit.
    digits = "123456789" if high < 3 * low else "25" if high < 300 * low else ""
    axis.set_minor_formatter(lambda value, _: text(value) if f"{value:e}"[0] in digits else "")


def outcome_panels(table: pd.DataFrame, x: str, label: str) -> Figure:
    """Size, precision and miss rate down the page: without credit for labels on the left, with it on the right."""
    figure, grid = panels(3, 2, height=6.4, sharex=True, sharey="row")
    for (size, precision, misses), prefix in zip(grid.reshape(3, 2).T, ["", "credited_"], strict=True):
        size.set_title("with credit for labels" if prefix else "without credit for labels")
        bands(size, table, x, f"{prefix}size")
        bands(precision, table, x, f"{prefix}precision")
        asked = table.groupby(x)["tau"].first()
        precision.plot(asked.index, asked, label="τ, or the miss rate that our certificate allows", **GUIDE)
        bands(misses, table, x, f"{prefix}miss_rate", (f"{prefix}low", f"{prefix}high"))
        misses.axhline(table["allowed"].iloc[0], **GUIDE)
        misses.set(xlabel=label, ylim=(-0.03, 1.03))
    grid[0].set(ylabel="statements returned", ylim=(0, max(grid[0].get_ylim()[1], 1)))
    grid[2].set_ylabel("true precision")
    grid[4].set_ylabel("draws below τ")
    grid[4].yaxis.set_major_formatter(PercentFormatter(1))
    return shared_legend(figure)
