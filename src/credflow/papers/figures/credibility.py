"""The credibility paper's figures, and ours on the guarantee."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, PercentFormatter

from credflow.papers.credibility.methods import CERTIFIED, IMPORTANCE, MIRA, PAPER_SEARCH
from credflow.plots.style import COLOURS, GUIDE, MARKERS, PUBLISHED, panels, shared_legend

METHODS = [PAPER_SEARCH, MIRA, CERTIFIED, IMPORTANCE]
TAU = "precision threshold τ"


def _series(table: pd.DataFrame, x: str) -> Iterator[tuple[pd.DataFrame, dict[str, Any]]]:
    for method, colour, marker in zip(METHODS, COLOURS, MARKERS, strict=False):
        rows = table[table["method"] == method].sort_values(x)
        if len(rows):
            yield rows, {"label": method, "color": colour, "marker": marker}


def _bands(axes: Axes, table: pd.DataFrame, x: str, y: str, ends: tuple[str, str] = ("p10", "p90")) -> None:
    for rows, style in _series(table, x):
        axes.plot(rows[x], rows[y], markevery=max(1, len(rows) // 8), **style)
        low, high = (rows[f"{y}_{end}"] for end in ends)
        axes.fill_between(rows[x], low, high, color=style["color"], alpha=0.18, linewidth=0)


def _errors(rows: pd.DataFrame, value: str) -> np.ndarray:
    return np.abs([rows[value] - rows["low"], rows["high"] - rows[value]])


def _published(axes: Axes, x: pd.Series, y: pd.Series) -> None:
    if y.notna().any():
        axes.plot(x, y, label="published (the paper's corpus)", **PUBLISHED)


def _identity(axes: Axes, taus: pd.Series) -> None:
    ends = [taus.min(), taus.max()]
    axes.plot(ends, ends, label="precision = τ", **GUIDE)


def _log_axis(axis: Any, formatter: Any) -> None:
    axis.set_major_formatter(FuncFormatter(formatter))
    low, high = axis.get_view_interval()
    # The narrower the range, the more minor ticks need a label: by their first digit.
    digits = "123456789" if high < 3 * low else "25" if high < 300 * low else ""
    axis.set_minor_formatter(lambda value, at: formatter(value, at) if f"{value:e}"[0] in digits else "")


def monotonicity(table: pd.DataFrame) -> Figure:
    features = list(table["feature"].unique())
    columns = 2 if len(features) == 4 else min(max(len(features), 1), 3)
    rows_of_panels = max(-(-len(features) // columns), 1)
    figure, grid = panels(rows_of_panels, columns, height=0.8 + 2 * rows_of_panels, sharey=True)
    for axes, feature in zip(grid, features, strict=False):
        rows = table[table["feature"] == feature]
        middle = 50 * (rows["bin_from"] + rows["bin_to"])
        axes.errorbar(middle, rows["precision"], _errors(rows, "precision"), marker="o", label="this corpus")
        _published(axes, middle, rows["published_precision"])
        axes.set(xlabel=f"{feature} (percentile)", xlim=(0, 100), ylim=(0, 1.02))
    for axes in grid[::columns]:
        axes.set_ylabel("share of statements true")
    for axes in grid[len(features) :]:
        axes.set_visible(False)
    return shared_legend(figure)


def recall_vs_labels(table: pd.DataFrame) -> Figure:
    figure, grid = panels(1, 2, sharex=True)
    for axes, measure, label in zip(grid, ["size", "recall"], ["statements returned", "recall"], strict=True):
        _bands(axes, table, "label_share", measure)
        axes.axvline(table["published_levels_off_at"].iloc[0], label="published: levels off here", **GUIDE)
        axes.set(xscale="log", xlabel="share of the labels used", ylabel=label, ylim=(0, None))
        _log_axis(axes.xaxis, lambda share, _: f"{100 * share:.3g}%")
    return shared_legend(figure)


def ratio_to_baseline(table: pd.DataFrame) -> Figure:
    figure, (ratios, precisions) = panels(1, 2, sharex=True)
    compared = table[table["method"] != MIRA]
    _bands(ratios, compared, "tau", "ratio", ("low", "high"))
    _published(ratios, table["tau"], table["published_ratio"])
    ratios.axhline(1, **GUIDE)
    undefined = compared.loc[compared["ratio"].isna(), "tau"].unique()
    if len(undefined):
        mark = {"marker": "x", "linestyle": "none", "color": "0.3", "transform": ratios.get_xaxis_transform()}
        ratios.plot(
            undefined, np.full(len(undefined), 0.03), label="undefined: MIRA returned nothing", **mark
        )
    ratios.set_yscale("symlog", linthresh=1, subs=[2, 5])
    ratios.set(xlabel=TAU, ylabel="output size over MIRA's (log above 1)")
    ratios.set_ylim(0, 1.2 * max(ratios.dataLim.y1, 2))
    for set_formatter in (ratios.yaxis.set_major_formatter, ratios.yaxis.set_minor_formatter):
        set_formatter("{x:g}")
    _bands(precisions, table, "tau", "precision")
    _identity(precisions, table["tau"])
    precisions.set(xlabel=TAU, ylabel="true precision")
    precisions.locator_params(axis="x", nbins=5)
    return shared_legend(figure)


def calibration(table: pd.DataFrame) -> Figure:
    figure, grid = panels(1, 2, sharex=True, width_ratios=[3, 2])
    views = {"random order": table[table["method"] != IMPORTANCE], "with importance order": table}
    for axes, (title, rows) in zip(grid, views.items(), strict=True):
        _bands(axes, rows, "tau", "precision")
        _identity(axes, table["tau"])
        _published(axes, table["tau"], table["published_precision"])
        axes.set(title=title, xlabel=TAU, ylabel="true precision")
        axes.locator_params(axis="x", nbins=5)
    return shared_legend(figure)


def guarantee(table: pd.DataFrame) -> Figure:
    figure, (by_labels, by_tau) = panels(1, 2, sharey=True)
    focus = table[table["at_focus_tau"]]
    for rows, style in _series(focus, "labels"):
        by_labels.errorbar(
            rows["labels"].clip(lower=1), rows["miss_rate"], _errors(rows, "miss_rate"), **style
        )
    by_labels.set(xscale="log", xlabel=f"labels used, at τ = {focus['tau'].iloc[0]:g}", ylim=(-0.03, 1.03))
    by_labels.set_ylabel("draws whose true precision is below τ")
    by_labels.yaxis.set_major_formatter(PercentFormatter(1))
    _log_axis(by_labels.xaxis, lambda labels, _: f"{labels:,.0f}")
    _bands(
        by_tau,
        table[table["main_run"]].rename(columns={"low": "miss_rate_low", "high": "miss_rate_high"}),
        "tau",
        "miss_rate",
        ("low", "high"),
    )
    by_tau.set_xlabel(TAU)
    by_tau.locator_params(axis="x", nbins=5)
    for axes in (by_labels, by_tau):
        axes.axhline(table["allowed"].iloc[0], label="allowed by the certificate", **GUIDE)
    return shared_legend(figure)
