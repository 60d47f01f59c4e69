"""Output size, true precision, labels and precision estimates of each method at each threshold."""

from collections.abc import Iterator, Sequence

import pandas as pd

from credflow.papers.credibility.artifacts.summaries import CREDIT, both_ways, with_published
from credflow.papers.credibility.methods import PAPER_SEARCH
from credflow.papers.credibility.published import LABEL_SHARE, PRECISION, SIZE
from credflow.papers.writing.artifacts import cell

TITLE = "Table 1, with every method. Characteristics of the learning process"
Line = tuple[str, list[str]]  # a metric, and its cell at each threshold


def _means(runs: pd.DataFrame) -> pd.DataFrame:
    groups = runs.groupby(["method", "tau"], sort=False)
    measures = groups[["size", "true", "precision", "recall", "labels", "label_share", "estimates"]]
    table = measures.mean().join(measures.std().add_suffix("_sd"))
    return table.assign(
        size_extrapolated=groups["size_overall"].mean(),
        draws=groups.size(),
        **{f"{name}_draws": groups[name].sum() for name in ("missed", "empty", "capped")},
        **groups[["labelled", "statements"]].first(),
    ).reset_index()


def numbers(trials: pd.DataFrame, taus: Sequence[float]) -> pd.DataFrame:
    runs = trials[trials["final"] & trials["tau"].isin(taus)]
    return with_published(both_ways(runs, _means), size=SIZE, precision=PRECISION, label_share=LABEL_SHARE)


def headlines(table: pd.DataFrame) -> pd.DataFrame:
    rates = {f"{way}miss_rate": table[f"{way}missed_draws"] / table["draws"] for way in ("", "credited_")}
    metrics = ["size", "precision", "labels", "miss_rate", "credited_size", "credited_miss_rate"]
    return table.assign(series=table["method"], **rates)[["series", "tau", *metrics]]


def notes(table: pd.DataFrame) -> list[str]:
    first = table.iloc[0]
    lines = [
        f"Mean ± standard deviation over {first['draws']} label draws, on the {first['labelled']:,} labelled "
        f"statements of {first['statements']:,}. Published values, in brackets, are from the paper's own corpus.",
        CREDIT,
    ]
    if first["labelled"] < first["statements"]:
        lines.append(
            "The extrapolated size applies the same rule to all statements; its precision is unknown."
        )
    for column, event in [
        ("empty_draws", "returned nothing without credit"),
        ("capped_draws", "hit max_estimates"),
    ]:
        for method, rows in table[table[column] > 0].groupby("method", sort=False):
            counts = ", ".join(f"{row[column]} at τ = {row['tau']:g}" for _, row in rows.iterrows())
            lines.append(f"Draws in which {method} {event}: {counts}.")
    return lines


def _cells(rows: pd.DataFrame, name: str, form: str, published_form: str = "") -> list[str]:
    cells = []
    for _, row in rows.iterrows():
        text, spread, published = cell(row[name], form), row.get(f"{name}_sd"), row.get(f"published_{name}")
        text += "" if pd.isna(spread) else f" ± {spread:{form}}"
        cells.append(text + ("" if pd.isna(published) else f" ({published:{published_form}})"))
    return cells


def _lines(rows: pd.DataFrame, prefix: str) -> Iterator[Line]:
    yield "output size", _cells(rows, f"{prefix}size", ",.0f", ",.0f")
    yield "precision", _cells(rows, f"{prefix}precision", ".3f", ".2f")
    if not prefix:
        yield "labelled statements", _cells(rows, "label_share", ".1%", ".0%")
        if rows["estimates"].any():
            yield "precision estimates", [f"{count:,.0f}" for count in rows["estimates"]]
        if (rows["labelled"] < rows["statements"]).all() and rows["size_extrapolated"].notna().all():
            yield "extrapolated size", _cells(rows, "size_extrapolated", ",.0f")
    yield "draws below τ", [f"{row[f'{prefix}missed_draws']}/{row['draws']}" for _, row in rows.iterrows()]


def _block(table: pd.DataFrame, prefix: str) -> pd.DataFrame:
    lines = [
        [method if number == 0 else "", metric, *cells]
        for method, rows in table.groupby("method", sort=False)
        for number, (metric, cells) in enumerate(_lines(rows.sort_values("tau"), prefix))
    ]
    return pd.DataFrame(
        lines, columns=["method", "metric", *(f"τ = {tau:g}" for tau in sorted(set(table["tau"])))]
    )


def show(table: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Lay the table out as the paper does, with a column for each τ."""
    search = table["method"] == PAPER_SEARCH
    table = pd.concat([table[search], table[~search]])
    return {"As the paper scores it": _block(table, ""), "With credit for labels": _block(table, "credited_")}
