"""The chain of claims that an audit proves. The guarantee rests on this file and on `kernels.wagers`.

docs/guarantee.md has the proof.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from credflow.certification.ledger import Ledger, running_total
from credflow.kernels.wagers import settle_all


def false_allowed(size: ArrayLike, precision: float) -> NDArray[np.int64]:
    """The most false items that a set of `size` can hold with `true / size >= precision`."""
    size = np.asarray(size)
    divisor = np.maximum(size, 1)
    needed = np.ceil(precision * size).astype(np.int64)
    # The product can round across a whole number; the quotient is what a user would check.
    needed = needed - ((needed - 1) / divisor >= precision)
    needed = needed + (needed / divisor < precision)
    return np.maximum(size - needed, 0)


def draw_uniformly(rng: np.random.Generator, pool: int, count: int) -> NDArray[np.int64]:
    """`count` distinct numbers below `pool`, every such set equally likely."""
    return rng.choice(pool, count, replace=False, shuffle=False)


class Chain:
    """One claim per cut from `start` on: "this cut holds at most `cap` false items".

    The caps are fixed here, before any draw that tests them. Each is the most that keeps the cut, less
    its known false items and plus all known true ones, at the target precision. A claim starts with
    wealth `risk` and counts as proved once it and every claim before it have reached 1.
    """

    def __init__(self, ledger: Ledger, precision: float, risk: float, start: int) -> None:
        self.ledger = ledger
        self.precision = precision
        self.start = start
        self.cap = false_allowed(ledger.verified + ledger.pool, precision) + running_total(ledger.false)
        self.wealth = np.full(len(ledger.edges), risk)
        self._credit_certainties()

    @property
    def room(self) -> NDArray[np.int64]:
        """Per cut, how many of its unlabelled items may be false if its claim holds."""
        return self.cap - running_total(self.ledger.false)

    @property
    def first_open(self) -> int:
        """The first cut whose claim is not proved; one past the last cut if all are."""
        unproved = np.flatnonzero(self.wealth[self.start :] < 1)
        return self.start + int(unproved[0]) if len(unproved) else len(self.wealth)

    @property
    def held(self) -> int:
        """The last proved cut, or the empty cut 0."""
        return self.first_open - 1 if self.first_open > self.start else 0

    def test(self, cut: int, count: int, stake: NDArray[np.float64], rng: np.random.Generator) -> None:
        """Label `count` random unlabelled items within `cut` and settle the bets of the claims up to it."""
        pool, room = self.ledger.pool, self.room
        self.ledger.label(draw_uniformly(rng, int(pool[cut]), count))
        drawn, seen = pool - self.ledger.pool, room - self.room
        # For a larger cut these draws are no uniform sample, so its claim does not bet.
        bets = slice(self.start, cut + 1)
        settle_all(self.wealth[bets], pool[bets], room[bets] + 1, drawn[bets], seen[bets], stake[bets])
        self._credit_certainties()

    def supported(self, limit: int) -> tuple[int, int]:
        """How many of the first `limit` unlabelled items can be selected, and the most false among them.

        Items past a proved cut are counted as false, so this needs no further test. Labels bought
        since the caps were fixed make room for them.
        """
        pool = self.ledger.pool
        cuts = np.concatenate(([0], np.arange(self.start, self.first_open)))
        cuts = cuts[pool[cuts] <= limit]
        true = pool[cuts] - np.clip(self.room[cuts], 0, pool[cuts])
        best = len(true) - 1 - int(np.argmax(true[::-1]))
        verified, surely_true = self.ledger.verified, int(true[best])
        # The largest size that still meets the target is this quotient, give or take rounding.
        counts = int((verified + surely_true) / self.precision) - verified + np.arange(-1, 2)
        counts = np.clip(counts, pool[cuts[best]], limit)
        count = int(counts[counts - surely_true <= false_allowed(verified + counts, self.precision)].max())
        return count, count - surely_true

    def _credit_certainties(self) -> None:
        room = self.room
        self.wealth[room >= self.ledger.pool] = 1.0
        # Labels can refute a claim even after it won its bets.
        self.wealth[room < 0] = 0.0
