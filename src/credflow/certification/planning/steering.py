"""Chooses what to label next for a precision, once the claims and their tests are fixed."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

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


class Simulation(NamedTuple):
    """The open tests of one route, run to their end once in every scenario.

    Attributes:
        reached: the cut that passing each test would prove.
        cost: per scenario and test, the labels spent by the time it passes. It exceeds the budget if it does not.
        needed_by: per scenario and draw, the first test that needs the draw's label.
    """

    reached: NDArray[np.int64]
    cost: NDArray[np.int64]
    needed_by: NDArray[np.int32]


@dataclass(frozen=True)
class ChainStatus:
    """A chain together with the labels so far. `passed` says, per route, which of its claims have passed."""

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

    def simulate(self, scenarios: Scenarios, budget: int, rng: np.random.Generator) -> Iterator[Simulation]:
        """Run the rest of each route that could prove more than is proved now."""
        refuted = self.chain.room(self.ledger) < 0
        claims = self.chain.cuts, refuted, self.last_proved_cut
        return simulate_routes(self.ledger, self.draws, self.passed, *claims, scenarios, budget, rng)


def simulate_routes(
    ledger: Ledger,
    draws: Draws,
    passed_on: list[NDArray[np.bool_]],
    cuts: NDArray[np.int64],
    refuted: NDArray[np.bool_],
    held: int,
    scenarios: Scenarios,
    budget: int,
    rng: np.random.Generator,
) -> Iterator[Simulation]:
    """Run each route that could pass the cut `held`, up to its first refuted claim, on simulated labels."""
    chance = scenarios.astype(np.float32).take(ledger.bins(draws.positions), axis=1)
    false = rng.random(chance.shape, dtype=np.float32) >= chance
    labels, covered = ledger.labels[draws.positions], 0
    for route, passed in zip(draws.routes, passed_on, strict=True):
        tests = np.flatnonzero(~passed)
        # An earlier route that has come this far has laxer tests from here on.
        if route.start < covered:
            continue
        covered = route.start + (tests[0] if len(tests) else len(passed))
        # Passing an open test proves every claim up to the next open one.
        reached = cuts[route.start + np.append(tests[1:], len(passed)) - 1]
        alive = np.logical_and.accumulate(~refuted[route.start + tests])
        tests, reached = tests[alive], reached[: len(tests)][alive]
        if len(tests) and reached[-1] > held:
            sequences = draws.sequences[route.start + tests]
            yield Simulation(reached, *simulate_chain(sequences, route.passing[tests], labels, false, budget))


def true_items_before(ledger: Ledger, true: NDArray[np.float64], places: NDArray) -> NDArray[np.float64]:
    """Return, per scenario, the true items among the leading `places`, interpolated from those before each cut."""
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
    """Return the positions of the draws to label next, or none if verifying items would pay better."""
    ledger, held, positions = status.ledger, status.last_proved_cut, status.draws.positions
    true = running_total(scenarios * ledger.unlabelled)
    by_verifying = true_items_before(ledger, true, ledger.pool[[held]] + budget)

    def gains(route: Simulation) -> NDArray[np.float64]:
        places = ledger.pool[np.maximum(route.reached, held)] + budget - route.cost
        return true_items_before(ledger, true, places) - by_verifying

    # A draw that proves unneeded costs what verifying would have found with that label, less what it verifies.
    verifies = scenarios.mean(axis=0)[ledger.bins(positions)] * (positions >= ledger.edges[held])
    forgone = np.maximum((by_verifying[:, 0] - true[:, held]).mean() / budget - verifies, 0)
    routes = ((route, gains(route)) for route in status.simulate(scenarios, budget, rng))
    return positions[urgent_draws(routes, len(scenarios), forgone, budget, batches_left, planner)]


def urgent_draws(
    routes: Iterable[tuple[Simulation, NDArray[np.float64]]],
    scenario_count: int,
    forgone: NDArray[np.float64],
    budget: int,
    batches_left: int,
    planner: Planner,
) -> NDArray[np.intp]:
    """Return the indices of one batch of draws, the most urgent first.

    Each route comes with the gain from passing each of its tests in each scenario. A scenario's goal is the test
    with the highest gain within the budget, and the scenario votes with that gain for the draws that the goal
    needs. `forgone` is the loss from labelling each draw in vain.
    """
    rows = np.arange(scenario_count)
    gain, spend = np.zeros(scenario_count), np.zeros(scenario_count)
    needed = np.zeros((scenario_count, len(forgone)), dtype=bool)
    wait = np.zeros(
        needed.shape, dtype=np.float32
    )  # the labels spent before the test that needs the draw begins
    for (_, cost, needed_by), gains in routes:
        gains = np.where(cost > budget, 0, gains)
        goal = gains.argmax(axis=1)
        better = gains[rows, goal] > gain
        gain[better], spend[better] = gains[rows, goal][better], cost[rows, goal][better]
        needed[better] = needed_by[better] <= goal[better, None]
        wait[better] = np.take_along_axis(np.pad(cost[better], ((0, 0), (1, 0))), needed_by[better], axis=1)

    some = np.flatnonzero(needed.any(axis=0))
    benefit = (gain / np.maximum(spend, 1)) @ needed[:, some] / scenario_count
    wanted = some[benefit > forgone[some] * (1 - needed[:, some].mean(axis=0))]
    count, votes = budget, needed[:, wanted]
    if batches_left > 1 and len(wanted):
        pace = max(planner.pace_of_need * spend[gain > 0].mean(), planner.pace_of_budget * budget)
        count = min(budget, int(np.ceil(pace / batches_left)))
        # A draw for a later claim is wasted if an earlier claim fails, and a later batch can still buy it.
        votes = votes * (count / (count + 1.5 * wait[:, wanted])) ** 2
    return wanted[np.argsort(-(gain @ votes), kind="stable")[:count]]


def spare_draws(status: ChainStatus, scenarios: Scenarios, rival: NDArray[np.int64]) -> NDArray[np.int64]:
    """Return draws for the next claim, which only an extension could prove, in place of verifying `rival`.

    None are returned unless the claim is plausible and the draws would find nearly as many true items.
    """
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


def verification_order(scenarios: Scenarios) -> NDArray[np.intp]:
    """Return the bins, likeliest to be true first. That is the ranking's order unless labels clearly contradict it."""
    tilt = 0.002 * np.arange(scenarios.shape[1]) ** 0.75
    return np.argsort(tilt - scenarios.mean(axis=0), kind="stable")


def verification_places(ledger: Ledger, scenarios: Scenarios, selected: int, count: int) -> NDArray[np.int64]:
    """Return up to `count` places after the first `selected` that are likeliest to hold true items."""
    pool = np.maximum(ledger.pool, selected)
    bins = verification_order(scenarios)
    taken = np.diff(np.minimum(running_total(np.diff(pool)[bins]), count))
    return np.repeat(pool[bins] - running_total(taken)[:-1], taken) + np.arange(taken.sum())
