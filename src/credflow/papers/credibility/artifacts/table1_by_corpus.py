"""Table 1 as the paper has it: the search alone, with a row for each corpus and one for the paper's own values."""

import pandas as pd

from credflow.papers.credibility.artifacts.summaries import search_rows
from credflow.papers.writing.artifacts import cell

TITLE = "Table 1. Characteristics of the learning process"
FORMATS = {
    "size": ("output size", ",.0f"),
    "precision": ("precision", ".2f"),
    "label_share": ("labelled", ".0%"),
}
numbers = search_rows


def notes(table: pd.DataFrame) -> list[str]:
    taus = ", ".join(f"{tau:g}" for tau in sorted(set(table["tau"])))
    return [
        f"The search's output size, its true precision and the share of statements labelled, at τ = {taus}. "
        f"Values are means over {table['draws'].max()} label draws. Precision leaves out empty outputs."
    ]


def _row(corpus: str, rows: pd.DataFrame, prefix: str = "") -> dict[str, str]:
    return {"corpus": corpus} | {
        heading: " / ".join(cell(value, form) for value in rows.sort_values("tau")[prefix + name])
        for name, (heading, form) in FORMATS.items()
    }


def show(table: pd.DataFrame) -> pd.DataFrame:
    ours = [_row(corpus, rows) for corpus, rows in table.groupby("corpus", sort=False)]
    return pd.DataFrame([_row("published", table.drop_duplicates("tau"), "published_"), *ours])
