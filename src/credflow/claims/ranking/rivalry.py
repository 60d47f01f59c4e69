"""Decide whether the statements on one subject exclude each other, and adjust their odds where they do."""

import numpy as np
from scipy.special import expit

from credflow.certification.oracle import FALSE, TRUE, UNLABELLED
from credflow.claims.codes import distinct_pairs
from credflow.claims.graph import ClaimGraph

MOST_VOTES = 500_000  # A sample of this many votes is enough to see how users behave.
# Users who answer a question give one answer, and often the same as others. Users who list facts do neither.
MOST_SECOND_ANSWERS, LEAST_AGREEMENT = 0.25, 0.1
# These are the expected pairs of true rivals, relative to shuffled labels. The first holds where rivals exclude
# each other apart from labelling errors, and the second where they do not.
TRUE_PAIRS = np.array([0.05, 0.8])
BEHAVIOUR_LOG_ODDS = 2.0  # The users' behaviour gives these prior log-odds, which the labels can overturn.


def users_answer_once(graph: ClaimGraph) -> bool:
    """Return whether subjects have rival statements, and a user seldom supports two of them."""
    wanted = graph.subject_votes > graph.supporters
    wanted &= graph.subject % (len(graph.voter) // MOST_VOTES + 1) == 0
    rows = wanted[graph.voted]
    choices = len(distinct_pairs(graph.voter[rows], graph.subject[graph.voted[rows]])[0])
    return bool(choices > (1 - MOST_SECOND_ANSWERS) * rows.sum())


def users_choose_one(graph: ClaimGraph) -> bool:
    """Return whether the votes look like answers to questions that each have one right answer."""
    agreeing, pairs = (graph.supporters @ (others - 1) for others in (graph.supporters, graph.subject_votes))
    return bool(agreeing >= LEAST_AGREEMENT * pairs) and users_answer_once(graph)


def label_evidence(subject: np.ndarray, labels: np.ndarray) -> float:
    """Return the log-likelihood ratio that rivals exclude each other, from a Poisson count of true pairs."""
    labelled = np.flatnonzero(labels != UNLABELLED)
    group, true = np.unique_inverse(subject[labelled])[1], labels[labelled] == TRUE
    pairs, true_pairs = (n @ (n - 1) / 2 for n in (np.bincount(group), np.bincount(group, true)))
    by_chance = pairs * (true.sum() / max(len(true), 1)) ** 2
    excluding, independent = true_pairs * np.log(TRUE_PAIRS) - by_chance * TRUE_PAIRS
    return float(excluding - independent)


def rivals_exclude(graph: ClaimGraph, labels: np.ndarray, chooses_one: bool | None = None) -> bool:
    """Return whether at most one statement of a subject appears to be true, given `labels` (1, 0, or -1 for none).

    `chooses_one` is `users_choose_one(graph)`, for a caller who has it already.
    """
    chooses_one = users_choose_one(graph) if chooses_one is None else chooses_one
    behaviour = BEHAVIOUR_LOG_ODDS if chooses_one else -BEHAVIOUR_LOG_ODDS
    return behaviour + label_evidence(graph.subject, labels) > 0


def settled(subject: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Return, for each statement, whether it or a rival is labelled true."""
    return np.bincount(subject, labels == TRUE)[subject] > 0


def among_rivals(scores: np.ndarray, subject: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Renormalise the log-odds so that a subject's probabilities sum to at most 1, without those labelled false."""
    own, doubt = expit(scores), expit(-scores)
    refuted = np.bincount(subject, own * (labels == FALSE))[subject]
    standing = own * (labels != FALSE)
    rivals = np.bincount(subject, standing)[subject] - standing
    # An answer that nobody gave may still be the right one.
    others = np.maximum(np.maximum(doubt - refuted, doubt / 10), rivals)
    return scores + np.log(doubt / others)
