"""The default PU learner: bagged randomised trees and a logistic regression, averaged in log-odds.

The trees find thresholds and interactions; the regression adds up many weak signs, which trees do badly with
a few dozen positives. Both read ranks, so no feature needs scaling or a logarithm.
"""

from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression

from credflow.kernels import trees

_KNOTS_PER_CLASS = 128
_UNLABELLED_PER_POSITIVE = 3
_MAX_POSITIVES_PER_TREE = 5000
_FEATURE_SHARE = 0.3
_REGRESSION_UNLABELLED_PER_POSITIVE = 30
# Over the root of the number of positives, this is the regression's C for one positive.
_REGRESSION_COST = 4.0


def at_most(rows: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """All the rows, or `count` of them at random."""
    return rows if len(rows) <= count else rows[rng.choice(len(rows), count, replace=False)]


@dataclass(frozen=True, eq=False)
class Ranks:
    """Maps each feature to its rank in [0, 1] in an even mixture of the two classes."""

    knots: list[tuple[np.ndarray, np.ndarray]]

    @classmethod
    def fit(cls, P: np.ndarray, U: np.ndarray) -> "Ranks":
        steps = np.linspace(0, 1, _KNOTS_PER_CLASS)
        quantiles = [np.sort(rows, axis=0)[(steps * (len(rows) - 1)).round().astype(int)] for rows in (P, U)]
        distinct = (np.unique(column, return_counts=True) for column in np.concatenate(quantiles).T)
        return cls([(values, (ties.cumsum() - ties / 2) / ties.sum()) for values, ties in distinct])

    def transform(self, X: np.ndarray) -> np.ndarray:
        return np.column_stack(
            [np.interp(column, *knots) for column, knots in zip(X.T, self.knots, strict=True)]
        )


def _as_bytes(ranks: np.ndarray) -> np.ndarray:
    # Constant columns fill the last vector register; a tree never cuts on them.
    padded = np.zeros((len(ranks), -(-ranks.shape[1] // 32) * 32), np.uint8)
    padded[:, : ranks.shape[1]] = ranks * 256
    return padded


@dataclass(frozen=True, eq=False)
class Ensemble:
    ranks: Ranks
    forest: list[np.ndarray]
    regression: LogisticRegression

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        """The log-odds of being positive rather than unlabelled, were the two equally common."""
        ranks = self.ranks.transform(X)
        rows, votes = _as_bytes(ranks), np.zeros(len(X))
        for tree in self.forest:
            trees.add_votes(tree, rows, votes)
        # One vote shared out by the bags' prior keeps unanimous odds finite.
        odds = (_UNLABELLED_PER_POSITIVE * votes + 1) / (len(self.forest) - votes + 1)
        return (np.log(odds) + self.regression.decision_function(ranks - 0.5)) / 2


def _grow_forest(ranks: np.ndarray, y: np.ndarray, size: int, rng: np.random.Generator) -> list[np.ndarray]:
    rows, positives, unlabelled = _as_bytes(ranks), np.flatnonzero(y), np.flatnonzero(y == 0)
    tries = max(round(_FEATURE_SHARE * ranks.shape[1]), 1)
    forest = []
    for seed in rng.integers(2**63, size=size).tolist():
        kept = at_most(positives, _MAX_POSITIVES_PER_TREE, rng)
        drawn = unlabelled[rng.integers(len(unlabelled), size=_UNLABELLED_PER_POSITIVE * len(kept))]
        forest.append(trees.grow_tree(rows, y, np.concatenate([kept, drawn]), tries, seed).copy())
    return forest


def fit_ensemble(P: np.ndarray, U: np.ndarray, n_estimators: int, rng: np.random.Generator) -> Ensemble:
    """Each tree sees the positives and a fresh small sample of the unlabelled rows (Mordelet and Vert's
    bagging), so a positive hidden among those misleads few trees."""
    transform = Ranks.fit(P, U)
    ranks = transform.transform(np.concatenate([P, U]))
    y = (np.arange(len(ranks)) < len(P)).astype(np.uint8)
    forest = _grow_forest(ranks, y, n_estimators, rng)
    others = at_most(np.flatnonzero(y == 0), _REGRESSION_UNLABELLED_PER_POSITIVE * len(P), rng)
    rows = np.concatenate([np.arange(len(P)), others])
    weights = {1: 1.0, 0: len(P) / len(others)}
    regression = LogisticRegression(C=_REGRESSION_COST / len(P) ** 0.5, class_weight=weights, max_iter=1000)
    return Ensemble(transform, forest, regression.fit(ranks[rows] - 0.5, y[rows]))
