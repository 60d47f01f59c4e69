"""The numbers of each credibility artifact: means and spreads over the label draws of the trials."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from credflow.papers.credibility import published
from credflow.papers.credibility.methods import CERTIFIED, IMPORTANCE, MIRA, PAPER_SEARCH
from credflow.papers.intervals import TAIL, share_interval

CURVE_POINTS, FEWEST_LABELS = 40, 100
RESAMPLES = 2000


def read_trials(paths: Sequence[str]) -> pd.DataFrame:
    """All methods' runs. An empty output has no precision, and misses nothing."""
    trials = pd.concat(map(pd.read_parquet, paths), ignore_index=True)
    precision = trials["true"] / trials["size"].where(trials["size"] > 0)
    return trials.assign(
        precision=precision,
        recall=trials["true"] / trials["labelled_true"].clip(lower=1),
        label_share=trials["labels"] / trials["labelled"],
        missed=precision < trials["tau"],
        empty=trials["size"] == 0,
    )


def _spread(runs: pd.DataFrame, by: list[str], measures: list[str]) -> pd.DataFrame:
    """Each measure's mean and its 10th and 90th percentiles."""
    groups = runs.groupby(by, sort=False)
    columns = {"draws": groups.size(), "empty_draws": groups["empty"].sum()}
    for name in measures:
        values = groups[name]
        columns |= {
            name: values.mean(),
            f"{name}_p10": values.quantile(0.1),
            f"{name}_p90": values.quantile(0.9),
        }
    return pd.DataFrame(columns).reset_index()


def _with_published(table: pd.DataFrame, **values: dict[float, float] | dict[float, int]) -> pd.DataFrame:
    paper_taus = table["tau"].where(table["method"] == PAPER_SEARCH)
    return table.assign(**{f"published_{name}": paper_taus.map(by_tau) for name, by_tau in values.items()})


def monotonicity(bins: pd.DataFrame) -> pd.DataFrame:
    reported = [
        published.AFFECT_PRECISION.get((row.bin_from, row.bin_to), np.nan)
        if row.feature == "affect"
        else np.nan
        for row in bins.itertuples()
    ]
    return bins.assign(published_precision=reported)


def best_within(runs: pd.DataFrame, label_counts: np.ndarray) -> pd.DataFrame:
    """For each draw of one search, the best output that it had found within each number of labels."""
    wanted = pd.MultiIndex.from_product([label_counts, runs["draw"].unique()], names=["labels", "draw"])
    found = runs[["labels", "draw", "size", "recall", "precision"]].sort_values(["labels", "size"])
    best = pd.merge_asof(wanted.to_frame(index=False), found, on="labels", by="draw")
    return best.fillna({"size": 0, "recall": 0})


def recall_vs_labels(trials: pd.DataFrame, focus_tau: float) -> pd.DataFrame:
    focus = trials[trials["tau"] == focus_tau]
    curves = []
    for method in (PAPER_SEARCH, MIRA):
        runs = focus[focus["method"] == method]
        most = max(runs["labels"].max(), 1)
        counts = np.unique(np.geomspace(min(FEWEST_LABELS, most), most, CURVE_POINTS).round())
        curves.append(best_within(runs, counts.astype(np.int64)).assign(method=method))
    audits = focus[focus["method"] == CERTIFIED]
    curves.append(audits.assign(labels=audits.groupby("budget")["labels"].transform("mean")))
    runs = pd.concat(curves, ignore_index=True)
    table = _spread(
        runs.assign(empty=runs["size"] == 0), ["method", "labels"], ["size", "recall", "precision"]
    )
    shares = table["labels"] / trials["labelled"].iloc[0]
    return table.assign(tau=focus_tau, label_share=shares, published_levels_off_at=published.LEVELS_OFF_AT)


def table1(trials: pd.DataFrame, taus: Sequence[float]) -> pd.DataFrame:
    runs = trials[trials["final"] & trials["tau"].isin(taus) & (trials["method"] != IMPORTANCE)]
    groups = runs.groupby(["method", "tau"], sort=False)
    measures = groups[["size", "true", "precision", "recall", "labels", "label_share", "estimates"]]
    table = measures.mean().join(measures.std().add_suffix("_sd"))
    table = table.assign(
        size_extrapolated=groups["size_overall"].mean(),
        draws=groups.size(),
        **{f"{name}_draws": groups[name].sum() for name in ("missed", "empty", "capped")},
        **groups[["labelled", "statements"]].first(),
    )
    return _with_published(
        table.reset_index(),
        size=published.TABLE1_SIZE,
        precision=published.TABLE1_PRECISION,
        label_share=published.TABLE1_LABEL_SHARE,
    )


def ratio_to_baseline(trials: pd.DataFrame) -> pd.DataFrame:
    """The ratio of mean sizes, with a 95% bootstrap interval. It is undefined where MIRA returns nothing."""
    runs = trials[trials["final"] & (trials["method"] != IMPORTANCE)]
    table = _spread(runs, ["method", "tau"], ["size", "precision"])
    sizes = runs.pivot(index="draw", columns=["method", "tau"], values="size")
    picks = np.random.default_rng(0).integers(len(sizes), size=(RESAMPLES, len(sizes)))
    rows = []
    for method, tau in zip(table["method"], table["tau"], strict=True):
        ours, baseline = sizes[method, tau].to_numpy(), sizes[MIRA, tau].to_numpy()
        over, under = ours[picks].mean(axis=1), baseline[picks].mean(axis=1)
        resampled = np.divide(over, under, out=np.full(RESAMPLES, np.inf), where=under > 0)
        low, high = np.quantile(resampled, [TAIL, 1 - TAIL], method="nearest")
        rows.append((ours.mean() / baseline.mean(), low, high) if baseline.any() else (np.nan,) * 3)
    table[["ratio", "ratio_low", "ratio_high"]] = np.where(np.isfinite(rows), rows, np.nan)
    return _with_published(table, ratio=published.RATIO)


def calibration(trials: pd.DataFrame) -> pd.DataFrame:
    table = _spread(trials[trials["final"]], ["method", "tau"], ["precision", "size"])
    return _with_published(table, precision=published.CALIBRATION)


def guarantee(trials: pd.DataFrame, focus_tau: float, confidence: float) -> pd.DataFrame:
    runs = trials[trials["final"] | (trials["method"] == CERTIFIED)].fillna({"budget": 0})
    groups = runs.groupby(["method", "tau", "budget", "final"], sort=False)
    table = groups.agg(
        draws=("missed", "size"),
        misses=("missed", "sum"),
        empty_draws=("empty", "sum"),
        labels=("labels", "mean"),
        true=("true", "mean"),
    ).reset_index()
    low, high = share_interval(table["misses"], table["draws"])
    table = table.assign(
        miss_rate=table["misses"] / table["draws"], low=low, high=high, allowed=1 - confidence
    )
    table = table.assign(
        budget=table["budget"].where(table["budget"] > 0), at_focus_tau=table["tau"] == focus_tau
    )
    return table.rename(columns={"final": "main_run"})
