"""Scores every method's selections in the same way, and gathers them in one table of trials."""

from collections.abc import Iterable, Sequence
from itertools import product

import numpy as np
import pandas as pd

from credflow.errors import InputError
from credflow.papers.credibility.task import Labelled, Selection


def score(
    labelled: Labelled, method: Iterable[Selection], thresholds: Sequence[float], draws: int
) -> pd.DataFrame:
    """A row per selection, with its size and the number of true statements in it."""
    rows = []
    for selection in method:
        row = dict(vars(selection))
        members = np.asarray(row.pop("members"))
        if members.dtype != bool:
            members = np.bincount(members.astype(np.intp), minlength=len(labelled.truth)) > 0
        rows.append(
            row | {"size": np.count_nonzero(members), "true": np.count_nonzero(members & labelled.truth)}
        )
    if not rows:
        raise InputError("a method yielded no selection; where it returns nothing, it yields an empty one")
    runs = pd.DataFrame(rows)
    for name, of_method in runs.groupby("method"):
        final = of_method[of_method["final"]]
        if sorted(zip(final["draw"], final["tau"], strict=True)) != [*product(range(draws), thresholds)]:
            raise InputError(f"the method {name} must yield one final selection for each draw and threshold")
    sizes = {"labelled": len(labelled.truth), "labelled_true": int(labelled.truth.sum())}
    return runs.assign(**sizes, statements=len(labelled.graph.statements))


def combine(runs: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """All methods' runs. An empty output has no precision, and misses nothing."""
    names = pd.Index([name for table in runs for name in table["method"].unique()])
    if names.has_duplicates:
        raise InputError(f"two methods call themselves {names[names.duplicated()][0]}")
    trials = pd.concat(runs, ignore_index=True)
    precision = trials["true"] / trials["size"].where(trials["size"] > 0)
    return trials.assign(
        precision=precision,
        recall=trials["true"] / trials["labelled_true"].clip(lower=1),
        label_share=trials["labels"] / trials["labelled"],
        missed=precision < trials["tau"],
        empty=trials["size"] == 0,
    )
