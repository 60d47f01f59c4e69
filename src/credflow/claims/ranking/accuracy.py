"""The one-coin model: each source is right with a chance of its own, learned from agreement by EM."""

import numpy as np

from credflow.claims.ranking.copying import independent_votes
from credflow.claims.ranking.logistic import chance, log_odds
from credflow.claims.ranking.votes import Votes, times

PRIOR_VOTES = 6  # how many votes the average source's accuracy counts for in each source's own
UNSAID_ANSWERS = 0.3  # the least that answers which nobody gave weigh together, against 1 for one given
STEPS = 20
COPYING_STEPS = (0, 2, 5, 10)


def rival_log_odds(scores: np.ndarray, subject: np.ndarray, unsaid: np.ndarray) -> np.ndarray:
    """Log-odds under a softmax over each subject's answers, and `unsaid`, the score of all other answers."""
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
    """The chance that two wrong votes on one subject are for the same answer."""
    own, total = votes.counts, votes.subject_counts
    same = (1 - belief) @ (own * (own - 1))
    with_a_right_vote = belief @ (own * (2 * total - own - 1))
    return float(np.clip((same + 1) / (own @ (total - 1) - with_a_right_vote + 2), 1e-3, 1))


def one_coin(votes: Votes) -> tuple[np.ndarray, Votes]:
    """Each answer's log-odds, and the votes with copies discounted."""
    contested = votes.subject_counts > 1  # a lone vote says nothing of its source
    answers = np.bincount(votes.subject, votes.counts > 0)
    belief = votes.counts / (votes.subject_counts + 0.5)
    tested = times(votes.matrix.T, contested)
    counted = votes
    for step in range(STEPS):
        if step in COPYING_STEPS:
            counted = independent_votes(votes, belief)
        right = times(votes.matrix.T, belief * contested)
        average = (right.sum() + 1.5) / (tested.sum() + 2)
        accuracy = (right + PRIOR_VOTES * average) / (tested + PRIOR_VOTES)
        collision = _collision_rate(votes, belief)
        scores = times(counted.matrix, log_odds(accuracy) - np.log(collision))
        unsaid = np.log(np.maximum(1 / collision + 1 - answers, UNSAID_ANSWERS))
        result = rival_log_odds(scores, votes.subject, unsaid)
        belief = chance(result)
    return result, counted
