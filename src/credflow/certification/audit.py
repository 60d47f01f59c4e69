"""Select as many true items as a budget of labels can certify, from any scores.

A pilot locates the cut, the tests are fixed, random draws run them, and leftover labels verify the next items.
docs/guarantee.md states the promise and proves it.
"""

import zlib
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from credflow.certification.group_audit import NONE, GroupAudit, GroupDesign, Positions, sample, shuffle
from credflow.certification.items import Items
from credflow.certification.ledger import Ledger
from credflow.certification.oracle import TRUE, UNLABELLED, CountedOracle
from credflow.certification.planning.constants import PLANNER, PLANNER_FOR_CALIBRATED, Planner
from credflow.certification.planning.design import pilot_size
from credflow.certification.planning.forecast import budget_steps, labels_to_prove, share_budget
from credflow.certification.planning.scenarios import Scenarios
from credflow.certification.procedure import Batch, Procedure
from credflow.certification.target import Target

PILOT_BATCHES = 2
# Groups get a pilot, largest first, while there are this many labels for each.
LABELS_PER_GROUP = 40


class Audit(Procedure):
    """Proves a precision, a recall or both, in each group of the items."""

    def __init__(
        self, items: Items, oracle: CountedOracle, target: Target, seed: int, planner: Planner | None = None
    ):
        super().__init__(items, oracle, target, seed)
        planner = planner or (PLANNER_FOR_CALIBRATED if items.calibrated else PLANNER)
        self.planner, self.groups, self._pilots = planner, [], 0
        self._position = np.full(oracle.size, -1, dtype=np.int32)
        for order, eligible in items.rankings(oracle.labels, target, np.random.default_rng(self._seed(0))):
            self._position[order] = np.arange(len(order), dtype=np.int32)
            ledger = Ledger(
                order, items.scores, oracle.remaining // items.group_count, eligible, items.chances
            )
            self.groups.append(GroupAudit(ledger, target, planner))
        self.refresh()

    def fork(self) -> Self:
        twin = super().fork()
        twin.groups = [group.fork() for group in self.groups]
        return twin

    @property
    def draws_checksum(self) -> str:
        rng = np.random.default_rng(self._seed(1))
        parts = [shuffle(rng, 100), sample(rng, 100, 100), *(group.ledger.edges for group in self.groups)]
        return f"{zlib.crc32(np.concatenate(parts).astype('<i8').tobytes()):08x}"

    @property
    def pools(self) -> NDArray[np.int64]:
        """Unlabelled items per group."""
        return np.array([group.ledger.pool[-1] for group in self.groups])

    def planning_rng(self) -> np.random.Generator:
        """Random numbers for the planner that depend on nothing but how far the audit has come."""
        return np.random.default_rng(self._seed(0, self.batches))

    def refresh(self) -> None:
        labels = self.items.settled(self.oracle.labels)
        labelled = np.flatnonzero(labels != UNLABELLED)
        for group, members in zip(self.groups, self.items.by_group(labelled), strict=True):
            inside = self._position[members] >= 0
            true_before = int(np.count_nonzero(labels[members[~inside]] == TRUE))
            group.ledger.record(
                self._position[members[inside]].astype(np.int64), labels[members[inside]], true_before
            )

    def withheld(self) -> list[Positions]:
        """Per group, the sorted positions of the unlabelled items that a rival keeps out of the selection."""
        beaten = NONE if self.target.recall else self.items.beaten(self.oracle.labels)
        return [np.sort(self._position[members]).astype(np.int64) for members in self.items.by_group(beaten)]

    def take(self, batch: Batch) -> None:
        super().take(batch)
        self._pilots += "pilot" in batch

    def next_batch(self, batches_left: int) -> Batch | None:
        budget, pools, rng = self.oracle.remaining, self.pools, self.planning_rng()
        if not (budget and pools.any()):
            return None
        if self.tests is None:
            if budget >= pools.sum() and len(self.target.shares) == 1:
                everything = [
                    group.ledger.positions(np.arange(group.ledger.pool[-1])) for group in self.groups
                ]
                return self._batch(batches_left, verification=everything)
            if self._cannot_prove(budget):
                # The risk stays unspent, for tests that suit a later budget.
                count = budget if batches_left == 1 or budget < 10 else -(-budget // 2)
                counts = np.diff(np.round(count * np.cumsum(self._weights(count))), prepend=0).astype(int)
                best = [g.verify(g.scenarios(rng), 0, n) for g, n in zip(self.groups, counts, strict=True)]
                return self._batch(batches_left, verification=best)
            if self._pilots < PILOT_BATCHES and batches_left > 2:
                total = budget + self.spent["pilot"]
                sizes = [pilot_size(int(total * share), self.planner) for share in self._weights(total)]
                pilots = [
                    group.pilot(not self._pilots, size // PILOT_BATCHES, rng)
                    for group, size in zip(self.groups, sizes, strict=True)
                ]
                if batch := self._batch(batches_left, pilot=pilots):
                    return batch
            self.start(self.design(budget, rng))
        chosen = [
            group.next_labels(int(share), batches_left, kept, rng)
            for group, share, kept in zip(self.groups, self.shares(budget, rng), self.kept, strict=True)
        ]
        return self._batch(batches_left, audit=[c[0] for c in chosen], verification=[c[1] for c in chosen])

    def _cannot_prove(self, budget: int) -> bool:
        """Whether even a flawless sample would be too small. Small sets and many verified items need fewer."""
        if self.target.recall or not self.target.precision or self._pilots:
            return False
        verified = sum(group.ledger.verified for group in self.groups)
        needed = labels_to_prove(self.target.precision, self.target.risk)
        return budget < needed and self.pools.sum() > 4 * budget and verified < 2 * needed

    def _batch(self, batches_left: int, **positions: list[Positions]) -> Batch | None:
        batch = {
            purpose: np.concatenate(
                [group.ledger.items[at] for group, at in zip(self.groups, parts, strict=True)]
            )
            for purpose, parts in positions.items()
        }
        if batches_left > 1:
            # One answer may settle its rivals, so they wait for it.
            first = self.items.first_of_each_subject(np.concatenate(list(batch.values())))
            batch = {purpose: items[np.isin(items, first)] for purpose, items in batch.items()}
        return {purpose: np.sort(items) for purpose, items in batch.items() if len(items)} or None

    def _weights(self, budget: int) -> NDArray[np.float64]:
        """The groups' shares of a budget, before anything is known but their sizes."""
        weights = np.sqrt(self.pools)
        weights[np.argsort(-weights, kind="stable")[max(budget // LABELS_PER_GROUP, 1) :]] = 0
        return weights / max(weights.sum(), 1)

    def design(
        self, budget: int, rng: np.random.Generator, scenarios: list[Scenarios] | None = None
    ) -> list[dict[str, Any]]:
        """Each group's tests. The risk is divided among them, with some for those that must wait for labels."""
        weights = self._weights(budget + self.spent["pilot"])
        risks = 0.9 * weights + 0.1 / len(weights)
        budgets = np.maximum(budget * weights, LABELS_PER_GROUP * (len(weights) > 1))
        given: Sequence[Scenarios | None] = scenarios or [None] * len(self.groups)
        return [
            group.design(float(self.target.risk * risk / risks.sum()), int(share), rng, own).to_dict()
            for group, risk, share, own in zip(self.groups, risks, budgets, given, strict=True)
        ]

    def start(self, tests: list[dict[str, Any]]) -> None:
        self.tests = tests
        for number, (group, design) in enumerate(zip(self.groups, tests, strict=True), start=1):
            group.start(GroupDesign.from_dict(design), self._seed(number))

    def shares(self, budget: int, rng: np.random.Generator) -> NDArray[np.int64]:
        """The groups' shares of `budget`, by what each is expected to gain."""
        if len(self.groups) == 1:
            return np.array([budget])
        budgets = budget_steps(budget)
        utilities = []
        for group in self.groups:
            sizes = group.forecast(group.scenarios(rng, 24), budgets, rng).mean(axis=0)
            # The root keeps a large group from taking every label. For a recall, smaller is better.
            utilities.append(np.sqrt(sizes) * (-1 if self.target.recall else 1))
        return share_budget(np.array(utilities), budgets)
