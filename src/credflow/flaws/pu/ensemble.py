"""PUClassifier's default learner: bagged randomised trees and a logistic regression, averaged in log-odds.

The trees find thresholds and interactions; the regression adds up many weak signs, which trees do badly with
a few dozen positives. Both take the features' quantile ranks as input.
"""

from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression

from credflow.flaws.pu.forest import Forest, as_bytes
from credflow.flaws.pu.ranks import Ranks
from credflow.flaws.sampling import at_most

_REGRESSION_UNLABELLED_PER_POSITIVE = 30
_BLOCK_ROWS = 1 << 14


@dataclass(frozen=True, eq=False)
class Ensemble:
    ranks: Ranks
    forest: Forest
    regression: LogisticRegression

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        """Return the log-odds that each row is positive rather than unlabelled, at a balanced prior."""
        return np.concatenate([self._score(X[at : at + _BLOCK_ROWS]) for at in range(0, len(X), _BLOCK_ROWS)])

    def _score(self, X: np.ndarray) -> np.ndarray:
        ranks = self.ranks.transform(X)
        return (self.forest.explain(as_bytes(ranks))[0] + self.regression.decision_function(ranks - 0.5)) / 2


def fit_ensemble(P: np.ndarray, U: np.ndarray, n_estimators: int, rng: np.random.Generator) -> Ensemble:
    transform = Ranks.fit(P, U)
    ranks = transform.transform(np.concatenate([P, U]))
    positives, unlabelled = np.split(np.arange(len(ranks)), [len(P)])
    forest = Forest.grow(as_bytes(ranks), positives, unlabelled, rng, size=n_estimators)
    others = at_most(unlabelled, _REGRESSION_UNLABELLED_PER_POSITIVE * len(P), rng)
    rows = np.concatenate([positives, others])
    # Both classes have the same total weight, and C = 4 / sqrt(n_positives). Scaling the weights by C is the
    # same as setting it, and works in all versions of scikit-learn, which has renamed that parameter.
    cost = 4 / len(P) ** 0.5
    regression = LogisticRegression(class_weight={1: cost, 0: cost * len(P) / len(others)}, max_iter=1000)
    return Ensemble(transform, forest, regression.fit(ranks[rows] - 0.5, (rows < len(P)).astype(int)))
