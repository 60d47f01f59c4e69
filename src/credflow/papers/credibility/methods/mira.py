"""The paper's baseline, a linear classifier trained by MIRA, without and with vote counts as features."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from credflow.claims.graph import ClaimGraph
from credflow.papers.credibility.experiment.estimator import Searcher
from credflow.papers.credibility.methods import MIRA, MIRA_WITH_VOTES
from credflow.papers.credibility.task import Selection, Task

EPOCHS = 5
AGGRESSIVENESS = 1.0
PRIOR_POSTS = 2  # the weight of the overall mean, in posts, when a statement's mean is shrunk towards it


def with_intercept(features: np.ndarray) -> np.ndarray:
    """Standardise the features and append a column of ones."""
    standard = (features - features.mean(axis=0)) / np.maximum(features.std(axis=0), 1e-9)
    return np.column_stack([standard, np.ones(len(features))])


def baseline_features(graph: ClaimGraph) -> dict[str, np.ndarray]:
    """Return each baseline's features: the user and post features of section 3, averaged per statement.

    The baseline with votes also gets the factor graph's statement features. Its averages are shrunk towards the
    overall mean, since an average over few posts is extreme by chance.
    """
    support = graph.statement_features
    means = graph.averaged_features().drop(columns=support.columns).to_numpy(np.float64)
    shrunk = (means - means.mean(axis=0)) * (graph.posts / (graph.posts + PRIOR_POSTS))[:, None]
    return {MIRA: with_intercept(means), MIRA_WITH_VOTES: with_intercept(np.column_stack([support, shrunk]))}


def train_mira(features: np.ndarray, labels: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Train by passive-aggressive updates (PA-I), and return the mean of the weights over all updates."""
    weights, total = np.zeros(features.shape[1]), np.zeros(features.shape[1])
    signed = features * np.where(labels, 1.0, -1.0)[:, None]
    norms = (signed * signed).sum(axis=1)
    for _ in range(EPOCHS):
        for row in rng.permutation(len(signed)):
            loss = 1 - (signed[row] * weights).sum()
            if loss > 0:
                weights += min(AGGRESSIVENESS, loss / norms[row]) * signed[row]
            total += weights
    return total / max(EPOCHS * len(signed), 1)


def linear_scores(features: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return `features @ weights` without BLAS, whose rounding can give equal rows different scores."""
    scores = np.zeros(len(features))
    for column, weight in zip(features.T, weights, strict=True):
        scores += weight * column
    return scores


def select(task: Task, searcher: Searcher, draws: int, seed: int, *, mira_labels: int) -> Iterator[Selection]:
    # Where a budget is under twice `mira_labels`, the classifier trains on half of the budget.
    trainings = [(mira_labels, searcher)] + [
        (budget // 2, replace(searcher, thresholds=[], budgets=[budget]))
        for budget in searcher.budgets
        if budget < 2 * min(mira_labels, len(task.candidates))
    ]
    for method, features in baseline_features(task.graph).items():
        features = np.asfortranarray(features)
        for draw in range(draws):
            for count, its_searcher in trainings:
                rng, oracle = np.random.default_rng([seed, draw, 1]), task.oracle()
                training = rng.choice(len(task.candidates), min(count, len(task.candidates)), replace=False)
                weights = train_mira(features[task.candidates[training]], oracle(training), rng)
                yield from its_searcher.over_scores(
                    method, draw, linear_scores(features, weights), rng, oracle
                )
