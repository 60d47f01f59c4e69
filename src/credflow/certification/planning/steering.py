"""What to label next for a precision, once the chain is fixed."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from credflow.certification.chain import Chain, Draws
from credflow.certification.ledger import Ledger, running_total
from credflow.certification.oracle import UNLABELLED
from credflow.certification.planning.constants import Planner
from credflow.certification.planning.scenarios import Scenarios
from credflow.kernels.audit_forecast import simulate_chain

# Verifying gives way to draws that an extension could use if it would add less than this share of the yield.
IMMATERIAL = 0.015


@dataclass(frozen=True)
class ChainStatus:
    """A chain beside the labels so far. `passed` is per route."""

    ledger: Ledger
    chain: Chain
    draws: Draws
    passed: list[NDArray[np.bool_]]

    @property
    def proved(self) -> NDArray[np.bool_]:
        return self.chain.proved(self.passed)

    @property
    def last_proved_cut(self) -> int:
        return int(self.chain.cuts[self.proved].max(initial=0))

    def simulate(
        self, scenarios: Scenarios, budget: int, rng: np.random.Generator
    ) -> Iterator[tuple[NDArray, ...]]:
        """Run the rest of each route once in every scenario.

        Yields, per route: the cut that each open test would prove; per scenario, the labels spent by then;
        and per scenario, the first of those tests that needs each draw.
        """
        draws, cuts, proved = self.draws, self.chain.cuts, self.proved
        chance = scenarios.astype(np.float32).take(self.ledger.bins(draws.positions), axis=1)
        false = rng.random(chance.shape, dtype=np.float32) >= chance
        labels, room = self.ledger.labels[draws.positions], self.chain.room(self.ledger)
        held, covered = self.last_proved_cut, 0
        for route, passed in zip(draws.routes, self.passed, strict=True):
            tests = np.flatnonzero(~passed)
            # An earlier route that has come this far has laxer tests from here on.
            if route.start < covered:
                continue
            covered = route.start + (tests[0] if len(tests) else len(passed))
            # Passing an open test proves every claim up to the next open one.
            reached = cuts[route.start + np.append(tests[1:], len(passed)) - 1]
            alive = np.logical_and.accumulate(room[route.start + tests] >= 0)
            tests, reached = tests[alive], reached[alive]
            if len(tests) and reached[-1] > held and not proved[-1]:
                sequences = draws.sequences[route.start + tests]
                yield reached, *simulate_chain(sequences, route.passing[tests], labels, false, budget)


def true_items_before(ledger: Ledger, true: NDArray[np.float64], places: NDArray) -> NDArray[np.float64]:
    """Per scenario, the true items among the leading `places`, from the `true` items per cut."""
    fraction = np.interp(places, ledger.pool, np.arange(len(ledger.pool)))
    below = np.minimum(fraction.astype(np.int64), len(ledger.pool) - 2)
    rows = np.arange(len(true))[:, None]
    return true[rows, below] + (fraction - below) * (true[rows, below + 1] - true[rows, below])


def next_draws(
    status: ChainStatus,
    scenarios: Scenarios,
    budget: int,
    batches_left: int,
    planner: Planner,
    rng: np.random.Generator,
) -> NDArray[np.int64]:
    """The positions that the chain's open tests are likeliest to need; none if verifying pays better.

    The rest of the audit is simulated in each scenario, by the route and up to the claim that pay best.
    """
    ledger, held, rows = status.ledger, status.last_proved_cut, np.arange(len(scenarios))
    true = running_total(scenarios * ledger.unlabelled)
    by_verifying = true_items_before(ledger, true, ledger.pool[[held]] + budget)
    gain, spend = np.zeros(len(rows)), np.zeros(len(rows))
    needed = np.zeros((len(rows), len(status.draws.positions)), dtype=bool)
    for reached, cost, needed_by in status.simulate(scenarios, budget, rng):
        found = true_items_before(ledger, true, ledger.pool[np.maximum(reached, held)] + budget - cost)
        gains = np.where(cost > budget, 0, found - by_verifying)
        goal = gains.argmax(axis=1)
        better = gains[rows, goal] > gain
        gain[better], spend[better] = gains[rows, goal][better], cost[rows, goal][better]
        needed[better] = needed_by[better] <= goal[better, None]

    some = needed.any(axis=0)
    needed, positions = needed[:, some], status.draws.positions[some]
    demand = needed.mean(axis=0)
    benefit = (gain / np.maximum(spend, 1)) @ needed / len(rows)
    # A draw that proves unneeded costs what verifying would have found with that label, less what it verifies.
    verifies = scenarios.mean(axis=0)[ledger.bins(positions)] * (positions >= ledger.edges[held])
    forgone = np.maximum((by_verifying[:, 0] - true[:, held]).mean() / budget - verifies, 0)
    wanted = np.flatnonzero(benefit > forgone * (1 - demand))
    count = budget
    if batches_left > 1 and len(wanted):
        pace = (
            max(planner.pace_of_need * spend[gain > 0].mean(), planner.pace_of_budget * budget) / batches_left
        )
        count = min(budget, int(np.ceil(pace)))
    return positions[wanted[np.argsort(-demand[wanted], kind="stable")[:count]]]


def spare_draws(status: ChainStatus, scenarios: Scenarios, rival: NDArray[np.int64]) -> NDArray[np.int64]:
    """Draws for the next claim, which an extension could use, if they find about as much as verifying `rival`."""
    ledger, chain, held = status.ledger, status.chain, status.last_proved_cut
    main = chain.design.starts[int(np.argmax(chain.design.risks))] if len(chain.cuts) else 0
    ahead = np.flatnonzero((chain.cuts > held) & (np.arange(len(chain.cuts)) >= main))
    if not len(ahead):
        return rival[:0]
    claim, chance = ahead[0], scenarios.mean(axis=0)
    false = running_total((1 - scenarios) * ledger.unlabelled)[:, chain.cuts[claim]]
    sequence = status.draws.sequences[claim]
    positions = status.draws.positions[sequence[sequence >= 0]]
    positions = positions[ledger.labels[positions] == UNLABELLED][: len(rival)]
    by_verifying = chance[ledger.bins(rival)].sum()
    lost = by_verifying - chance[ledger.bins(positions[positions >= ledger.edges[held]])].sum()
    gained = (chance * ledger.unlabelled)[held : chain.cuts[claim]].sum()
    worthwhile = gained > 0.4 * (ledger.pool[chain.cuts[claim]] - ledger.pool[held])
    plausible = worthwhile and (false < chain.room(ledger)[claim]).mean() > 0.3
    material = max(IMMATERIAL * (ledger.verified + ledger.pool[held] + by_verifying), 0.1 * by_verifying)
    return positions if plausible and lost <= material else rival[:0]


def verification_places(ledger: Ledger, scenarios: Scenarios, selected: int, count: int) -> NDArray[np.int64]:
    """Up to `count` places after the first `selected` that are likeliest to hold true items."""
    pool = np.maximum(ledger.pool, selected)
    # The tilt keeps to the ranking's order unless the labels clearly speak against it.
    promise = scenarios.mean(axis=0) - 0.002 * np.arange(len(ledger.true)) ** 0.75
    bins = np.argsort(-promise, kind="stable")
    taken = np.diff(np.minimum(running_total(np.diff(pool)[bins]), count))
    return np.repeat(pool[bins] - running_total(taken)[:-1], taken) + np.arange(taken.sum())
