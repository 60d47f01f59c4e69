"""Compute each user's trust, which is the mean score of their statements, shrunk toward the mean of all users."""

import numpy as np
import pandas as pd
from scipy.special import betaincinv

from credflow.claims.codes import group_sum
from credflow.claims.graph import ClaimGraph

INTERVAL = 0.9
PRIOR_STATEMENTS = (2.0, 20.0)  # The mean of all users has the weight of between these numbers of statements.


def _prior_strength(right: np.ndarray, statements: np.ndarray, mean: float) -> float:
    """Estimate the beta prior's weight by moments. The more the users differ, the less they are shrunk."""
    pairs = statements * (statements - 1)
    excess = (right - mean * statements) ** 2 - statements * mean * (1 - mean)
    # The weights level off, so that a few busy users do not decide the estimate.
    weight = 1 / (pairs + PRIOR_STATEMENTS[1] ** 2)
    correlation = weight @ excess / (mean * (1 - mean) * max(weight @ pairs, 1e-9))
    return float(np.clip(1 / max(correlation, 1e-9) - 1, *PRIOR_STATEMENTS))


def trust_table(graph: ClaimGraph, scores: np.ndarray) -> pd.DataFrame:
    """Return each named user's `trust`, its 90% interval `low` to `high`, and their number of `statements`.

    A denial is right if its statement is false.
    """
    users, named, scores = graph.user_count, len(graph.users), scores.astype(np.float32)
    right = group_sum(graph.voter, scores[graph.voted], users)
    right = (right + group_sum(graph.denier, 1 - scores[graph.denied], users))[:named]
    statements = (group_sum(graph.voter, 1, users) + group_sum(graph.denier, 1, users))[:named]
    weight = statements / (statements + PRIOR_STATEMENTS[1])
    mean = float((weight @ (right / np.maximum(statements, 1)) + 0.5) / (weight.sum() + 1))
    strength = _prior_strength(right, statements, mean)
    hits, misses = right + strength * mean, statements - right + strength * (1 - mean)
    low, high = (betaincinv(hits, misses, (1 + side * INTERVAL) / 2) for side in (-1, 1))
    columns = {
        "trust": hits / (hits + misses),
        "low": low,
        "high": high,
        "statements": statements.astype(int),
    }
    return pd.DataFrame({"user": graph.users, **columns})
