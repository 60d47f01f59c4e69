"""The design of a precision audit, settled before its shuffle: the pilot, the cuts to claim and their tests."""

import numpy as np
from numpy.typing import NDArray

from credflow.certification.chain import Design
from credflow.certification.ledger import BIN_GROWTH, Ledger, running_total
from credflow.certification.planning.constants import Planner
from credflow.certification.planning.scenarios import Scenarios
from credflow.certification.schedule import MOST_DRAWS, Schedule

CANDIDATE_STARTS = 24
# The design also serves a user who comes back with this multiple of the first budget.
EXTENDED = 4
# Rescue routes start this many bins from the main ones: a factor of about 3 in size, and then of 30.
RESCUE_DISTANCES = np.array([1.1, 3.4]) / BIN_GROWTH


def pilot_size(budget: int, planner: Planner) -> int:
    """Labels for locating the cut, which takes a smaller share of a larger budget."""
    return min(int(planner.pilot_scale * budget**0.7), budget // 2)


def pilot_places(
    ledger: Ledger,
    scenarios: Scenarios | None,
    precision: float,
    count: int,
    planner: Planner,
    rng: np.random.Generator,
) -> NDArray[np.int64]:
    """Up to `count` places to label: at every scale of the ranking at first, then near the likely cuts."""
    weights = np.diff(ledger.edges[: ledger.last_cut + 1]) ** planner.pilot_width_power
    if scenarios is not None:
        bins = np.arange(len(weights))
        meets_target = _surplus(ledger, scenarios, precision) >= 0
        ends = len(bins) - np.argmax(meets_target[:, ::-1], axis=1)[:, None]
        near = (bins >= ends - planner.pilot_bins_before) & (bins < ends + planner.pilot_bins_after)
        weights = 0.05 / len(bins) + (near / near.sum(axis=1, keepdims=True)).mean(axis=0)
    return spread_places(ledger, weights, count, rng)


def spread_places(
    ledger: Ledger, weights: NDArray[np.float64], count: int, rng: np.random.Generator
) -> NDArray[np.int64]:
    """A systematic sample of up to `count` places from the first bins, in proportion to their `weights`."""
    mass, pool = running_total(weights), ledger.pool[: len(weights) + 1]
    evenly = (np.arange(count) + rng.random(count)) / max(count, 1) * mass[-1]
    places = np.unique(np.minimum(np.interp(evenly, mass, pool).astype(np.int64), pool[-1] - 1))
    return places[places >= 0]


def design_chain(
    ledger: Ledger, scenarios: Scenarios, precision: float, risk: float, budget: int, planner: Planner
) -> Design:
    """The claims and their tests, for `budget` further labels and perhaps more later."""
    if not ledger.pool[ledger.last_cut]:
        return Design([], [], [], Schedule([0], []))
    need = draws_needed(ledger, scenarios, precision, risk, planner)
    starts, ends = reachable_cuts(ledger, need, [budget, EXTENDED * budget], planner)
    main = _main_routes(ledger, scenarios, starts, ends[0], budget, planner)
    shares = _with_rescue_routes(ledger, {int(starts[row]): share for row, share in main.items()}, planner)
    cuts = _choose_cuts(ledger, list(shares), ends[:, list(main)].max(axis=1), budget, planner)
    # Starts that no unlabelled item separates fall on one claim.
    entering = np.bincount(
        np.searchsorted(ledger.pool[cuts], ledger.pool[list(shares)]), list(shares.values())
    )
    routes = np.flatnonzero(entering)
    schedule = _release_schedule(need[:, cuts], ledger.pool[cuts], budget, planner)
    return Design(cuts.tolist(), routes.tolist(), (risk * entering[routes]).tolist(), schedule)


def draws_needed(
    ledger: Ledger, scenarios: Scenarios, precision: float, risk: float, planner: Planner
) -> NDArray[np.float64]:
    """Per scenario and cut, roughly the draws that its test takes; infinite where the claim is false."""
    pool = np.maximum(ledger.pool[: ledger.last_cut + 1], 1)
    margin = _surplus(ledger, scenarios, precision) / pool
    # The factor is set at a risk of 0.1, and a test's length grows with the logarithm of its risk.
    factor = planner.draws_factor * np.log(min(risk, 0.5)) / np.log(0.1)
    variance = max(precision * (1 - precision), 1e-3)
    return np.where(margin > 0, 1 / (margin**2 / (factor * variance) + 1 / pool), np.inf)


def reachable_cuts(
    ledger: Ledger, need: NDArray[np.float64], budgets: list[int], planner: Planner
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Candidate first cuts, and per budget, first cut and scenario the last cut that a route would prove."""
    pool = ledger.pool[: need.shape[1]]
    spread = np.geomspace(1 / planner.draws_spread, planner.draws_spread, len(need))[:, None]
    need = np.minimum(spread * need, 2 * max(budgets) + 1)
    climb = np.cumsum(planner.climbing_cost * need * np.diff(pool, prepend=0) / np.maximum(pool, 1), axis=1)
    first = min(int(np.searchsorted(pool, 1)), len(pool) - 1)
    starts = np.unique(np.linspace(first, len(pool) - 1, CANDIDATE_STARTS).astype(int))
    ends = np.empty((len(budgets), len(starts), len(need)), dtype=np.int64)
    for row, start in enumerate(starts):
        cost = np.maximum.accumulate(need[:, start:], axis=1) + climb[:, start:] - climb[:, start, None]
        steps = (cost <= np.array(budgets)[:, None, None]).sum(axis=2)
        ends[:, row] = np.where(steps, start + steps - 1, 0)
    return starts, ends


def _main_routes(
    ledger: Ledger,
    scenarios: Scenarios,
    starts: NDArray[np.int64],
    ends: NDArray[np.int64],
    budget: int,
    planner: Planner,
) -> dict[int, float]:
    """One or two rows of `starts`, each with its share of the risk.

    An early start costs labels to climb from, and fails on a bad stretch at the top. A late one may be
    past the target already. Two are taken where that promises more than splitting the risk costs.
    """
    true = running_total(scenarios * ledger.unlabelled)
    by_verifying = true[:, min(int(np.searchsorted(ledger.pool, max(budget, 1))), len(ledger.pool) - 1)]
    found = np.maximum(true[np.arange(len(scenarios)), ends], by_verifying)
    found /= found.max(axis=0) ** planner.yield_damping
    merit = np.triu(np.maximum(found[:, None], found[None]).mean(axis=2))
    alone = merit.diagonal()
    if merit.max() <= (1 + (planner.split_cost_labels / max(budget, 1)) ** 4) * alone.max():
        return {int(np.argmax(alone >= 0.99 * alone.max())): 1.0}
    early, late = np.unravel_index(np.argmax(merit), merit.shape)
    # Each route's share follows what it adds to the other.
    added = merit[early, late] - alone[[late, early]]
    share = float(np.clip(added[1] / added.sum(), 0.25, 0.7))
    return {int(early): 1 - share, int(late): share}


def _with_rescue_routes(ledger: Ledger, main: dict[int, float], planner: Planner) -> dict[int, float]:
    """Shares of the risk by first cut. Without rescue routes, one false claim would stop an audit for good."""
    first = int(np.searchsorted(ledger.pool, 1))
    early = {int(min(main) - distance): planner.early_rescue_share for distance in RESCUE_DISTANCES}
    late = {int(max(main) + distance): planner.late_rescue_share for distance in RESCUE_DISTANCES}
    rescue = {cut: share for cut, share in (early | late).items() if first <= cut <= ledger.last_cut}
    return rescue | {cut: share * (1 - sum(rescue.values())) for cut, share in main.items()}


def _choose_cuts(
    ledger: Ledger, starts: list[int], ends: NDArray[np.int64], budget: int, planner: Planner
) -> NDArray[np.int64]:
    cuts = np.arange(min(starts), ledger.last_cut + 1)
    # Every claim is one more that can fail, so they crowd only where the chain is likely to end.
    now, extended = (np.abs(cuts - ends[:, :, None]) <= 8).mean(axis=1)
    ending = np.maximum(now, planner.extended_density * extended)
    density = planner.claim_density * (budget / 1000) ** 0.25 * np.sqrt(ending)
    claims_per_bin = np.clip(density, planner.least_claim_density, 1)
    chosen = []
    for run in np.split(np.arange(len(cuts)), np.sort(starts)[1:] - cuts[0]):
        chosen.append(run[np.diff(np.floor(running_total(claims_per_bin[run])[:-1]), prepend=-1) > 0])
    cuts = np.union1d(cuts[np.concatenate(chosen)], cuts[-1:])
    return cuts[np.diff(ledger.pool[cuts], prepend=0) > 0]


def _release_schedule(
    need: NDArray[np.float64], pools: NDArray[np.int64], budget: int, planner: Planner
) -> Schedule:
    """A claim that looks easy gets its risk early and passes cheaply. A close one saves it for later."""
    horizon = min(max(budget, 1), MOST_DRAWS)
    # A geometric mean over the scenarios in which the claim can be proved at all, and the horizon.
    provable = need < 2 * horizon
    logs = np.log(np.where(provable, need, 1)).sum(axis=0) + np.log(horizon)
    halfway = planner.halfway_factor * np.exp(logs / (provable.sum(axis=0) + 1))
    now = (need < horizon).sum(axis=0) + 0.5
    later = planner.reserve_odds * (((need >= horizon) & (need < 2 * EXTENDED * horizon)).sum(axis=0) + 1)
    reserve = np.clip(later / (now + later), planner.least_reserve, min(planner.most_reserve, 1))
    return release_schedule(horizon, halfway, planner.release_steepness, reserve, pools, planner)


def release_schedule(
    horizon: int,
    halfway: NDArray[np.float64],
    steepness: float,
    reserve: NDArray[np.float64],
    pools: NDArray[np.int64],
    planner: Planner,
) -> Schedule:
    """Per test, a log-logistic release up to the horizon, and another of its `reserve` over all later draws."""
    later = horizon * (1 + np.geomspace(0.2, MOST_DRAWS / horizon, 16))
    draws = np.unique(np.concatenate((horizon * np.linspace(0, 1, 17) ** 1.5, later)).round()).astype(int)
    read = np.minimum(draws, pools[:, None])

    def released(counts: NDArray, middle: NDArray | float, power: float) -> NDArray[np.float64]:
        odds = (counts / middle) ** power
        share = odds / (1 + odds)
        return share / np.maximum(share[:, -1:], 1e-300)

    first = released(np.minimum(read, horizon), halfway[:, None], steepness)
    rest = released(
        np.maximum(read - horizon, 0), planner.reserve_halfway * horizon, planner.reserve_steepness
    )
    held = np.where(pools > horizon, reserve, 0)[:, None]
    return Schedule(draws.tolist(), ((1 - held) * first + held * rest).round(5).tolist())


def _surplus(ledger: Ledger, scenarios: Scenarios, precision: float) -> NDArray[np.float64]:
    """Per scenario and cut, the true items beyond those that the target precision requires."""
    surplus = running_total((scenarios - precision) * ledger.unlabelled) + (1 - precision) * ledger.verified
    return surplus[:, : ledger.last_cut + 1]
