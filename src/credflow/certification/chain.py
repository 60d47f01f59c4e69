"""The chain of claims that an audit proves. The guarantee rests on this file and on `kernels.boundaries`.

docs/guarantee.md has the proof.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from credflow.certification.ledger import Ledger, running_total
from credflow.kernels.boundaries import draws_to_pass, passing_counts


def false_allowed(size: ArrayLike, precision: float) -> NDArray[np.int64]:
    """The most false items that a set of `size` can hold with `true / size >= precision`."""
    size = np.asarray(size)
    divisor = np.maximum(size, 1)
    needed = np.ceil(precision * size).astype(np.int64)
    # The product can round across a whole number; the quotient is what a user would check.
    needed = needed - ((needed - 1) / divisor >= precision)
    needed = needed + (needed / divisor < precision)
    return np.maximum(size - needed, 0)


def first_draws(turns: NDArray[np.int64], pools: NDArray[np.int64], count: int) -> list[NDArray[np.int64]]:
    """For each of the growing `pools`, its first `count` places in the order given by `turns`."""
    sequences, places, done = [], np.empty(0, dtype=np.int64), 0
    for pool in pools:
        last_turn = turns[places[-1]] if len(places) == count else len(turns)
        places = np.concatenate((places, done + np.flatnonzero(turns[done:pool] < last_turn)))
        places = places[np.argsort(turns[places])[:count]]
        sequences.append(places)
        done = pool
    return sequences


class Chain:
    """One claim for each of the growing `cuts`: "this cut holds at most `cap` false items".

    A cap is the most that keeps the cut, less its known false items and plus all known true ones, at
    the target precision. Each claim has its own sequential test, which reads the cut's items in the
    order of one shuffle shared by all, so a label serves every test that comes to it. A false claim
    passes within n + 1 draws with probability at most `allowance[claim, n]`. A claim is proved once it
    and all before it have passed.

    Cuts, caps and allowances must not depend on `turns`, the shuffle of the unlabelled items.
    """

    def __init__(
        self,
        ledger: Ledger,
        precision: float,
        cuts: NDArray[np.int64],
        allowance: NDArray[np.float64],
        turns: NDArray[np.int64],
    ) -> None:
        self.ledger, self.precision, self.cuts = ledger, precision, cuts
        pools = ledger.pool[cuts]
        allowed = false_allowed(ledger.verified + pools, precision)
        self.cap = allowed + running_total(ledger.false)[cuts]

        drawn = first_draws(turns, pools, allowance.shape[1])
        places = np.unique(np.concatenate([np.empty(0, dtype=np.int64), *drawn]))
        places = places[np.argsort(turns[places])]
        # The positions that any test could read, in the shuffle's order. `sequences` index into them.
        self.candidates = ledger.positions(places)
        self.sequences = np.full(allowance.shape, -1, dtype=np.int32)
        self.passing = np.full(allowance.shape, -1, dtype=np.int32)
        index = np.empty(len(turns), dtype=np.int32)
        index[places] = np.arange(len(places))
        for claim, sequence in enumerate(drawn):
            length = len(sequence)
            self.sequences[claim, :length] = index[sequence]
            self.passing[claim, :length] = passing_counts(
                pools[claim], allowed[claim] + 1, allowance[claim, :length]
            )

    @property
    def labels(self) -> NDArray[np.int8]:
        """The labels of the candidates."""
        return self.ledger.oracle.labels[self.ledger.items[self.candidates]]

    @property
    def room(self) -> NDArray[np.int64]:
        """Per claim, how many of its unlabelled items may be false if it holds."""
        return self.cap - running_total(self.ledger.false)[self.cuts]

    @property
    def passed(self) -> NDArray[np.bool_]:
        """Per claim, whether it passed its test or is certain, and no later label has refuted it."""
        room = self.room
        certain = room >= self.ledger.pool[self.cuts]
        return (certain | (draws_to_pass(self.sequences, self.passing, self.labels) > 0)) & (room >= 0)

    @property
    def proved(self) -> int:
        """How many claims, from the first on, have all passed."""
        return int(np.logical_and.accumulate(self.passed).sum())

    def supported(self, wishes: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Numbers of leading unlabelled items that are safe to select, and the most false among them.

        The numbers are 0, those of `wishes` that the proved claims support, and the most that each
        claim supports. Items past a claim's cut count as false and items left out of it as true, so this
        needs no further test. Labels bought since the caps were fixed make room for either.
        """
        proved, verified = self.proved, self.ledger.verified
        pools = np.concatenate(([0], self.ledger.pool[self.cuts[:proved]]))
        rooms = np.minimum(np.concatenate(([0], self.room[:proved])), pools)
        # One either side, since the quotient may round across a whole number.
        most = ((verified + pools - rooms) / self.precision).astype(np.int64) - verified
        counts = np.concatenate(([0], wishes, pools, most - 1, most, most + 1))
        counts = np.unique(np.clip(counts, 0, self.ledger.pool[-1]))
        false = np.minimum((rooms + np.maximum(counts[:, None] - pools, 0)).min(axis=1), counts)
        safe = false <= false_allowed(verified + counts, self.precision)
        return counts[safe], false[safe]
