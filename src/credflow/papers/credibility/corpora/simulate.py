"""The simulated forum. docs/credibility.md gives the reason for each constant."""

import numpy as np
import pandas as pd
from scipy.special import expit, ndtr

from credflow.papers.credibility.corpora.corpus import Corpus

DESCRIPTION = "A simulated forum, in which careful users write truer posts."
SIMULATED = True

USERS, POSTS, STATEMENTS, LABELLED = 15_000, 2_800_000, 291_276, 72_819
STATEMENTS_PER_SUBJECT = 100
TRUE_SHARE = 0.5
ACTIVITY_SPREAD = POPULARITY_SPREAD = 1.5  # of the logarithm
CORRELATION = 0.6  # of each trait or feature with the trait behind it
CARE_EFFECT = 2.0  # log-odds of posting a true statement, per standard deviation of care
TRUE_POST_LOG_ODDS = 1.0


def _correlated(trait: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Draw a standard normal variable that reflects `trait` imperfectly."""
    return CORRELATION * trait + np.sqrt(1 - CORRELATION**2) * rng.standard_normal(len(trait))


def _heavy_tailed(items: np.ndarray, draws: int, spread: float, rng: np.random.Generator) -> np.ndarray:
    """Draw items with log-normal weights, each at least once, and return them in random order."""
    weights = rng.lognormal(sigma=spread, size=len(items))
    counts = 1 + rng.multinomial(draws - len(items), weights / weights.sum())
    return rng.permutation(np.repeat(items, counts))


def simulate_forum(scale: float, seed: int) -> Corpus:
    """Simulate a forum at `scale`. Reliable users write careful posts, which are more often true."""
    rng = np.random.default_rng(seed)
    n_users, n_posts, n_statements, n_labelled = (
        max(4, round(count * scale)) for count in (USERS, POSTS, STATEMENTS, LABELLED)
    )
    reliability = rng.standard_normal(n_users)
    author = _heavy_tailed(np.arange(n_users), n_posts, ACTIVITY_SPREAD, rng)
    care = _correlated(reliability[author], rng)
    post_is_true = rng.random(n_posts) < expit(TRUE_POST_LOG_ODDS + CARE_EFFECT * care)

    truth = rng.permutation(n_statements) < TRUE_SHARE * n_statements
    statement = np.empty(n_posts, dtype=np.int64)
    for value in (True, False):
        posts_of_kind = np.flatnonzero(post_is_true == value)
        statements_of_kind = np.flatnonzero(truth == value)[: len(posts_of_kind)]
        statement[posts_of_kind] = _heavy_tailed(
            statements_of_kind, len(posts_of_kind), POPULARITY_SPREAD, rng
        )

    activity = np.bincount(author, minlength=n_users)
    questions = rng.binomial(activity, expit(-1 - _correlated(reliability, rng)))
    users = pd.DataFrame(
        {
            "user": np.arange(n_users),
            "questions": questions,
            "replies": activity - questions,
            "thanks": rng.poisson(np.exp(2 + _correlated(reliability, rng))),
        }
    )
    post = np.arange(n_posts)
    length = np.ceil(np.exp(4 + 0.7 * _correlated(care, rng)))
    posts = pd.DataFrame({"post": post, "affect": ndtr(_correlated(care, rng)), "length": length})
    mentions = pd.DataFrame(
        {"user": author, "post": post, "statement": statement, "subject": statement // STATEMENTS_PER_SUBJECT}
    )
    labelled = np.sort(rng.permutation(np.unique(statement))[:n_labelled])
    return Corpus(mentions, pd.Series(truth[labelled], index=labelled), users, posts)


def load(data_dir: str, scale: float, seed: int) -> Corpus:
    return simulate_forum(scale, seed)
