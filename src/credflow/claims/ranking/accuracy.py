"""Fit the one-coin model by EM. It gives each source one probability of being right, learned from agreement."""

import numpy as np
from scipy.special import expit, logit

from credflow.claims.ranking.copying import independent_votes
from credflow.claims.ranking.votes import Votes
from credflow.learning.regression import times

PRIOR_VOTES = 6  # Each source's accuracy is shrunk toward the mean with the weight of this many votes.
UNSAID_ANSWERS = (
    0.3  # The answers that nobody gave have at least this prior weight, where a given answer has 1.
)
STEPS = 20
# Copying is estimated at these steps. It must start at once, before EM takes the copiers for the best sources.
COPYING_STEPS = (0, 3, 10)
LEAST_DISCOUNT = 0.02  # A second fit checks the copying only if it removes more than this share of the votes.


def rival_log_odds(scores: np.ndarray, subject: np.ndarray, unsaid: np.ndarray) -> np.ndarray:
    """Return the log-odds under a softmax over each subject's answers. `unsaid` scores those that nobody gave."""
    top = unsaid.copy()
    np.maximum.at(top, subject, scores)
    scores = scores - top[subject]
    odds = np.exp(scores)
    # The leaders are summed apart, since subtracting one from the total would lose its rivals to rounding.
    leads = scores == 0
    behind = np.bincount(subject, odds * ~leads) + np.exp(unsaid - top)
    others = (np.bincount(subject, leads)[subject] - leads) + (behind[subject] - odds * ~leads)
    return scores - np.log(np.maximum(others, 1e-300))


def _collision_rate(votes: Votes, belief: np.ndarray) -> float:
    """Estimate the probability that two wrong votes on one subject are for the same answer."""
    own, total = votes.counts, votes.subject_counts
    same = (1 - belief) @ (own * (own - 1))
    with_a_right_vote = belief @ (own * (2 * total - own - 1))
    return float(np.clip((same + 1) / (own @ (total - 1) - with_a_right_vote + 2), 1e-3, 1))


def _fit(votes: Votes, copying_steps: tuple[int, ...]) -> tuple[np.ndarray, Votes]:
    contested = votes.subject_counts > 1  # A subject's only vote says nothing about its source.
    answers = np.bincount(votes.subject)
    belief = votes.counts / np.maximum(votes.subject_counts, 1)
    tested = times(votes.matrix.T, contested)
    # Among a few classes, wrong votes must often collide, and no other answer is possible.
    least_collision, least_unsaid = (
        (1 / votes.value.max(), 0.01) if votes.answers_recur else (0, UNSAID_ANSWERS)
    )
    counted = votes
    for step in range(STEPS):
        if step in copying_steps and (step == 0 or counted is not votes):
            counted = independent_votes(votes, belief)
        right = times(votes.matrix.T, belief * contested)
        average = (right.sum() + 1.5) / (tested.sum() + 2)
        accuracy = (right + PRIOR_VOTES * average) / (tested + PRIOR_VOTES)
        collision = max(_collision_rate(votes, belief), least_collision)
        # A crowd that is mostly wrong agrees as much as one that is mostly right. The second is assumed.
        collision = min(collision, 0.9 * average / (1 - average))
        scores = times(counted.matrix, logit(accuracy) - np.log(collision))
        unsaid = np.maximum(1 / collision + 1 - answers, least_unsaid)
        result = rival_log_odds(scores, votes.subject, np.log(unsaid))
        belief = expit(result)
    return result, counted


def one_coin(votes: Votes) -> tuple[np.ndarray, Votes]:
    """Return each answer's log-odds, and the votes with less weight on those that seem copied."""
    wary, counted = _fit(votes, COPYING_STEPS)
    discount = (votes.counts - counted.counts).sum()
    if discount > LEAST_DISCOUNT * votes.counts.sum():
        # A few good sources among poor ones look like copiers at first. If they do copy, a fit that trusts
        # them makes the other sources seem to err together. If that does not happen, they are simply right.
        trusting = _fit(votes, ())[0]
        if (votes.counts - independent_votes(votes, expit(trusting), 0.25).counts).sum() < discount / 4:
            return trusting, votes
    return wary, counted
