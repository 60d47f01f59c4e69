"""Both papers' verdicts in one table."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from credflow.papers.figures.output import Heading, read_numbers, write_table
from credflow.papers.replication.verdicts import FAILS, HOLDS, INCONCLUSIVE, UNTESTABLE

METHOD = (
    "A claim holds if our whole 95% interval meets its rule, and does not hold if none of it does. The reported "
    "values come from the papers' own corpora, so on any other a verdict says whether a claim carries over."
)


def tally(verdicts: pd.DataFrame) -> pd.DataFrame:
    """The number of each verdict on the papers' own claims, by paper and corpus."""
    claims = verdicts[verdicts["source"] != "As printed"]
    counts = claims.groupby(["paper", "corpus"], sort=False)["verdict"].value_counts().unstack(fill_value=0)
    return counts.reindex(columns=[HOLDS, FAILS, INCONCLUSIVE, UNTESTABLE], fill_value=0)


def write_replication(paths: Iterable[Path | str], csv: Path | str) -> None:
    verdicts = pd.concat(map(read_numbers, paths), ignore_index=True).fillna("")
    totals = [
        f"The {paper} paper on {corpus}: "
        + "; ".join(f"{name}, {count}" for name, count in row.items())
        + "."
        for (paper, corpus), row in tally(verdicts).iterrows()
    ]
    corpora = list(verdicts["corpus"].unique())
    heading = Heading(
        "Do the papers' claims hold?", ", ".join(corpora), corpora == ["simulated"], [METHOD, *totals]
    )
    shown = verdicts[["paper", "corpus", "source", "claim", "verdict", "reported", "ours", "rule", "note"]]
    write_table(verdicts, shown, heading, csv)
