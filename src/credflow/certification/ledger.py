"""The ranking under audit, cut into bins, with a tally of the labels bought in each."""

import numpy as np
from numpy.typing import NDArray

from credflow.certification.oracle import TRUE, UNLABELLED, CountedOracle

# Each bin is this much wider than the one before, so a cut is placed to within about 2%.
BIN_GROWTH = 0.02


def rank_order(scores: NDArray[np.float64], rng: np.random.Generator) -> NDArray[np.intp]:
    """Indices from the highest score down. Ties fall in random order, the same on every machine."""
    order = np.argsort(scores)[::-1]
    ranked = scores[order]
    differs = ranked[1:] != ranked[:-1]
    if differs.all():
        return order
    # Sorting unique integer keys is several times faster than a stable argsort.
    keys = np.empty(len(scores), dtype=np.int64)
    keys[order] = np.concatenate(([0], np.cumsum(differs))) * len(scores)
    shuffle = rng.permutation(len(scores))
    return shuffle[np.sort(keys[shuffle] + np.arange(len(scores))) % len(scores)]


def bin_edges(size: int, budget: int) -> NDArray[np.int64]:
    """Edges from 0 to `size`, geometric except at the very top, which is cheap to verify outright."""
    offset = max(min(budget, size) / 3, 1 / BIN_GROWTH)
    bins = int(np.ceil(np.log1p(size / offset) / BIN_GROWTH))
    return np.unique(np.rint(np.geomspace(offset, size + offset, bins + 1) - offset).astype(np.int64))


def tie_anchors(first: NDArray[np.float64], last: NDArray[np.float64]) -> NDArray[np.intp]:
    """Per bin, the bin that stands for its run of tied bins, given each bin's first and last score."""
    opens = np.ones(len(first), dtype=bool)
    opens[1:] = first[:-1] != last[1:]
    starts = np.flatnonzero(opens)
    lengths = np.diff(starts, append=len(first))
    # Bins widen down the ranking, so a run's middle item lies past its middle bin.
    return np.repeat(starts + lengths * 2 // 3, lengths)


class Ledger:
    """The items that had no label when the audit began, best first.

    A *position* is an index into that order, and a *place* an index among those still unlabelled.
    A *cut* is an index into `edges` and stands for all the positions before that edge.
    """

    def __init__(self, scores: NDArray[np.float64], oracle: CountedOracle, rng: np.random.Generator) -> None:
        self.oracle = oracle
        candidates = np.flatnonzero(oracle.labels == UNLABELLED)
        self.items = candidates[rank_order(scores[candidates], rng)]
        self.edges = bin_edges(len(self.items), oracle.remaining)
        self.anchors = tie_anchors(
            scores[self.items[self.edges[:-1]]], scores[self.items[self.edges[1:] - 1]]
        )
        self.true = np.zeros(len(self.edges) - 1, dtype=np.int64)
        self.false = np.zeros_like(self.true)
        self._true_before = int(np.count_nonzero(oracle.labels == TRUE))
        self._labelled = np.empty(0, dtype=np.int64)

    @property
    def verified(self) -> int:
        """Items labelled true, before or during the audit."""
        return self._true_before + int(self.true.sum())

    @property
    def labelled(self) -> int:
        """Labels bought during the audit."""
        return len(self._labelled)

    @property
    def unlabelled(self) -> NDArray[np.int64]:
        """Unlabelled items per bin."""
        return np.diff(self.edges) - self.true - self.false

    @property
    def pool(self) -> NDArray[np.int64]:
        """Unlabelled items per cut."""
        return running_total(self.unlabelled)

    def positions(self, places: NDArray[np.int64]) -> NDArray[np.int64]:
        """The positions of the unlabelled items with these places among the unlabelled."""
        unlabelled_before = self._labelled - np.arange(len(self._labelled))
        return places + np.searchsorted(unlabelled_before, places, side="right")

    def bins(self, positions: NDArray[np.int64]) -> NDArray[np.int64]:
        """The bin of each position."""
        return np.searchsorted(self.edges, positions, side="right") - 1

    def label(self, positions: NDArray[np.int64]) -> None:
        """Buy, in one batch, the labels of the unlabelled items at these distinct positions."""
        answers = self.oracle(self.items[positions])
        bins = self.bins(positions)
        self.true += np.bincount(bins[answers], minlength=len(self.true))
        self.false += np.bincount(bins[~answers], minlength=len(self.true))
        self._labelled = np.sort(np.concatenate((self._labelled, positions)))


def running_total(per_bin: NDArray) -> NDArray:
    """Totals per cut from amounts per bin, along the last axis."""
    totals = np.zeros((*per_bin.shape[:-1], per_bin.shape[-1] + 1), dtype=per_bin.dtype)
    np.cumsum(per_bin, axis=-1, out=totals[..., 1:])
    return totals
