"""The paper's baseline: a linear classifier trained by MIRA."""

from collections.abc import Iterator

import numpy as np

from credflow.papers.credibility.estimator import Searcher
from credflow.papers.credibility.methods import MIRA
from credflow.papers.credibility.task import Selection, Task

EPOCHS = 5
AGGRESSIVENESS = 1.0


def with_intercept(features: np.ndarray) -> np.ndarray:
    """Standardised features and a column of ones."""
    standard = (features - features.mean(axis=0)) / np.maximum(features.std(axis=0), 1e-9)
    return np.column_stack([standard, np.ones(len(features))])


def train_mira(features: np.ndarray, labels: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Averaged passive-aggressive (PA-I) weights. The last weights alone would follow the last example."""
    weights, total = np.zeros(features.shape[1]), np.zeros(features.shape[1])
    signed = features * np.where(labels, 1.0, -1.0)[:, None]
    for _ in range(EPOCHS):
        for row in signed[rng.permutation(len(signed))]:
            loss = 1 - row @ weights
            if loss > 0:
                weights += min(AGGRESSIVENESS, loss / (row @ row)) * row
            total += weights
    return total / max(EPOCHS * len(signed), 1)


def select(task: Task, searcher: Searcher, draws: int, mira_labels: int, seed: int) -> Iterator[Selection]:
    features = with_intercept(task.graph.averaged_features().to_numpy(np.float64))
    for draw in range(draws):
        rng, oracle = np.random.default_rng([seed, draw, 1]), task.oracle()
        training = rng.permutation(len(task.candidates))[:mira_labels]
        weights = train_mira(features[task.candidates[training]], oracle(training), rng)
        yield from searcher.over_scores(MIRA, draw, features @ weights, rng, trained_with=oracle)
