"""The paper's model as printed, without our repairs."""

import numpy as np

from credflow.papers.credibility.factor_graph import FactorGraph


def returned_as_printed(factor_graph: FactorGraph, seed: int) -> np.ndarray:
    """By statement: whether the printed model returns it with every weight at 1."""
    # With penalty 1 a node's log-odds are its feature: Eq. 1 and 2 at weight 1. Statements have no factor there.
    penalty = np.ones((1, len(factor_graph.groups)))
    scale = np.array([1, 1, 0], dtype=np.float32)
    return (
        factor_graph.marginals(penalty, strength=1.0, burn_in=4, sweeps=100, seed=seed, scale=scale)[:, 0]
        > 0.5
    )
