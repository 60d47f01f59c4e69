"""An exact interval for the precision of a given set. docs/guarantee.md has the proof."""

import math
import zlib
from dataclasses import asdict, dataclass
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

from credflow.certification import group_audit
from credflow.certification.certificate import CERTIFICATE_VERSION, LabelCounts
from credflow.certification.items import Items
from credflow.certification.oracle import FALSE, TRUE, UNLABELLED, CountedOracle
from credflow.certification.procedure import Batch, Procedure
from credflow.certification.schedule import MOST_DRAWS, Schedule
from credflow.certification.target import Target, percent
from credflow.kernels.boundaries import passing_counts

# The share of the risk that is held back for extensions.
RESERVE = 0.2
# In a larger set, only every so many counts are tried, and the interval is rounded outward to them.
MOST_COUNTS = 2000


def most_marked(marked: NDArray[np.bool_], pool: int, allowance: NDArray[np.float64]) -> int:
    """An upper bound on the marked items in a pool, from its first draws.

    Counts are ruled out from the top down, each by a sequential test, until one stands. A count that the
    labels alone exclude needs no test.
    """
    seen = np.cumsum(marked[: len(allowance)])
    bound, step = pool - int(np.count_nonzero(~marked)), -(-pool // MOST_COUNTS) or 1
    # A count far above the truth falls within a few draws, so short tests come first.
    lengths = [length for length in (len(seen) // 16, len(seen) // 4, len(seen)) if length]
    for count in range(bound // step * step, int(marked.sum()), -step):
        tests = (seen[:n] <= passing_counts(float(pool), float(count), allowance[:n], 1.0) for n in lengths)
        if not any(passed.any() for passed in tests):
            break
        bound = count - 1
    return bound


@dataclass(frozen=True)
class Interval:
    """With the stated confidence, the precision lies from `low` to `high`. `estimate` is the sample's."""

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

    @property
    def claim(self) -> str:
        """The promise in one sentence, rounded outward."""
        low, high = math.floor(self.low * 1000 + 1e-9) / 10, math.ceil(self.high * 1000 - 1e-9) / 10
        return (
            f"With {percent(self.confidence)} confidence, the labeller would call {low:g}% to {high:g}% "
            f"of the {self.items:,} items true."
        )

    def to_dict(self) -> dict[str, Any]:
        """The interval as JSON-ready values."""
        return {"version": CERTIFICATE_VERSION, "claim": self.claim, **asdict(self)}

    def __str__(self) -> str:
        return self.claim


class Estimation(Procedure):
    """Labels the items in the order of one shuffle."""

    def __init__(self, items: Items, oracle: CountedOracle, target: Target, seed: int) -> None:
        super().__init__(items, oracle, target, seed)
        self._order = items.unlabelled(oracle.labels)

    def next_batch(self, batches_left: int) -> Batch | None:
        if not self.oracle.remaining:
            return None
        if self.tests is None:
            self.start(asdict(self._schedule(self.oracle.remaining)))
        waiting = self._order[self.oracle.labels[self._order] == UNLABELLED][: self.oracle.remaining]
        return {"audit": np.sort(waiting)} if len(waiting) else None

    def _schedule(self, budget: int) -> Schedule:
        """Nearly all the risk goes to the first budget's last draws, as in a test of fixed size."""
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
        """The labels are read when they are needed."""

    @property
    def draws_checksum(self) -> str:
        turns = group_audit.shuffle(np.random.default_rng(self._seed(1)), 100)
        return f"{zlib.crc32(turns.astype('<i8').tobytes()):08x}"

    def interval(self) -> Interval:
        """The interval as it stands. Each end has half of the risk."""
        oracle, pool = self.oracle, len(self._order)
        labels = oracle.labels[self._order]
        drawn = labels[np.logical_and.accumulate(labels != UNLABELLED)] if self.tests else labels[:0]
        allowance = np.empty(0)
        if self.tests:
            allowance = self.target.risk / 2 * Schedule(**self.tests).shares(0, min(len(drawn), MOST_DRAWS))
        true, false = (int(np.count_nonzero(oracle.labels == label)) for label in (TRUE, FALSE))
        most_true, most_false = (
            min(
                most_marked(drawn == label, pool, allowance) - int((labels == label).sum()) + found,
                oracle.size - other,
            )
            for label, found, other in ((TRUE, true, false), (FALSE, false, true))
        )
        # Where the two ends cross, one of them is wrong, and the gap between them is the safer report.
        low, high = sorted((max(oracle.size - most_false, true), max(most_true, true)))
        guess = true + (drawn == TRUE).mean() * (oracle.size - true - false) if len(drawn) else None
        guess = true if low == high else guess
        return Interval(
            low=low / oracle.size,
            high=high / oracle.size,
            estimate=None if guess is None else float(np.clip(guess, low, high)) / oracle.size,
            confidence=float(self.target.confidence),
            items=oracle.size,
            budget=oracle.budget,
            seed=self.seed,
            labels_used=oracle.labels_used,
            labels=LabelCounts.of(oracle, self.spent),
            batches=oracle.batches,
        )

    def half_widths(self, budgets: NDArray[np.int64]) -> NDArray[np.float64]:
        """Roughly half the interval's width after each number of further labels."""
        now, pool = self.interval(), len(self._order)
        share = np.clip(0.5 if now.estimate is None else now.estimate, 0.03, 0.97)
        draws = np.minimum(self.oracle.labels_used + budgets, pool).clip(1)
        risk = self.target.risk / 2 * (RESERVE * 0.7 if self.tests else 1 - RESERVE)
        spread = np.sqrt(share * (1 - share) / draws * (1 - draws / max(pool, 1)).clip(0)) * pool / now.items
        return np.minimum(NormalDist().inv_cdf(1 - risk) * spread, (now.high - now.low) / 2)
