"""The paper's two-stage PU learner and its authors' 2014 variant, each as one model for any table."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.preprocessing import MinMaxScaler

from credflow.flaws.metrics import placements
from credflow.flaws.protocol import TEST_POSITIVES
from credflow.flaws.pu.first_stage import (
    labelled_against,
    log_counts,
    naive_bayes_log_odds,
    reliable_negatives,
    select_negatives,
)
from credflow.flaws.sampling import at_most, deal_folds
from credflow.flaws.svm import SVMModel, fit_svm, svm_grid

# The paper's largest training sets have this many unlabelled rows for each positive.
_UNLABELLED_PER_POSITIVE = 20
_VALIDATION_FOLDS = 3
_VALIDATION_UNLABELLED_PER_POSITIVE = 5


@dataclass(frozen=True, eq=False)
class TwoStage:
    is_count: np.ndarray
    scaler: MinMaxScaler
    svm: SVMModel

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        return self.svm.decision_function(self.scaler.transform(log_counts(X, self.is_count)))


def _scale(
    P: np.ndarray, U: np.ndarray, is_count: np.ndarray, rng: np.random.Generator
) -> tuple[MinMaxScaler, np.ndarray, np.ndarray]:
    """Subsample `U` and fit the scaling: log1p of the counts, then min-max. Return it and the scaled rows."""
    U = at_most(U, _UNLABELLED_PER_POSITIVE * len(P), rng)
    # The caller's global choice of data frames as output must not reach the kernels.
    scaler = MinMaxScaler().set_output(transform="default")
    scaled = scaler.fit_transform(log_counts(np.concatenate([P, U]), is_count))
    return scaler, scaled[: len(P)], scaled[len(P) :]


def _tune(
    P: np.ndarray,
    U: np.ndarray,
    strategy: int,
    gammas: Sequence[float],
    costs: Sequence[float],
    rng: np.random.Generator,
) -> tuple[float, float]:
    """Return the gamma and C that have the best AUC on rows held out of both stages."""
    if min(len(P), len(U)) < 2 * _VALIDATION_FOLDS or len(gammas) * len(costs) == 1:
        return gammas[len(gammas) // 2], costs[len(costs) // 2]
    rows = np.arange(len(P) + len(U))
    fold_of_p, fold_of_u = np.split(deal_folds(rows < len(P), rows, _VALIDATION_FOLDS, rng), [len(P)])
    wins, validated = np.zeros((len(gammas), len(costs))), 0
    for fold in range(_VALIDATION_FOLDS):
        train_p, train_u, held_p = P[fold_of_p != fold], U[fold_of_u != fold], P[fold_of_p == fold]
        held_u = at_most(U[fold_of_u == fold], _VALIDATION_UNLABELLED_PER_POSITIVE * len(held_p), rng)
        negatives = train_u[reliable_negatives(train_p, train_u, strategy, rng)]
        decisions = svm_grid(
            *labelled_against(train_p, negatives), np.concatenate([held_p, held_u]), gammas, costs
        )
        is_positive = np.arange(decisions.shape[-1]) < len(held_p)
        for cell in np.ndindex(wins.shape):
            wins[cell] += placements(is_positive, decisions[cell])[is_positive].sum()
        validated += len(held_p)
        if validated >= TEST_POSITIVES:  # The paper validates on no more positives than this.
            break
    row, column = divmod(int(wins.argmax()), len(costs))
    return gammas[row], costs[column]


def fit_two_stage(
    P: np.ndarray,
    U: np.ndarray,
    is_count: np.ndarray,
    strategy: int,
    gammas: Sequence[float],
    costs: Sequence[float],
    rng: np.random.Generator,
) -> TwoStage:
    """Pick reliable negatives by Naive Bayes, then train an RBF SVM on the positives against them."""
    scaler, P, U = _scale(P, U, is_count, rng)
    gamma, cost = _tune(P, U, strategy, gammas, costs, rng)
    negatives = U[reliable_negatives(P, U, strategy, rng)]
    return TwoStage(is_count, scaler, fit_svm(*labelled_against(P, negatives), cost, gamma))


def fit_two_stage_2014(
    P: np.ndarray, U: np.ndarray, is_count: np.ndarray, strategy: int, cost: float, rng: np.random.Generator
) -> TwoStage:
    """Fit the variant in which Naive Bayes sees as many unlabelled rows as positives, and the SVM is linear."""
    scaler, P, U = _scale(P, U, is_count, rng)
    log_odds = naive_bayes_log_odds(P, at_most(U, len(P), rng), rows=U)
    negatives = U[select_negatives(log_odds, len(P), strategy, rng)]
    return TwoStage(is_count, scaler, fit_svm(*labelled_against(P, negatives), cost))
