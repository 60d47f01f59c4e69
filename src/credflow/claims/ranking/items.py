"""A learned ranking as the items of an audit."""

from functools import partial

import numpy as np

from credflow.certification.items import Items
from credflow.certification.oracle import UNLABELLED
from credflow.claims.graph import ClaimGraph
from credflow.claims.ranking.rivalry import rivals_exclude, users_choose_one


def statement_items(
    graph: ClaimGraph,
    priority: np.ndarray,
    chances: np.ndarray,
    exclusive: bool = False,
    rows: np.ndarray | slice = slice(None),
) -> Items:
    """The graph's statements, or its `rows` alone."""
    chooses_one = users_choose_one(graph)
    shown = partial(_rivals_exclude, graph, chooses_one, rows) if graph.has_subjects else None
    return Items(
        priority,
        subject=graph.subject[rows],
        exclusive=exclusive,
        rivals_exclude=shown,
        chances=chances,
        # Where a subject has one answer, agreement fixes the level of the chances. On a forum nothing does.
        calibrated=chooses_one,
    )


def _rivals_exclude(
    graph: ClaimGraph, chooses_one: bool, rows: np.ndarray | slice, labels: np.ndarray
) -> bool:
    every = np.full(len(graph.statements), UNLABELLED, dtype=np.int8)
    every[rows] = labels
    return rivals_exclude(graph, every, chooses_one)
