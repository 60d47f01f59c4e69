"""How often each method's true precision is below the threshold, and the labels that it used.

Only the certified method promises a bound.
"""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from credflow.papers.credibility.drawing import TAU, bands, errors, label_log_axis, series
from credflow.papers.credibility.summaries import NO_OUTPUT, always_empty_note, search_results
from credflow.papers.intervals import share_interval
from credflow.papers.verdicts import Claim, Estimate, UntestableError
from credflow.plots.style import GUIDE, panels, shared_legend

TITLE = "How often each method misses its threshold"


def numbers(trials: pd.DataFrame, focus_tau: float, confidence: float) -> pd.DataFrame:
    runs = trials[trials["final"] | trials["budget"].notna()].rename(columns={"final": "main_run"})
    groups = runs.groupby(["method", "tau", "budget", "main_run"], sort=False, dropna=False)
    table = groups.agg(
        draws=("missed", "size"),
        misses=("missed", "sum"),
        empty_draws=("empty", "sum"),
        labels=("labels", "mean"),
        true=("true", "mean"),
    ).reset_index()
    low, high = share_interval(table["misses"], table["draws"])
    table = table.assign(miss_rate=table["misses"] / table["draws"], low=low, high=high)
    return table.assign(allowed=1 - confidence, at_focus_tau=table["tau"] == focus_tau)


def notes(table: pd.DataFrame, draws: int, budget: int) -> list[str]:
    return [
        f"Exact 95% intervals over {draws} label draws. An empty output is not a miss. Right: certified has "
        f"{budget:,} labels.",
        *always_empty_note(table),
    ]


def draw(table: pd.DataFrame) -> Figure:
    figure, (by_labels, by_tau) = panels(1, 2, sharey=True)
    focus = table[table["at_focus_tau"]]
    for rows, style in series(focus, "labels"):
        by_labels.errorbar(
            rows["labels"].clip(lower=1), rows["miss_rate"], errors(rows, "miss_rate"), **style
        )
    by_labels.set(xscale="log", xlabel=f"labels used, at τ = {focus['tau'].iloc[0]:g}", ylim=(-0.03, 1.03))
    by_labels.set_ylabel("draws whose true precision is below τ")
    by_labels.yaxis.set_major_formatter(PercentFormatter(1))
    label_log_axis(by_labels.xaxis, "{:,.0f}".format)
    bands(by_tau, table[table["main_run"]], "tau", "miss_rate", ("low", "high"))
    by_tau.set_xlabel(TAU)
    by_tau.locator_params(axis="x", nbins=5)
    for axes in (by_labels, by_tau):
        axes.axhline(table["allowed"].iloc[0], label="allowed by the certificate", **GUIDE)
    return shared_legend(figure)


def measure_miss_rate(trials: pd.DataFrame) -> Estimate:
    runs = search_results(trials, 0.9)
    missed = runs.loc[~runs["empty"], "missed"]
    if missed.empty:
        raise UntestableError(NO_OUTPUT)
    low, high = share_interval(missed.sum(), len(missed))
    return Estimate(missed.mean(), float(low), float(high))


CLAIMS = [
    Claim(
        "Title",
        "The search guarantees its precision",
        "at 90% confidence",
        "at τ = 0.9, the share of outputs below τ",
        measure_miss_rate,
        at_most=0.1,
    )
]
