"""Dawid and Skene's model, for answers that recur: each source confuses the classes in its own way.

A source's matrix is shrunk toward the pooled one, tilted by that source's accuracy and its liking for each answer.
"""

import numpy as np
from scipy import sparse

from credflow.claims.ranking.accuracy import PRIOR_VOTES, STEPS, rival_log_odds
from credflow.claims.ranking.votes import Votes

MOST_CLASSES = 50
SUBJECTS_PER_CLASS = 8  # fewer, and the answers hardly recur
MOST_CELLS = 30_000_000
# Left alone, EM lets the classes drift toward whatever splits the sources best. This share of the
# one-coin model's belief keeps each class to its meaning.
ANCHOR = 0.2


def answers_recur(votes: Votes) -> bool:
    """Whether the answers are a few classes, and the model fits in memory."""
    classes, subjects = int(votes.value.max()) + 1, int(votes.subject.max()) + 1
    return (
        votes.value.min() >= 0
        and 2 <= classes <= min(MOST_CLASSES, subjects / SUBJECTS_PER_CLASS)
        and classes * max(subjects, classes * votes.matrix.shape[1]) <= MOST_CELLS
    )


def _normalised(values: np.ndarray, axis: int = 0) -> np.ndarray:
    return values / values.sum(axis=axis, keepdims=True)


def _confusions(counts: np.ndarray) -> np.ndarray:
    """The chance of each answer given each class, from counts. The axes are answer, class and source."""
    classes = len(counts)
    seen = counts.sum(axis=0)
    pooled = _normalised(counts.sum(axis=2) + 1 / classes + np.eye(classes))
    right, total = np.trace(counts), seen.sum(axis=0)
    average = (right.sum() + 1) / (total.sum() + 2)
    odds_ratio = (right / average + PRIOR_VOTES) / ((total - right) / (1 - average) + PRIOR_VOTES)
    prior = _normalised(pooled[:, :, None] * np.where(np.eye(classes)[:, :, None], odds_ratio, 1))
    liking = (counts.sum(axis=1) + 2) / ((prior * seen).sum(axis=1) + 2)
    return (counts + PRIOR_VOTES * _normalised(prior * liking[:, None])) / (seen + PRIOR_VOTES)


def confusion_model(votes: Votes, one_coin_belief: np.ndarray) -> np.ndarray:
    """Each answer's log-odds."""
    classes, subjects = int(votes.value.max()) + 1, int(votes.subject.max()) + 1
    sources = votes.matrix.shape[1]
    cells = votes.matrix.tocoo(copy=False)
    columns = votes.value[cells.row].astype(np.int32) * np.int32(sources) + cells.col
    said = sparse.csr_array((cells.data, (votes.subject[cells.row], columns)), (subjects, classes * sources))
    del cells, columns
    by_source = said.T

    given = np.zeros((classes, subjects), dtype=bool)
    given[votes.value, votes.subject] = True
    rest = np.maximum(1 - np.bincount(votes.subject, one_coin_belief), 1e-9) / np.maximum(
        (~given).sum(axis=0), 1
    )
    anchor = np.tile(rest.astype(np.float32), (classes, 1))
    anchor[votes.value, votes.subject] = one_coin_belief
    belief = anchor = _normalised(anchor)
    vote_shares = _normalised(np.bincount(votes.value, votes.counts, classes) + 1)
    for _ in range(STEPS):
        counts = (by_source @ belief.T).reshape(classes, sources, classes).transpose(0, 2, 1)
        evidence = np.log(_confusions(np.ascontiguousarray(counts, np.float64)), dtype=np.float32)
        shares = (vote_shares + belief.mean(axis=1)) / 2
        scores = np.ascontiguousarray((said @ evidence.transpose(0, 2, 1).reshape(-1, classes)).T)
        scores += np.log(shares, dtype=np.float32)[:, None]
        scores -= scores.max(axis=0)
        belief = (1 - ANCHOR) * _normalised(np.exp(scores)) + ANCHOR * anchor
    unsaid = np.logaddexp.reduce(np.where(given, -1e4, scores), axis=0).astype(np.float64)
    return rival_log_odds(scores[votes.value, votes.subject].astype(np.float64), votes.subject, unsaid)
