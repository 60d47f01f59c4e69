"""The paper's two-stage PU learner and its authors' 2014 variant, each as one model for any table."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from credflow.flaws.auc import placements
from credflow.flaws.forest import at_most
from credflow.flaws.protocol import TEST_POSITIVES
from credflow.flaws.scaling import Scaler
from credflow.flaws.svm import SVMModel, fit_svm, svm_grid
from credflow.flaws.two_stage import (
    labelled_against,
    naive_bayes_log_odds,
    reliable_negatives,
    select_negatives,
)

# The paper's largest training sets.
_UNLABELLED_PER_POSITIVE = 20
_VALIDATION_FOLDS = 3
_VALIDATION_UNLABELLED_PER_POSITIVE = 5


@dataclass(frozen=True, eq=False)
class TwoStage:
    scaler: Scaler
    svm: SVMModel
    cost: float

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        return self.svm.decision_function(self.scaler.transform(X))


def _tune(
    P: np.ndarray,
    U: np.ndarray,
    strategy: int,
    gammas: Sequence[float],
    costs: Sequence[float],
    rng: np.random.Generator,
) -> tuple[float, float]:
    """The gamma and C with the best AUC on rows held out of both stages."""
    if min(len(P), len(U)) < 2 * _VALIDATION_FOLDS or len(gammas) * len(costs) == 1:
        return gammas[len(gammas) // 2], costs[len(costs) // 2]
    fold_of_p, fold_of_u = (rng.permutation(len(rows)) % _VALIDATION_FOLDS for rows in (P, U))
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
        if validated >= TEST_POSITIVES:  # As many as the paper validates on.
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
    """Naive Bayes picks reliable negatives; an RBF SVM then learns the positives against them."""
    U = at_most(U, _UNLABELLED_PER_POSITIVE * len(P), rng)
    scaler = Scaler.fit(np.concatenate([P, U]), is_count)
    P, U = scaler.transform(P), scaler.transform(U)
    gamma, cost = _tune(P, U, strategy, gammas, costs, rng)
    negatives = U[reliable_negatives(P, U, strategy, rng)]
    return TwoStage(scaler, fit_svm(*labelled_against(P, negatives), cost, gamma), cost)


def fit_two_stage_2014(
    P: np.ndarray, U: np.ndarray, is_count: np.ndarray, strategy: int, cost: float, rng: np.random.Generator
) -> TwoStage:
    """Naive Bayes learns from as many unlabelled rows as positives, and the SVM is linear."""
    U = at_most(U, _UNLABELLED_PER_POSITIVE * len(P), rng)
    scaler = Scaler.fit(np.concatenate([P, U]), is_count)
    P, U = scaler.transform(P), scaler.transform(U)
    log_odds = naive_bayes_log_odds(P, at_most(U, len(P), rng), rows=U)
    negatives = U[select_negatives(log_odds, len(P), strategy, rng)]
    return TwoStage(scaler, fit_svm(*labelled_against(P, negatives), cost), cost)
