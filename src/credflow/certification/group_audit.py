"""The audit of one group of items: its tests, and the planner's choices for them."""

from copy import copy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from credflow.certification.chain import Chain, Design, Draws
from credflow.certification.ledger import Ledger, running_total
from credflow.certification.planning import design, forecast, recall_steering, steering
from credflow.certification.planning.constants import Planner
from credflow.certification.planning.recall_steering import RecallOutlook
from credflow.certification.planning.scenarios import Scenarios, draw_scenarios
from credflow.certification.planning.selection import unpadded_selection
from credflow.certification.recall import RecallDesign, RecallDraws, RecallTest, recall_draws
from credflow.certification.schedule import Schedule
from credflow.certification.target import DEFAULT_PRECISION, Target

Positions = NDArray[np.int64]
NONE: Positions = np.empty(0, dtype=np.int64)
# The design and the result cannot be revised, so they use more scenarios than a batch does.
CAREFUL_SCENARIOS = 128
RECALL_BATCHES = 4
# Draws seldom repeat while the budget is below this share of the items.
FEW_REPEATS = 0.1


@dataclass(frozen=True)
class GroupDesign:
    """The tests of one group. It is stored, so that no later run can choose others."""

    precision: Design | None
    recall: RecallDesign | None

    def to_dict(self) -> dict[str, Any]:
        return {
            name: test and vars(test) | {"schedule": vars(test.schedule)} for name, test in vars(self).items()
        }

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "GroupDesign":
        def test(kind: type, fields: dict[str, Any] | None) -> Any:
            return fields and kind(**fields | {"schedule": Schedule(**fields["schedule"])})

        return cls(test(Design, stored["precision"]), test(RecallDesign, stored["recall"]))


@dataclass(frozen=True)
class Selection:
    """The leading `count` unlabelled items, of which at most `most_false` are false.

    `for_recall` is the count that the recall needs, if one is asked for. Where `has_recall` says that the recall is
    proved, the items labelled "can't tell" are selected too.
    """

    count: int
    most_false: int
    for_recall: int | None
    has_recall: bool


def shuffle(rng: np.random.Generator, size: int) -> Positions:
    """Return each item's turn to be drawn. The guarantee of a precision is over this random choice alone."""
    return rng.permutation(size)


def sample(rng: np.random.Generator, size: int, count: int) -> Positions:
    """Draw positions with replacement. The guarantee of a recall is over this random choice alone."""
    return (rng.random(count) * size).astype(np.int64)


