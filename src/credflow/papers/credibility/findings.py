"""Measurements on a labelled corpus that need no search: Figure 2, and the paper's method as printed."""

import numpy as np
import pandas as pd

from credflow.claims.factor_graph import FactorGraph
from credflow.claims.feature_groups import percentiles
from credflow.papers.credibility.trials import Bench, importance_of
from credflow.papers.intervals import share_interval

BIN_EDGES = np.array([0, 0.1, 0.3, 0.6, 0.9, 1])  # the top two bins are the paper's
FEATURE_NAMES = {
    "post_affect": "affect",
    "post_length": "post length",
    "user_activity": "user activity",
    "user_agreement": "user agreement",
    "users": "distinct users",
    "share": "share of votes",
}


def precision_by_feature(bench: Bench) -> pd.DataFrame:
    """The share of true statements in each bin of each feature's percentiles."""
    features = bench.graph.averaged_features().iloc[bench.candidates]
    rows = []
    for column, name in FEATURE_NAMES.items():
        if column in features:
            bins = np.digitize(percentiles(features[column].to_numpy()), BIN_EDGES[1:-1])
            for number in np.unique(bins):
                truth = bench.truth[bins == number]
                rows.append((name, *BIN_EDGES[number : number + 2], len(truth), truth.sum()))
    table = pd.DataFrame(rows, columns=["feature", "bin_from", "bin_to", "statements", "true"])
    low, high = share_interval(table["true"], table["statements"])
    return table.assign(precision=table["true"] / table["statements"], low=low, high=high)


def as_printed(bench: Bench, consistency: str, sample_size: int, seed: int) -> dict[str, float]:
    """What the printed model returns at its strictest, and what the printed estimator says of all statements."""
    model = FactorGraph(bench.graph, consistency)
    # Penalty 1 turns the field 1 - lack into the feature itself: Eq. 1 and 2 at weight 1. Statements have none.
    rewards = np.ones((1, len(model.groups)))
    scale = np.array([1, 1, 0], dtype=np.float32)
    marginals = model.marginals(rewards, strength=1.0, burn_in=4, sweeps=100, seed=seed, scale=scale)
    most_important = np.argsort(-importance_of(bench), kind="stable")[:sample_size]
    return {
        "statements": len(marginals),
        "literal_returned": int((marginals > 0.5).sum()),
        "importance_sample": len(most_important),
        "importance_true": int(bench.oracle()(most_important).sum()),
        "true_share": float(bench.truth.mean()),
    }
