"""Output size, true precision, labels and precision estimates of each method at each threshold."""

from collections.abc import Iterator, Sequence
from functools import partial

import pandas as pd

from credflow.papers.credibility.methods import IMPORTANCE
from credflow.papers.credibility.summaries import (
    NEGLIGIBLE,
    mean_over_draws,
    measure_precision,
    search_results,
    with_published,
)
from credflow.papers.output import UNDEFINED
from credflow.papers.verdicts import Claim, Estimate

TITLE = "Table 1. Characteristics of the learning process"
# Published, by threshold.
SIZE = {0.8: 91_700, 0.85: 87_600, 0.9: 84_200}
PRECISION = {0.8: 0.82, 0.85: 0.84, 0.9: 0.91}
LABEL_SHARE = {0.8: 0.21, 0.85: 0.28, 0.9: 0.24}


def numbers(trials: pd.DataFrame, taus: Sequence[float]) -> pd.DataFrame:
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
    return with_published(table.reset_index(), size=SIZE, precision=PRECISION, label_share=LABEL_SHARE)


def headlines(table: pd.DataFrame) -> pd.DataFrame:
    table = table.assign(series=table["method"], miss_rate=table["missed_draws"] / table["draws"])
    return table[["series", "tau", "size", "precision", "labels", "miss_rate"]]


def notes(table: pd.DataFrame, convergence: pd.DataFrame) -> list[str]:
    first, changed = table.iloc[0], convergence.groupby("cause")[["mean_changed", "worst_changed"]].max()
    lines = [
        f"Mean ± standard deviation over {first['draws']} label draws, on the {first['labelled']:,} labelled "
        f"statements of {first['statements']:,}. Published rows are from the paper's own corpus."
    ]
    if first["labelled"] < first["statements"]:
        lines.append(
            "The extrapolated size applies the same rule to all statements; its precision is unknown."
        )
    for column, event in [
        ("empty_draws", "returned nothing, since no set tried reached τ"),
        ("capped_draws", "hit max_estimates"),
    ]:
        for method, rows in table[table[column] > 0].groupby("method", sort=False):
            counts = ", ".join(
                f"{count} at τ = {tau:g}" for tau, count in zip(rows["tau"], rows[column], strict=True)
            )
            lines.append(f"Draws in which {method} {event}: {counts}.")
    causes = "; ".join(
        f"other {cause}{'s' * (cause == 'start')}, {row['mean_changed']:.2%} (worst point {row['worst_changed']:.2%})"
        for cause, row in changed.iterrows()
    )
    return [*lines, f"Gibbs convergence, as the share of statements that change side: {causes}."]


def _cell(row: pd.Series, name: str, form: str) -> str:
    if pd.isna(row[name]):
        return UNDEFINED
    spread = row.get(f"{name}_sd")
    return format(row[name], form) + ("" if pd.isna(spread) else f" ± {spread:{form}}")


def show(table: pd.DataFrame) -> pd.DataFrame:
    measured = [
        {
            "method": row["method"],
            "τ": f"{row['tau']:g}",
            "size": _cell(row, "size", ",.0f"),
            "true precision": _cell(row, "precision", ".3f"),
            "labelled": _cell(row, "label_share", ".1%"),
            "estimates": f"{row['estimates']:,.0f}",
            "below τ": f"{row['missed_draws']}/{row['draws']}",
            "extrapolated size": ""
            if pd.isna(row["size_extrapolated"])
            else f"{row['size_extrapolated']:,.0f}",
        }
        for _, row in table.iterrows()
    ]
    reported = [
        {
            "method": "published",
            "τ": f"{row['tau']:g}",
            "size": f"{row['published_size']:,.0f}",
            "true precision": f"{row['published_precision']:.2f}",
            "labelled": f"{row['published_label_share']:.0%}",
        }
        for _, row in table.dropna(subset="published_size").iterrows()
    ]
    shown = pd.DataFrame([*measured, *reported]).fillna("")
    return shown if table["labelled"].iloc[0] < table["statements"].iloc[0] else shown.iloc[:, :-1]


def measure_label_share(trials: pd.DataFrame, *, tau: float) -> Estimate:
    runs = search_results(trials, tau)
    return mean_over_draws(runs["label_share"].mask(runs["empty"]))


def measure_shrinkage(trials: pd.DataFrame) -> Estimate:
    loose, strict = (search_results(trials, tau)["size"] for tau in (0.8, 0.9))
    return mean_over_draws(strict / loose.where(loose > 0))


def _claims_at(tau: float) -> Iterator[Claim]:
    yield Claim(
        "Table 1",
        f"Mean precision is at most {NEGLIGIBLE} short of τ = {tau}",
        f"{PRECISION[tau]}",
        "mean true precision",
        partial(measure_precision, tau=tau),
        at_least=round(tau - NEGLIGIBLE, 2),
    )
    yield Claim(
        "Table 1",
        f"Few labels are needed at τ = {tau}",
        f"{LABEL_SHARE[tau]:.0%}",
        "the share labelled",
        partial(measure_label_share, tau=tau),
        at_most=round(LABEL_SHARE[tau] + 0.05, 2),
    )


CLAIMS = [
    *(claim for tau in PRECISION for claim in _claims_at(tau)),
    Claim(
        "Table 1",
        "Output shrinks as τ rises",
        ", ".join(f"{size:,}" for size in SIZE.values()),
        "the size at 0.9 over the size at 0.8",
        measure_shrinkage,
        at_most=1,
    ),
]
