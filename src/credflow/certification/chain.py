"""The chain of claims that an audit proves. The guarantee rests on this file and on `kernels.boundaries`.

docs/guarantee.md has the proof.
"""

from dataclasses import dataclass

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


@dataclass(frozen=True)
class Design:
    """The claims to make and the risk of their tests. It must not depend on the shuffle.

    Attributes:
        cuts: growing; one claim is made about each.
        allowance: a false claim may pass within n + 1 draws with probability `allowance[claim, n]`.
        late_start: the claim at which a second route begins, in case an earlier one fails.
        late_share: that route's share of the risk, which the claims before it go without.
    """

    cuts: NDArray[np.int64]
    allowance: NDArray[np.float64]
    late_start: int = 0
    late_share: float = 0.0


@dataclass(frozen=True)
class Route:
    """A run of claims from `start` on, with the boundaries of their tests."""

    start: int
    passing: NDArray[np.int32]


class Chain:
    """One claim for each cut: "this cut holds at most `cap` false items".

    A cap is the most that keeps the cut, less its known false items and plus all known true ones, at
    the target precision. Each claim has a sequential test, which reads the cut's items in the order of
    `turns`, one shuffle of the unlabelled items, so a label serves every test that comes to it. A claim
    is proved once it and all before it on some route have passed.
    """

    def __init__(self, ledger: Ledger, precision: float, design: Design, turns: NDArray[np.int64]) -> None:
        self.ledger, self.precision, self.cuts = ledger, precision, design.cuts
        pools = ledger.pool[self.cuts]
        allowed = false_allowed(ledger.verified + pools, precision)
        self.cap = allowed + running_total(ledger.false)[self.cuts]

        drawn = first_draws(turns, pools, design.allowance.shape[1])
        places = np.unique(np.concatenate([np.empty(0, dtype=np.int64), *drawn]))
        places = places[np.argsort(turns[places])]
        # The positions that any test could read, in the shuffle's order. `sequences` index into them.
        self.candidates = ledger.positions(places)
        self.sequences = np.full(design.allowance.shape, -1, dtype=np.int32)
        index = np.empty(len(turns), dtype=np.int32)
        index[places] = np.arange(len(places))
        for claim, sequence in enumerate(drawn):
            self.sequences[claim, : len(sequence)] = index[sequence]

        def boundary(claim: int, share: float) -> NDArray[np.int32]:
            allowance = share * design.allowance[claim, : pools[claim]]
            counts = np.full(design.allowance.shape[1], -1, dtype=np.int32)
            counts[: len(allowance)] = passing_counts(pools[claim], allowed[claim] + 1, allowance)
            return counts

        late, share = design.late_start, design.late_share
        passing = np.empty_like(self.sequences)
        for claim in range(len(pools)):
            passing[claim] = boundary(claim, 1 - share if claim < late else 1)
        self.routes = [Route(0, passing)]
        if share:
            # Nested, so that a claim's two tests together risk no more than the laxer one.
            stricter = np.minimum(
                [boundary(claim, share) for claim in range(late, len(pools))], passing[late:]
            )
            self.routes.append(Route(late, stricter))

    @property
    def labels(self) -> NDArray[np.int8]:
        """The labels of the candidates."""
        return self.ledger.oracle.labels[self.ledger.items[self.candidates]]

    @property
    def room(self) -> NDArray[np.int64]:
        """Per claim, how many of its unlabelled items may be false if it holds."""
        return self.cap - running_total(self.ledger.false)[self.cuts]

    def passed(self, route: Route) -> NDArray[np.bool_]:
        """Per claim of the route, whether it passed its test or is certain, and no label has refuted it."""
        room = self.room[route.start :]
        certain = room >= self.ledger.pool[self.cuts[route.start :]]
        crossed = draws_to_pass(self.sequences[route.start :], route.passing, self.labels) > 0
        return (certain | crossed) & (room >= 0)

    @property
    def proved(self) -> NDArray[np.bool_]:
        """Per claim, whether it is proved."""
        proved = np.zeros(len(self.cuts), dtype=bool)
        for route in self.routes:
            proved[route.start :] |= np.logical_and.accumulate(self.passed(route))
        return proved

    def supported(self, wishes: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Numbers of leading unlabelled items that are safe to select, and the most false among them.

        The numbers are 0, those of `wishes` that the proved claims support, and the most that each
        claim supports. Items past a claim's cut count as false and items left out of it as true, so this
        needs no further test. Labels bought since the caps were fixed make room for either.
        """
        proved, verified = self.proved, self.ledger.verified
        pools = np.concatenate(([0], self.ledger.pool[self.cuts[proved]]))
        rooms = np.minimum(np.concatenate(([0], self.room[proved])), pools)
        # One either side, since the quotient may round across a whole number.
        most = ((verified + pools - rooms) / self.precision).astype(np.int64) - verified
        counts = np.concatenate(([0], wishes, pools, most - 1, most, most + 1))
        counts = np.unique(np.clip(counts, 0, self.ledger.pool[-1]))
        false = np.minimum((rooms + np.maximum(counts[:, None] - pools, 0)).min(axis=1), counts)
        safe = false <= false_allowed(verified + counts, self.precision)
        return counts[safe], false[safe]
