"""The paper's factor graph, laid out for the Gibbs kernel."""

import numpy as np

from credflow.claims.graph import ClaimGraph
from credflow.kernels.gibbs import (
    LANES,
    START_INDEPENDENT,
    STATEMENTS,
    STRENGTH_ROW,
    ByStatement,
    ByUser,
    Chain,
    Potentials,
    sample_marginals,
)
from credflow.papers.credibility.feature_groups import feature_groups

# C(user, post, statement). The cases of the paper's Eq. 4 overlap, which leaves two readings.
_user, _post, _statement = np.indices((2, 2, 2))
CONSISTENCY = {
    "prose": 0.5 * (_user == _statement) + 0.5 * ((_user == _post) & (_post == _statement)),
    "first_case": np.array([1, 0, 0.5, 1])[_user + _post + _statement],
}
# The factor on a node's own log-odds, by kind. It is small for statements, so that a coupling weak enough for
# the chain to mix in a few sweeps can still outweigh their features.
FIELD_SCALE = np.array([4, 4, 0.05], dtype=np.float32)
STRICTEST_SHARE = 0.02  # of its nodes, what one group accepts at weight 1


def _starts(group: np.ndarray) -> np.ndarray:
    return np.append(0, np.cumsum(np.bincount(group))).astype(np.uint32)


def penalties(weights: np.ndarray) -> np.ndarray:
    """The penalty per unit of feature deficit, for a weight in [0, 1].

    The deficit is a percentile, so one group alone accepts about (1 - weight)² of the nodes. Equal steps in
    the weight are then finest where the output is small.
    """
    accepted = STRICTEST_SHARE + (1 - STRICTEST_SHARE) * (1 - weights) ** 2
    return np.where(weights > 0, 1 / accepted, 0)


class FactorGraph:
    """Marginals of the statements, at any weights and coupling strengths."""

    def __init__(self, graph: ClaimGraph, consistency: str = "prose") -> None:
        self.groups = feature_groups(graph)
        self.consistency = CONSISTENCY[consistency]
        degrees = np.bincount(graph.user)[graph.user] * np.bincount(graph.statement)[graph.statement]
        weight = 1 / np.sqrt(degrees)
        # At strength 1 the average statement's mentions weigh as much as its own factor, on any corpus.
        weight *= FIELD_SCALE[STATEMENTS] * len(graph.statements) / weight.sum()
        self.mention_weight = weight.astype(np.float32)
        post_start, by_statement = _starts(graph.post), np.argsort(graph.statement, kind="stable")
        user_start = _starts(graph.user[post_start[:-1]])
        self._by_user = ByUser(user_start, post_start, graph.statement.astype(np.uint32), self.mention_weight)
        self._by_statement = ByStatement(
            _starts(graph.statement),
            graph.user[by_statement].astype(np.uint32),
            graph.post[by_statement].astype(np.uint32),
            self.mention_weight[by_statement],
        )
        first_node = np.cumsum([0, len(graph.users), len(post_start) - 1, len(graph.statements)])
        self._deficit = np.zeros((first_node[-1], 2), dtype=np.float32)
        self._penalty_rows: list[int] = []
        for group in self.groups:
            column = int(2 * group.kind in self._penalty_rows)
            self._deficit[first_node[group.kind] : first_node[group.kind + 1], column] = group.deficit
            self._penalty_rows.append(2 * group.kind + column)
        self._gains = np.array(
            [np.diff(self.consistency, axis=kind).ravel() for kind in range(3)], np.float32
        )

    def marginals(
        self,
        penalty: np.ndarray,
        strength: float,
        burn_in: int,
        sweeps: int,
        seed: int,
        start: float = START_INDEPENDENT,
        scale: np.ndarray = FIELD_SCALE,
    ) -> np.ndarray:
        """Shape (statements, points), for up to `LANES` rows of `penalty` with a column per group.

        A point's result does not depend on which others come with it.
        """
        parameters = np.zeros((STRENGTH_ROW + 1, LANES), dtype=np.float32)
        parameters[self._penalty_rows, : len(penalty)] = penalty.T
        parameters[STRENGTH_ROW] = strength
        if strength == 0:  # independent variables: one sweep's conditionals are exact
            burn_in, sweeps = 0, 1
        stream = np.random.SeedSequence(seed).generate_state(1, np.uint64)[0]
        potentials = Potentials(self._deficit, parameters, scale, self._gains)
        chain = Chain(start, burn_in, sweeps, stream)
        return sample_marginals(self._by_user, self._by_statement, potentials, chain)[:, : len(penalty)]
