"""An exact interval for the precision of a given set. docs/guarantee.md has the proof."""

import math
import zlib
from dataclasses import asdict, dataclass
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

from credflow.certification import group_audit
from credflow.certification.certificate import CERTIFICATE_VERSION, LabelCounts, opening
from credflow.certification.items import Items
from credflow.certification.oracle import FALSE, TRUE, UNLABELLED, CountedOracle
from credflow.certification.procedure import Batch, Procedure
from credflow.certification.schedule import MOST_DRAWS, Schedule
from credflow.certification.target import Target
from credflow.kernels.boundaries import passing_counts

# The share of the risk that is held back for extensions.
RESERVE = 0.2
# In a larger set, only every so many counts are tried, and the interval is rounded outward to them.
MOST_COUNTS = 2000


def most_marked(marked: NDArray[np.bool_], pool: int, allowance: NDArray[np.float64], least: int = 0) -> int:
    """Return an upper bound on the number of marked items in a pool, from its first draws.

    Counts are ruled out from the top down, each by a sequential test, until one stands or `least` is reached. A
    count that the labels alone exclude needs no test. Calling a draw marked that is not can only raise the bound.
    """
    seen = np.cumsum(marked[: len(allowance)])
    bound, step = pool - int(np.count_nonzero(~marked)), -(-pool // MOST_COUNTS) or 1
    # A count far above the truth falls within a few draws, so short tests come first.
    lengths = [length for length in (len(seen) // 16, len(seen) // 4, len(seen)) if length]
    for count in range(bound // step * step, least, -step):
        tests = (seen[:n] <= passing_counts(float(pool), float(count), allowance[:n], 1.0) for n in lengths)
        if not any(passed.any() for passed in tests):
            break
        bound = count - 1
    return bound


@dataclass(frozen=True)
class Interval:
    """With the stated confidence, the precision of the remaining items lies from `low` to `high`.

    "Can't tell" counts as false for `low` and as true for `high`. `estimate` comes from the draws that were answered
    true or false, and is not part of the promise. The last three fields are as in a `Certificate`.
    """

    low: float
    high: float
    estimate: float | None
    confidence: float
    items: int
    budget: int
    seed: int
    labels_used: int
    labels: LabelCounts
    batches: int
    note: str | None = None
    removed: int = 0
    parts: "list[Interval] | None" = None
    union_confidence: float | None = None

    @property
    def claim(self) -> str:
        """The promise in words, with the ends rounded outward."""
        low, high = math.floor(self.low * 1000 + 1e-9) / 10, math.ceil(self.high * 1000 - 1e-9) / 10
        start = opening(self.confidence, self.parts, self.union_confidence)
        if self.labels.cant_tell:
            return (
                f"{start}{low:g}% to {high:g}% of the {self.items:,} items are true, where those that would get "
                '"can\'t tell" count as false for the low end and as true for the high end.'
            )
        return f"{start}the labeller would call {low:g}% to {high:g}% of the {self.items:,} items true."

    def to_dict(self) -> dict[str, Any]:
        """Return the interval as JSON-ready values."""
        parts = [part.to_dict() for part in self.parts or []] or None
        return {"version": CERTIFICATE_VERSION, "claim": self.claim, **asdict(self), "parts": parts}

    def __str__(self) -> str:
        return f"{self.claim} {self.note}" if self.note else self.claim


class Estimation(Procedure):
    """A procedure that labels the items in the order of one shuffle, and bounds their precision."""

    def __init__(self, items: Items, oracle: CountedOracle, target: Target, seed: int) -> None:
        super().__init__(items, oracle, target, seed)
        self._order = items.unlabelled(oracle.labels)

    def next_batch(self, batches_left: int) -> Batch | None:
        budget = self.oracle.remaining
        if not budget:
            return None
        if self.tests is None:
            self.start(asdict(self._schedule(budget)))
        # No test reads past MOST_DRAWS, so later labels are bought only if they make the result exact.
        waiting = self._waiting(self._order)
        waiting = waiting if len(waiting) <= budget else self._waiting(self._order[:MOST_DRAWS])[:budget]
        return {"audit": np.sort(waiting)} if len(waiting) else None

    def _waiting(self, items: NDArray[np.intp]) -> NDArray[np.intp]:
        return items[(self.oracle.labels[items] == UNLABELLED) & self.items.remaining[items]]

    def _drawn(self) -> NDArray[np.intp]:
        """Return the items in the order of the shuffle, up to the last one whose label was bought."""
        bought = np.flatnonzero(((self.oracle.labels != UNLABELLED) & ~self.oracle.known)[self._order])
        return self._order[: bought[-1] + 1 if self.tests and len(bought) else 0]

    def blanks(self) -> NDArray[np.intp]:
        """Return the items that were drawn but left without a label. Each widens the interval at both ends."""
        return self._waiting(self._drawn())

    def _schedule(self, budget: int) -> Schedule:
        """Return a schedule that releases most of the risk at the first budget's last draw, like a fixed-size test."""
        first, last = min(budget, MOST_DRAWS), min(len(self._order), MOST_DRAWS)
        early = np.unique(np.geomspace(1, first, 24).round())[:-1]
        later = np.unique(np.geomspace(first, max(last, first), 24).round())
        rest = 1 - np.minimum(1.3 * first / later, 1) ** 0.9
        released = (1 - RESERVE) + RESERVE * rest / rest[-1] if rest[-1] else np.ones(len(later))
        shares = np.concatenate(([0], 0.01 * (early / first) ** 3, released))
        return Schedule(np.concatenate(([0], early, later)).astype(int).tolist(), [shares.tolist()])

    def start(self, tests: Any) -> None:
        self.tests = tests
        self._order = self._order[group_audit.shuffle(np.random.default_rng(self._seed(1)), len(self._order))]

    def refresh(self) -> None:
        """Do nothing, since `interval` reads the labels when it needs them."""

    @property
    def draws_checksum(self) -> str:
        turns = group_audit.shuffle(np.random.default_rng(self._seed(1)), 100)
        return f"{zlib.crc32(turns.astype('<i8').tobytes()):08x}"

    def interval(self) -> Interval:
        """Return the interval as it stands. Each end has half of the risk."""
        oracle, remaining, drawn = self.oracle, self.items.remaining, self._drawn()
        true, false, unlabelled = (oracle.labels == label for label in (TRUE, FALSE, UNLABELLED))
        false[list(oracle.unsure)] = False
        size, open_items = int(remaining.sum()), int((unlabelled & remaining).sum())
        allowance = np.empty(0)
        if self.tests:
            allowance = self.target.risk / 2 * Schedule(**self.tests).shares(0, min(len(drawn), MOST_DRAWS))

        def most_outside(kind: NDArray[np.bool_]) -> int:
            """Bound the remaining items that are not of this kind. A draw without a label counts among them."""
            others = ~kind & ~unlabelled
            found = int(others[self._order].sum())
            bound = most_marked(~kind[drawn], len(self._order), allowance, found)
            return int((others & remaining).sum()) + min(max(bound - found, 0), open_items)

        # Where the two ends cross, one of them is wrong, and the gap between them is the safer report.
        low, high = sorted((size - most_outside(true), most_outside(false)))
        guess: float | None = low if low == high else None
        if answered := int((true | false)[drawn].sum()):
            undecided = (remaining & ~true & ~false).sum()
            guess = float(
                np.clip((true & remaining).sum() + true[drawn].sum() / answered * undecided, low, high)
            )
        blanks = len(self.blanks())
        return Interval(
            low=low / size if size else 0.0,
            high=high / size if size else 1.0,
            estimate=None if guess is None or not size else guess / size,
            confidence=float(self.target.confidence),
            items=size,
            budget=oracle.budget,
            seed=self.seed,
            labels_used=oracle.labels_used,
            labels=LabelCounts.of(oracle, self.spent),
            batches=oracle.batches,
            note=f"{blanks:,} of the drawn items had no label, and each is taken at its worst for both ends."
            if blanks
            else None,
            removed=oracle.size - size,
        )

    def half_widths(self, budgets: NDArray[np.int64]) -> NDArray[np.float64]:
        """Forecast half of the interval's width after each number of further labels, by a normal approximation."""
        now, pool = self.interval(), len(self._order)
        share = np.clip(0.5 if now.estimate is None else now.estimate, 0.03, 0.97)
        draws = self.oracle.labels_used + budgets
        draws = np.where(budgets >= len(self._waiting(self._order)), pool, draws.clip(max=MOST_DRAWS)).clip(1)
        risk = self.target.risk / 2 * (RESERVE * 0.7 if self.tests else 1 - RESERVE)
        spread = (
            np.sqrt(share * (1 - share) / draws * (1 - draws / max(pool, 1)).clip(0))
            * pool
            / max(now.items, 1)
        )
        # No number of labels closes the gap that "can't tell" leaves between the ends.
        undecided = now.labels.cant_tell / max(now.labels.true + now.labels.false + now.labels.cant_tell, 1)
        return np.minimum(NormalDist().inv_cdf(1 - risk) * spread + undecided / 2, (now.high - now.low) / 2)
