"""Scores with known truth, shared by the certification benchmarks."""

import numpy as np
from claim_sets import public_set

from credflow import extract
from credflow.papers.credibility.corpora import load_corpus


def _logistic(values):
    return 1 / (1 + np.exp(-values))


def _from_curve(rng, size, chance):
    """Scores in random order whose item at relative rank r is true with probability `chance(r)`."""
    rank = rng.permutation(size) / size
    return 1 - rank, rng.random(size) < chance(rank)


def _classifier(rng, size, prevalence, separation):
    truth = rng.random(size) < prevalence
    return _logistic(rng.normal(separation * truth) - separation / 2), truth


def synthetic_cases(seed=0):
    """Rankings of the shapes that models produce: name -> (scores, truth)."""
    rng = np.random.default_rng(seed)
    calibrated = rng.beta(0.5, 0.5, 20_000)
    votes, voted_true = _classifier(rng, 30_000, 0.4, 2.0)
    return {
        "strong classifier": _classifier(rng, 50_000, 0.3, 3.0),
        "weak classifier": _classifier(rng, 50_000, 0.4, 1.4),
        "rare positives": _classifier(rng, 100_000, 0.02, 3.5),
        "small set": _classifier(rng, 4_000, 0.5, 2.0),
        "calibrated": (calibrated, rng.random(len(calibrated)) < calibrated),
        "tied scores": (np.round(votes * 5) / 5, voted_true),
        "gentle slope": _from_curve(rng, 50_000, lambda rank: 0.99 - 0.35 * rank),
        "noisy plateau": _from_curve(rng, 40_000, lambda rank: 0.1 + 0.85 * _logistic(40 * (0.3 - rank))),
        "cliff": _from_curve(rng, 30_000, lambda rank: np.where(rank < 0.23, 0.99, 0.03)),
        "uninformative": _from_curve(rng, 20_000, lambda rank: np.full_like(rank, 0.5)),
    }


def _spread(size, share):
    """Exactly `share` of every stretch is true, to within one item."""
    return np.diff(np.floor(np.arange(size + 1) * share)) > 0


def adversarial_cases(seed=0):
    """Rankings built to make a rule at precision 0.9 miss: name -> (scores, truth)."""
    rng = np.random.default_rng(seed)
    descending = np.linspace(1, 0, 20_000)
    scores, truth = _classifier(rng, 20_000, 0.5, 2.5)
    rank = np.arange(20_000)
    return {
        "random scores": (rng.random(20_000), rng.permutation(_spread(20_000, 0.89))),
        "inverted scores": (1 - scores, truth),
        "constant scores": (np.zeros(20_000), _spread(20_000, 0.895)),
        "just under everywhere": (descending, _spread(20_000, 0.8995)),
        "just under, small": (descending[:1_500], _spread(1_500, 0.89)),
        "just under, then false": (descending, _spread(20_000, 0.897) & (rank < 8_000)),
        "pure, then just under": (descending, (rank < 4_500) | ((rank >= 5_010) & _spread(20_000, 0.899))),
        "false at the very top": (descending, rank >= 2_020),
        "false top, then cliff": (descending, (rank >= 300) & (rank < 2_900)),
    }


def real_cases(data_dir):
    """The labelled statements of each real corpus, scored by their share of their subject's votes."""
    cases = {}
    for name in ("book", "weather", "snopes"):
        corpus = load_corpus(name, data_dir)
        mentions = corpus.mentions.drop_duplicates(["user", "statement"])
        votes = mentions.groupby("statement", observed=True).size()
        share = votes / votes.max()
        if "subject" in mentions and mentions["subject"].nunique() < len(votes):
            subject = mentions.groupby("statement", observed=True)["subject"].first()
            share = votes / votes.groupby(subject, observed=True).transform("sum")
        cases[name] = (share.reindex(corpus.labels.index).to_numpy(float), corpus.labels.to_numpy(bool))
    return cases


def learned_cases(data_dir):
    """Real corpora ranked by `credflow.extract` without a label."""
    cases = {}
    for name in ("weather", "perception", "polls", "web", "dog", "entities"):
        corpus = public_set(name, data_dir)
        scores = extract(corpus.mentions, list, budget=0, seed=0, posts=corpus.posts).scores
        cases[f"{name}, learned"] = (scores.to_numpy(float), corpus.labels[scores.index].to_numpy(bool))
    return cases


def every_case(data_dir):
    """Real rankings and synthetic ones. The planner's constants were fitted to none of them.

    They are not blind tests, though: results on them led to a wider family of rankings in random_rankings.py.
    Rows are shuffled, since BARGAIN breaks ties by their order, which in a real corpus may follow the labels.
    """
    cases = real_cases(data_dir) | learned_cases(data_dir) | synthetic_cases()
    orders = {name: np.random.default_rng(0).permutation(len(truth)) for name, (_, truth) in cases.items()}
    return {name: (scores[orders[name]], truth[orders[name]]) for name, (scores, truth) in cases.items()}