class GroupAudit:
    """The audit of one group. In its methods, `kept` is the position at which an earlier selection ended."""

    def __init__(self, ledger: Ledger, target: Target, planner: Planner) -> None:
        self.ledger, self.target, self.planner = ledger, target, planner
        self.chain: Chain | None = None
        self._recall: RecallDesign | None = None
        self._reach = -1
        self._draws: Draws
        self._recall_draws: RecallDraws

    def fork(self) -> "GroupAudit":
        """Return an independent copy. It shares the arrays, since they are replaced and never changed in place."""
        twin = copy(self)
        twin.ledger = copy(self.ledger)
        return twin

    def scenarios(self, rng: np.random.Generator, count: int = 48, chance_labels: float = 0) -> Scenarios:
        """Draw the share of true items in each bin from the planner's posterior, `count` times."""
        return draw_scenarios(
            self.ledger, self.target.precision or DEFAULT_PRECISION, self.planner, rng, count, chance_labels
        )

    def pilot(self, first: bool, count: int, rng: np.random.Generator) -> Positions:
        """Positions that locate the cut or, for a recall, show how many items are true."""
        ledger, precision = self.ledger, self.target.precision
        if not (count and ledger.pool[ledger.last_cut]):
            return NONE
        if precision is None:
            return ledger.positions(
                design.spread_places(ledger, np.diff(ledger.edges) ** 0.5, count // 2, rng)
            )
        scenarios = None if first else self.scenarios(rng)
        return ledger.positions(design.pilot_places(ledger, scenarios, precision, count, self.planner, rng))

    def design(
        self, risk: float, budget: int, rng: np.random.Generator, scenarios: Scenarios | None = None
    ) -> GroupDesign:
        """Design the tests for `budget` further labels. Two targets share the risk and the labels equally."""
        target = self.target
        if scenarios is None:  # a forecast brings its own
            scenarios = self.scenarios(rng, CAREFUL_SCENARIOS)
        each = (risk / len(target.shares), budget // len(target.shares), self.planner)
        precision = recall = None
        if target.precision:
            precision = design.design_chain(self.ledger, scenarios, target.precision, *each)
        if target.recall:
            recall = recall_steering.design_recall(self.ledger, scenarios, target.recall, *each)
            recall = replace(recall, repeats_miss=bool(budget < FEW_REPEATS * self.ledger.pool[-1]))
        return GroupDesign(precision, recall)

    def start(self, fixed: GroupDesign, seed: np.random.SeedSequence) -> None:
        """Take the tests in `fixed`, and only then make the random draws that they will read."""
        self._at_start, self._recall = self.ledger.without_removals(), fixed.recall
        self._recall_seed = np.random.SeedSequence(seed.entropy, spawn_key=(*seed.spawn_key, 0))
        if fixed.precision and self.target.precision:
            turns = shuffle(np.random.default_rng(seed), int(self._at_start.pool[-1]))
            self.chain = Chain(self._at_start, self.target.precision, fixed.precision, turns)

    def reach(self, budget: int) -> None:
        """Work out the draws and boundaries as far as `budget` further labels could take any test."""
        start = self._at_start
        count = len(self.ledger.labelled) - len(start.labelled) + budget
        if count <= self._reach:
            return
        self._reach = count
        if self.chain:
            self._draws = self.chain.draws(count)
        if self._recall and self.target.recall:
            size = len(start.items) + start.true_before
            length = min(recall_steering.DRAWS_PER_LABEL * count, 8 * size, recall_steering.MOST_RECALL_DRAWS)
            drawn = sample(np.random.default_rng(self._recall_seed), size, length)
            self._recall_draws = recall_draws(start, self.target.recall, self._recall, drawn)

    def _status(self) -> steering.ChainStatus:
        assert self.chain
        return steering.ChainStatus(
            self.ledger, self.chain, self._draws, self.chain.passed(self.ledger, self._draws)
        )

    def _recall_test(self) -> RecallTest:
        assert self.target.recall
        return RecallTest(self.ledger, self.target.recall, self._recall_draws)

    def _recall_count(self) -> int:
        return int(self.ledger.places(self._recall_test().proved_cut()))

    def select(self, scenarios: Scenarios, kept: int, withheld: Positions = NONE) -> Selection:
        """Return the selection as it stands. Where both targets cannot be proved, it has the precision."""
        self.reach(0)
        ledger, for_recall = self.ledger, self._recall_count() if self._recall else None
        if not self.chain:
            return Selection(for_recall or 0, for_recall or 0, for_recall, True)
        status, places, least = self._status(), ledger.places(withheld), int(ledger.places(kept))
        count, false = unpadded_selection(status, scenarios, least, places)
        if for_recall is not None:
            wanted, _ = unpadded_selection(status, scenarios, max(count, for_recall), places)
            # The items labelled "can't tell" are selected for the recall, and count as false for the precision.
            counts, most_false = self.chain.supported(
                ledger, status.proved, np.array([wanted, for_recall]), places, ledger.cant_tell
            )
            if len(counts) and counts[-1] >= for_recall:
                best = min(int(np.searchsorted(counts, max(wanted, for_recall))), len(counts) - 1)
                return Selection(int(counts[best]), int(most_false[best]), for_recall, True)
        return Selection(count, false, for_recall, False)

    def repair(self, rng: np.random.Generator) -> Positions:
        """Return positions whose labels would probably win back the margin that removed items have used up.

        A true item that is found past the proved cut adds to either margin. A false one that is found before it
        adds p / (1 - p) times as much to the margin of a precision p.
        """
        ledger, precision = self.ledger, self.target.precision
        if not (ledger.pool[-1] and (len(ledger.removed) or ledger.true_removed)):
            return NONE
        self.reach(0)
        chance, chosen = self.scenarios(rng).mean(axis=0), [NONE]
        if self.chain and precision and precision < 1 and (proved := self._status().proved).any():
            cut, room = self.chain.cuts[proved][-1], self.chain.room(ledger)[proved][-1]
            deficit = min(room, ledger.pool[cut]) / (1 - precision) - ledger.verified - ledger.pool[cut]
            gains = np.where(np.arange(len(chance)) < cut, (1 - chance) * precision / (1 - precision), chance)
            chosen.append(self._best_positions(gains, deficit, precision / (1 - precision)))
        if self._recall and (cut := (test := self._recall_test()).passing_cut()) < len(ledger.items):
            chosen.append(self._best_positions(chance * (ledger.edges[:-1] >= cut), -test.margin(cut), 1))
        return np.unique(np.concatenate(chosen))

    def _best_positions(self, gains: NDArray[np.float64], deficit: float, spare: float) -> Positions:
        """Return the fewest positions whose expected gains, given per bin, exceed a deficit with some to spare."""
        if deficit <= 1e-9:
            return NONE
        ledger, bins = self.ledger, np.argsort(-gains, kind="stable")
        sizes = ledger.unlabelled[bins]
        needed = np.interp(1.3 * deficit + spare, running_total(gains[bins] * sizes), running_total(sizes))
        taken = np.diff(np.minimum(running_total(sizes), int(np.ceil(needed))))
        return ledger.positions(
            np.repeat(ledger.pool[bins] - running_total(taken)[:-1], taken) + np.arange(taken.sum())
        )

    def verify(self, scenarios: Scenarios, selected: int, count: int) -> Positions:
        """Return the `count` positions past the selection that are likeliest to hold true items."""
        return self.ledger.positions(steering.verification_places(self.ledger, scenarios, selected, count))

    def next_labels(
        self, budget: int, batches_left: int, kept: int, rng: np.random.Generator
    ) -> tuple[Positions, Positions]:
        """Return the random draws and the positions to verify in the next batch, given `budget` labels in all."""
        ledger = self.ledger
        if not (budget and ledger.pool[-1]):
            return NONE, NONE
        self.reach(budget)
        scenarios = self.scenarios(rng)
        if (
            self.chain
            and self._recall
            and (both := self._toward_both(scenarios, budget, batches_left, kept, rng))
        ):
            return both
        if budget >= ledger.pool[-1]:
            return NONE, ledger.positions(np.arange(ledger.pool[-1]))
        if not self.chain:
            held, count = self._recall_count(), -(-budget // min(batches_left, RECALL_BATCHES))
            count = budget if budget < 20 else count
            drawn = RecallOutlook(ledger, self._recall_draws, scenarios, rng).next_draws(budget, held, count)
            # Without draws left, checking the least likely items of the selection makes it smaller.
            return drawn, NONE if len(drawn) else ledger.positions(np.arange(max(held - count, 0), held))
        status = self._status()
        drawn = steering.next_draws(status, scenarios, budget, batches_left, self.planner, rng)
        if len(drawn) and batches_left > 1:
            return drawn, NONE
        count = budget if batches_left == 1 or budget < 20 else -(-budget // 2)
        selected, _ = unpadded_selection(status, scenarios, int(ledger.places(kept)), NONE)
        verified = self.verify(scenarios, selected, count)
        if not len(drawn):
            drawn = steering.spare_draws(status, scenarios, verified)
        return drawn, verified[~np.isin(verified, drawn)][: count - len(drawn)]

    def _toward_both(
        self, scenarios: Scenarios, budget: int, batches_left: int, kept: int, rng: np.random.Generator
    ) -> tuple[Positions, Positions] | None:
        """Close the gap between the two proved cuts by the cheapest mix of draws and verifying.

        Return None if the last two batches cannot close it, so that they serve the precision alone.
        """
        now = self.select(scenarios, kept)
        assert now.for_recall is not None
        if now.has_recall:
            return NONE, NONE
        # The items labelled "can't tell" must be selected too, and about ten true ones make room for each.
        gap = max(now.for_recall - now.count, 0) + 10 * self.ledger.cant_tell
        gap = min(gap, int(self.ledger.pool[-1]) - now.count)
        budgets = forecast.budget_steps(budget)
        spent = budgets[:, None] + budgets
        costs = spent + np.quantile(self._gaps(scenarios, budgets, rng), 0.6, axis=0)
        best = np.unravel_index(np.argmin(np.where(spent <= budget, costs, np.inf)), costs.shape)
        if batches_left <= 2 and min(costs[best], gap) > budget:
            return None
        if batches_left > 1 or gap > budget:
            steps = min(max(batches_left - 2, 1), 2)
            # No verifying can follow the last batch, so its draws get the whole budget.
            scale = budget / max(spent[best], 1) if batches_left == 1 else 1
            for_precision, for_recall = (int(scale * budgets[at]) for at in best)
            outlook = RecallOutlook(self.ledger, self._recall_draws, scenarios, rng)
            drawn = outlook.next_draws(for_recall, now.for_recall, -(-for_recall // steps))
            if for_precision:
                more = steering.next_draws(self._status(), scenarios, for_precision, steps, self.planner, rng)
                drawn = np.union1d(drawn, more)
            if len(drawn):
                return drawn, NONE
        count = min(budget, gap if batches_left <= 2 or gap < 40 else -(-2 * gap // 3))
        return NONE, self.ledger.positions(now.count + np.arange(count))

    def _recall_sizes(
        self, scenarios: Scenarios, budgets: NDArray[np.int64], rng: np.random.Generator
    ) -> NDArray:
        """Forecast, per scenario and budget, how many unlabelled items a selection needs for the recall."""
        outlook, held = RecallOutlook(self.ledger, self._recall_draws, scenarios, rng), self._recall_count()
        sizes = [
            outlook.best(budget, held)[1] if budget else np.full(len(scenarios), held) for budget in budgets
        ]
        return np.minimum.accumulate(np.column_stack(sizes), axis=1)

    def _gaps(self, scenarios: Scenarios, budgets: NDArray[np.int64], rng: np.random.Generator) -> NDArray:
        """Forecast the number of items between the two proved cuts, per scenario and pair of budgets."""
        proved = self.ledger.pool[forecast.forecast_chain(self._status(), scenarios, budgets, rng)[0]]
        return np.maximum(self._recall_sizes(scenarios, budgets, rng)[:, None] - proved[:, :, None], 0)

    def forecast(self, scenarios: Scenarios, budgets: NDArray[np.int64], rng: np.random.Generator) -> NDArray:
        """Forecast the size of the selection, per scenario and number of further labels.

        With both targets it is the number of items that would still have to be verified to prove both.
        """
        ledger = self.ledger
        if not ledger.pool[-1]:
            return np.full(
                (len(scenarios), len(budgets)), 0.0 if self.chain and self._recall else ledger.verified
            )
        self.reach(int(budgets.max()))
        if self.chain and self._recall:
            steps = forecast.budget_steps(int(budgets.max()))
            spent = steps[:, None] + steps
            costs = spent + self._gaps(scenarios, steps, rng)
            return np.maximum(np.column_stack([costs[:, spent <= b].min(axis=1) - b for b in budgets]), 0)
        if self._recall:
            sizes = self._recall_sizes(scenarios, budgets, rng)
            # The draws that are labelled false leave the selection, and the true ones past it join.
            true = ledger.verified + (scenarios @ ledger.unlabelled)[:, None]
            labelled = np.minimum(budgets / ledger.pool[-1], 1)
            return (1 - labelled) * (ledger.verified + sizes) + labelled * true
        cuts, verifying = forecast.forecast_chain(self._status(), scenarios, budgets, rng)
        return forecast.selected_sizes(ledger, scenarios, self._status().chain.precision, cuts, verifying)
