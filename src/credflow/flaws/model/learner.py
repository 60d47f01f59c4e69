"""The learner behind worklists. Flaws share what they can: an article that has one tends to have others.

A flaw's log-odds are a weighted sum of three: its own forest's, its output of a network that learns all
flaws at once, and those of a forest for "any banner".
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

Explained = tuple[np.ndarray, np.ndarray]
"""Log-odds for each row, and the parts in them of each feature and, last, of the terms."""


@dataclass(frozen=True, eq=False)
class Learner:
    flaws: list[str]
    """In the order of `forests`, and of the network's outputs."""
    forests: list[Forest]
    network: Network
    shared: Forest
    mixture: tuple[float, ...] = (0.5, 0.6, 0.3)
    """The weights of a flaw's forest, the network and the shared forest."""

    def explain(self, ranks: np.ndarray, terms: np.ndarray, flaws: Sequence[str]) -> Iterator[Explained]:
        """For each flaw in turn. For one that it has not learnt, those of "any banner".

        The parts leave out the shared forest, which says the same of every flaw.
        """
        rows, width = as_bytes(ranks), ranks.shape[1]
        forest_weight, network_weight, shared_weight = self.mixture
        shared, shared_parts = self.shared.explain(rows)
        tasks = [self.flaws.index(flaw) if flaw in self.flaws else len(self.flaws) for flaw in flaws]
        for task, (learnt, parts) in zip(tasks, self.network.explain(ranks, terms, tasks), strict=True):
            own, own_parts = (
                self.forests[task].explain(rows) if task < len(self.flaws) else (shared, shared_parts)
            )
            parts *= network_weight
            parts[:, :width] += forest_weight * own_parts[:, :width]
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
