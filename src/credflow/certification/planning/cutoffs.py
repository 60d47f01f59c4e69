"""Plans the tests of a threshold for future items, and chooses their labels.

A threshold differs from an audit in two ways. Verifying an item is worth nothing, since only future items count.
And a test can run out of draws without passing, since the audited items are themselves only a sample.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from credflow.certification.chain import Draws
from credflow.certification.ledger import Ledger, running_total
from credflow.certification.planning.constants import Planner
from credflow.certification.planning.design import Prospects, draws_needed
from credflow.certification.planning.scenarios import Scenarios
from credflow.certification.planning.steering import Simulation, simulate_routes, urgent_draws


def true_items_above(ledger: Ledger, scenarios: Scenarios, ends: NDArray[np.int64]) -> NDArray[np.float64]:
    """Return, per scenario, the expected number of true items among as many leading items as each of `ends`."""
    true = running_total(scenarios * np.diff(ledger.edges))
    return np.array([np.interp(ends, ledger.edges, row) for row in true])


def cutoff_prospects(
    ledger: Ledger,
    scenarios: Scenarios,
    ends: NDArray[np.int64],
    test_items: int,
    precision: float,
    risk: float,
    planner: Planner,
) -> Prospects:
    """Return the prospects of the cut-offs that admit as many of the planning items as each of `ends`."""
    size, true = len(ledger.items), true_items_above(ledger, scenarios, ends)
    # A test that runs out of draws loses the risk that it has not released, so its pool is estimated on the low side.
    pool = (ends - 0.5 * np.sqrt(ends * (1 - ends / size))) * test_items / size
    need, spread = draws_needed(true / np.maximum(ends, 1) - precision, precision, risk, planner)
    return Prospects(
        np.ceil(pool).astype(np.int64), true, need, spread, np.ones(len(true)), census_passes=False
    )


def simulate_cutoffs(
    ledger: Ledger,
    draws: Draws,
    ends: NDArray[np.int64],
    held: int,
    scenarios: Scenarios,
    budget: int,
    rng: np.random.Generator,
) -> Iterator[Simulation]:
    """Run each route on simulated labels. The cut-offs admit `ends` items each, and the proved one admits `held`."""
    refuted = np.zeros(len(ends), dtype=bool)  # No label can refute a claim about future items.
    return simulate_routes(
        ledger, draws, draws.passed(ledger.labels), ends, refuted, held, scenarios, budget, rng
    )


def next_cutoff_draws(
    ledger: Ledger,
    draws: Draws,
    ends: NDArray[np.int64],
    held: int,
    scenarios: Scenarios,
    budget: int,
    batches_left: int,
    planner: Planner,
    rng: np.random.Generator,
) -> NDArray[np.int64]:
    """Return the positions of the draws to label next, or none if no scenario proves a lower cut-off."""

    def gains(route: Simulation) -> NDArray[np.float64]:
        true = true_items_above(ledger, scenarios, np.append(route.reached, held))
        return true[:, :-1] - true[:, -1:]

    routes = (
        (route, gains(route)) for route in simulate_cutoffs(ledger, draws, ends, held, scenarios, budget, rng)
    )
    forgone = np.zeros(len(draws.positions))
    return draws.positions[urgent_draws(routes, len(scenarios), forgone, budget, batches_left, planner)]
