"""Output size over the MIRA baseline's at each threshold, beside each method's true precision."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from credflow.papers.credibility.drawing import TAU, bands, precision_against_tau, published_points
from credflow.papers.credibility.methods import IMPORTANCE, MIRA, PAPER_SEARCH
from credflow.papers.credibility.summaries import always_empty_note, spread, with_published
from credflow.papers.verdicts import Claim, Estimate, UntestableError
from credflow.plots.style import GUIDE, panels, shared_legend

TITLE = "Figure 4. Output size over the baseline's"
PUBLISHED = {0.82: 6.0}  # "nearly 6"
RESAMPLES = 2000


def numbers(trials: pd.DataFrame) -> pd.DataFrame:
    """The ratio of mean sizes, with a 95% bootstrap interval. It is undefined where MIRA returns nothing."""
    runs = trials[trials["final"] & (trials["method"] != IMPORTANCE)]
    table = spread(runs, ["method", "tau"], ["size", "precision"])
    sizes = runs.pivot(index="draw", columns=["method", "tau"], values="size")
    picks = np.random.default_rng(0).integers(len(sizes), size=(RESAMPLES, len(sizes)))
    rows = []
    for method, tau in zip(table["method"], table["tau"], strict=True):
        ours, baseline = sizes[method, tau].to_numpy(), sizes[MIRA, tau].to_numpy()
        over, under = ours[picks].mean(axis=1), baseline[picks].mean(axis=1)
        resampled = np.divide(over, under, out=np.full(RESAMPLES, np.inf), where=under > 0)
        low, high = np.quantile(resampled, [0.025, 0.975], method="nearest")
        rows.append((ours.mean() / baseline.mean(), low, high) if baseline.any() else (np.nan,) * 3)
    table[["ratio", "ratio_low", "ratio_high"]] = np.where(np.isfinite(rows), rows, np.nan)
    return with_published(table, ratio=PUBLISHED)


def notes(table: pd.DataFrame, draws: int, budget: int) -> list[str]:
    return [
        f"Left: ratio of mean sizes over {draws} label draws, with 95% bootstrap intervals. Right: means, with "
        f"the 10th to 90th percentile. Certified: {budget:,} labels.",
        *always_empty_note(table),
    ]


def draw(table: pd.DataFrame) -> Figure:
    figure, (ratios, precisions) = panels(1, 2, sharex=True)
    compared = table[table["method"] != MIRA]
    bands(ratios, compared, "tau", "ratio", ("ratio_low", "ratio_high"))
    published_points(ratios, table["tau"], table["published_ratio"])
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
    precision_against_tau(precisions, table)
    return shared_legend(figure)


def measure_smallest_ratio(trials: pd.DataFrame) -> Estimate:
    ratios = numbers(trials).dropna(subset="ratio") if len(trials) else trials
    ratios = ratios[ratios["method"] == PAPER_SEARCH]
    if ratios.empty:
        raise UntestableError("MIRA returned nothing, or the run has no such threshold.")
    return Estimate(*ratios[["ratio", "ratio_low", "ratio_high"]].fillna(np.inf).min())


def measure_published_ratio(trials: pd.DataFrame) -> Estimate:
    return measure_smallest_ratio(trials[trials["tau"].isin(PUBLISHED)])


CLAIMS = [
    Claim("Figure 4", claim, reported, quantity, measure, at_least)
    for claim, reported, quantity, measure, at_least in [
        (
            "The search always returns more than MIRA",
            "above 1",
            "the smallest ratio",
            measure_smallest_ratio,
            1,
        ),
        (
            "It returns nearly 6 times as much at τ = 0.82",
            "nearly 6",
            "the ratio",
            measure_published_ratio,
            5,
        ),
    ]
]
