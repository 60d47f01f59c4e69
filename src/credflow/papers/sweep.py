"""Headline metrics against each swept setting that affects them, corpus by corpus."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from credflow.papers.credibility.artifacts import table1
from credflow.papers.flaws.artifacts import table2_strategies_rbf, table4_strategies_linear
from credflow.papers.writing.artifacts import read_numbers
from credflow.papers.writing.style import series_style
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
    "credited_size": "output size,\nwith credit",
    "credited_miss_rate": "miss rate,\nwith credit",
    "f1": "F1",
    "auc": "AUC",
}
CORPUS_SETTINGS = ("claims", "articles")


HEADLINES = {
    "table1": table1.headlines,
    "table2_strategies_rbf": table2_strategies_rbf.headlines,
    "table4_strategies_linear": table4_strategies_linear.headlines,
}


def _swept(points: Sequence[Mapping[str, Any]]) -> list[str]:
    return list(dict.fromkeys(name for point in points for name in point["settings"]))


def numbers(points: Sequence[Mapping[str, Any]], tables: Mapping[str, str]) -> pd.DataFrame:
    """Return a row per point, series and metric. A setting that does not affect a row is undefined in it.

    `tables` says where the tables that the points name lie, which differs if the workflow is used as a module.
    """
    parts = []
    for point in points:
        place = {name: point[name] for name in ("combination", "paper", "corpus")}
        for path in point["tables"]:
            headlines = HEADLINES[Path(path).stem](read_numbers(tables[path]))
            rows = headlines.melt(headlines.columns.intersection(["series", "tau"]), var_name="metric")
            parts.append(rows.assign(**place, **point["settings"]))
    columns = ["combination", *_swept(points), "paper", "corpus", "series", "tau", "metric", "value"]
    return pd.concat(parts, ignore_index=True).reindex(columns=columns)


def verdicts(points: Sequence[Mapping[str, Any]], paths: Sequence[str]) -> pd.DataFrame:
    """Return a row per point and claim, from the verdicts.csv of each point."""
    table = pd.concat(
        read_numbers(path).assign(combination=point["combination"], **point["settings"])
        for point, path in zip(points, paths, strict=True)
    )
    return table[
        ["combination", *_swept(points), "paper", "corpus", "id", "kind", "claim", "ours", "verdict"]
    ]


def panel_rows(table: pd.DataFrame) -> Iterator[tuple[str, str, pd.DataFrame]]:
    """Yield the setting, label and data of each row of panels. A corpus has its own, unless corpora are swept."""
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
    ticks = rows[setting].map(lambda tick: f"{tick:g}" if isinstance(tick, float) else plain(str(tick)))
    present = list(rows["series"].unique())
    styles = [series_style(series.index(name)) for name in present]
    sns.pointplot(
        x=ticks,
        y=rows["value"],
        hue=rows["series"].map(plain),
        palette=[style["color"] for style in styles],
        markers=[style["marker"] for style in styles],
        linestyles="none" if setting in CORPUS_SETTINGS else "-",
        errorbar=("pi", 100),
        dodge=0.15 * (len(present) > 1),
        linewidth=1.4,
        markersize=4,
        ax=axes,
    )
    axes.legend().remove()  # the figure has one legend for all panels
    axes.set(xlabel=setting, ylabel="")
    if len(" ".join(ticks.unique())) > 10:
        axes.tick_params(axis="x", labelrotation=45)


def draw(table: pd.DataFrame) -> Figure:
    layout, columns = list(panel_rows(table)), table.groupby("paper")["metric"].nunique().max()
    figure, grid = panels(len(layout), columns, height=1 + 1.8 * len(layout))
    for row_of_axes, (setting, label, rows) in zip(grid.reshape(-1, columns), layout, strict=True):
        for axes, (metric, values) in zip(row_of_axes, rows.groupby("metric", sort=False), strict=False):
            _draw_panel(axes, values, setting, list(table["series"].unique()))
            axes.set_title(AXIS_LABELS.get(metric, metric.replace("_", " ")))
            if metric.endswith("miss_rate"):
                axes.set_ylim(-0.03, 1.03)
        row_of_axes[0].set_ylabel(plain(label))
        for axes in row_of_axes[rows["metric"].nunique() :]:
            axes.set_visible(False)
    return shared_legend(figure, columns=4)
