"""Fit Dawid and Skene's model, which gives each source a confusion matrix over a few recurring classes.

Each matrix is shrunk toward the pooled matrix, adjusted for the source's accuracy and its bias toward each answer.
"""

import numpy as np
from scipy import sparse
from scipy.special import expit

from credflow.claims.ranking.accuracy import PRIOR_VOTES, STEPS, rival_log_odds
from credflow.claims.ranking.votes import Votes

# EM can let the latent classes drift away from the answers that name them. To prevent that, each step mixes in
# up to this share of the one-coin model's posterior.
ANCHOR = 0.3


def _normalised(values: np.ndarray, axis: int = 0) -> np.ndarray:
    return values / values.sum(axis=axis, keepdims=True)


def _confusions(counts: np.ndarray) -> np.ndarray:
    """Estimate the probability of each answer given each class. The axes are answer, class and source."""
    classes = len(counts)
    seen = counts.sum(axis=0)
    pooled = _normalised(counts.sum(axis=2) + 1 / classes + np.eye(classes))
    right, total = np.trace(counts), seen.sum(axis=0)
    average = (right.sum() + 1) / (total.sum() + 2)
    odds_ratio = (right / average + PRIOR_VOTES) / ((total - right) / (1 - average) + PRIOR_VOTES)
    prior = _normalised(pooled[:, :, None] * np.where(np.eye(classes)[:, :, None], odds_ratio, 1))
    liking = (counts.sum(axis=1) + 2) / ((prior * seen).sum(axis=1) + 2)
    return (counts + PRIOR_VOTES * _normalised(prior * liking[:, None])) / (seen + PRIOR_VOTES)


def _gain_over_one_coin(counts: np.ndarray, confusions: np.ndarray) -> float:
    """Return the log-likelihood ratio of the votes under the confusion matrices and under the one-coin model."""
    classes = len(counts)
    accuracy = (np.trace(counts) + 1) / (counts.sum(axis=(0, 1)) + 2)
    simple = np.where(np.eye(classes)[:, :, None], accuracy, (1 - accuracy) / (classes - 1))
    return float((counts * np.log(confusions / simple)).sum())


def confusion_model(votes: Votes, one_coin_odds: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
    """Return this model's log-odds, the one-coin log-odds with class priors added, and the weight of the latter.

    The weight is the one-coin model's likelihood ratio per subject. It is near 0 where sources are strongly biased.
    """
    classes, subjects = int(votes.value.max()) + 1, int(votes.subject.max()) + 1
    sources = votes.matrix.shape[1]
    cells = votes.matrix.tocoo(copy=False)
    columns = votes.value[cells.row].astype(np.int32) * np.int32(sources) + cells.col
    said = sparse.csr_array((cells.data, (votes.subject[cells.row], columns)), (subjects, classes * sources))
    del cells, columns
    by_source = said.T

    one_coin_belief = expit(one_coin_odds)
    given = np.zeros((classes, subjects), dtype=bool)
    given[votes.value, votes.subject] = True
    rest = np.maximum(1 - np.bincount(votes.subject, one_coin_belief), 1e-9)
    anchor = np.tile(rest / np.maximum((~given).sum(axis=0), 1), (classes, 1)).astype(np.float32)
    anchor[votes.value, votes.subject] = one_coin_belief
    belief = np.full_like(anchor, 0.01)
    belief[votes.value, votes.subject] += votes.counts
    anchor, belief = _normalised(anchor), _normalised(belief)
    for _ in range(STEPS):
        counts = (by_source @ belief.T).reshape(classes, sources, classes).transpose(0, 2, 1)
        counts = np.ascontiguousarray(counts, np.float64)
        confusions = _confusions(counts)
        weight = float(np.exp(-max(_gain_over_one_coin(counts, confusions), 0) / subjects))
        evidence = np.log(confusions, dtype=np.float32)
        shares = _normalised(belief.sum(axis=1) + 1)[:, None]
        scores = np.ascontiguousarray((said @ evidence.transpose(0, 2, 1).reshape(-1, classes)).T)
        scores += np.log(shares)
        scores -= scores.max(axis=0)
        held = ANCHOR * weight
        belief = (1 - held) * _normalised(np.exp(scores)) + held * _normalised(anchor * shares)
    unsaid = np.logaddexp.reduce(np.where(given, -1e4, scores), axis=0).astype(np.float64)
    by_class = rival_log_odds(scores[votes.value, votes.subject].astype(np.float64), votes.subject, unsaid)
    commonness = np.log(shares / np.maximum(1 - shares, 1e-7) * (classes - 1))[votes.value, 0]
    return by_class, one_coin_odds + commonness, weight
