"""Detect sources that make the same errors, as copiers do, and reduce the weight of their votes."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from credflow.claims.ranking.votes import Votes
from credflow.learning.regression import one_hot

MOST_SOURCES = 64  # Only the busiest sources are compared, since the others overlap too little.
MOST_ANSWERS = 50_000
STANDARD_ERRORS = 3.0  # Among two thousand pairs of sources, a smaller excess occurs by chance.


def _dependence(
    said: np.ndarray, subject: np.ndarray, kind: np.ndarray, wrong: np.ndarray, quantile: float
) -> np.ndarray:
    """Return, for each pair of sources, their share of joint errors in excess of the typical pair's."""
    errors = said * wrong.astype(np.float32)[:, None]
    answered = (one_hot(subject).T @ said)[subject]
    together = errors.T @ said
    chances = errors.T @ answered  # This counts where the first source erred and the second answered.
    # Two sources that merely like the same class are not copying.
    kinds = one_hot(kind).T
    liking = (kinds @ errors + 0.5) / (kinds @ (answered * wrong.astype(np.float32)[:, None]) + 1)
    independent = errors.T @ (answered * liking[kind])
    together, chances, independent = (m + m.T for m in (together, chances, independent))
    tested = (chances > 20) & ~np.eye(len(chances), dtype=bool)
    if not tested.any():
        return np.zeros_like(chances)
    # Hard subjects make every pair err together somewhat.
    typical = np.quantile(together[tested] / np.maximum(independent[tested], 1e-9), quantile)
    chances = np.maximum(chances, 1)
    expected = np.clip(typical * independent / chances, 0.01, 0.99)
    excess = (
        together / chances - expected - STANDARD_ERRORS * np.sqrt(2 * expected * (1 - expected) / chances)
    )
    return np.where(tested, np.clip(excess / (1 - expected), 0, 1), 0)


def independent_votes(votes: Votes, belief: np.ndarray, quantile: float = 0.5) -> Votes:
    """Return the votes, each divided by one plus its dependence on the other votes for that answer.

    The pair of sources at this `quantile` of erring together is taken to be independent.
    """
    busy = np.sort(np.argsort(-np.diff(votes.matrix.indptr), kind="stable")[:MOST_SOURCES])
    by_answer = votes.matrix[:, busy].tocsr()
    rows = np.flatnonzero(votes.subject % (len(belief) // MOST_ANSWERS + 1) == 0)
    said = np.minimum(by_answer[rows].toarray(), 1)
    kind = votes.value[rows] if votes.answers_recur else np.zeros(len(rows), int)
    dependence = _dependence(
        said, np.unique_inverse(votes.subject[rows])[1], kind, 1 - belief[rows], quantile
    )
    if not dependence.any():
        return votes
    matrix = votes.matrix
    weights = matrix.data.copy()
    for column in np.flatnonzero(dependence.any(axis=0)):
        cells = slice(*matrix.indptr[busy[column] : busy[column] + 2])
        weights[cells] /= 1 + (by_answer @ dependence[column].astype(np.float32))[matrix.indices[cells]]
    return replace(votes, matrix=sparse.csc_array((weights, matrix.indices, matrix.indptr), matrix.shape))
