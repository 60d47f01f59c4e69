"""The paper's method as printed, without our repairs."""

import numpy as np

from credflow.papers.credibility.factor_graph import FactorGraph
from credflow.papers.credibility.task import Labelled, Task


def run_as_printed(
    labelled: Labelled, task: Task, consistency: str, sample_size: int, seed: int
) -> dict[str, float]:
    """What the printed model returns at its strictest, and what the printed estimator says of all statements."""
    model = FactorGraph(task.graph, consistency)
    # With penalty 1 a node's log-odds are its feature: Eq. 1 and 2 at weight 1. Statements have no factor there.
    penalty = np.ones((1, len(model.groups)))
    scale = np.array([1, 1, 0], dtype=np.float32)
    marginals = model.marginals(penalty, strength=1.0, burn_in=4, sweeps=100, seed=seed, scale=scale)
    most_important = np.argsort(-task.importance, kind="stable")[:sample_size]
    return {
        "share_returned": float((marginals > 0.5).mean()),
        "importance_estimate": float(task.oracle()(most_important).mean()),
        "true_share": float(labelled.truth.mean()),
    }
