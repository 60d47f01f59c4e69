"""A ranking of statements, and each user's trust, learned from a few labels."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import expit

from credflow.certification.oracle import FALSE, TRUE, UNLABELLED, CountedOracle
from credflow.claims.factor_graph import FactorGraph, penalties
from credflow.claims.graph import ClaimGraph, group_mean
from credflow.claims.rival_logit import SCORE_LIMIT, fit_rival_logit, rival_pressure
from credflow.kernels.gibbs import LANES

LEARNING_SHARE = 0.3  # of the budget
ROUNDS = 3
# Prior standard deviations, in log-odds.
INTERCEPT_SPREAD, FEATURE_SPREAD, USER_SPREAD = 3.0, 0.5, 1.5
DOUBT_POWER = 4  # how sharply later rounds favour statements near even odds


@dataclass(frozen=True)
class Ranking:
    scores: np.ndarray  # the chance that each statement is true
    trust: np.ndarray  # the share of each user's statements expected to be true


def _standardised(column: np.ndarray) -> np.ndarray:
    return ((column - column.mean()) / max(column.std(), 1e-6) * FEATURE_SPREAD).astype(np.float32)


def _graph_belief(graph: ClaimGraph) -> np.ndarray:
    """The factor graph's marginals, averaged over weights, since no label has yet chosen among them."""
    model = FactorGraph(graph)
    weights = np.random.default_rng(0).random((LANES, len(model.groups))) / 2
    return model.marginals(penalties(weights), strength=2.0, burn_in=2, sweeps=6, seed=0).mean(axis=1)


class TrustLearner:
    """Holds what needs no label, so that many rankings of one graph cost little."""

    def __init__(self, graph: ClaimGraph) -> None:
        self.graph = graph
        self.voters = np.bincount(graph.voted)
        subject_votes = np.bincount(graph.subject, self.voters)[graph.subject]
        self._vote_share = self.voters / (subject_votes + 1)
        most_votes = np.zeros(graph.subject.max() + 1)
        np.maximum.at(most_votes, graph.subject, self.voters)
        columns = [np.log(subject_votes), self.voters / most_votes[graph.subject], _graph_belief(graph)]
        for name, average in graph.averaged_features().items():
            # An average over many voters is more telling than one over few.
            averaged = str(name).startswith(("user_", "post_"))
            columns.append((average - average.mean()).to_numpy() * (np.sqrt(self.voters) if averaged else 1))
        intercept = np.full(len(self.voters), INTERCEPT_SPREAD, dtype=np.float32)
        self.features = np.column_stack([intercept, *map(_standardised, columns)])
        self.votes = sparse.csr_array(
            (USER_SPREAD / np.sqrt(self.voters[graph.voted]), (graph.voted, graph.voter))
        )

    def _beliefs(self, labels: np.ndarray) -> np.ndarray:
        model = fit_rival_logit(self.features, self.votes, self.graph.subject, labels)
        scores = self.features @ model.feature_weights.astype(np.float32) + self.votes @ model.user_weights
        # A label settles a statement, and so moves its rivals.
        settled = np.select([labels == TRUE, labels == FALSE], [SCORE_LIMIT / 2, -SCORE_LIMIT], scores)
        return expit(scores - model.rivalry * rival_pressure(settled, self.graph.subject))

    def learn(self, oracle: CountedOracle, seed: int, candidates: np.ndarray) -> Ranking:
        """Spend part of the oracle's budget on a ranking of `candidates`, which are the oracle's items."""
        rng = np.random.default_rng([seed, 1])
        labels = np.full(len(self.voters), UNLABELLED, dtype=np.int8)
        unlabelled = int((oracle.labels == UNLABELLED).sum())
        budget = min(oracle.remaining, unlabelled)
        # Labels already in hand do some of the teaching.
        batch = int(LEARNING_SHARE * budget * budget / max(budget + oracle.size - unlabelled, 1) / ROUNDS)
        # First by popularity, which shows the most users per label and reaches both classes; then by doubt.
        weight = self.voters[candidates].astype(float)
        for _ in range(ROUNDS if batch else 1):
            keys = np.where(oracle.labels == UNLABELLED, rng.exponential(size=len(weight)) / weight, np.inf)
            oracle(np.argpartition(keys, batch)[:batch])
            labels[candidates] = oracle.labels
            beliefs = self._beliefs(labels) if (labels != UNLABELLED).any() else self._vote_share
            weight = (beliefs * (1 - beliefs))[candidates] ** DOUBT_POWER + 1e-100
        settled = np.where(labels == UNLABELLED, beliefs, labels)
        return Ranking(beliefs[candidates], group_mean(self.graph.voter, settled[self.graph.voted]))


def learn_ranking(graph: ClaimGraph, oracle: CountedOracle, seed: int) -> Ranking:
    """Rank all of a graph's statements, asking the oracle in at most `ROUNDS` batches."""
    return TrustLearner(graph).learn(oracle, seed, np.arange(len(graph.statements)))
