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
    """The test's risk, and its release over the draws that are true. It must not depend on the draws."""

    risk: float
    schedule: Schedule


@dataclass(frozen=True)
class RecallDraws:
    """Draws with replacement from all the items. Most are never labelled.

    Attributes:
        positions: in the ledger; past its end for a true item that the ledger does not hold.
        new: whether the item had no label when the draws were fixed, and was not drawn before.
        hits_needed: entry x is the number of hits that pass the test beside x misses.
    """

    positions: NDArray[np.int64]
    new: NDArray[np.bool_]
    hits_needed: NDArray[np.int64]

    def labels(self, ledger: Ledger) -> NDArray[np.int8]:
        """The label of each draw."""
        inside = self.positions < len(ledger.items)
        labels = np.full(len(self.positions), TRUE, dtype=np.int8)
        labels[inside] = ledger.labels[self.positions[inside]]
        return labels


def recall_draws(
    ledger: Ledger, recall: float, design: RecallDesign, drawn: NDArray[np.int64]
) -> RecallDraws:
    """The test on `drawn`, given the ledger as it was before any of them."""
    new = np.zeros(len(drawn), dtype=bool)
    new[np.unique(drawn, return_index=True)[1]] = True
    new &= np.append(ledger.labels, TRUE)[np.minimum(drawn, len(ledger.items))] == UNLABELLED
    allowance = design.risk * design.schedule.shares(0, min(len(drawn), MOST_DRAWS))
    passing = passing_counts(1.0, 1.0 - recall, allowance, 0.0)
    misses = np.arange(passing.max(initial=-1) + 1)
    return RecallDraws(drawn, new, np.maximum.accumulate(np.searchsorted(passing, misses) + 1 - misses))


def recall_cut(ledger: Ledger, recall: float, draws: RecallDraws) -> int:
    """The fewest leading positions that, with the verified items, are proved to reach `recall`.

    For a given cut, a true draw is a *miss* if it is new and past the cut, and otherwise a *hit*. The test reads no
    further than the first draw past the cut that has no label.
    """
    labels = draws.labels(ledger)
    positions, new, true = (
        values[labels != FALSE] for values in (draws.positions, draws.new, labels == TRUE)
    )
    hits_needed = np.append(draws.hits_needed, len(labels) + 1)

    def proved(cut: int) -> bool:
        left_out = int(ledger.pool[-1] - ledger.places(cut))
        if left_out <= false_allowed(ledger.verified + left_out, recall):
            return True  # even if all of them are true
        past = new & (positions >= cut)
        read = np.logical_and.accumulate(true | ~past)
        enough = np.cumsum(true & ~past) >= hits_needed.take(np.cumsum(past), mode="clip")
        return bool((read & enough).any())

    return bisect_left(range(len(ledger.items)), True, key=proved)
