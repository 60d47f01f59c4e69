"""Scores every method's selections in the same way, and gathers them in one table of trials."""

from collections.abc import Iterable, Sequence
from itertools import product

import numpy as np
import pandas as pd

from credflow.errors import InputError
from credflow.papers.credibility.task import Labelled, Selection


def _mask(statements: np.ndarray, size: int, method: str) -> np.ndarray:
    chosen = np.asarray(statements)
    if chosen.dtype == bool and chosen.shape == (size,):
        return chosen
    if chosen.dtype == bool or chosen.ndim != 1 or not ((chosen >= 0) & (chosen < size)).all():
        raise InputError(
            f"the method {method} must give `members` and `asked` as masks or indices of candidates"
        )
    mask = np.zeros(size, dtype=bool)
    mask[chosen.astype(np.intp)] = True
    return mask


def score(
    labelled: Labelled, method: Iterable[Selection], thresholds: Sequence[float], draws: int
) -> pd.DataFrame:
    """Return a row for each selection, with its size and the number of true statements in it.

    With credit for its labels, a selection gains the statements labelled true and loses those labelled false.
    """
    rows, truth = [], labelled.truth
    for selection in method:
        row = dict(vars(selection))
        members, asked = (_mask(row.pop(name), len(truth), selection.method) for name in ("members", "asked"))
        credited = (members & ~asked) | (asked & truth)
        sets = {"labels": asked, "size": members, "true": members & truth, "unlabelled": members & ~asked}
        sets |= {"credited_size": credited, "credited_true": credited & truth}
        rows.append(row | {name: np.count_nonzero(mask) for name, mask in sets.items()})
    if not rows:
        raise InputError("a method yielded no selection; where it returns nothing, it yields an empty one")
    runs = pd.DataFrame(rows)
    for name, of_method in runs.groupby("method"):
        final = of_method[of_method["final"]]
        if sorted(zip(final["draw"], final["tau"], strict=True)) != [*product(range(draws), thresholds)]:
            raise InputError(f"the method {name} must yield one final selection for each draw and threshold")
    sizes = {"labelled": len(truth), "labelled_true": int(truth.sum())}
    return runs.assign(**sizes, statements=len(labelled.graph.statements))


def precision(true: np.ndarray, size: np.ndarray) -> np.ndarray:
    """Return the share of each output that is true, or NaN for an empty one."""
    return true / np.where(size > 0, size, np.nan)


def _with_rates(trials: pd.DataFrame) -> pd.DataFrame:
    """Add the rates that follow from the counts. An empty output does not count as a miss."""
    return trials.assign(
        precision=precision(trials["true"], trials["size"]),
        recall=trials["true"] / trials["labelled_true"].clip(lower=1),
        label_share=trials["labels"] / trials["labelled"],
        missed=lambda rows: rows["precision"] < rows["tau"],
        empty=trials["size"] == 0,
    )


def combine(runs: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Join the runs of all methods, and score them as the paper does, without credit for labels."""
    names = pd.Index([name for table in runs for name in table["method"].unique()])
    if names.has_duplicates:
        raise InputError(f"two methods call themselves {names[names.duplicated()][0]}")
    return _with_rates(pd.concat(runs, ignore_index=True))


def with_credit(trials: pd.DataFrame) -> pd.DataFrame:
    """Return the same trials, scored with credit for their labels."""
    return _with_rates(trials.assign(size=trials["credited_size"], true=trials["credited_true"]))
