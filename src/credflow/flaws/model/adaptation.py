"""Average a saved model with one trained on new articles, weighting each by how well it predicts their tags."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from credflow.flaws.model.members import Member, Model
from credflow.flaws.model.training_data import TrainingData

# The local model's weight has a beta prior, with mean n^2 / (n^2 + 5^2) for n local tags. That soon favours the
# local model, because a saved one can be wrong about a topic in ways that a few tags do not show.
_EVEN_TAGS, _PRIOR_STRENGTH = 5, 10
_OTHER_BANNERS_WEIGHT = 0.125
"""The weight of a local model that has too few of the flaw's tags, and has learnt only from other banners."""
_WEIGHTS, _SLOPES = np.linspace(0.02, 0.98, 25), np.array([0.5, 0.75, 1, 1.5, 2, 3])
_MAX_ROWS = 2000
"""At most this many rows of each class are used to choose the weight."""
_LEAST_WEIGHT = 0.005


def local_weight(saved: np.ndarray, local: np.ndarray, y: np.ndarray) -> float:
    """Return the posterior mean of the weight of `local`, given two sets of held-out log-odds.

    The likelihood assumes that an article is tagged (`y`) with a probability proportional to its odds.
    """
    mean = y.sum() ** 2 / (y.sum() ** 2 + _EVEN_TAGS**2)
    log_odds = _SLOPES[:, None, None] * (saved + _WEIGHTS[:, None] * (local - saved))
    log_likelihood = log_odds[..., y].sum(axis=2) - y.sum() * np.logaddexp.reduce(log_odds[..., ~y], axis=2)
    alpha, beta = _PRIOR_STRENGTH * mean, _PRIOR_STRENGTH * (1 - mean) + 0.5
    log_prior = (alpha - 1) * np.log(_WEIGHTS) + (beta - 1) * np.log1p(-_WEIGHTS)
    log_posterior = np.logaddexp.reduce(log_likelihood) + log_prior
    return float(np.average(_WEIGHTS, weights=np.exp(log_posterior - log_posterior.max())))


def _weigh(saved: Model, local: Member, flaw: str, training: TrainingData) -> float:
    if flaw not in saved.flaws:
        return 1.0
    if flaw not in local.learners[0].flaws:
        return _OTHER_BANNERS_WEIGHT
    y, shuffled = training.labels[flaw], training.title_keys.argsort()
    rows = np.concatenate([shuffled[marked[shuffled]][:_MAX_ROWS] for marked in (y, training.untagged & ~y)])
    articles = training.features[rows], training.terms[rows], training.title_keys[rows]
    saved_odds = Model([flaw], saved.members).explain(*articles)[0][0]
    return local_weight(saved_odds, local.explain(*articles, [flaw], average=False)[0][0], y[rows])


def adapt(saved: Model, local: Member | None, flaws: Sequence[str], training: TrainingData) -> Model:
    """Return a model of `flaws` for the articles of `training`. Its last member is `local`, if there is one."""
    shares = {flaw: _weigh(saved, local, flaw, training) if local else 0.0 for flaw in flaws}
    members = []
    for member in saved.members:
        weights = {flaw: member.weights.get(flaw, 0) * (1 - share) for flaw, share in shares.items()}
        # Members of negligible weight are dropped, so that a model that is adapted often does not keep growing.
        if weights := {flaw: weight for flaw, weight in weights.items() if weight >= _LEAST_WEIGHT}:
            members.append(replace(member, weights=weights))
    return Model(list(flaws), [*members, replace(local, weights=shares)] if local else members)
