"""Each user's trust: the share of their statements expected to be right, shrunk toward the mean."""

import numpy as np
import pandas as pd

from credflow.claims.codes import group_sum
from credflow.claims.graph import ClaimGraph

INTERVAL = 0.9
PRIOR_STATEMENTS = (2.0, 20.0)  # the least and most that the mean may count for in a user's record


def _prior_strength(right: np.ndarray, statements: np.ndarray, mean: float) -> float:
    """The beta prior's weight, by moments: the more users differ beyond chance, the less they are shrunk."""
    pairs = statements * (statements - 1)
    excess = (right - mean * statements) ** 2 - statements * mean * (1 - mean)
    # Busy users are measured well, but each is still one user.
    weight = 1 / (pairs + PRIOR_STATEMENTS[1] ** 2)
    correlation = weight @ excess / (mean * (1 - mean) * max(weight @ pairs, 1e-9))
    return float(np.clip(1 / max(correlation, 1e-9) - 1, *PRIOR_STATEMENTS))


def trust_table(graph: ClaimGraph, chances: np.ndarray) -> pd.DataFrame:
    """A row per named user: `trust`, its 90% interval `low` to `high`, and the `statements` that they judged.

    A denial is right if its statement is false.
    """
    from scipy.special import betaincinv

    users, named, chances = graph.user_count, len(graph.users), chances.astype(np.float32)
    right = group_sum(graph.voter, chances[graph.voted], users)
    right = (right + group_sum(graph.denier, 1 - chances[graph.denied], users))[:named]
    statements = (group_sum(graph.voter, 1, users) + group_sum(graph.denier, 1, users))[:named]
    say = statements / (statements + PRIOR_STATEMENTS[1])
    mean = float((say @ (right / np.maximum(statements, 1)) + 0.5) / (say.sum() + 1))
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
