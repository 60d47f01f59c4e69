"""What the fits hand on, and the choice of gamma from validation articles."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from credflow.flaws.metrics import balanced_f1
from credflow.flaws.protocol import LOG2_GAMMAS

NO_NEGATIVES = "had no reliable negatives, and so flag every article"
CAPPED = "reached the solver's iteration cap"


@dataclass(frozen=True)
class SetValidation:
    """Recall and the share of untagged articles flagged (the last axis), by fold (the first)."""

    rbf: np.ndarray
    """The middle axes are gamma and C."""
    linear: np.ndarray
    incidents: Counter[str]

    def chosen_log2_gammas(self) -> np.ndarray:
        """Each fold's best gamma at the highest C, the smallest of any tie.

        Folds are not pooled: one fold's validation articles are another's test articles.
        """
        recall, flagged = np.moveaxis(self.rbf[:, :, -1], -1, 0)
        return np.array(LOG2_GAMMAS)[balanced_f1(recall, flagged).argmax(axis=1)]


@dataclass(frozen=True)
class SetScores:
    decisions: list[np.ndarray]
    """By fold: a row for each of `MODELS`, a column for each of the fold's `test.rows`."""
    incidents: Counter[str]


def mean_validation(tuning: Sequence[SetValidation]) -> SetValidation:
    rbf, linear = np.mean([one.rbf for one in tuning], 0), np.mean([one.linear for one in tuning], 0)
    return SetValidation(rbf, linear, sum((one.incidents for one in tuning), Counter()))


def choose_gammas(validation: SetValidation) -> np.ndarray:
    return 2.0 ** validation.chosen_log2_gammas()
