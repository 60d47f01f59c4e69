"""Finds a score threshold that meets a precision or a recall on future items. docs/guarantee.md has the proof.

The audited items stand for a sample from the source of the future ones. One shuffle splits them in two. The
*planning items* supply the pilot and the candidate cut-offs. The *test items*, of which the design sees neither a
score nor a label, are then independent draws from the source, and the tests read them in the order of the shuffle.
"""

import math
import zlib
from copy import copy
from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from credflow.certification import group_audit
from credflow.certification.certificate import CERTIFICATE_VERSION, LabelCounts
from credflow.certification.chain import Design, Draws, shared_draws
from credflow.certification.group_audit import CAREFUL_SCENARIOS, GroupAudit, GroupDesign, Positions
from credflow.certification.items import Items
from credflow.certification.ledger import CANT_TELL, REMOVED, Ledger, rank_order
from credflow.certification.oracle import UNLABELLED, CountedOracle
from credflow.certification.planning import cutoffs, forecast, recall_steering
from credflow.certification.planning.constants import PLANNER, Planner
from credflow.certification.planning.design import Prospects, design_routes, pilot_size, suited_to_shape
from credflow.certification.planning.recall_steering import RecallOutlook
from credflow.certification.planning.scenarios import Scenarios
from credflow.certification.procedure import Batch, Procedure
from credflow.certification.recall import RecallDraws, RecallTest, recall_draws
from credflow.certification.target import Target, percent
from credflow.kernels.boundaries import passing_counts

# This share of the items is set aside for planning. Stored tests depend on it.
PLANNING_SHARE = 0.15
PILOT_BATCHES = 4


@dataclass(frozen=True)
class Threshold:
    """A cut-off for future items, or None where none is proved. A score equal to `cutoff` is admitted.

    So are the higher scores or, with `low_is_best`, the lower ones. `selected` is the number of the audited items
    that the cut-off admits. The promise is not about those.
    """

    cutoff: float | None
    low_is_best: bool
    precision: float | None
    recall: float | None
    confidence: float
    items: int
    selected: int
    budget: int
    seed: int
    labels_used: int
    labels: LabelCounts
    batches: int
    note: str | None

    @property
    def claim(self) -> str:
        """The promise and its assumption in words. The cut-off is not rounded, since that could void it."""
        if self.cutoff is None:
            return "No threshold is proved, so nothing is claimed."
        admitted = f"a score of {self.cutoff!r} or {'less' if self.low_is_best else 'more'}"
        share = percent(self.precision or self.recall or 0)
        if self.precision:
            claim = f"the labeller would call at least {share} of the future items with {admitted} true"
        else:
            claim = f"at least {share} of the future items that the labeller would call true have {admitted}"
        return (
            f"With {percent(self.confidence)} confidence, {claim}. This holds in the long run, and assumes that future "
            f"items are drawn and scored like the {self.items:,} audited ones, independently and from the same source."
        )

    def to_dict(self) -> dict[str, Any]:
        """Return the threshold as JSON-ready values."""
        return {"version": CERTIFICATE_VERSION, "claim": self.claim, "inclusive": True, **asdict(self)}

    def __str__(self) -> str:
        return f"{self.claim} {self.note}" if self.note else self.claim


def cutoff_draws(design: Design, precision: float, stream: Positions, ends: Positions, count: int) -> Draws:
    """Return the first `count` draws of each cut-off's test, and its boundaries that far.

    `stream` holds the positions of the test items in the order of the shuffle, and cut-off j admits the positions
    before `ends[j]`. Each boundary is that of independent draws that are false with chance 1 - `precision`.
    """
    turns = np.argsort(stream)
    pools = np.searchsorted(stream[turns], ends)
    places, sequences = shared_draws(turns, pools, count)
    routes = design.routes(
        np.minimum(pools, sequences.shape[1]),
        lambda _, allowance: passing_counts(1.0, 1.0 - precision, allowance, 0.0),
    )
    return Draws(stream[turns[places]], sequences, routes)


