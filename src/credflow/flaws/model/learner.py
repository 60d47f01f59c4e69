"""The learner behind worklists. It learns all flaws together, since an article with one tends to have others.

A flaw's log-odds are a weighted sum over three models: the flaw's own forest, its output of a network for all
flaws, and a shared forest that predicts whether an article has any banner.
"""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from credflow.flaws.model.network import Network, fit_network
from credflow.flaws.pu.forest import Forest, as_bytes

TREES, SHARED_TREES = 150, 80
_MAX_POSITIVES_PER_TREE = 2000


@dataclass(frozen=True, eq=False)
class Learner:
    flaws: list[str]
    """The flaws that it has learnt, in the order of `forests` and of the network's outputs."""
    forests: list[Forest]
    network: Network
    shared: Forest
    mixture: tuple[float, ...] = (0.5, 0.6, 0.3)
    """The weights of a flaw's forest, the network and the shared forest."""

    def explain(
        self, ranks: np.ndarray, terms: np.ndarray, flaws: Sequence[str]
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Yield each flaw's log-odds, and the features' contributions to them.

        A flaw that was not learnt gets those of "any banner". The contributions leave out the shared forest,
        which says the same for every flaw.
        """
        rows, width = as_bytes(ranks), ranks.shape[1]
        forest_weight, network_weight, shared_weight = self.mixture
        shared, shared_parts = self.shared.explain(rows)
        tasks = [self.flaws.index(flaw) if flaw in self.flaws else len(self.flaws) for flaw in flaws]
        for task, (learnt, parts) in zip(tasks, self.network.explain(ranks, terms, tasks), strict=True):
            is_learnt = task < len(self.flaws)
            own, own_parts = self.forests[task].explain(rows) if is_learnt else (shared, shared_parts)
            parts = network_weight * parts + forest_weight * own_parts[:, :width]
            yield forest_weight * own + shared_weight * shared + network_weight * learnt, parts


def fit_learner(
    ranks: np.ndarray,
    terms: np.ndarray,
    labels: Mapping[str, np.ndarray],
    untagged: np.ndarray,
    typical: np.ndarray,
    flaws: Sequence[str],
    seed: Sequence[int],
) -> Learner:
    """Learn `flaws`, helped by all the `labels`. What is learnt of one flaw does not depend on the other `flaws`.

    A flaw's forest also sees the `typical` articles with other banners, and so tells it from other flaws.
    """

    def rng(name: str) -> np.random.Generator:
        return np.random.default_rng([*seed, zlib.crc32(name.encode())])

    def grow(name: str, y: np.ndarray, others: np.ndarray, **settings: Any) -> Forest:
        places = np.flatnonzero(y), np.flatnonzero(others & ~y)
        return Forest.grow(rows, *places, rng(name), max_positives=_MAX_POSITIVES_PER_TREE, **settings)

    rows = as_bytes(ranks)
    has_any = np.any([~untagged, *labels.values()], axis=0)
    Y = np.column_stack([*labels.values(), has_any])
    network = fit_network(ranks.astype(np.float32), terms, Y, untagged, rng("network"))
    outputs = network.output[:, [*map(list(labels).index, flaws), -1]]
    return Learner(
        list(flaws),
        [grow(flaw, labels[flaw], typical | untagged, size=TREES) for flaw in flaws],
        Network(network.hidden, outputs, network.centre),
        grow("any banner", has_any, untagged, size=SHARED_TREES, unlabelled_per_positive=1),
    )
