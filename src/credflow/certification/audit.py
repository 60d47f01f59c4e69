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
from credflow.certification.ledger import CANT_TELL, REMOVED, Ledger
from credflow.certification.oracle import TRUE, UNLABELLED, CountedOracle
from credflow.certification.planning.constants import PLANNER, PLANNER_FOR_CALIBRATED, Planner
from credflow.certification.planning.design import pilot_size
from credflow.certification.planning.forecast import budget_steps, labels_to_prove, share_budget
from credflow.certification.planning.scenarios import Scenarios
from credflow.certification.procedure import Batch, Procedure
from credflow.certification.target import Target

PILOT_BATCHES = 4
# Groups get a pilot, largest first, while there are this many labels for each.
LABELS_PER_GROUP = 40


class Audit(Procedure):
    """An audit that proves a precision, a recall or both, in each group of the items."""

    def __init__(
        self, items: Items, oracle: CountedOracle, target: Target, seed: int, planner: Planner | None = None
    ):
        super().__init__(items, oracle, target, seed)
        planner = planner or (PLANNER_FOR_CALIBRATED if items.calibrated else PLANNER)
        self.planner, self.groups, self._pilots = planner, [], 0
        self._position = np.full(oracle.size, -1, dtype=np.int32)
        rankings = items.rankings(oracle.labels, target, np.random.default_rng(self._seed(0)))
        for number, (order, eligible) in enumerate(rankings):
            self._position[order] = np.arange(len(order), dtype=np.int32)
            budget = oracle.remaining // items.group_count
            ledger = Ledger(order, items.scores, budget, eligible, items.chances, items.earlier_in(number))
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
        """The number of unlabelled items in each group."""
        return np.array([group.ledger.pool[-1] for group in self.groups])

    def planning_rng(self) -> np.random.Generator:
        """Return the planner's random generator, which depends only on the seed and the number of batches taken."""
        return np.random.default_rng(self._seed(0, self.batches))

    def refresh(self) -> None:
        labels, remaining = self.items.settled(self.oracle.labels).copy(), self.items.remaining
        labels[list(self.oracle.unsure)] = CANT_TELL
        labels[(labels == UNLABELLED) & ~remaining] = REMOVED
        labelled = np.flatnonzero(labels != UNLABELLED)
        for group, members in zip(self.groups, self.items.by_group(labelled), strict=True):
            positions, own, stays = (
                self._position[members].astype(np.int64),
                labels[members],
                remaining[members],
            )
            inside = positions >= 0
            group.ledger.record(
                positions[inside],
                own[inside],
                true_before=int(np.count_nonzero(own[~inside] == TRUE)),
                true_removed=int(np.count_nonzero(own[~stays] == TRUE)),
                cant_tell=int(np.count_nonzero(own[stays] == CANT_TELL)),
            )

    def withheld(self) -> list[Positions]:
        """Return, per group, the sorted positions of the unlabelled items that a true rival keeps out.

        An item that an earlier result selected stays, since only its own label can show that it is false.
        """
        beaten = NONE if self.target.recall else self.items.beaten(self.oracle.labels)
        withheld = []
        for members, kept in zip(
            self.items.by_group(beaten[self.items.remaining[beaten]]), self.kept, strict=True
        ):
            positions = self._position[members].astype(np.int64)
            if self.passed_over is not None:
                positions = positions[(positions >= kept) | np.isin(members, self.passed_over)]
            withheld.append(np.sort(positions))
        return withheld

    def labels_to_repair(self) -> int:
        """Return about how many labels would win back what was proved before items were removed."""
        rng = self.planning_rng()
        return 0 if self.tests is None else sum(len(group.repair(rng)) for group in self.groups)

    def take(self, batch: Batch) -> None:
        super().take(batch)
        self._pilots += "pilot" in batch

    def next_batch(self, batches_left: int) -> Batch | None:
        self.items.check_exclusive(self.oracle.labels)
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
            if batch := self._pilot(batches_left, rng):
                return batch
            # With few batches, more draws go to tests that do not need them, so the design counts on fewer labels.
            useful = 1 if self.target.recall else np.clip((batches_left + 1) / 5, 0.6, 1)
            self.start(self.design(int(np.ceil(useful * budget)), rng))
        repairs = [group.repair(rng) for group in self.groups]
        for number, positions in enumerate(repairs):
            repairs[number] = positions if len(positions) <= budget else NONE
            budget -= len(repairs[number])
        if budget < self.oracle.remaining and (batches_left > 1 or not budget):
            return self._batch(batches_left, verification=repairs)
        drawn, verified = [], []
        for group, share, kept, repair in zip(
            self.groups, self.shares(budget, rng), self.kept, repairs, strict=True
        ):
            draws, others = group.next_labels(int(share), batches_left, kept, rng)
            drawn.append(draws)
            verified.append(np.setdiff1d(np.union1d(others, repair), draws))
        return self._batch(batches_left, audit=drawn, verification=verified)

    def _pilot(self, batches_left: int, rng: np.random.Generator) -> Batch | None:
        """Return the next batch of the pilot, or None once it is over. It takes at most half of the batches."""
        rounds = min(PILOT_BATCHES, (batches_left + self._pilots) // 2)
        if self._pilots >= rounds:
            return None
        total, pilots = self.oracle.remaining + self.spent["pilot"], []
        for number, (group, share) in enumerate(zip(self.groups, self._weights(total), strict=True)):
            earlier = self.items.earlier_in(number)
            size = max(pilot_size(int(total * share), self.planner) - (len(earlier[0]) if earlier else 0), 0)
            pilots.append(group.pilot(not self._pilots, size // rounds, rng))
        return self._batch(batches_left, pilot=pilots)

    def _cannot_prove(self, budget: int) -> bool:
        """Return whether even a sample with no false item would be too small to prove the precision."""
        if self.target.recall or not self.target.precision or self._pilots:
            return False
        verified = sum(group.ledger.verified for group in self.groups)
        needed = labels_to_prove(self.target.precision, self.target.risk)
        return budget < needed and self.pools.sum() > 4 * budget and verified < 2 * needed

    def _batch(self, batches_left: int, **positions: list[Positions]) -> Batch | None:
        """Turn each group's positions into one batch of item indices, or None if there are none."""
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
        """Return the groups' shares of a budget, in proportion to the square roots of their sizes."""
        weights = np.sqrt(self.pools)
        weights[np.argsort(-weights, kind="stable")[max(budget // LABELS_PER_GROUP, 1) :]] = 0
        return weights / max(weights.sum(), 1)

    def design(
        self, budget: int, rng: np.random.Generator, scenarios: list[Scenarios] | None = None
    ) -> list[dict[str, Any]]:
        """Design each group's tests. A tenth of the risk is shared equally, so that every group has some."""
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
        """Divide `budget` among the groups, according to what each is expected to gain from it."""
        if len(self.groups) == 1:
            return np.array([budget])
        budgets = budget_steps(budget)
        utilities = []
        for group in self.groups:
            sizes = group.forecast(group.scenarios(rng, 24), budgets, rng).mean(axis=0)
            # The square root keeps a large group from taking every label. For a recall, a smaller set is better.
            utilities.append(np.sqrt(sizes) * (-1 if self.target.recall else 1))
        return share_budget(np.array(utilities), budgets)
