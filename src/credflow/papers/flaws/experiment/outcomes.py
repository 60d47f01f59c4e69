"""The results that the jobs which fit models hand on, and the rule by which validation articles choose gamma."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from credflow.flaws.metrics import balanced_f1


def merit(criterion: str, recall: np.ndarray, flagged: np.ndarray) -> np.ndarray:
    """Score models by "recall" or by "f1". Of two with the same recall, the one that flags less scores higher."""
    return (balanced_f1(recall, flagged) if criterion == "f1" else recall - 1e-6 * flagged).round(12)


@dataclass(frozen=True)
class Cells:
    """The share of the tuning sets on which articles are flagged. The first axes are gamma, C and strategy."""

    tagged: np.ndarray  # The last axis is the tagged article.
    untagged: np.ndarray  # This is the mean over the untagged articles.
    noise: (
        np.ndarray
    )  # Refitting moves the rates at the highest C by this. The axes are rate, gamma, strategy, draw.

    def rates(self, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return each gamma's recall and share flagged at the highest C, with a column per column of `weights`."""
        recall, flagged = self.noise[..., : weights.shape[1]].mean(axis=2)
        recall = recall + self.tagged[:, -1].mean(axis=1) @ weights
        return recall, (flagged + self.untagged[:, -1].mean(axis=1, keepdims=True)).clip(0, 1)


@dataclass(frozen=True)
class Grid:
    """One fold's search for a gamma that `strategies` share. Only `validation` has a say in the choice."""

    strategies: Sequence[int]
    gammas: Sequence[float]
    costs: Sequence[float]
    validation: Cells
    test: Cells

    def merits(self, criterion: str, weights: np.ndarray) -> np.ndarray:
        """Score each gamma (the rows) under each weighting of the validation articles (the columns)."""
        recall, flagged = self.validation.rates(weights)
        return merit(criterion, recall.clip(0, 1), flagged)


@dataclass(frozen=True)
class Flags:
    """How often a flaw's tagged, or untagged, test articles are flagged. The first axis is the strategy."""

    by_article: np.ndarray  # The further axes are j and the article. It is the mean over i of U_i.j.
    by_set: np.ndarray  # The further axes are i and j. It is the mean over the articles.
    retuned: np.ndarray  # For each bootstrap draw, this is the change that choosing gamma again would make.


@dataclass(frozen=True)
class Fits:
    """The test results of one kernel on one flaw, over the 40 training sets."""

    flaw: str
    kernel: str
    tagged: Flags
    untagged: Flags
    auc: np.ndarray  # For each strategy, this is the mean over the sets.
    without_negatives: int = 0  # On this many sets, Naive Bayes found no reliable negatives.
    gamma_by: str = ""
    grids: Sequence[Grid] = ()  # For each fold, this is the grid of the setting tuning_strategies.
