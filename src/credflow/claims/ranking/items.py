"""Describe ranked statements as the items of an audit."""

from functools import partial

import numpy as np

from credflow.certification.items import Items
from credflow.certification.oracle import UNLABELLED
from credflow.claims.graph import ClaimGraph
from credflow.claims.ranking.rivalry import rivals_exclude, users_choose_one


def statement_items(
    graph: ClaimGraph,
    priority: np.ndarray,
    scores: np.ndarray,
    exclusive: bool = False,
    rows: np.ndarray | slice = slice(None),
) -> Items:
    """Return the graph's statements, or only those at `rows`.

    Where a subject has one answer, agreement calibrates the scores, so the audit may read them as probabilities.
    On a forum nothing does, and the audit and its forecasts get only their order.
    """
    chooses_one = users_choose_one(graph)
    shown = partial(_rivals_exclude, graph, chooses_one, rows) if graph.has_subjects else None
    return Items(
        priority,
        subject=graph.subject[rows],
        exclusive=exclusive,
        rivals_exclude=shown,
        chances=scores if chooses_one else None,
        calibrated=chooses_one,
    )


def _rivals_exclude(
    graph: ClaimGraph, chooses_one: bool, rows: np.ndarray | slice, labels: np.ndarray
) -> bool:
    every = np.full(len(graph.statements), UNLABELLED, dtype=np.int8)
    every[rows] = labels
    return rivals_exclude(graph, every, chooses_one)
