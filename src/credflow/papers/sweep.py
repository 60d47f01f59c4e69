"""Headline metrics against each swept setting that affects them, corpus by corpus."""

from collections.abc import Iterator, Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from credflow.papers.output import read_numbers, write_artifact
from credflow.papers.style import series_style
from credflow.plots.style import panels, plain, shared_legend

TITLE = "Headline metrics over the sweep"
NOTE = (
    "Points are means over the other swept settings, and bars their range. No point mixes corpora. Credibility "
    "is Table 1 at its highest τ; flaws are Tables 2 and 4."
)
AXIS_LABELS = {
    "size": "output size",
    "precision": "true precision",
    "labels": "labels used",
    "f1": "F1",
    "auc": "AUC",
}
CORPUS_SETTINGS = ("claims", "articles")


def write_sweep(points: Sequence[Mapping[str, Any]], paths: Sequence[str], output: Path) -> None:
    """A row per point, series and metric. A setting that does not affect a row is undefined in it."""
    swept = list(dict.fromkeys(name for point in points for name in point["settings"]))
    parts = []
    for point, path in zip(points, paths, strict=True):
        numbers = read_numbers(path)
        headlines = import_module(point["artifact"]).headlines(numbers)
        rows = headlines.melt(headlines.columns.intersection(["series", "tau"]), var_name="metric")
        place = {"combination": point["combination"], "paper": point["paper"], "corpus": numbers["corpus"][0]}
        parts.append(rows.assign(**place, **point["settings"]))
    columns = ["combination", *swept, "paper", "corpus", "series", "tau", "metric", "value"]
    table = pd.concat(parts, ignore_index=True).reindex(columns=columns)
    simulated = all(point["simulated"] for point in points)
    write_artifact(__name__, table, [NOTE], ", ".join(table["corpus"].unique()), simulated, output)


def panel_rows(table: pd.DataFrame) -> Iterator[tuple[str, str, pd.DataFrame]]:
    """The setting, label and data of each row of panels: a row per corpus, unless the corpora are the x axis."""
    highest_tau = table.groupby(["combination", "paper"])["tau"].transform("max")
    table = table[~(table["tau"] < highest_tau)]
    swept = table.columns[1 : table.columns.get_loc("paper")]
    for paper, of_paper in table.groupby("paper", sort=False):
        affecting = [setting for setting in swept if of_paper[setting].notna().any()]
        for setting in [setting for setting in affecting if of_paper[setting].nunique() > 1] or affecting:
            rows = of_paper.dropna(subset=setting)
            if setting in CORPUS_SETTINGS:
                yield setting, paper, rows
            else:
                yield from (
                    (setting, f"{paper}\n{name}", of) for name, of in rows.groupby("corpus", sort=False)
                )


def _draw_panel(axes: Axes, rows: pd.DataFrame, setting: str, series: list[str]) -> None:
    ticks = list(rows[setting].unique())
    for name, of_series in rows.groupby("series", sort=False):
        number = series.index(name)
        mean, low, high = (
            of_series.groupby(setting, sort=False)["value"].agg(["mean", "min", "max"]).T.to_numpy()
        )
        places = [ticks.index(value) + 0.05 * (number % 4 - 1.5) for value in of_series[setting].unique()]
        style = series_style(number)
        line = "none" if setting in CORPUS_SETTINGS else "-"
        axes.errorbar(
            places, mean, np.abs([mean - low, high - mean]), label=plain(name), linestyle=line, **style
        )
    labels = [f"{tick:g}" if isinstance(tick, float) else plain(str(tick)) for tick in ticks]
    crowded = len(" ".join(labels)) > 10
    axes.set_xticks(range(len(ticks)), labels, rotation=45 * crowded, ha="right" if crowded else "center")
    axes.set(xlabel=setting, xlim=(-0.5, len(ticks) - 0.5))


def draw(table: pd.DataFrame) -> Figure:
    layout, columns = list(panel_rows(table)), table.groupby("paper")["metric"].nunique().max()
    figure, grid = panels(len(layout), columns, height=1 + 1.8 * len(layout))
    for row_of_axes, (setting, label, rows) in zip(grid.reshape(-1, columns), layout, strict=True):
        row_of_axes[0].set_ylabel(plain(label))
        for axes, (metric, values) in zip(row_of_axes, rows.groupby("metric", sort=False), strict=False):
            _draw_panel(axes, values, setting, list(table["series"].unique()))
            axes.set_title(AXIS_LABELS.get(metric, metric.replace("_", " ")))
            if metric.endswith("miss_rate"):
                axes.set_ylim(-0.03, 1.03)
        for axes in row_of_axes[rows["metric"].nunique() :]:
            axes.set_visible(False)
    return shared_legend(figure, columns=4)
