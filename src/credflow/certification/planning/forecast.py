"""Forecasts, for each scenario, what further labels would prove about a precision."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from credflow.certification.ledger import Ledger, running_total
from credflow.certification.planning.constants import Planner
from credflow.certification.planning.design import Prospects, audit_prospects, pilot_size, reachable_cuts
from credflow.certification.planning.scenarios import Scenarios
from credflow.certification.planning.selection import WORTHLESS
from credflow.certification.planning.steering import ChainStatus, Simulation, verification_order

# The design's rough costs are cautious, so a forecast from them counts each label this many times.
DESIGN_CAUTION = 1.6
# Forecasts leave out the luck of verifying and of the planner's choices. This is its standard deviation in log size.
UNMODELLED_SPREAD = 0.03


def forecast_chain(
    status: ChainStatus, scenarios: Scenarios, budgets: NDArray[np.int64], rng: np.random.Generator
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """Return, per scenario and budget, the last cut that is proved and the labels left over for verifying."""
    routes = status.simulate(scenarios, int(budgets.max()), rng)
    return forecast_routes(routes, np.full(len(scenarios), status.last_proved_cut), budgets)


def forecast_routes(
    routes: Iterable[Simulation], held: NDArray[np.int64], budgets: NDArray[np.int64]
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """Return, per scenario and budget, the last cut that any route proves beyond `held`, and the labels left."""
    cuts = np.tile(held[:, None], len(budgets))
    spent = np.zeros(cuts.shape)
    rows = np.arange(len(held))[:, None]
    for reached, cost, _ in routes:
        passed = (cost[:, None] <= budgets[:, None]).sum(axis=2)
        further = (passed > 0) & (reached[passed - 1] > cuts)
        cuts[further], spent[further] = reached[passed - 1][further], cost[rows, passed - 1][further]
    return cuts, budgets - spent


def forecast_undesigned(
    ledger: Ledger,
    scenarios: Scenarios,
    precision: float,
    risk: float,
    budgets: NDArray[np.int64],
    planner: Planner,
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """Return the same as `forecast_chain` for an audit whose tests are not yet fixed."""
    prospects = audit_prospects(ledger, scenarios, precision, risk, 0, planner)
    cuts = likely_cuts(prospects, precision, risk, budgets, planner)
    return cuts, np.where(cuts > 0, 0.1, 0.8) * budgets.astype(float)


def likely_cuts(
    prospects: Prospects, precision: float, risk: float, budgets: NDArray[np.int64], planner: Planner
) -> NDArray[np.int64]:
    """Return, per scenario and budget, the last cut that a route would prove if a pilot placed it well."""
    usable = [int(DESIGN_CAUTION * (budget - pilot_size(budget, planner))) for budget in budgets]
    cuts = reachable_cuts(prospects, usable, planner)[1].max(axis=1).T
    cuts[:, budgets < labels_to_prove(precision, risk)] = 0
    return cuts


def selected_sizes(
    ledger: Ledger,
    scenarios: Scenarios,
    precision: float,
    cuts: NDArray[np.int64],
    verifying: NDArray[np.float64],
) -> NDArray[np.float64]:
    """Return the size of the selection once `cuts` are proved and `verifying` items after them are labelled."""
    true = running_total(scenarios * ledger.unlabelled)
    # False items that were found, and true ones past the cut, make room for as many unverified ones.
    verified = _found_by_verifying(ledger, scenarios, cuts, verifying)
    sizes = ledger.verified + (ledger.pool + running_total(ledger.false))[cuts] + verified / precision
    # The selection stops where the ranking turns worthless, which labels show only roughly.
    last = np.argmax(true - WORTHLESS * ledger.pool, axis=1)[:, None]
    beyond = _found_by_verifying(ledger, scenarios, last, verifying)
    sizes = np.minimum(sizes, ledger.verified + 1.02 * ledger.pool[last] + beyond)
    return np.minimum(sizes, ledger.verified + ledger.pool[-1])


def _found_by_verifying(
    ledger: Ledger, scenarios: Scenarios, cuts: NDArray[np.int64], labels: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Return, per scenario and budget, the true items that `labels` find in the likeliest bins past the cut."""
    bins = verification_order(scenarios)
    waiting = ledger.unlabelled[bins] * (bins >= cuts[..., None])
    taken = np.diff(np.minimum(running_total(waiting), labels[..., None]))
    return (taken * scenarios[:, None, bins]).sum(axis=2)


def labels_to_prove(share: float, risk: float) -> float:
    """Return the fewest random draws from a large set that can prove `share` of it true, if all of them are."""
    return np.inf if share == 1 else float(np.ceil(np.log(risk) / np.log(share)))


def budget_steps(budget: int) -> NDArray[np.int64]:
    """Return about a dozen numbers of labels that rise from 0 to `budget`."""
    return np.unique(np.append(0, budget * np.geomspace(6 / max(budget, 6), 1, 12)).round().astype(np.int64))


def share_budget(utilities: NDArray[np.float64], budgets: NDArray[np.int64]) -> NDArray[np.int64]:
    """Divide the last of the rising `budgets` among the groups, given each group's utility at each budget.

    Each step takes the move with the most utility per label. It may skip budgets, since a claim pays only
    once it is proved.
    """
    given = np.zeros(len(utilities), dtype=np.int64)
    while (left := budgets[-1] - given.sum()) > 0:
        now = np.array(
            [np.interp(labels, budgets, row) for labels, row in zip(given, utilities, strict=True)]
        )
        steps = budgets - given[:, None]
        slopes = np.where((steps > 0) & (steps <= left), (utilities - now[:, None]) / np.maximum(steps, 1), 0)
        group, level = np.unravel_index(np.argmax(slopes), slopes.shape)
        if slopes[group, level] <= 0:
            given[np.argmax(utilities[:, -1] - now)] += left
            break
        given[group] = budgets[level]
    return given
