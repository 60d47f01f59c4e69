"""Whether statements on one subject exclude each other, and what follows where they do."""

import numpy as np

from credflow.certification.oracle import FALSE, TRUE, UNLABELLED
from credflow.claims.codes import distinct_pairs
from credflow.claims.graph import ClaimGraph
from credflow.claims.ranking.logistic import chance

MOST_VOTES = 500_000  # enough to see how users behave
# Users who answer a question give one answer, and often the same as others. Users who list facts do neither.
MOST_SECOND_ANSWERS, LEAST_AGREEMENT = 0.25, 0.1
# The chance that the rival of a true statement is true too, where rivals exclude each other and where not.
BOTH_TRUE = np.array([0.03, 0.4])
BEHAVIOUR_LOG_ODDS = 2.0  # what users' behaviour counts for against the labels


def users_choose_one(graph: ClaimGraph) -> bool:
    """Whether the votes look like answers to questions, each with one right answer. It needs no labels."""
    contested = graph.subject_votes > graph.supporters
    if not (contested & (graph.supporters > 0)).any():
        return False
    pairs = (graph.supporters * (graph.subject_votes - 1)).sum()
    if (graph.supporters * (graph.supporters - 1)).sum() < LEAST_AGREEMENT * pairs:
        return False
    wanted = contested & (graph.subject % (len(graph.voter) // MOST_VOTES + 1) == 0)
    rows = wanted[graph.voted]
    choices = len(distinct_pairs(graph.voter[rows], graph.subject[graph.voted[rows]])[0])
    return bool(choices > (1 - MOST_SECOND_ANSWERS) * rows.sum())


def label_evidence(subject: np.ndarray, labels: np.ndarray) -> float:
    """The log-likelihood ratio that rivals exclude each other, from labelled rivals of true statements."""
    labelled = np.flatnonzero(labels != UNLABELLED)
    group = np.unique_inverse(subject[labelled])[1]
    true, false = (np.bincount(group, labels[labelled] == kind) for kind in (TRUE, FALSE))
    # One observation a subject, since most false rivals would be false under either hypothesis.
    several, alone = np.count_nonzero(true > 1), np.count_nonzero((true == 1) & (false > 0))
    return float(-np.diff(several * np.log(BOTH_TRUE) + alone * np.log1p(-BOTH_TRUE))[0])


def rivals_exclude(graph: ClaimGraph, labels: np.ndarray, chooses_one: bool | None = None) -> bool:
    """Whether one statement a subject at most appears to be true, given `labels` (1, 0, or -1 for none).

    `chooses_one` is `users_choose_one(graph)`, for a caller who has it already.
    """
    chooses_one = users_choose_one(graph) if chooses_one is None else chooses_one
    behaviour = BEHAVIOUR_LOG_ODDS if chooses_one else -BEHAVIOUR_LOG_ODDS
    return behaviour + label_evidence(graph.subject, labels) > 0


def settled(subject: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Per statement, whether it or a rival is labelled true."""
    return np.bincount(subject, labels == TRUE)[subject] > 0


def among_rivals(scores: np.ndarray, subject: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Log-odds once a subject's chances sum to 1 at most, and those labelled false have left the field."""
    own, doubt = chance(scores), chance(-scores)
    refuted = np.bincount(subject, own * (labels == FALSE))[subject]
    standing = own * (labels != FALSE)
    rivals = np.bincount(subject, standing)[subject] - standing
    # An answer that nobody gave may still be the right one.
    others = np.maximum(np.maximum(doubt - refuted, doubt / 10), rivals)
    return scores + np.log(doubt / others)
