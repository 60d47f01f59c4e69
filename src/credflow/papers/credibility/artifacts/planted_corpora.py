"""The verdicts on the headline claims in corpora that were built to make them true or false."""

from collections.abc import Sequence

import pandas as pd

from credflow.papers.controls import FALSE, TRUE
from credflow.papers.credibility.claims.catalogue import CLAIMS
from credflow.papers.credibility.claims.measured import Measured
from credflow.papers.credibility.claims.planted_corpora import WORLDS
from credflow.papers.verdicts import FAILS, HOLDS, SHORT

TITLE = "Does the whole experiment find a planted truth?"


def numbers(experiments: Sequence[Measured]) -> pd.DataFrame:
    """Judge the experiment on each of `WORLDS`. A control passes only where it reaches the right verdict."""
    claims, rows = {claim.id: claim for claim in CLAIMS}, []
    for world, measured in zip(WORLDS, experiments, strict=True):
        for name, true in world.truths.items():
            found = claims[name].judge(measured)
            passed = found.verdict == (HOLDS if true else FAILS)
            rows.append(
                (world.name, name, found.claim, TRUE if true else FALSE, found.ours, found.verdict, passed)
            )
    return pd.DataFrame(rows, columns=["world", "id", "claim", "planted", "ours", "verdict", "passed"])


def notes(table: pd.DataFrame) -> list[str]:
    return [
        "Each corpus is built so that a claim is true or false. The graph, the search, the "
        f"baseline and the scoring then run as usual. {table['passed'].sum()} of {len(table)} verdicts are right."
    ]


def show(table: pd.DataFrame) -> pd.DataFrame:
    passed = table["passed"].map({True: "yes", False: "no"})
    return table.drop(columns="id").assign(verdict=table["verdict"].map(SHORT), passed=passed)
