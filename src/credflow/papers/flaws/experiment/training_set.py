"""Run both stages, Naive Bayes and then an SVM, on one training set U_i.j of one fold."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from credflow.flaws.protocol import LINEAR_COST, RBF_COST
from credflow.flaws.pu.first_stage import labelled_against, naive_bayes_log_odds, select_negatives
from credflow.flaws.svm import linear_decisions, svm_grid
from credflow.papers.flaws.experiment.design import TRAINING_SETS
from credflow.papers.flaws.experiment.splits import Fold, Splits


class TrainingSet:
    """Holds the scaled rows and their Naive Bayes scores, which all strategies and SVMs share."""

    def __init__(self, splits: Splits, fold: Fold, name: str, held_out: np.ndarray) -> None:
        """The SVMs will score the rows `held_out`."""
        training = splits.features[np.concatenate([fold.positives, fold.unlabelled(name)])]
        scaler = (MinMaxScaler() if splits.scaling.endswith("minmax") else StandardScaler()).fit(training)
        self._positives, self._unlabelled = np.split(scaler.transform(training), [len(fold.positives)])
        self._held_out = scaler.transform(splits.features[held_out])
        self._log_odds = naive_bayes_log_odds(self._positives, self._unlabelled)
        self.has_negatives = bool((self._log_odds <= 0).any())
        self._entropy = [*fold.entropy, *TRAINING_SETS[name]]

    def rbf(self, strategy: int, gammas: Sequence[float], costs: Sequence[float]) -> np.ndarray:
        """Return decision values with the axes gamma, C and article."""
        shape = (len(gammas), len(costs))
        return self._decisions(strategy, partial(svm_grid, gammas=gammas, costs=costs), shape)

    def linear(self, strategy: int) -> np.ndarray:
        return self._decisions(strategy, partial(linear_decisions, cost=LINEAR_COST), ())

    def _decisions(self, strategy: int, svm: Callable[..., np.ndarray], shape: tuple[int, ...]) -> np.ndarray:
        """Call `svm(X, y, held_out)` with the strategy's negatives. If there are none, every article is flagged."""
        if not self.has_negatives:
            return np.ones((*shape, len(self._held_out)))
        rng = np.random.default_rng(self._entropy)
        negatives = select_negatives(self._log_odds, len(self._positives), strategy, rng)
        return svm(*labelled_against(self._positives, self._unlabelled[negatives]), self._held_out)


def compile_solver() -> None:
    """Run every kernel once, so that parallel jobs find them in Numba's cache."""
    X = np.random.default_rng(0).random((1000, 30))
    y = np.resize([1.0, -1.0], len(X))
    svm_grid(X, y, X, [2.0**-7, 2.0**-5], [RBF_COST])
    linear_decisions(X, y, X, LINEAR_COST)
