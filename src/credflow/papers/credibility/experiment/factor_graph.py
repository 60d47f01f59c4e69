"""The paper's factor graph."""

import numpy as np

from credflow.claims.graph import ClaimGraph
from credflow.kernels.gibbs import GROUPS, START_INDEPENDENT, STATEMENTS, Chain, Potentials, sample_marginals
from credflow.papers.credibility.experiment.feature_groups import feature_groups
from credflow.papers.credibility.experiment.gibbs_layout import lay_out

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
        sizes = [len(graph.users), len(graph.post_features), len(graph.statements)]
        deficits = [np.ones((size, GROUPS), np.float32) for size in sizes]  # a missing group has no penalty
        self._kinds = [group.kind for group in self.groups]
        self._columns = [self._kinds[:place].count(kind) for place, kind in enumerate(self._kinds)]
        for group, column in zip(self.groups, self._columns, strict=True):
            deficits[group.kind][:, column] = group.deficit
        self._layout = lay_out(graph, self.mention_weight, self.consistency, deficits)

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
        scale, charges = np.asarray(scale, np.float32), np.zeros((3, GROUPS, len(penalty)), np.float32)
        charges[self._kinds, self._columns] = penalty.T
        charges *= scale[:, None, None]
        if strength == 0:  # independent variables: one sweep's conditionals are exact
            burn_in, sweeps = 0, 1
        potentials = Potentials(scale, np.float32(strength))
        stream = np.random.SeedSequence(seed).generate_state(1, np.uint64)[0]
        chain = Chain(np.float32(start), int(burn_in), int(sweeps), stream)
        return sample_marginals(self._layout, potentials, charges, chain)
