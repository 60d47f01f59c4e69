"""Each claim of the two papers, with the value reported, ours, the rule that decides and the verdict."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd

from credflow.papers import controls
from credflow.papers.verdicts import ERROR, EXTRA, FAILS, HOLDS, INCONCLUSIVE, PAPER, UNTESTABLE, Claim
from credflow.papers.writing.artifacts import read_numbers, write_numbers

TITLE = "Do the papers' claims hold?"
METHOD = (
    "A claim holds if our whole 95% interval meets its rule, and does not hold if none of it does. The reported "
    "values come from the papers' own corpora, so on any other a verdict says whether a claim carries over."
)
SIMULATED_NOTE = "Simulated data: this shows how the method behaves, not that the claim replicates."
SECTIONS = {
    PAPER: "What the papers claim",
    EXTRA: "Our extra checks, which count in no tally",
    ERROR: "Errors in the papers: each row says what should be so, and counts in no tally",
}


def write_verdicts(
    paper_claims: list[Claim],
    measured: Any,
    control_draws: int,
    seed: int,
    corpus: Mapping[str, Any],
    output: Path,
) -> None:
    """Write one paper's verdicts on one corpus, and their controls beside them."""
    place = {"paper": corpus["paper"], "corpus": corpus["name"]}
    planted = controls.run_controls(paper_claims, measured, control_draws, seed)
    table = pd.DataFrame(
        place | asdict(controls.checked(one.judge(measured), planted)) for one in paper_claims
    )
    if corpus["simulated"]:
        table["note"] = (SIMULATED_NOTE + " " + table["note"]).str.strip()
    logging.getLogger(__name__).info("Wrote the verdicts: %s", table["verdict"].value_counts().to_dict())
    write_numbers(table, output)
    write_numbers(planted.assign(**place)[[*place, *planted]], output.with_suffix(".controls.csv"))


def tally(verdicts: pd.DataFrame) -> pd.DataFrame:
    """Count each verdict on the papers' own claims, by paper and corpus."""
    claims = verdicts[verdicts["kind"] == PAPER]
    counts = claims.groupby(["paper", "corpus"], sort=False)["verdict"].value_counts().unstack(fill_value=0)
    return counts.reindex(columns=[HOLDS, FAILS, INCONCLUSIVE, UNTESTABLE], fill_value=0)


def show(table: pd.DataFrame) -> dict[str, pd.DataFrame]:
    shown = table[["paper", "corpus", "source", "claim", "verdict", "reported", "ours", "rule", "note"]]
    sections = {heading: shown[table["kind"] == kind] for kind, heading in SECTIONS.items()}
    return {heading: rows for heading, rows in sections.items() if len(rows)}


def numbers(paths: Sequence[str]) -> pd.DataFrame:
    return pd.concat(map(read_numbers, paths), ignore_index=True)


def notes(table: pd.DataFrame) -> list[str]:
    totals = [
        f"The {paper} paper on {corpus}: "
        + "; ".join(f"{name}, {count}" for name, count in row.items())
        + "."
        for (paper, corpus), row in tally(table).iterrows()
    ]
    return [METHOD, *totals]
