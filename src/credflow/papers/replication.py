"""Each claim of the two papers, with the value reported, ours, the rule that decides and the verdict."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd

from credflow.papers.output import read_numbers, write_artifact, write_numbers
from credflow.papers.verdicts import AS_PRINTED, FAILS, HOLDS, INCONCLUSIVE, UNTESTABLE, Claim

TITLE = "Do the papers' claims hold?"
METHOD = (
    "A claim holds if our whole 95% interval meets its rule, and does not hold if none of it does. The reported "
    "values come from the papers' own corpora, so on any other a verdict says whether a claim carries over."
)
SIMULATED_NOTE = "Simulated data: this shows how the method behaves, not that the claim replicates."


def write_verdicts(
    paper_claims: list[Claim],
    measured: Mapping[str, Any],
    paper: str,
    corpus_name: str,
    simulated: bool,
    output: Path,
) -> None:
    """One paper's verdicts on one corpus."""
    table = pd.DataFrame(
        {"paper": paper, "corpus": corpus_name, **asdict(one.judge(measured))} for one in paper_claims
    )
    if simulated:
        table["note"] = (SIMULATED_NOTE + " " + table["note"]).str.strip()
    logging.getLogger(__name__).info("Verdicts: %s", table["verdict"].value_counts().to_dict())
    write_numbers(table, output)


def tally(verdicts: pd.DataFrame) -> pd.DataFrame:
    """The number of each verdict on the papers' own claims, by paper and corpus."""
    claims = verdicts[verdicts["source"] != AS_PRINTED]
    counts = claims.groupby(["paper", "corpus"], sort=False)["verdict"].value_counts().unstack(fill_value=0)
    return counts.reindex(columns=[HOLDS, FAILS, INCONCLUSIVE, UNTESTABLE], fill_value=0)


def show(table: pd.DataFrame) -> pd.DataFrame:
    return table[["paper", "corpus", "source", "claim", "verdict", "reported", "ours", "rule", "note"]]


def write_replication(paths: Iterable[str], simulated: bool, output: Path) -> None:
    table = pd.concat(map(read_numbers, paths), ignore_index=True)
    totals = [
        f"The {paper} paper on {corpus}: "
        + "; ".join(f"{name}, {count}" for name, count in row.items())
        + "."
        for (paper, corpus), row in tally(table).iterrows()
    ]
    write_artifact(__name__, table, [METHOD, *totals], ", ".join(table["corpus"].unique()), simulated, output)
