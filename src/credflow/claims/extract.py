"""Learn a ranking of statements and certify it, from one budget of labels."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from credflow.certification.audit import audit, check_settings
from credflow.certification.certificate import Certificate, Certified, PrecisionCurve
from credflow.certification.oracle import CountedOracle
from credflow.claims.graph import build_graph
from credflow.claims.ranking.learner import ROUNDS, learn_ranking
from credflow.errors import InputError

MOST_BATCHES = 10


def audit_ranking(
    priority: np.ndarray, oracle: CountedOracle, precision: float, confidence: float, seed: int
) -> Certified:
    """Certify a learned ranking with the labels and batches that learning left."""
    return audit(priority, oracle, precision, confidence, seed, MOST_BATCHES - ROUNDS)


@dataclass(frozen=True)
class Extracted:
    selected: list[Any]  # statement ids
    verified: list[Any]  # those of them that were labelled true
    scores: pd.Series  # by statement: the learned chance that it is true
    trust: pd.Series  # by user: the share of their statements expected to be true
    certificate: Certificate
    curve: PrecisionCurve

    @property
    def labels_used(self) -> int:
        return self.certificate.labels_used


def _by_position(known: Mapping[Any, Any], statements: pd.Index) -> dict[int, Any]:
    labels = dict(known.items())
    positions = statements.get_indexer(pd.Index(list(labels), dtype=object, tupleize_cols=False))
    if len(labels) and (positions < 0).all():
        raise InputError("no statement in the known labels occurs in the mentions; are the ids of one type?")
    return {int(at): label for at, label in zip(positions, labels.values(), strict=True) if at >= 0}


def extract(
    mentions: pd.DataFrame,
    oracle: Callable[[list[Any]], Any],
    precision: float = 0.9,
    confidence: float = 0.9,
    budget: int = 1000,
    seed: int = 0,
    users: pd.DataFrame | None = None,
    posts: pd.DataFrame | None = None,
    known: Mapping[Any, Any] | None = None,
    statements: pd.DataFrame | None = None,
) -> Extracted:
    """Select statements so that, with probability `confidence`, at least `precision` of them are true.

    Args:
        mentions: a column `statement`, and optionally `user`, `post`, `text`, `subject` (statements on one
            subject may be rivals), `value` (a statement's answer for its subject) and `stance`.
        oracle: takes a list of statement ids and returns their labels; None ("can't tell") counts as
            false. It is called at most ten times and never asked about a statement twice.
        precision: the share of true statements to guarantee.
        confidence: the least probability, over the random draws, that the guarantee holds.
        budget: the most labels to ask for, learning and audit together.
        seed: fixes the draws. Trying seeds until the result pleases voids the promise.
        users: a `user` column and numeric or categorical features.
        posts: a `post` column and numeric or categorical features.
        known: labels in hand, by statement id. They cost nothing, teach the ranking and count as verified.
        statements: a `statement` column and numeric or categorical features.
    """
    check_settings(precision, confidence, seed)
    graph = build_graph(mentions, users, posts, statements)
    ids = graph.statements
    in_hand = None if known is None else _by_position(known, ids)
    counted = CountedOracle(lambda indices: oracle(ids[indices].tolist()), len(ids), budget, in_hand)
    ranking = learn_ranking(graph, counted, seed, precision, confidence)
    result = audit_ranking(ranking.priority, counted, precision, confidence, seed)
    return Extracted(
        selected=ids[result.selected].tolist(),
        verified=ids[result.selected[result.verified]].tolist(),
        scores=pd.Series(ranking.scores, ids.rename("statement"), name="score"),
        trust=ranking.trust.set_index("user")["trust"],
        certificate=result.certificate,
        curve=result.curve,
    )
