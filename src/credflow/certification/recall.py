"""The test that proves a recall. docs/guarantee.md has the proof."""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from credflow.certification.chain import false_allowed
from credflow.certification.ledger import Ledger
from credflow.certification.oracle import FALSE, TRUE, UNLABELLED
from credflow.certification.schedule import MOST_DRAWS, Schedule
from credflow.kernels.boundaries import passing_counts


@dataclass(frozen=True)
class RecallDesign:
    """The test's risk, and its release over the draws that are true. It must not depend on the draws.

    With `repeats_miss`, an item past the cut is a miss each time that it is drawn, and not only the first time.
    That costs little where repeats are rare, and every miss then leaves a margin for items that are removed later.
    """

    risk: float
    schedule: Schedule
    repeats_miss: bool = False


@dataclass(frozen=True)
class RecallDraws:
    """Draws with replacement from all the items. Most are never labelled.

    Attributes:
        positions: in the ledger; past its end for a true item that the ledger does not hold.
        new: whether the item had no label when the draws were fixed, and was not drawn before.
        hits_needed: entry x is the number of hits that pass the test beside x misses.
        start: the ledger as it was before any draw.
    """

    positions: NDArray[np.int64]
    new: NDArray[np.bool_]
    hits_needed: NDArray[np.int64]
    start: Ledger
    repeats_miss: bool

    def labels(self, ledger: Ledger) -> NDArray[np.int8]:
        """Return the label of each draw."""
        inside = self.positions < len(ledger.items)
        labels = np.full(len(self.positions), TRUE, dtype=np.int8)
        labels[inside] = ledger.labels[self.positions[inside]]
        return labels


def recall_draws(
    ledger: Ledger, recall: float, design: RecallDesign, drawn: NDArray[np.int64]
) -> RecallDraws:
    """Set up the test on the positions `drawn`, given the ledger as it was before any of them."""
    new = np.zeros(len(drawn), dtype=bool)
    new[np.unique(drawn, return_index=True)[1]] = True
    new &= np.append(ledger.labels, TRUE)[np.minimum(drawn, len(ledger.items))] == UNLABELLED
    allowance = design.risk * design.schedule.shares(0, min(len(drawn), MOST_DRAWS))
    passing = passing_counts(1.0, 1.0 - recall, allowance, 0.0)
    misses = np.arange(passing.max(initial=-1) + 1)
    hits_needed = np.maximum.accumulate(np.searchsorted(passing, misses) + 1 - misses)
    return RecallDraws(drawn, new, hits_needed, ledger, design.repeats_miss)


class RecallTest:
    """The recall's test on the labels so far, for any cut. Here a cut is a number of leading positions.

    A draw past the cut is a *miss* if it may be true: it is labelled true or "can't tell", or was removed without a
    label. Any other draw that is labelled true is a *hit*. The test stops at an unlabelled draw past the cut.
    """

    def __init__(self, ledger: Ledger, recall: float, draws: RecallDraws) -> None:
        self.ledger, self.recall, self.draws = ledger, recall, draws
        labels, removed = draws.labels(ledger), np.isin(draws.positions, ledger.removed)
        may_miss = draws.labels(draws.start) == UNLABELLED if draws.repeats_miss else draws.new
        matters = (labels != FALSE) | removed | np.isin(draws.positions, ledger.unsure)
        self._positions, self._may_miss = draws.positions[matters], may_miss[matters]
        self._labels, self._removed = labels[matters], removed[matters]
        self._hits_needed = np.append(draws.hits_needed, len(labels) + 1)
        bought = np.setdiff1d(ledger.labelled, draws.start.labelled)
        self._found = bought[ledger.labels[bought] == TRUE]

    def margin(self, cut: int) -> float:
        """Return how many true items the cut has to spare, or minus infinity if it does not pass the test.

        True items that were found past the cut add to the margin, unless the test has taken credit for them.
        Each removed item that the selection may have needed takes 1 - recall from it.
        """
        past, true = self._may_miss & (self._positions >= cut), self._labels == TRUE
        read = np.logical_and.accumulate((self._labels != UNLABELLED) | ~past)
        passes = read & (np.cumsum(true & ~past) >= self._hits_needed.take(np.cumsum(past), mode="clip"))
        if not passes.any():
            return -np.inf
        found = np.count_nonzero(self._found >= cut)
        lost = self.ledger.true_removed + np.count_nonzero(self.ledger.removed < cut)
        if not self.draws.repeats_miss:
            past[np.argmax(passes) + 1 :] = False
            found, lost = found - np.count_nonzero(past & true), lost + np.count_nonzero(past & self._removed)
        return float(found - (1 - self.recall) * lost)

    def passing_cut(self) -> int:
        """Return the shortest cut that passes the test, or the whole ranking if none does."""
        return bisect_left(range(len(self.ledger.items)), True, key=lambda cut: self.margin(cut) > -np.inf)

    def proved_cut(self) -> int:
        """Return the shortest cut that, with the verified items, is proved to reach the recall."""
        ledger, passing = self.ledger, self.passing_cut()

        def is_certain(cut: int) -> bool:
            left_out = int(ledger.pool[-1] - ledger.places(cut))
            return bool(left_out <= false_allowed(ledger.verified + left_out, self.recall))

        certain = bisect_left(range(len(ledger.items)), True, key=is_certain)
        # A longer cut has fewer misses, so it may pass earlier and have the later ones to spare.
        cuts = [passing, *(self._found[self._found >= passing] + 1).tolist()]
        return next((cut for cut in cuts if cut < certain and self.margin(cut) >= 0), certain)
