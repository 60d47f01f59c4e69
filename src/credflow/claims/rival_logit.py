"""Logistic regression in which statements on one subject can compete.

A statement with linear score z has log-odds z - rivalry * log(1 + the sum of exp(z) over its rivals).
Rivalry 1 is a softmax that allows one true statement a subject at most; rivalry 0 ignores rivals.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit

SCORE_LIMIT = 15.0  # keeps a subject's sum of exponentials, less one term, accurate


def _odds_and_rivals(scores: np.ndarray, subject: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    odds = np.exp(np.clip(scores, -SCORE_LIMIT, SCORE_LIMIT))
    return odds, 1 + (np.bincount(subject, odds)[subject] - odds)


def rival_pressure(scores: np.ndarray, subject: np.ndarray) -> np.ndarray:
    """What each statement's log-odds lose per unit of rivalry."""
    return np.log(_odds_and_rivals(scores, subject)[1])


@dataclass(frozen=True)
class RivalLogit:
    feature_weights: np.ndarray
    user_weights: np.ndarray
    rivalry: float


def fit_rival_logit(
    features: np.ndarray, votes: sparse.csr_array, subject: np.ndarray, labels: np.ndarray
) -> RivalLogit:
    """The most probable weights under standard normal priors, given `labels` (1, 0, or -1 for none)."""
    # Only labelled statements and their rivals affect the likelihood.
    rows = np.flatnonzero(np.isin(subject, subject[labels >= 0], kind="table"))
    features, votes, subject = (
        features[rows].astype(np.float64),
        votes[rows],
        np.unique_inverse(subject[rows])[1],
    )
    labelled = np.flatnonzero(labels[rows] >= 0)
    truth = labels[rows][labelled]
    n_users, n_features = votes.shape[1], features.shape[1]
    users, columns = np.unique_inverse(votes.indices)
    votes = sparse.csr_array((votes.data, columns, votes.indptr), shape=(len(rows), len(users)))
    votes_by_user = votes.T

    def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        weights, rivalry = parameters[:-1], expit(2 * parameters[-1])
        scores = features @ weights[:n_features] + votes @ weights[n_features:]
        odds, rivals = _odds_and_rivals(scores, subject)
        pressure = np.log(rivals[labelled])
        log_odds = scores[labelled] - rivalry * pressure
        residual = np.zeros(len(rows))
        residual[labelled] = expit(log_odds) - truth
        shared = residual / rivals
        spill = odds * (np.bincount(subject, shared)[subject] - shared) * (np.abs(scores) < SCORE_LIMIT)
        slope = residual - rivalry * spill
        rivalry_slope = -2 * rivalry * (1 - rivalry) * (residual[labelled] @ pressure)
        value = (np.logaddexp(0, log_odds) - truth * log_odds).sum() + parameters @ parameters / 2
        return value, np.concatenate([slope @ features, votes_by_user @ slope, [rivalry_slope]]) + parameters

    start = np.zeros(n_features + len(users) + 1)
    best = minimize(loss, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-6}).x
    user_weights = np.zeros(n_users)
    user_weights[users] = best[n_features:-1]
    return RivalLogit(best[:n_features], user_weights, float(expit(2 * best[-1])))
