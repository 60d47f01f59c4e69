"""Designs a precision audit before its shuffle: the pilot, the cuts to claim, and the tests of those claims."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from credflow.certification.chain import Design
from credflow.certification.ledger import BIN_GROWTH, Ledger, running_total
from credflow.certification.planning.constants import Planner, before_cliff
from credflow.certification.planning.scenarios import Scenarios
from credflow.certification.schedule import MOST_DRAWS, Schedule
from credflow.kernels.audit_forecast import route_costs

CANDIDATE_STARTS = 24
# A scenario has a cliff if its precision is constant until it falls by more than this.
CLIFF_HEIGHT = 0.3
# If this share of the scenarios have a cliff, the design suits a plateau. Above the second, it ignores the others.
CLIFF_LIKELY, CLIFF_CLEAR = 0.42, 0.62
# A typical plateau exceeds the target by this share of the false items that the target allows.
THIN_MARGIN = 0.45
# The design also serves a user who comes back with this multiple of the first budget.
EXTENDED = 4
# Rescue routes start this many bins from the main ones: a factor of about 3 in size, and then of 30.
RESCUE_DISTANCES = np.array([1.1, 3.4]) / BIN_GROWTH


@dataclass(frozen=True)
class Prospects:
    """What the scenarios say about each cut that could be claimed. Rows are scenarios, and columns are cuts.

    Attributes:
        pool: the number of items from which each cut's test can draw.
        true: the number of true items that proving the cut would bring.
        need: the median number of draws that the cut's test takes. It is infinite where the claim is false.
        spread: the standard deviation of the logarithm of that number.
        fallback: per scenario, the number of true items that the budget brings if no cut is proved.
        census_passes: whether a true claim is sure to pass once its whole pool is read. That is so for a claim
            about the pool itself, and not for one about future items.
    """

    pool: NDArray[np.int64]
    true: NDArray[np.float64]
    need: NDArray[np.float64]
    spread: NDArray[np.float64]
    fallback: NDArray[np.float64]
    census_passes: bool


def pilot_size(budget: int, planner: Planner) -> int:
    """Return the number of labels for locating the cut, which is a smaller share of a larger budget."""
    return min(int(planner.pilot_scale * budget**0.7), budget // 2)


def pilot_places(
    ledger: Ledger,
    scenarios: Scenarios | None,
    precision: float,
    count: int,
    planner: Planner,
    rng: np.random.Generator,
) -> NDArray[np.int64]:
    """Return up to `count` places for a batch of the pilot.

    Without scenarios, the places cover every scale of the ranking. With them, they go where a label says most
    about the last cut that meets the precision. At a cliff, successive batches thus work like a bisection.
    """
    weights = np.diff(ledger.edges[: ledger.last_cut + 1]) ** planner.pilot_width_power
    if scenarios is not None:
        meets_target = _surplus(ledger, scenarios, precision) >= 0
        # Ranks keep a few scenarios with a very early cut from deciding for all.
        depth = np.argsort(np.argsort(-np.argmax(meets_target[:, ::-1], axis=1), kind="stable"))
        chance = scenarios[:, : len(weights)]
        mean = chance.mean(axis=0)
        # This is proportional to the variance of the depth that one label from the bin explains.
        explained = (depth @ (chance - mean)) ** 2 / (mean * (1 - mean) + planner.pilot_least_variance)
        weights = (explained + 1e-9) ** planner.pilot_focus
        weights = weights / weights.sum() + 0.05 / len(weights)
    return spread_places(ledger, weights, count, rng)


def spread_places(
    ledger: Ledger, weights: NDArray[np.float64], count: int, rng: np.random.Generator
) -> NDArray[np.int64]:
    """Return a systematic sample of up to `count` places from the first bins, in proportion to their `weights`."""
    mass, pool = running_total(weights), ledger.pool[: len(weights) + 1]
    evenly = (np.arange(count) + rng.random(count)) / max(count, 1) * mass[-1]
    places = np.unique(np.minimum(np.interp(evenly, mass, pool).astype(np.int64), pool[-1] - 1))
    return places[places >= 0]


def design_chain(
    ledger: Ledger, scenarios: Scenarios, precision: float, risk: float, budget: int, planner: Planner
) -> Design:
    """Return an audit's claims and their tests, for `budget` further labels and perhaps more later."""
    scenarios, planner = suited_to_shape(scenarios, precision, risk, budget, planner)
    prospects = audit_prospects(ledger, scenarios, precision, risk, budget, planner)
    return design_routes(prospects, risk, budget, planner)


