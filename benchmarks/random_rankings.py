"""Rankings drawn at random from many families of shapes, for tuning the planner and for checking it."""

import numpy as np
from scipy.special import expit


def random_ranking(seed):
    """Scores and truth. The planner was tuned on seeds from 1,000,000 on; benchmarks take small ones."""
    rng = np.random.default_rng([seed, 77])
    size = int(np.exp(rng.uniform(np.log(800), np.log(100_000))))
    rank = (np.arange(size) + 0.5) / size
    edge = np.exp(rng.uniform(np.log(0.02), np.log(0.8)))
    family = seed % 9
    if family in (0, 6):  # a classifier with normal scores
        truth = rng.random(size) < (rng.uniform(0.2, 0.65) if family else 0.8 * edge)
        return rng.normal((rng.uniform(1.1, 2.4) if family else rng.uniform(2, 4)) * truth), truth
    if family == 1:  # calibrated chances
        chance = rng.beta(*rng.uniform(0.1, 1, 2), size)
        return chance, rng.random(size) < chance
    top = 1 - np.exp(rng.uniform(np.log(0.004), np.log(0.08)))
    floor = rng.uniform(0, 0.5) ** 2
    if family in (2, 7):  # a slope
        chance = top - (top - floor) * np.minimum(rank / (4 * edge), 1) ** rng.uniform(0.8, 2.5)
    elif family == 8:  # a long decline
        chance = top * expit(rng.uniform(1, 2.5) * np.log(2 * edge / rank))
    else:  # a plateau that ends, gently or at a cliff
        chance = floor + (top - floor) * expit(np.exp(rng.uniform(1, 3.5)) * np.log(edge / rank))
    if family == 4:  # with a bad stretch near the top
        start = edge * rng.uniform(0, 0.2) * rng.integers(2)
        chance[(rank > start) & (rank < start + edge * rng.uniform(0.02, 0.15))] *= rng.uniform(0.7, 0.95)
    scores = -rank
    if family == 5:  # with few distinct scores
        scores = -np.searchsorted(np.sort(rng.random(rng.integers(4, 30)) ** 2), rank).astype(float)
    order = rng.permutation(size)
    return scores[order], (rng.random(size) < chance)[order]


def random_plateau(seed):
    """Scores and truth of a saturated model, whose top is a little above 90% true all the way to a cliff."""
    rng = np.random.default_rng([seed, 78])
    size = int(np.exp(rng.uniform(np.log(4_000), np.log(100_000))))
    rank = rng.permutation(size) / size
    edge, top, floor = rng.uniform(0.05, 0.7), rng.uniform(0.925, 0.97), rng.uniform(0.02, 0.5)
    return -rank, rng.random(size) < np.where(rank < edge, top, floor)


def best_possible(scores, truth, precision=0.9):
    """The true items in the largest top set that meets the precision, with ties in random order."""
    order = np.lexsort((np.random.default_rng(0).random(len(scores)), -scores))
    found = np.cumsum(truth[order])
    return int(found[found >= precision * np.arange(1, len(found) + 1)].max(initial=0))
