"""The chain of claims that proves a precision. docs/guarantee.md has the proof."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from credflow.certification.ledger import Ledger, running_total
from credflow.certification.oracle import FALSE, UNLABELLED
from credflow.certification.schedule import MOST_DRAWS, Schedule
from credflow.kernels.boundaries import passing_counts


def false_allowed(size: ArrayLike, precision: float) -> NDArray[np.int64]:
    """Return the most false items that a set of `size` can hold with `true / size >= precision`."""
    size = np.asarray(size)
    divisor = np.maximum(size, 1)
    needed = np.ceil(precision * size).astype(np.int64)
    # The product can round across a whole number; the quotient is what a user would check.
    needed = needed - ((needed - 1) / divisor >= precision)
    needed = needed + (needed / divisor < precision)
    return np.maximum(size - needed, 0)


def first_draws(turns: NDArray[np.int64], pools: NDArray[np.int64], count: int) -> list[NDArray[np.int64]]:
    """Return, for each of the growing `pools`, its first `count` places in the order given by `turns`."""
    sequences, places, done = [], np.empty(0, dtype=np.int64), 0
    for pool in pools:
        last_turn = turns[places[-1]] if len(places) == count else len(turns)
        places = np.concatenate((places, done + np.flatnonzero(turns[done:pool] < last_turn)))
        places = places[np.argsort(turns[places], kind="stable")[:count]]
        sequences.append(places)
        done = pool
    return sequences


def shared_draws(
    turns: NDArray[np.int64], pools: NDArray[np.int64], count: int
) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
    """Return the places that the first `count` draws of any pool take, and each pool's draws as indices into them.

    The places are in the order of `turns`. A pool that runs out is padded with -1.
    """
    count = max(1, min(count, MOST_DRAWS, int(pools.max(initial=0))))
    drawn = first_draws(turns, pools, count)
    places = np.unique(np.concatenate([np.empty(0, dtype=np.int64), *drawn]))
    places = places[np.argsort(turns[places])]
    sequences = np.full((len(drawn), count), -1, dtype=np.int32)
    for claim, sequence in enumerate(drawn):
        sequences[claim, : len(sequence)] = np.searchsorted(turns[places], turns[sequence])
    return places, sequences


@dataclass(frozen=True)
class Route:
    """A run of claims from `start` on, with the boundaries of their tests."""

    start: int
    passing: NDArray[np.int32]


@dataclass(frozen=True)
class Design:
    """The claims to make and the risk of their tests. It must not depend on the shuffle.

    Attributes:
        cuts: growing; one claim is made about each.
        starts: the claims at which a route begins, from 0 upward.
        risks: the risk that enters at each start. Their sum is the chain's chance of error.
    """

    cuts: list[int]
    starts: list[int]
    risks: list[float]
    schedule: Schedule

    def routes(
        self, lengths: NDArray[np.int64], boundary: Callable[[int, NDArray[np.float64]], NDArray[np.int32]]
    ) -> list[Route]:
        """Return the routes, with each claim's boundary as far as its number of draws in `lengths`.

        `boundary(claim, allowance)` gives the passing counts of a test that may risk `allowance[n]` by draw n.
        """
        passing = np.full((len(self.starts), len(self.cuts), lengths.max(initial=1)), -1, dtype=np.int32)
        for claim, length in enumerate(lengths):
            shares = self.schedule.shares(claim, length)
            entered = int(np.searchsorted(self.starts, claim, side="right"))
            for route in range(entered):
                # A route carries its own risk, and that of every later start that it has reached.
                passing[route, claim, :length] = boundary(claim, sum(self.risks[route:entered]) * shares)
        # The boundaries are nested, so that a claim's tests together risk no more than the laxest that is run.
        passing = np.minimum.accumulate(passing, axis=0)
        return [Route(start, passing[route, start:]) for route, start in enumerate(self.starts)]

    def proved(self, passed: list[NDArray[np.bool_]]) -> NDArray[np.bool_]:
        """Return, per claim, whether it and all claims before it on some route have passed."""
        proved = np.zeros(len(self.cuts), dtype=bool)
        for start, on_route in zip(self.starts, passed, strict=True):
            proved[start:] |= np.logical_and.accumulate(on_route)
        return proved


@dataclass(frozen=True)
class Draws:
    """The first draws of every test, and its boundaries that far.

    Attributes:
        positions: all that any test reads, in the shuffle's order.
        sequences: per claim, indices into `positions`, padded with -1.
    """

    positions: NDArray[np.int64]
    sequences: NDArray[np.int32]
    routes: list[Route]

    def passed(self, labels: NDArray[np.int8]) -> list[NDArray[np.bool_]]:
        """Return, per route and claim on it, whether its draws pass its boundary, given the label at each position."""
        labels = np.append(labels[self.positions], UNLABELLED)[self.sequences]
        # A test reads no further than its first draw without a label.
        read = np.logical_and.accumulate(labels != UNLABELLED, axis=1)
        width = int(read.sum(axis=1).max(initial=0))
        false = np.where(read[:, :width], np.cumsum(labels[:, :width] == FALSE, axis=1), MOST_DRAWS + 1)
        return [np.any(false[route.start :] <= route.passing[:, :width], axis=1) for route in self.routes]


class Chain:
    """One claim for each cut: "this cut holds at most `cap` false items".

    A cap is the most that keeps the cut, less its known false items and plus all known true ones, at
    the target precision. Each claim has a sequential test, which reads the cut's items in the order of
    `turns`, one shuffle of the unlabelled items, so a label serves every test that comes to it. A claim
    is proved once it and all before it on some route have passed.

    It keeps `ledger` as it was at the shuffle. Methods take the ledger as it is now.
    """

    def __init__(self, ledger: Ledger, precision: float, design: Design, turns: NDArray[np.int64]) -> None:
        self._ledger, self._turns, self.precision, self.design = ledger, turns, precision, design
        self.cuts = np.array(design.cuts, dtype=np.int64)
        self._pools = ledger.pool[self.cuts]
        self._allowed = false_allowed(ledger.verified + self._pools, precision)
        self.cap = self._allowed + running_total(ledger.false)[self.cuts]

    def draws(self, count: int) -> Draws:
        """Return the first `count` draws of each test. A larger count only adds to them."""
        places, sequences = shared_draws(self._turns, self._pools, count)

        def boundary(claim: int, allowance: NDArray[np.float64]) -> NDArray[np.int32]:
            return passing_counts(float(self._pools[claim]), self._allowed[claim] + 1.0, allowance, 1.0)

        routes = self.design.routes(np.minimum(self._pools, sequences.shape[1]), boundary)
        return Draws(self._ledger.positions(places), sequences, routes)

    def room(self, ledger: Ledger) -> NDArray[np.int64]:
        """Return, per claim, how many of its unlabelled items may be false if it holds."""
        return self.cap - running_total(ledger.false)[self.cuts]

    def passed(self, ledger: Ledger, draws: Draws) -> list[NDArray[np.bool_]]:
        """Return, per route and claim on it, whether it passed or is certain, and no label has refuted it."""
        room = self.room(ledger)
        # A claim is about the items as they were at the shuffle, so removed ones may be false too.
        certain = room >= (ledger.edges - running_total(ledger.true + ledger.false))[self.cuts]
        return [
            (certain[route.start :] | passed) & (room[route.start :] >= 0)
            for route, passed in zip(draws.routes, draws.passed(ledger.labels), strict=True)
        ]

    def proved(self, passed: list[NDArray[np.bool_]]) -> NDArray[np.bool_]:
        """Return, per claim, whether it is proved."""
        return self.design.proved(passed)

    def supported(
        self,
        ledger: Ledger,
        proved: NDArray[np.bool_],
        proposed: NDArray[np.int64],
        withheld: NDArray[np.int64],
        cant_tell: int = 0,
    ) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Return the numbers of leading unlabelled items that are safe to select, and the most false among them.

        The numbers are 0, those of `proposed` that the proved claims support, and the most that each
        claim supports. The sorted places in `withheld` are left out of any selection. Items past a claim's
        cut count as false and items left out of it as true, so this needs no further test. Labels bought
        since the caps were fixed make room for either. Removed items are out of the ledger's pools but not
        out of the caps, so they count as true. The selection also holds `cant_tell` items that count as false.
        """
        pools = np.concatenate(([0], ledger.pool[self.cuts[proved]]))
        rooms = np.minimum(np.concatenate(([0], self.room(ledger)[proved])), pools)
        others = ledger.verified - np.searchsorted(withheld, pools)
        most = ((others + pools - rooms) / self.precision).astype(np.int64) - others - cant_tell
        # One either side, since the quotient may round across a whole number.
        counts = np.concatenate(([0], proposed, pools, most - 1, most, most + 1))
        counts = np.unique(np.clip(counts, 0, ledger.pool[ledger.last_cut]))
        kept = counts - np.searchsorted(withheld, counts)
        false = np.minimum((rooms + np.maximum(counts[:, None] - pools, 0)).min(axis=1), kept)
        safe = false + cant_tell <= false_allowed(ledger.verified + kept + cant_tell, self.precision)
        return counts[safe], false[safe]
