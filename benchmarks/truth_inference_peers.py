"""Peers that infer each item's answer from votes alone. Each returns a score for every item and label.

`votes` has the columns `task`, `worker` and `label`. Dawid-Skene is crowd-kit's (`pip install crowd-kit`).
EBCC and BWA (Li, Rubinstein and Cohn, 2019) have no package; they are written here with their authors' settings.
"""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import digamma, gammaln, logsumexp


def dawid_skene(votes):
    from crowdkit.aggregation import DawidSkene

    return DawidSkene().fit_predict_proba(votes)


def _coded(votes):
    item, items = pd.factorize(votes["task"], sort=True)
    label, labels = pd.factorize(votes["label"], sort=True)
    return item, pd.factorize(votes["worker"], sort=True)[0], label, items, labels


def bwa(votes, prior_strength=15):
    """Bayesian weighted average: one label against the rest, each worker weighted by inverse variance."""
    item, worker, label, items, labels = _coded(votes)
    columns = []
    for answer in range(len(labels)):
        said = (label == answer).astype(float)
        belief = np.bincount(item, said) / np.bincount(item)
        prior_error = np.mean((belief * (1 - belief))[item]) * 4 * (1 - 1 / len(labels))
        for _ in range(500):
            squared_error = np.bincount(worker, (belief[item] - said) ** 2)
            weight = (prior_strength + np.bincount(worker)) / (prior_strength * prior_error + squared_error)
            total = belief.mean() + np.bincount(item, weight[worker] * said)
            before, belief = belief, total / (1 + np.bincount(item, weight[worker]))
            if np.allclose(before, belief, rtol=1e-3):
                break
        columns.append(belief)
    return pd.DataFrame(np.column_stack(columns), items, labels)


def _expected_log(counts):
    return digamma(counts) - digamma(counts.sum(axis=-1, keepdims=True))


def _log_beta(counts):
    return (gammaln(counts).sum(axis=-1) - gammaln(counts.sum(axis=-1))).sum()


def ebcc(votes, starts=40, subtypes=10):
    """Enhanced Bayesian classifier combination by mean-field, from the random start with the best bound."""
    item, worker, label, items, labels = _coded(votes)
    classes, workers = len(labels), worker.max() + 1
    said = sparse.csr_array(
        (np.ones(len(item)), (item, worker * classes + label)), (len(items), workers * classes)
    )
    shares = pd.crosstab(item, label, normalize="index").to_numpy()
    confusion_prior = (1 + 3 * np.eye(classes))[:, None, :]
    fits = []
    for start in range(starts):
        belief = shares[:, :, None] * np.random.default_rng(start).dirichlet(np.ones(subtypes), shares.shape)
        for _ in range(500):
            counts = (said.T @ belief.reshape(len(items), -1)).reshape(workers, classes, classes, subtypes)
            posteriors = (
                shares.sum(axis=0) + belief.sum(axis=(0, 2)),
                0.1 / subtypes + belief.sum(axis=0),
                confusion_prior + counts.transpose(0, 2, 3, 1),
            )
            of_class, of_subtype, of_vote = map(_expected_log, posteriors)
            joint = said @ of_vote.transpose(0, 3, 1, 2).reshape(workers * classes, -1)
            joint = joint.reshape(belief.shape) + of_class[:, None] + of_subtype
            evidence = logsumexp(joint, axis=(1, 2), keepdims=True)
            before, belief = belief.sum(axis=2), np.exp(joint - evidence)
            if np.allclose(before, belief.sum(axis=2), atol=1e-3):
                break
        priors = (shares.sum(axis=0), 0.1 / subtypes, confusion_prior)
        divergence = sum(
            ((posterior - prior) * _expected_log(posterior)).sum() - _log_beta(posterior)
            for posterior, prior in zip(posteriors, priors, strict=True)
        )
        fits.append((evidence.sum() - divergence, start, belief.sum(axis=2)))
    return pd.DataFrame(max(fits)[2], items, labels)
