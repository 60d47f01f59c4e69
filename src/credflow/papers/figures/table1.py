"""The credibility paper's Table 1, as text."""

import pandas as pd

from credflow.papers.figures.output import UNDEFINED


def _cell(row: pd.Series, name: str, form: str) -> str:
    if pd.isna(row[name]):
        return UNDEFINED
    spread = row.get(f"{name}_sd")
    return format(row[name], form) + ("" if pd.isna(spread) else f" ± {spread:{form}}")


def shown_table1(table: pd.DataFrame) -> pd.DataFrame:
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


def table1_notes(table: pd.DataFrame, convergence: pd.DataFrame) -> list[str]:
    first, changed = table.iloc[0], convergence.groupby("cause")[["mean_changed", "worst_changed"]].max()
    notes = [
        f"Mean ± standard deviation over {first['draws']} label draws, on the {first['labelled']:,} labelled "
        f"statements of {first['statements']:,}. Published rows are from the paper's own corpus."
    ]
    if first["labelled"] < first["statements"]:
        notes.append(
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
            notes.append(f"Draws in which {method} {event}: {counts}.")
    causes = "; ".join(
        f"other {cause}{'s' * (cause == 'start')}, {row['mean_changed']:.2%} (worst point {row['worst_changed']:.2%})"
        for cause, row in changed.iterrows()
    )
    return [*notes, f"Gibbs convergence, as the share of statements that change side: {causes}."]
