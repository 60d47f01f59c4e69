"""The trials as arrays, which is what claims measure and controls plant."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from credflow.papers.credibility.experiment.trials import with_credit
from credflow.papers.credibility.methods import PAPER_SEARCH
from credflow.papers.credibility.published import MAIN_TAU
from credflow.papers.verdicts import UntestableError

FEWEST_STATEMENTS = 20  # a method whose median output is smaller returns next to nothing
RESAMPLES = 2000
NO_RUN = "The run has no such threshold."


@dataclass(frozen=True)
class Outputs:
    """One method's final outputs. Arrays have a row per label draw and a column per threshold."""

    taus: np.ndarray
    size: np.ndarray
    precision: np.ndarray  # NaN where the output is empty
    labels: np.ndarray
    labelled: int
    labelled_true: int

    def where(self, columns: np.ndarray) -> "Outputs":
        arrays = {name: getattr(self, name)[..., columns] for name in ("taus", "size", "precision", "labels")}
        return replace(self, **arrays)

    def at(self, *taus: float) -> "Outputs":
        known = self.taus.tolist()
        if not set(taus) <= set(known):
            raise UntestableError(NO_RUN)
        return self.where(np.array([known.index(tau) for tau in taus]))

    def between(self, lowest: float, highest: float) -> "Outputs":
        inside = (lowest <= self.taus) & (self.taus <= highest)
        if not inside.any():
            raise UntestableError(NO_RUN)
        return self.where(inside)

    @property
    def works(self) -> np.ndarray:
        """By threshold: whether it returns more than next to nothing."""
        return 2 * np.count_nonzero(self.size >= FEWEST_STATEMENTS, axis=0) >= len(self.size)

    @property
    def most_possible(self) -> np.ndarray:
        """By threshold: the output of a perfect selector."""
        return np.minimum(self.labelled_true / self.taus, self.labelled)


ByMethod = Mapping[str, Outputs]


def credited(method: str) -> str:
    return f"{method}, with credit"


def final_outputs(trials: pd.DataFrame) -> dict[str, Outputs]:
    """By the name of a method, and by that name `credited`."""
    final, outputs = trials[trials["final"]].sort_values(["draw", "tau"]), {}
    for method, plain in final.groupby("method"):
        taus, sizes = (
            np.unique(plain["tau"]),
            (int(plain[name].iloc[0]) for name in ("labelled", "labelled_true")),
        )
        labelled, labelled_true = sizes
        for name, runs in [(method, plain), (credited(method), with_credit(plain))]:
            size, precision, labels = (
                runs[column].to_numpy(float).reshape(-1, len(taus))
                for column in ("size", "precision", "labels")
            )
            outputs[name] = Outputs(taus, size, precision, labels, labelled, labelled_true)
    return outputs


class Progress(NamedTuple):
    """The paper's search at Figure 3's threshold. A row per label draw and a column per new best output."""

    label_share: np.ndarray  # used by then; infinite past a draw's last
    size: np.ndarray
    ends_at: np.ndarray  # by draw: the share used in all

    def size_within(self, share: float | np.ndarray) -> np.ndarray:
        return (self.size * (self.label_share <= share)).max(axis=1, initial=0)


def search_progress(trials: pd.DataFrame) -> Progress | None:
    """None unless `focus_tau` is the figure's."""
    runs = trials[(trials["method"] == PAPER_SEARCH) & (trials["tau"] == MAIN_TAU)]
    if runs["budget"].isna().all():  # budgets and progress are both recorded at `focus_tau` alone
        return None
    runs = runs[runs["budget"].isna()]
    steps = runs.assign(step=runs.groupby("draw").cumcount()).pivot(index="draw", columns="step")
    shares, sizes = steps["label_share"].fillna(np.inf), steps["size"].fillna(0)
    return Progress(shares.to_numpy(), sizes.to_numpy(), runs.groupby("draw")["label_share"].max().to_numpy())


@cache
def _resampling_counts(draws: int) -> np.ndarray:
    return np.random.default_rng(0).multinomial(draws, np.full(draws, 1 / draws), RESAMPLES).astype(float)


def resampled_totals(sizes: np.ndarray) -> np.ndarray:
    """Column totals in each bootstrap resample of the draws. Every method gets the same resamples."""
    return _resampling_counts(len(sizes)) @ sizes


def resampled_ratios(over: np.ndarray, under: np.ndarray) -> np.ndarray:
    totals = resampled_totals(under)
    return np.divide(resampled_totals(over), totals, out=np.full(totals.shape, np.inf), where=totals > 0)


def percentile_interval(resampled: np.ndarray, tail: float = 0.025) -> np.ndarray:
    rank = int(tail * len(resampled))
    return np.sort(resampled, axis=0)[[rank, -rank - 1]]
