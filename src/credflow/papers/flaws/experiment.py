"""The fits on one training set U_i.j, for every flaw: the grid on validation articles, and the test."""

import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from credflow.articles.schema import FLAWS
from credflow.flaws.protocol import LINEAR_COST, LOG2_COSTS, LOG2_GAMMAS, RBF_COST
from credflow.flaws.scaling import Scaler
from credflow.flaws.svm import IterationCapWarning, linear_decisions, rbf_decisions, svm_grid
from credflow.flaws.two_stage import (
    NoReliableNegativesError,
    labelled_against,
    naive_bayes_log_odds,
    select_negatives,
)
from credflow.papers.flaws.design import MODELS, TRAINING_SETS
from credflow.papers.flaws.results import CAPPED, NO_NEGATIVES, SetScores, SetValidation
from credflow.papers.flaws.splits import Fold, HeldOut, Splits

_linear = partial(linear_decisions, cost=LINEAR_COST)
_grid = partial(svm_grid, gammas=np.exp2(LOG2_GAMMAS), costs=np.exp2(LOG2_COSTS))


@dataclass
class _FirstStage:
    """One fold's scaled rows and Naive Bayes scores, ready for any strategy and SVM."""

    positives: np.ndarray
    unlabelled: np.ndarray
    held_out: np.ndarray
    log_odds: np.ndarray
    entropy: list[int]

    @classmethod
    def run(cls, splits: Splits, fold: Fold, training_set: str, held_out: HeldOut) -> "_FirstStage":
        training = splits.features[np.concatenate([fold.positives, fold.unlabelled(training_set)])]
        scaler = Scaler.fit(training)
        P, U = np.split(scaler.transform(training), [len(fold.positives)])
        entropy = [splits.seed, list(FLAWS).index(fold.flaw), fold.number, *TRAINING_SETS[training_set]]
        return cls(
            P, U, scaler.transform(splits.features[held_out.rows]), naive_bayes_log_odds(P, U), entropy
        )

    def decisions(self, strategy: int, svm: Callable[..., np.ndarray], incidents: Counter[str]) -> np.ndarray:
        """`svm(X, y, held_out)` against the strategy's negatives. With none, every article is flagged."""
        rng = np.random.default_rng(self.entropy)
        try:
            negatives = self.unlabelled[select_negatives(self.log_odds, len(self.positives), strategy, rng)]
        except NoReliableNegativesError:
            incidents[NO_NEGATIVES] += 1
            return np.ones(len(self.held_out))
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", IterationCapWarning)
            values = svm(*labelled_against(self.positives, negatives), self.held_out)
        for warning in caught:
            incidents[CAPPED] += warning.category is IterationCapWarning
            warnings.warn(warning.message, stacklevel=1)
        return values


def _rates(decisions: np.ndarray, held_out: HeldOut) -> np.ndarray:
    """Recall and the share of untagged articles flagged, along a new last axis."""
    parts = np.split(decisions > 0, [len(held_out.tagged)], axis=-1)
    return np.stack([part.mean(axis=-1) for part in parts], axis=-1)


def validate_on_set(splits: Splits, training_set: str, tuned_strategies: Sequence[int]) -> SetValidation:
    """Every RBF cell and the linear SVM on the validation articles, averaged over the strategies."""
    rbf = np.zeros((len(splits.folds), len(LOG2_GAMMAS), len(LOG2_COSTS), 2))
    linear = np.zeros((len(splits.folds), 2))
    incidents: Counter[str] = Counter()
    for place, fold in enumerate(splits.folds):
        stage = _FirstStage.run(splits, fold, training_set, fold.validation)
        for strategy in tuned_strategies:
            rbf[place] += _rates(stage.decisions(strategy, _grid, incidents), fold.validation)
            linear[place] += _rates(stage.decisions(strategy, _linear, incidents), fold.validation)
    return SetValidation(rbf / len(tuned_strategies), linear / len(tuned_strategies), incidents)


def score_on_set(splits: Splits, training_set: str, chosen_gammas: Sequence[float]) -> SetScores:
    """Every model's decision values on the test articles, given a gamma for each fold."""
    decisions = []
    incidents: Counter[str] = Counter()
    for fold, gamma in zip(splits.folds, chosen_gammas, strict=True):
        stage = _FirstStage.run(splits, fold, training_set, fold.test)
        svms = {"rbf": partial(rbf_decisions, gamma=gamma, cost=RBF_COST), "linear": _linear}
        decisions.append(np.array([stage.decisions(s, svms[kernel], incidents) for kernel, s in MODELS]))
    return SetScores(decisions, incidents)


def compile_solver() -> None:
    """Run every kernel once, so that parallel jobs find them in Numba's cache."""
    X = np.random.default_rng(0).random((1000, 30))
    y = np.resize([1.0, -1.0], len(X))
    svm_grid(X, y, X, [2.0**-7, 2.0**-5], [RBF_COST])
