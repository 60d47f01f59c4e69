"""Each method's final outputs as arrays, from which the claims and Figure 4 are computed."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pandas as pd

from credflow.papers.credibility.experiment import trials
from credflow.papers.intervals import TAIL

FEWEST_STATEMENTS = 20  # A method returns almost nothing if its median output is smaller than this.
RESAMPLES = 1000
COUNTS = ("size", "true", "unlabelled", "labels")


@dataclass(frozen=True)
class Outputs:
    """One method's final outputs. The counts have a row for each label draw and a column for each threshold."""

    taus: np.ndarray
    size: np.ndarray
    true: np.ndarray  # the number of true statements in the output
    unlabelled: np.ndarray  # the number of statements in the output that the method did not label
    labels: np.ndarray
    labelled: int  # the number of labelled statements in the corpus
    labelled_true: int

    def where(self, columns: np.ndarray) -> "Outputs":
        """Keep the thresholds that a mask selects."""
        arrays = {name: getattr(self, name)[..., columns] for name in ("taus", *COUNTS)}
        return replace(self, **arrays)

    @property
    def precision(self) -> np.ndarray:
        return trials.precision(self.true, self.size)

    @property
    def returns_something(self) -> np.ndarray:
        """For each threshold, whether at least half of the draws return `FEWEST_STATEMENTS` or more."""
        return 2 * np.count_nonzero(self.size >= FEWEST_STATEMENTS, axis=0) >= len(self.size)

    @property
    def needs_selection(self) -> np.ndarray:
        """For each threshold, whether the corpus as a whole falls short of it."""
        return self.labelled_true < self.taus * self.labelled

    @property
    def most_possible(self) -> np.ndarray:
        """For each threshold, the size of the largest set that reaches it."""
        return np.minimum(self.labelled_true / self.taus, self.labelled)


def final_outputs(table: pd.DataFrame) -> dict[str, Outputs]:
    """Return the outputs of each method in a table of trials."""
    outputs = {}
    for method, runs in table[table["final"]].sort_values(["draw", "tau"]).groupby("method"):
        taus = np.unique(runs["tau"])
        counts = {name: runs[name].to_numpy(float).reshape(-1, len(taus)) for name in COUNTS}
        labelled, labelled_true = runs[["labelled", "labelled_true"]].iloc[0]
        outputs[method] = Outputs(taus, **counts, labelled=labelled, labelled_true=labelled_true)
    return outputs


@cache
def _bootstrap_weights(draws: int) -> np.ndarray:
    return np.random.default_rng(0).multinomial(draws, np.full(draws, 1 / draws), RESAMPLES) / draws


def size_ratios(over: Outputs, under: Outputs, upper_tail: float = TAIL) -> np.ndarray:
    """Return three rows: the ratio of mean sizes at each threshold, and the two ends of its bootstrap interval.

    Both methods use the same bootstrap weights. A mean under one statement counts as one in the denominator.
    """
    weights = _bootstrap_weights(len(over.size))
    ratios = np.sort(weights @ over.size / np.maximum(weights @ under.size, 1), axis=0)
    ends = ratios[[int(TAIL * RESAMPLES), -1 - int(upper_tail * RESAMPLES)]]
    return np.vstack([over.size.mean(axis=0) / np.maximum(under.size.mean(axis=0), 1), ends])