def suited_to_shape(
    scenarios: Scenarios, precision: float, risk: float, budget: int, planner: Planner
) -> tuple[Scenarios, Planner]:
    """Return the scenarios and the constants to design with, which differ where the pilot has found a cliff.

    On a slope, an early claim passes cheaply and leaves labels to climb with. On a plateau before a cliff, every
    claim is as hard as the last one, so the best design makes one large claim and saves its risk for late draws.
    """
    flat = np.logical_and.accumulate(scenarios == scenarios[:, :1], axis=1)
    cliff = (flat[:, :-1] & (scenarios[:, :1] - scenarios[:, 1:] > CLIFF_HEIGHT)).any(axis=1)
    # A small budget cannot prove a thin margin, and its pilot cannot tell a cliff from a slope.
    thin_margin_need, _ = draws_needed(
        np.array(THIN_MARGIN * (1 - precision)), precision, risk, before_cliff(planner)
    )
    if budget < thin_margin_need:
        return (scenarios if cliff.all() else scenarios[~cliff]), planner
    if cliff.mean() < CLIFF_LIKELY:
        return scenarios, planner
    return (scenarios[cliff] if cliff.mean() > CLIFF_CLEAR else scenarios), before_cliff(planner)


def audit_prospects(
    ledger: Ledger, scenarios: Scenarios, precision: float, risk: float, budget: int, planner: Planner
) -> Prospects:
    """Return the prospects of an audit, which falls back on verifying the best `budget` items."""
    pool, true = ledger.pool[: ledger.last_cut + 1], running_total(scenarios * ledger.unlabelled)
    size = np.maximum(pool, 1)
    need, spread = draws_needed(_surplus(ledger, scenarios, precision) / size, precision, risk, planner)
    # Drawing without replacement shortens a test that reads much of its pool.
    need = np.where(np.isinf(need), np.inf, 1 / (1 / need + 1 / size))
    by_verifying = true[:, min(int(np.searchsorted(ledger.pool, max(budget, 1))), len(ledger.pool) - 1)]
    return Prospects(pool, true[:, : len(pool)], need, spread, by_verifying, census_passes=True)


