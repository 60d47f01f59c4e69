"""Features pooled into the few groups that the parameter search can afford."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from credflow.claims.graph import ClaimGraph, group_mean
from credflow.kernels.gibbs import POSTS, STATEMENTS, USERS

# The direction of a feature is +1 if higher values suggest credibility. Directions were fixed without labels,
# and those of affect and length follow the paper's Figure 2.
DIRECTIONS = {
    **dict.fromkeys(["activity", "agreement", "posts", "replies", "thanks", "membership"], 1),
    **dict.fromkeys(["affect", "length", "strong_modals", "inferential", "determiners", "first_person"], 1),
    **dict.fromkeys(["questions", "weak_modals", "conditionals", "negation", "question_words"], -1),
    **dict.fromkeys(["contrasting", "following", "second_person", "third_person"], -1),
}


@dataclass(frozen=True)
class FeatureGroup:
    name: str
    kind: int
    deficit: np.ndarray  # one minus the percentile of the pooled feature, for each node of that kind


def percentiles(values: np.ndarray) -> np.ndarray:
    """Return the mid-rank of each value, scaled to lie between 0 and 1."""
    _, place, ties = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(ties) - ties / 2)[place] / len(values)


def _pooled(features: pd.DataFrame, support: np.ndarray) -> np.ndarray:
    """Sum the standardised features. One without a known direction takes the sign of its correlation with support."""
    total = np.zeros(len(features))
    for name, column in features.items():
        standard = ((column - column.mean()) / column.std()).to_numpy(np.float64)
        total += standard * DIRECTIONS.get(str(name), 1 if (standard * support).sum() >= 0 else -1)
    return total


def feature_groups(graph: ClaimGraph) -> list[FeatureGroup]:
    """Return those of four groups that vary: users, posts, support, and share of the subject's votes."""
    support = graph.statement_features.filter(["users", "posts"]).sum(axis=1).to_numpy(np.float64)
    mention_support = (support - support.mean())[graph.statement]
    pooled = [
        ("users", USERS, _pooled(graph.user_features, group_mean(graph.user, mention_support))),
        ("posts", POSTS, _pooled(graph.post_features, group_mean(graph.post, mention_support))),
        ("support", STATEMENTS, support),
        ("share", STATEMENTS, graph.statement_features.filter(["share"]).sum(axis=1).to_numpy(np.float64)),
    ]
    return [
        FeatureGroup(name, kind, (1 - percentiles(values)).astype(np.float32))
        for name, kind, values in pooled
        if np.ptp(values) > 0
    ]
