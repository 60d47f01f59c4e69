"""The paper's factor graph over users, posts and statements, with our repairs."""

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
# The scale of the log-odds that a user, a post and a statement get from their own features. It is small for
# statements, so that a coupling weak enough for the chain to mix can still outweigh their features.
FIELD_SCALE = np.array([4, 4, 0.05], dtype=np.float32)
STRICTEST_SHARE = 0.02  # the share of its nodes that one feature group accepts at weight 1


def penalties(weights: np.ndarray) -> np.ndarray:
    """Return the penalty per unit of feature deficit, for a weight in [0, 1].

    The deficit is a percentile, so one group alone accepts about (1 - weight)² of the nodes. Equal steps in
    the weight are then finest where the output is small.
    """
    accepted = STRICTEST_SHARE + (1 - STRICTEST_SHARE) * (1 - weights) ** 2
    return np.where(weights > 0, 1 / accepted, 0)


class FactorGraph:
    """Computes the marginals of the statements, at any weights and coupling strength.

    Without `votes`, statements have no factor of their own, as in the paper.
    """

    def __init__(self, graph: ClaimGraph, consistency: str = "prose", votes: bool = True) -> None:
        self.groups = [group for group in feature_groups(graph) if votes or group.kind != STATEMENTS]
        self.scale = FIELD_SCALE * [1, 1, votes]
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
        scale: np.ndarray | None = None,
    ) -> np.ndarray:
        """Return an array with a row for each statement and a column for each row of `penalty`.

        `penalty` has up to `LANES` rows and a column for each feature group. No row affects another's result.
        """
        scale = np.asarray(self.scale if scale is None else scale, np.float32)
        charges = np.zeros((3, GROUPS, len(penalty)), np.float32)
        charges[self._kinds, self._columns] = penalty.T
        charges *= scale[:, None, None]
        if strength == 0:  # The variables are independent, so one sweep gives exact marginals.
            burn_in, sweeps = 0, 1
        potentials = Potentials(scale, np.float32(strength))
        stream = np.random.SeedSequence(seed).generate_state(1, np.uint64)[0]
        chain = Chain(np.float32(start), int(burn_in), int(sweeps), stream)
        return sample_marginals(self._layout, potentials, charges, chain)

    def marginals_as_printed(self, seed: int) -> np.ndarray:
        """Return the marginals of the unrepaired model with every weight at 1, which should be its strictest."""
        # At a penalty of 1 a node's log-odds equal its feature, as in Eq. 1 and 2. Statements have no factor.
        penalty, scale = np.ones((1, len(self.groups))), np.array([1, 1, 0])
        return self.marginals(penalty, strength=1.0, burn_in=4, sweeps=100, seed=seed, scale=scale)[:, 0]
