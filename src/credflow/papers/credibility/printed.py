"""The paper's model as printed, without our repairs."""

import numpy as np

from credflow.papers.credibility.factor_graph import FactorGraph
from credflow.papers.credibility.task import Task


def returned_as_printed(task: Task, consistency: str, seed: int) -> np.ndarray:
    """By statement: whether the printed model returns it with every weight at 1."""
    model = FactorGraph(task.graph, consistency)
    # With penalty 1 a node's log-odds are its feature: Eq. 1 and 2 at weight 1. Statements have no factor there.
    penalty = np.ones((1, len(model.groups)))
    scale = np.array([1, 1, 0], dtype=np.float32)
    return model.marginals(penalty, strength=1.0, burn_in=4, sweeps=100, seed=seed, scale=scale)[:, 0] > 0.5
