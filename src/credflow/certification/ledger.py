"""The ranking under audit, cut into bins, with a tally of the labels bought in each."""

from copy import copy

import numpy as np
from numpy.typing import NDArray

from credflow.certification.oracle import FALSE, TRUE, UNLABELLED

# Each bin is this much wider than the one before, so a cut is placed to within about 2%.
BIN_GROWTH = 0.02
# `Ledger.record` also takes these two codes: the answer "can't tell", and an item removed before it had a label.
CANT_TELL, REMOVED = 2, 3


def rank_order(scores: NDArray[np.float64], rng: np.random.Generator) -> NDArray[np.intp]:
    """Return indices from the highest score down. Ties fall in random order, the same on every machine."""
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
    """Return bin edges from 0 to `size`. They grow geometrically, except at the top, which is cheap to verify."""
    offset = max(min(budget, size) / 3, 1 / BIN_GROWTH)
    bins = int(np.ceil(np.log1p(size / offset) / BIN_GROWTH))
    return np.unique(np.rint(np.geomspace(offset, size + offset, bins + 1) - offset).astype(np.int64))


def tie_anchors(first: NDArray[np.float64], last: NDArray[np.float64]) -> NDArray[np.intp]:
    """Return, for each bin, the bin that represents its run of tied scores, given each bin's first and last score."""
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

    An item that was removed before it had a label no longer counts as unlabelled, and is in neither tally.

    Attributes:
        labels: the label at each position. "Can't tell" and a removed item without a label read as false.
        labelled: the sorted positions that are not unlabelled.
        unsure, removed: the positions labelled "can't tell", and those removed before they had a label.
        true, false: the number of labels in each bin. "Can't tell" is tallied as false.
        seen_true, seen_false: the same with the labels of earlier parts added. Only planning may read them.
        unlabelled: the number of unlabelled items in each bin.
        pool: the number of unlabelled items before each cut.
        verified: the number of the group's remaining items that were labelled true, before or during the audit.
        chances: a model's mean probability of being true in each bin, if there is a model.
        last_cut: no unlabelled item past this cut is selected for its precision.
    """

    def __init__(
        self,
        items: NDArray[np.intp],
        scores: NDArray[np.float64],
        budget: int,
        eligible: int,
        chances: NDArray[np.float64] | None = None,
        earlier: tuple[NDArray[np.float64], NDArray[np.bool_]] | None = None,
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
        self._earlier = np.zeros((2, len(self.anchors)), dtype=np.int64)
        if earlier is not None and eligible:
            # An earlier label goes to the bin in the middle of the items that share its score, or would.
            ranked = -scores[items[:eligible]]
            middle = (
                np.searchsorted(ranked, -earlier[0]) + np.searchsorted(ranked, -earlier[0], "right")
            ) // 2
            np.add.at(self._earlier, (earlier[1].astype(np.intp), self.bins(middle.clip(0, eligible - 1))), 1)
        self.record(np.empty(0, dtype=np.int64), np.empty(0, dtype=np.int8), 0)

    def record(
        self,
        positions: NDArray[np.int64],
        labels: NDArray[np.int8],
        true_before: int,
        true_removed: int = 0,
        cant_tell: int = 0,
    ) -> None:
        """Take in every label so far.

        The three numbers count the group's true items that had their label before the audit began, its true
        items that were labelled and then removed, and its remaining items that are labelled "can't tell".
        """
        self.labels = np.full(len(self.items), UNLABELLED, dtype=np.int8)
        self.labels[positions] = labels == TRUE
        self.labelled = np.sort(positions)
        self.unsure, self.removed = positions[labels == CANT_TELL], positions[labels == REMOVED]
        bins, count = self.bins(positions), len(self.edges) - 1
        self.true = np.bincount(bins[labels == TRUE], minlength=count)
        self.false = np.bincount(bins[(labels == FALSE) | (labels == CANT_TELL)], minlength=count)
        self.seen_false, self.seen_true = self._earlier + np.stack((self.false, self.true))
        self.unlabelled = np.diff(self.edges) - np.bincount(bins, minlength=count)
        self.pool = running_total(self.unlabelled)
        self.true_before, self.true_removed, self.cant_tell = true_before, true_removed, cant_tell
        self.verified = true_before + int(self.true.sum()) - true_removed

    def without_removals(self) -> "Ledger":
        """Return a copy in which nothing was removed. Draws are made from it, so no removal can change them."""
        twin, positions = copy(self), np.setdiff1d(self.labelled, self.removed)
        twin.record(positions, self.labels[positions], self.true_before)
        return twin

    def positions(self, places: NDArray[np.int64]) -> NDArray[np.int64]:
        """Return the positions of the unlabelled items that have these places."""
        unlabelled_before = self.labelled - np.arange(len(self.labelled))
        return places + np.searchsorted(unlabelled_before, places, side="right")

    def places(self, positions: NDArray[np.int64] | int) -> NDArray[np.int64]:
        """Return the number of unlabelled items before each position."""
        return positions - np.searchsorted(self.labelled, positions)

    def bins(self, positions: NDArray[np.int64]) -> NDArray[np.int64]:
        """Return the bin of each position."""
        return np.searchsorted(self.edges, positions, side="right") - 1


def running_total(per_bin: NDArray) -> NDArray:
    """Turn amounts per bin into totals per cut, along the last axis. The first total is 0."""
    totals = np.zeros((*per_bin.shape[:-1], per_bin.shape[-1] + 1), dtype=per_bin.dtype)
    np.cumsum(per_bin, axis=-1, out=totals[..., 1:])
    return totals
