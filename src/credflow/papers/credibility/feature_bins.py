"""The measurement behind Figure 2."""

import numpy as np
import pandas as pd

from credflow.papers.credibility.feature_groups import percentiles
from credflow.papers.credibility.task import Labelled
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


def precision_by_feature(labelled: Labelled) -> pd.DataFrame:
    """The share of true statements in each bin of each feature's percentiles."""
    features = labelled.graph.averaged_features().iloc[labelled.candidates]
    rows = []
    for column, name in FEATURE_NAMES.items():
        if column in features:
            bins = np.digitize(percentiles(features[column].to_numpy()), BIN_EDGES[1:-1])
            for number in np.unique(bins):
                truth = labelled.truth[bins == number]
                rows.append((name, *BIN_EDGES[number : number + 2], len(truth), truth.sum()))
    table = pd.DataFrame(rows, columns=["feature", "bin_from", "bin_to", "statements", "true"])
    low, high = share_interval(table["true"], table["statements"])
    return table.assign(precision=table["true"] / table["statements"], low=low, high=high)
