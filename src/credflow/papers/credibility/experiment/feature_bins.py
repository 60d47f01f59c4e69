"""Counts the true statements in bins of each feature, for Figure 2.

A feature's mean over few posts is extreme by chance, and statements with few posts are more often false. So
statements are compared only within strata of their number of posts.
"""

from typing import NamedTuple

import numpy as np

from credflow.papers.credibility.experiment.feature_groups import DIRECTIONS, percentiles
from credflow.papers.credibility.published import LENGTH_LIMIT
from credflow.papers.credibility.task import Labelled

VALUE, PERCENTILE = "value", "percentile"
EDGES = {
    VALUE: np.array([0, 0.3, 0.6, 0.9, 1]),  # the top two bins are the paper's
    PERCENTILE: np.linspace(0, 1, 6),
}
AFFECT, LENGTH, SHORTER_LENGTH = "affect", "post length", f"post length up to {LENGTH_LIMIT}"
FEATURE_NAMES = {
    "post_affect": AFFECT,
    "post_length": LENGTH,
    "users": "distinct users",
    "share": "share of votes",
}
SHOWN = ("user_activity", "user_agreement", "users", "share")
PAPERS_FEATURES = (AFFECT, SHORTER_LENGTH)
MOST_OWN_FEATURES = 4


class Cells(NamedTuple):
    """The numbers of statements and of true statements, with a row for each stratum and a column for each bin."""

    statements: np.ndarray
    true: np.ndarray


Bins = dict[tuple[str, str], Cells]  # by feature and scale


def count_cells(values: np.ndarray, strata: np.ndarray, truth: np.ndarray, scale: str) -> Cells:
    """Bin the values as a share of the largest, as the paper does, or by their percentile within their stratum."""
    places = np.zeros(len(values))
    if scale == VALUE:
        places = values / max(values.max(), 1e-9)
    else:
        for stratum in np.unique(strata):
            places[strata == stratum] = percentiles(values[strata == stratum])
    cells = Cells(*np.zeros((2, strata.max(initial=0) + 1, len(EDGES[scale]) - 1), dtype=int))
    cell = strata, np.digitize(places, EDGES[scale][1:-1])
    np.add.at(cells.statements, cell, 1)
    np.add.at(cells.true, cell, truth)
    return cells


def count_by_feature(labelled: Labelled) -> Bins:
    """Bin the paper's two features on both scales, and the corpus's other main features by percentile."""
    graph, truth = labelled.graph, labelled.truth
    # Rounding makes means that are mathematically equal equal on every machine.
    features = graph.averaged_features().iloc[labelled.candidates].astype(float).round(6)
    strata = np.frexp(np.maximum(graph.posts[labelled.candidates], 1) - 1)[1]  # 1, 2, 3 to 4, 5 to 8, ...
    cells = {}
    for column in features.columns.intersection(["post_affect", "post_length"]).sort_values():
        name, values = FEATURE_NAMES[column], features[column].to_numpy()
        cells[name, VALUE] = count_cells(values, strata, truth, VALUE)
        kept = values <= values.max() * (LENGTH_LIMIT if name == LENGTH else 1)
        cells[SHORTER_LENGTH if name == LENGTH else name, PERCENTILE] = count_cells(
            values[kept], strata[kept], truth[kept], PERCENTILE
        )
    own = [f"post_{name}" for name in graph.post_features if name not in DIRECTIONS][:MOST_OWN_FEATURES]
    for column in (column for column in [*own, *SHOWN] if column in features):
        within = 0 * strata if column in graph.statement_features else strata
        name = FEATURE_NAMES.get(column, column.replace("_", " "))
        cells.setdefault(
            (name, PERCENTILE), count_cells(features[column].to_numpy(), within, truth, PERCENTILE)
        )
    return cells
