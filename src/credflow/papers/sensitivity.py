"""Each claim's verdict under each choice that the papers leave open, with one choice changed at a time."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import pandas as pd

from credflow.papers.verdicts import FAILS, HOLDS, INCONCLUSIVE, MARKS, SHORT, UNTESTABLE
from credflow.papers.writing.artifacts import read_numbers

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TITLE = "Each verdict under each open choice"
MAIN = "main"  # the `choice` of the run's own settings
COLUMNS = ["paper", "id", "kind", "claim", "corpus", "choice", "value", "verdict", "ours", "estimate"]
_COLOURS = {HOLDS: "#9fd3c0", FAILS: "#f2b08a", INCONCLUSIVE: "#f3e7a6", UNTESTABLE: "#eeeeee"}


def numbers(choices: Sequence[Mapping[str, str]], paths: Sequence[str]) -> pd.DataFrame:
    """Gather the verdicts at `paths`. Each has a choice of one setting's value, or none in the main setting."""
    parts = []
    for choice, path in zip(choices, paths, strict=True):
        name, value = next(iter(choice.items()), (MAIN, MAIN))
        parts.append(read_numbers(path).assign(choice=name, value=value))
    return pd.concat(parts, ignore_index=True).reindex(columns=COLUMNS)


def notes() -> list[str]:
    key = "; ".join(f"{MARKS[verdict]} {SHORT[verdict]}" for verdict in SHORT)
    return [
        "Each row is a claim of a paper, and each cell judges it on one corpus with one setting changed from the "
        f"main one: {key}. A frame marks a verdict that differs from the main setting's."
    ]


def draw(table: pd.DataFrame) -> "Figure":
    from credflow.plots.style import panels

    return panels()[0]
