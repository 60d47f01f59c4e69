"""The ranking under audit, cut into bins, with a tally of the labels bought in each."""

import numpy as np
from numpy.typing import NDArray

from credflow.certification.oracle import FALSE, TRUE, UNLABELLED
from credflow.sorting import sorted_with_order

# Each bin is this much wider than the one before, so a cut is placed to within about 2%.
BIN_GROWTH = 0.02


def rank_order(scores: NDArray[np.float64], rng: np.random.Generator) -> NDArray[np.intp]:
    """Indices from the highest score down. Ties fall in random order, the same on every machine."""
    ranked, order = (ascending[::-1] for ascending in sorted_with_order(scores))
    differs = ranked[1:] != ranked[:-1]
    if differs.all():
        return order.astype(np.intp)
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
    """The items of one group that had no label when the audit began, best first.

    A *position* is an index into that order, and a *place* an index among those still unlabelled.
    A *cut* is an index into `edges` and stands for all the positions before that edge.

    Attributes:
        labels: by position.
        true, false: labels per bin.
        unlabelled: items per bin without a label.
        pool: items per cut without a label.
        verified: the group's items labelled true, before or during the audit.
        chances: per bin, a model's mean chance of being true, if there is one.
        last_cut: no unlabelled item past this cut is selected for its precision.
    """

    def __init__(
        self,
        items: NDArray[np.intp],
        scores: NDArray[np.float64],
        budget: int,
        eligible: int,
        chances: NDArray[np.float64] | None = None,
    ) -> None:
        self.items = items
        self.edges = np.union1d(bin_edges(len(items), budget), [eligible])
        self.last_cut = int(np.searchsorted(self.edges, eligible))
        self.anchors = tie_anchors(scores[items[self.edges[:-1]]], scores[items[self.edges[1:] - 1]])
        self.chances = (
            None
            if chances is None or not len(items)
            else np.add.reduceat(chances[items], self.edges[:-1]) / np.diff(self.edges)
        )
        self.record(np.empty(0, dtype=np.int64), np.empty(0, dtype=np.int8), 0)

    def record(self, positions: NDArray[np.int64], labels: NDArray[np.int8], true_before: int) -> None:
        """Take in every label so far, and the number of true ones that are outside the ledger."""
        self.labels = np.full(len(self.items), UNLABELLED, dtype=np.int8)
        self.labels[positions] = labels
        self.labelled = np.sort(positions)
        bins, count = self.bins(positions), len(self.edges) - 1
        self.true = np.bincount(bins[labels == TRUE], minlength=count)
        self.false = np.bincount(bins[labels == FALSE], minlength=count)
        self.unlabelled = np.diff(self.edges) - self.true - self.false
        self.pool = running_total(self.unlabelled)
        self.true_before = true_before
        self.verified = true_before + int(self.true.sum())

    def positions(self, places: NDArray[np.int64]) -> NDArray[np.int64]:
        """The positions of the unlabelled items with these places."""
        unlabelled_before = self.labelled - np.arange(len(self.labelled))
        return places + np.searchsorted(unlabelled_before, places, side="right")

    def places(self, positions: NDArray[np.int64] | int) -> NDArray[np.int64]:
        """The number of unlabelled items before each position."""
        return positions - np.searchsorted(self.labelled, positions)

    def bins(self, positions: NDArray[np.int64]) -> NDArray[np.int64]:
        """The bin of each position."""
        return np.searchsorted(self.edges, positions, side="right") - 1


def running_total(per_bin: NDArray) -> NDArray:
    """Totals per cut from amounts per bin, along the last axis."""
    totals = np.zeros((*per_bin.shape[:-1], per_bin.shape[-1] + 1), dtype=per_bin.dtype)
    np.cumsum(per_bin, axis=-1, out=totals[..., 1:])
    return totals
