"""Turn the features of posts, users and statements into columns with a row for each statement."""

import numpy as np
from scipy import sparse
from scipy.special import expit

from credflow.claims.features import unit_features
from credflow.claims.graph import ClaimGraph
from credflow.claims.ranking.corroboration import standardised
from credflow.learning.logistic import Linear, fit_weights
from credflow.learning.regression import times

MOST_TEACHERS = 20_000
RAREST_CATEGORY = 3  # A category with fewer statements than this would only be overfitted.


def numeric_columns(graph: ClaimGraph) -> np.ndarray:
    """Return the numeric features as standard scores. A mean over n supporters is first scaled by sqrt(n)."""
    of_users = unit_features(dict(graph.given_for_users.numbers), graph.user_count)
    of_statements = unit_features(dict(graph.given_for_statements.numbers), len(graph.statements))
    sources = [
        (graph.post_features, graph.per_statement),
        (of_users, graph.over_voters),
        (of_statements, None),
    ]
    columns = np.empty((len(graph.statements), sum(table.shape[1] for table, _ in sources)), np.float32, "F")
    supported, root = graph.supporters > 0, np.sqrt(graph.supporters)
    features = ((column.to_numpy(), average) for table, average in sources for _, column in table.items())
    for number, (values, average) in enumerate(features):
        if average is not None:
            values = average(values)
            values = (values - values[supported].sum() / max(supported.sum(), 1)) * root
        columns[:, number] = standardised(values)
    return columns


def category_columns(graph: ClaimGraph) -> list[sparse.csr_array]:
    """Return a matrix for each categorical feature, with a column for each category."""
    everything, root = np.arange(len(graph.statements)), np.sqrt(graph.supporters)
    sources = [
        (graph.post_categories, graph.statement, graph.post, root / np.maximum(graph.posts, 1)),
        (graph.given_for_users.categories, graph.voted, graph.voter, root / np.maximum(graph.supporters, 1)),
        (graph.given_for_statements.categories, everything, everything, np.ones(len(everything))),
    ]
    columns = []
    for categories, statement, owner, weight in sources:
        for codes in categories.values():
            cells = (weight.astype(np.float32)[statement], (statement, codes[owner] + 1))
            matrix = sparse.csr_array(cells, shape=(len(everything), codes.max() + 2))
            common = np.bincount(matrix.indices, minlength=matrix.shape[1]) >= RAREST_CATEGORY
            if common.sum() > 1:
                columns.append(matrix[:, common])
    return columns


def taught_by_agreement(
    numbers: np.ndarray,
    categories: list[sparse.csr_array],
    prior: np.ndarray,
    teachers: np.ndarray,
    steps: int,
) -> np.ndarray:
    """Return what the features add to the log-odds `prior`, fitted on the statements at `teachers`.

    Each step of EM regresses the current probabilities on the features alone, so no labels are needed.
    """
    teachers = teachers[:: len(teachers) // MOST_TEACHERS + 1]
    parts = [np.ones((len(teachers), 1)), *(part[teachers] for part in (numbers, *categories))]
    model = Linear(sparse.hstack([sparse.csr_array(part, dtype=np.float64) for part in parts], format="csr"))
    weights, added = np.zeros(model.rows.shape[1]), np.zeros(len(teachers))
    for _ in range(steps):
        weights = fit_weights(model, expit(prior[teachers] + added), np.ones(len(weights)), weights)
        added = model.scores(weights)
        added -= added.mean()
    by_part = np.split(weights, np.cumsum([part.shape[1] for part in parts])[:-1])[1:]
    total = np.sum(
        [times(part, own) for part, own in zip((numbers, *categories), by_part, strict=True)], axis=0
    )
    return total - total[teachers].mean()