def draws_needed(
    margin: NDArray[np.float64], precision: float, risk: float, planner: Planner
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return the median number of draws that prove `precision` of a large set that exceeds it by `margin`.

    The second array is the standard deviation of that number's logarithm. Luck matters less in a purer set.
    """
    # The factor is set at a risk of 0.1, and a test's length grows with the logarithm of its risk.
    factor = planner.draws_factor * np.log(min(risk, 0.5)) / np.log(0.1)
    variance = max(precision * (1 - precision), 1e-3)
    need = np.where(margin > 0, factor * variance / np.maximum(margin, 1e-9) ** 2, np.inf)
    return need, planner.draws_spread * np.sqrt(np.clip(1 - margin / max(1 - precision, 1e-3), 0, 1))


def design_routes(prospects: Prospects, risk: float, budget: int, planner: Planner) -> Design:
    """Choose the cuts to claim, the routes through them, and the schedule of each test."""
    pool = prospects.pool
    if not pool[-1]:
        return Design([], [], [], Schedule([0], []))
    starts, ends = reachable_cuts(prospects, [budget, EXTENDED * budget], planner)
    main = _main_routes(prospects, ends[0], budget, planner)
    shares = _with_rescue_routes(pool, {int(starts[row]): share for row, share in main.items()}, planner)
    cuts = _choose_cuts(pool, list(shares), ends[:, list(main)].max(axis=1), budget, planner)
    # Starts that have the same pool fall on one claim.
    entering = np.bincount(np.searchsorted(pool[cuts], pool[list(shares)]), list(shares.values()))
    routes = np.flatnonzero(entering)
    schedule = _claim_schedule(prospects, cuts, budget, planner)
    return Design(cuts.tolist(), routes.tolist(), (risk * entering[routes]).tolist(), schedule)


def reachable_cuts(
    prospects: Prospects, budgets: list[int], planner: Planner
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Return candidate first cuts and, per budget, first cut and scenario, the last cut that a route proves."""
    pool, out_of_reach = np.maximum(prospects.pool, 1).astype(float), max(budgets) + 1
    need = prospects.need * np.exp(prospects.spread * _luck(len(prospects.need), pool, planner))
    need = np.where(
        need <= pool, need, np.where(np.isfinite(need) & prospects.census_passes, pool, out_of_reach)
    )
    first = min(int(np.searchsorted(prospects.pool, 1)), len(pool) - 1)
    last = np.flatnonzero((need < out_of_reach).mean(axis=0) >= 0.1).max(initial=first)
    # The best start is usually close to the last cut that may be provable, so the candidates are densest there.
    starts = np.unique(
        np.round(last - (last - first) * np.linspace(0, 1, CANDIDATE_STARTS) ** 1.5).astype(int)
    )
    ends = np.empty((len(budgets), len(starts), len(need)), dtype=np.int64)
    for row, start in enumerate(starts):
        steps = (route_costs(need[:, start:], pool[start:]) <= np.array(budgets)[:, None, None]).sum(axis=2)
        ends[:, row] = np.where(steps, start + steps - 1, 0)
    return starts, ends


def _luck(count: int, pool: NDArray[np.float64], planner: Planner) -> NDArray[np.float64]:
    """Return standard normal noise per scenario and cut, which stands for the luck of each test's draws.

    Tests of similar pools share most of their draws, and so their luck. A route that climbs far meets fresh luck
    many times, and one unlucky test ends it. That is the cost of an early start where the margin is thin.
    """
    scale = pool**planner.luck_turnover
    noise = np.random.default_rng(0).standard_normal((count, len(pool)))
    return np.cumsum(noise * np.sqrt(np.diff(scale**2, prepend=0)), axis=1) / scale


def _main_routes(
    prospects: Prospects, ends: NDArray[np.int64], budget: int, planner: Planner
) -> dict[int, float]:
    """Choose one or two of the candidate routes, which are the rows of `ends`, and their shares of the risk.

    An early start costs labels to climb from, and fails on a bad stretch at the top. A late one may be
    past the target already. Two are taken where that promises more than splitting the risk costs.
    """
    true, fallback = prospects.true, prospects.fallback
    possible = np.maximum(np.where(np.isfinite(prospects.need), true, 0).max(axis=1), fallback)
    found = np.maximum(true[np.arange(len(true)), ends], fallback) / possible**planner.yield_damping
    merit = np.triu(np.maximum(found[:, None], found[None]).mean(axis=2))
    alone = merit.diagonal()
    if merit.max() <= (1 + (planner.split_cost_labels / max(budget, 1)) ** 4) * alone.max():
        return {int(np.argmax(alone)): 1.0}
    early, late = np.unravel_index(np.argmax(merit), merit.shape)
    # Each route's share follows what it adds to the other.
    added = merit[early, late] - alone[[late, early]]
    share = float(np.clip(added[1] / added.sum(), 0.25, 0.7))
    return {int(early): 1 - share, int(late): share}


def _with_rescue_routes(
    pool: NDArray[np.int64], main: dict[int, float], planner: Planner
) -> dict[int, float]:
    """Return the shares of the risk by first cut, with small ones for routes before and after the main ones.

    Without these rescue routes, one false claim would stop an extended audit for good.
    """
    first = int(np.searchsorted(pool, 1))
    early = {int(min(main) - distance): planner.early_rescue_share for distance in RESCUE_DISTANCES}
    late = {int(max(main) + distance): planner.late_rescue_share for distance in RESCUE_DISTANCES}
    rescue = {cut: share for cut, share in (early | late).items() if first <= cut < len(pool)}
    return rescue | {cut: share * (1 - sum(rescue.values())) for cut, share in main.items()}


def _choose_cuts(
    pool: NDArray[np.int64], starts: list[int], ends: NDArray[np.int64], budget: int, planner: Planner
) -> NDArray[np.int64]:
    """Return the cuts to claim, given where each scenario's chain ends with the first budget and a larger one."""
    cuts = np.arange(min(starts), len(pool))
    # Every claim is one more that can fail, so they crowd only where the chain is likely to end.
    now, extended = (np.abs(cuts - ends[:, :, None]) <= 8).mean(axis=1)
    ending = np.maximum(now, planner.extended_density * extended)
    density = planner.claim_density * (budget / 1000) ** 0.25 * np.sqrt(ending)
    claims_per_bin = np.clip(density, planner.least_claim_density, 1)
    chosen = []
    for run in np.split(np.arange(len(cuts)), np.sort(starts)[1:] - cuts[0]):
        chosen.append(run[np.diff(np.floor(running_total(claims_per_bin[run])[:-1]), prepend=-1) > 0])
    cuts = np.union1d(cuts[np.concatenate(chosen)], cuts[-1:])
    return cuts[np.diff(pool[cuts], prepend=0) > 0]


def _claim_schedule(prospects: Prospects, cuts: NDArray[np.int64], budget: int, planner: Planner) -> Schedule:
    """Return the claims' schedule.

    A test that releases its risk early passes cheaply, and one that saves it passes more often in the end. So a
    claim that looks easy gets its risk early, and a close one gets it late.
    """
    horizon = min(max(budget, 1), MOST_DRAWS)
    need, pools = prospects.need[:, cuts], prospects.pool[cuts]
    # The typical need is a geometric mean of the horizon and the needs in the scenarios that can prove the claim.
    provable = need < 2 * horizon
    logs = np.log(np.where(provable, need, 1)).sum(axis=0) + np.log(horizon)
    typical_need = np.exp(logs / (provable.sum(axis=0) + 1))
    halfway = planner.halfway_factor * typical_need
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
    """Return a schedule in which each test releases its risk along a log-logistic curve up to `horizon` draws.

    The test holds back the share `reserve`, which a second such curve releases over all later draws.
    """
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
    """Return, per scenario and cut, the number of true items beyond those that the target precision requires."""
    surplus = running_total((scenarios - precision) * ledger.unlabelled) + (1 - precision) * ledger.verified
    return surplus[:, : ledger.last_cut + 1]