class Thresholding(Procedure):
    """Proves the lowest cut-off that it can for a precision, or the highest for a recall.

    Items with known labels stay in the sample, and a test reads those labels free of charge when it comes to them.
    Leaving them out would bias the rest. A removed item without a label is taken at its worst, like "can't tell".

    Attributes:
        whole: the ranking of all items, with every label. It steers the labels once the tests are fixed.
        planning: the ranking of the planning items, which is all that the pilot and the design may see.
    """

    def __init__(
        self, items: Items, oracle: CountedOracle, target: Target, seed: int, planner: Planner = PLANNER
    ) -> None:
        super().__init__(items, oracle, target, seed)
        (self._share,) = target.shares.values()
        self.planner, self._pilots, self._reach = planner, 0, -1
        shuffled = group_audit.shuffle(np.random.default_rng(self._seed(1)), oracle.size)
        planning, tested = np.split(shuffled, [math.ceil(PLANNING_SHARE * oracle.size)])
        self.planning, self.whole = self._ranked(planning), self._ranked(shuffled)
        position = np.empty(oracle.size, dtype=np.int64)
        position[self.whole.ledger.items] = np.arange(oracle.size)
        self._stream, self._unlabelled = position[tested], copy(self.whole.ledger)
        self._unknown_share = float(np.mean(oracle.labels[planning] == UNLABELLED)) if oracle.size else 1.0
        self._draws: Draws
        self._recall_draws: RecallDraws
        self.refresh()

    def _ranked(self, members: Positions) -> GroupAudit:
        order = members[rank_order(self.items.scores[members], np.random.default_rng(self._seed(0)))]
        return GroupAudit(Ledger(order, self.items.scores, 0, len(order)), self.target, self.planner)

    def fork(self) -> Self:
        twin = super().fork()
        twin.planning, twin.whole = self.planning.fork(), self.whole.fork()
        return twin

    @property
    def draws_checksum(self) -> str:
        parts = [self._stream[:100], self.planning.ledger.items[:100], self.planning.ledger.edges]
        return f"{zlib.crc32(np.concatenate(parts).astype('<i8').tobytes()):08x}"

    def planning_rng(self) -> np.random.Generator:
        """Return random numbers for the planner that depend only on the number of batches taken."""
        return np.random.default_rng(self._seed(0, self.batches))

    def refresh(self) -> None:
        labels = self.oracle.labels.copy()
        labels[list(self.oracle.unsure)] = CANT_TELL
        labels[(labels == UNLABELLED) & ~self.items.remaining] = REMOVED
        for ledger in (self.planning.ledger, self.whole.ledger):
            ranked = labels[ledger.items]
            positions = np.flatnonzero(ranked != UNLABELLED)
            ledger.record(positions, ranked[positions], true_before=0)

    def take(self, batch: Batch) -> None:
        super().take(batch)
        self._pilots += "pilot" in batch

    def next_batch(self, batches_left: int) -> Batch | None:
        budget, rng = self.oracle.remaining, self.planning_rng()
        if self.tests is None:
            if self._draws_within(budget) < self._fewest_draws:
                return None  # The risk stays unspent, for tests that suit a later budget.
            if len(pilot := self._pilot(batches_left, rng)):
                return {"pilot": np.sort(self.planning.ledger.items[pilot])}
            # With few batches, more draws go to tests that do not need them, so the design counts on fewer labels.
            useful = (
                budget if self.target.recall else math.ceil(budget * np.clip((batches_left + 1) / 5, 0.6, 1))
            )
            self.start(self._design(useful, self.planning.scenarios(rng, CAREFUL_SCENARIOS)).to_dict())
        if not budget:
            return None
        self._prepare(budget)
        ledger, held, scenarios = self.whole.ledger, self._admitted(), self.whole.scenarios(rng, 96)
        if self.target.precision:
            drawn = cutoffs.next_cutoff_draws(
                ledger, self._draws, self._ends, held, scenarios, budget, batches_left, self.planner, rng
            )
        else:
            count = budget if budget < 20 else -(-budget // min(batches_left, group_audit.RECALL_BATCHES))
            outlook = RecallOutlook(ledger, self._recall_draws, scenarios, rng)
            drawn = outlook.next_draws(budget, self._recall_size(), count)
        return {"audit": np.sort(ledger.items[drawn])} if len(drawn) else None

    @property
    def _fewest_draws(self) -> float:
        return forecast.labels_to_prove(self._share, self.target.risk)

    def _draws_within(self, budget: int) -> int:
        """Return about how many draws a test can read for `budget` labels, since known labels are free."""
        return int(min(budget / self._unknown_share if self._unknown_share else np.inf, len(self._stream)))

    def _pilot(self, batches_left: int, rng: np.random.Generator) -> Positions:
        """Return the planning positions for the pilot's next batch. It leaves the tests enough labels to pass."""
        rounds = min(PILOT_BATCHES, (batches_left + self._pilots) // 2)
        if self._pilots >= rounds:
            return group_audit.NONE
        total = self.oracle.remaining + self.spent["pilot"]
        size = min(pilot_size(total, self.planner), int(max(total - self._fewest_draws, 0) / 2))
        return self.planning.pilot(not self._pilots, size // rounds, rng)

    def _ends_in(self, ranking: GroupAudit, cuts: NDArray[np.int64]) -> Positions:
        """Return how many of a ranking's items each cut of the planning items admits, its ties included."""
        planning, scores = self.planning.ledger, self.items.scores
        lowest = scores[planning.items[planning.edges[cuts] - 1]]
        return np.where(cuts > 0, np.searchsorted(-scores[ranking.ledger.items], -lowest, side="right"), 0)

    def _prospects(self, scenarios: Scenarios, planner: Planner) -> Prospects:
        ledger = self.planning.ledger
        ends = self._ends_in(self.planning, np.arange(len(ledger.edges)))
        return cutoffs.cutoff_prospects(
            ledger, scenarios, ends, len(self._stream), self._share, self.target.risk, planner
        )

    def _design(self, budget: int, scenarios: Scenarios) -> GroupDesign:
        """Return tests for `budget` further labels, given scenarios for the planning items."""
        draws, risk, ledger = self._draws_within(budget), self.target.risk, self.planning.ledger
        if self.target.precision:
            scenarios, planner = suited_to_shape(scenarios, self._share, risk, draws, self.planner)
            return GroupDesign(design_routes(self._prospects(scenarios, planner), risk, draws, planner), None)
        true_share = np.median(scenarios @ np.diff(ledger.edges)) / len(ledger.items)
        expected = true_share * min(recall_steering.TRUE_DRAWS_FACTOR * draws, 0.9 * len(self._stream))
        return GroupDesign(
            None, recall_steering.design_for_true_draws(expected, self._share, risk, self.planner)
        )

    def start(self, tests: Any) -> None:
        self.tests, self._fixed = tests, GroupDesign.from_dict(tests)
        if self._fixed.precision:
            self._ends = self._ends_in(self.whole, np.array(self._fixed.precision.cuts, dtype=np.int64))

    def _prepare(self, budget: int) -> None:
        """Work out the draws and boundaries as far as `budget` further labels could take any test."""
        count = len(self.whole.ledger.labelled) + budget
        if count <= self._reach:
            return
        self._reach = count
        if self._fixed.precision:
            self._draws = cutoff_draws(self._fixed.precision, self._share, self._stream, self._ends, count)
        if self._fixed.recall:
            drawn = self._stream[
                : min(recall_steering.DRAWS_PER_LABEL * count, recall_steering.MOST_RECALL_DRAWS)
            ]
            self._recall_draws = recall_draws(self._unlabelled, self._share, self._fixed.recall, drawn)

    def _admitted(self) -> int:
        """Return the number of leading items whose last score is the proved cut-off, or 0 if there is none."""
        if self.tests is None or not len(self._stream):
            return 0
        self._prepare(0)
        if design := self._fixed.precision:
            return int(self._ends[design.proved(self._draws.passed(self.whole.ledger.labels))].max(initial=0))
        test = RecallTest(self.whole.ledger, self._share, self._recall_draws)
        cut = test.passing_cut()
        return cut if test.margin(cut) > -np.inf else 0

    def _recall_size(self) -> int:
        """Return the number of unlabelled items that the recall still needs, which is all if nothing is proved."""
        return int(self.whole.ledger.places(self._admitted() or self.oracle.size))

    def threshold(self, low_is_best: bool = False) -> Threshold:
        """Return the threshold as it stands. With `low_is_best`, the items' scores are the user's own, negated."""
        oracle, target, scores, end = self.oracle, self.target, self.items.scores, self._admitted()
        cutoff = float(scores[self.whole.ledger.items[end - 1]]) if end else None
        return Threshold(
            cutoff=-cutoff if low_is_best and cutoff is not None else cutoff,
            low_is_best=low_is_best,
            precision=target.precision and float(target.precision),
            recall=target.recall and float(target.recall),
            confidence=float(target.confidence),
            items=oracle.size,
            selected=0 if cutoff is None else int(np.count_nonzero(scores >= cutoff)),
            budget=oracle.budget,
            seed=self.seed,
            labels_used=oracle.labels_used,
            labels=LabelCounts.of(oracle, self.spent),
            batches=oracle.batches,
            note=self._obstacle() if cutoff is None else None,
        )

    def _obstacle(self) -> str | None:
        """Say why no labels could have proved a threshold, if that is so."""
        fewest = self._fewest_draws
        if np.isinf(fewest):
            return "No sample can prove 100% of future items; ask for less, such as 0.99."
        if len(self._stream) < fewest:
            needed = math.ceil(fewest / (1 - PLANNING_SHARE))
            return f"This target takes at least {needed:,} items, and there are only {self.oracle.size:,}."
        if self._draws_within(self.oracle.budget) < fewest:
            return f"This target takes at least {fewest:,.0f} labels, all true."
        return None

    def forecast(self, scenarios: Scenarios, budgets: NDArray[np.int64]) -> NDArray[np.float64]:
        """Return, per scenario and number of further labels, the audited items that the threshold would admit.

        The scenarios are for `planning` until the tests are fixed, and for `whole` afterwards.
        """
        rng, ledger = self.planning_rng(), self.whole.ledger
        if self.target.precision and self.tests is None:
            cuts = forecast.likely_cuts(
                self._prospects(scenarios, self.planner), self._share, self.target.risk, budgets, self.planner
            )
            return self._ends_in(self.whole, cuts).astype(float)
        if self.tests is None:
            # The tests are designed on a copy for each budget, and the planning items' scenarios stand for all items.
            bins = self.planning.ledger.bins(
                ledger.edges[:-1] * len(self.planning.ledger.items) // len(ledger.items)
            )
            columns = []
            for budget in budgets.tolist():
                twin, left = self.fork(), budget - pilot_size(budget, self.planner) // 2
                twin.start(twin._design(left, scenarios).to_dict())
                columns.append(twin.forecast(scenarios[:, bins], np.array([left]))[:, 0])
            return np.column_stack(columns)
        self._prepare(int(budgets.max()))
        held = self._admitted()
        if self.target.precision:
            routes = cutoffs.simulate_cutoffs(
                ledger, self._draws, self._ends, held, scenarios, int(budgets.max()), rng
            )
            return forecast.forecast_routes(routes, np.full(len(scenarios), held), budgets)[0].astype(float)
        outlook, size = RecallOutlook(ledger, self._recall_draws, scenarios, rng), self._recall_size()
        sizes = np.minimum.accumulate(
            np.column_stack([outlook.best(budget, size)[1] for budget in budgets]), axis=1
        )
        return np.interp(sizes, ledger.pool, ledger.edges)
