"""Output size over the baseline's at each threshold: the paper's MIRA, and one that also counts votes."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from credflow.papers.credibility.artifacts.drawing import TAU, bands, precision_against_tau, published_points
from credflow.papers.credibility.artifacts.summaries import BANDS, always_empty_note, spread, with_published
from credflow.papers.credibility.experiment.outputs import (
    FEWEST_STATEMENTS,
    final_outputs,
    percentile_interval,
    resampled_ratios,
)
from credflow.papers.credibility.methods import MIRA, OTHER_SAMPLING, STRONG_MIRA
from credflow.papers.credibility.published import RATIO
from credflow.plots.style import panels, shared_legend

TITLE = "Figure 4. Output size over the baseline's"
BASELINES = {"ratio": MIRA, "ratio_to_stronger": STRONG_MIRA}


def numbers(peer_trials: pd.DataFrame) -> pd.DataFrame:
    """Ratios of mean sizes, with 95% bootstrap intervals. None is taken to a baseline that is next to empty."""
    runs = peer_trials[peer_trials["final"] & ~peer_trials["method"].isin(OTHER_SAMPLING)]
    table, outputs = spread(runs, ["method", "tau"], ["size", "precision"]), final_outputs(runs)
    for name, method in BASELINES.items():
        rows = np.full((len(table), 4), np.nan)
        for row, (compared, tau) in zip(rows, table[["method", "tau"]].to_numpy(), strict=True):
            ours, baseline = outputs[compared].at(tau), outputs[method].at(tau)
            if baseline.works.all():
                row[[0, 3]] = (
                    np.array([ours.size.mean(), baseline.most_possible.item()]) / baseline.size.mean()
                )
                row[1:3] = percentile_interval(resampled_ratios(ours.size, baseline.size)).ravel()
        table[[name, f"{name}_low", f"{name}_high", f"{name}_if_perfect"]] = np.where(
            np.isinf(rows), np.nan, rows
        )
    return with_published(table, ratio=RATIO)


def notes(table: pd.DataFrame, draws: int) -> list[str]:
    return [
        "Top: ratios of mean sizes, with 95% bootstrap intervals. A ratio is undefined where the baseline mostly "
        f"returns under {FEWEST_STATEMENTS} statements. Bottom: {BANDS.format(draws).lower()}",
        *always_empty_note(table),
    ]


def _draw_ratios(axes: Axes, table: pd.DataFrame, name: str) -> None:
    bands(
        axes, table[~table["method"].isin(BASELINES.values())], "tau", name, (f"{name}_low", f"{name}_high")
    )
    perfect = table.groupby("tau")[f"{name}_if_perfect"].first()
    axes.plot(perfect.index, perfect, label="a perfect selector", color="0.35", linestyle=":", marker=".")
    axes.axhline(1, color="0.7", linewidth=0.8, zorder=1)
    if len(undefined := perfect.index[perfect.isna()]):
        mark: dict[str, Any] = {
            "marker": "x",
            "linestyle": "none",
            "color": "0.3",
            "transform": axes.get_xaxis_transform(),
        }
        axes.plot(undefined, np.full(len(undefined), 0.04), label="undefined ratio", **mark)


def draw(table: pd.DataFrame) -> Figure:
    figure, (papers, stronger, sizes, precisions) = panels(2, 2, height=5.4, sharex=True)
    published_points(papers, table["tau"], table["published_ratio"])
    for axes, name, title in zip(
        [papers, stronger], BASELINES, ["the paper's MIRA", STRONG_MIRA], strict=True
    ):
        _draw_ratios(axes, table, name)
        axes.set_yscale("symlog", linthresh=1, subs=[2, 5] if axes.dataLim.y1 < 100 else [1])
        axes.set(title=f"over {title}", ylabel="ratio (log above 1)", ylim=(0, 1.2 * max(2, axes.dataLim.y1)))
        for set_formatter in (axes.yaxis.set_major_formatter, axes.yaxis.set_minor_formatter):
            set_formatter("{x:g}")
    bands(sizes, table, "tau", "size")
    sizes.set(xlabel=TAU, ylabel="statements returned", ylim=(0, max(sizes.get_ylim()[1], 1)))
    precision_against_tau(precisions, table)
    return shared_legend(figure, columns=4)
