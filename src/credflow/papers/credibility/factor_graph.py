"""The paper's factor graph, laid out for the Gibbs kernel."""

import numpy as np

from credflow.claims.graph import ClaimGraph
from credflow.kernels.gibbs import (
    LOOKAHEAD,
    PENALTY_ROWS,
    START_INDEPENDENT,
    STATEMENTS,
    ByStatement,
    ByUser,
    Chain,
    Gains,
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


def _indices(nodes: np.ndarray) -> np.ndarray:
    return np.append(nodes, np.zeros(LOOKAHEAD, int)).astype(np.uint32)


def _gains(consistency: np.ndarray, kind: int) -> np.ndarray:
    """The fields of `Gains` for one kind of node. Both readings leave all but the first non-negative."""
    neither, second, first, both = np.diff(consistency, axis=kind).ravel()
    return np.array([neither, both - second, both - first, first + second - neither - both])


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
        # In order of degree, the CPU predicts each loop's end, and the most mentioned share cache lines.
        order = np.argsort(np.bincount(graph.statement), kind="stable")
        place = np.argsort(order)[graph.statement]
        post_start, by_place = _starts(graph.post), np.argsort(place, kind="stable")
        user_start = _starts(graph.user[post_start[:-1]])
        self._by_user = ByUser(user_start, post_start, _indices(place), self.mention_weight)
        self._by_statement = ByStatement(
            _indices(order),
            _starts(place),
            _indices(graph.user[by_place]),
            _indices(graph.post[by_place]),
            self.mention_weight[by_place],
        )
        sizes = [len(graph.users), len(post_start) - 1, len(order)]
        self._deficits = [
            np.zeros((size, len(columns)), np.float32)
            for size, columns in zip(sizes, PENALTY_ROWS, strict=True)
        ]
        self._penalty_rows: list[int] = []
        for group in self.groups:
            column = sum(row in self._penalty_rows for row in PENALTY_ROWS[group.kind])
            self._deficits[group.kind][:, column] = group.deficit
            self._penalty_rows.append(PENALTY_ROWS[group.kind][column])
        self._deficits[STATEMENTS] = self._deficits[STATEMENTS][order]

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
        charges = np.zeros((PENALTY_ROWS[-1][-1] + 1, len(penalty)), dtype=np.float32)
        charges[self._penalty_rows] = penalty.T
        for kind, rows in enumerate(PENALTY_ROWS):
            charges[list(rows)] *= scale[kind]
        if strength == 0:  # independent variables: one sweep's conditionals are exact
            burn_in, sweeps = 0, 1
        gains = [Gains(*(strength * _gains(self.consistency, kind)).astype(np.float32)) for kind in range(3)]
        users, posts, statements = self._deficits
        potentials = Potentials(users, posts, statements, np.asarray(scale, np.float32), *gains)
        stream = np.random.SeedSequence(seed).generate_state(1, np.uint64)[0]
        chain = Chain(np.float32(start), int(burn_in), int(sweeps), stream)
        return sample_marginals(self._by_user, self._by_statement, potentials, charges, chain)
