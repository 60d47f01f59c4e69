"""The design of an audit, settled before its shuffle: the pilot, the cuts to claim and their tests.

Any choice made here keeps the guarantee; good ones return more. The constants were set by simulation on
rankings of many shapes, and the yield is flat around them.
"""

import numpy as np
from numpy.typing import NDArray

from credflow.certification.chain import Design
from credflow.certification.ledger import Ledger, running_total
from credflow.certification.scenarios import Scenarios

# A test takes about this many times (standard deviation / margin)^2 draws, give or take a factor LUCK.
DRAWS_FACTOR, LUCK = 3.0, 2.0
# Proving the claims on the way costs this many tests' draws for each factor of e in size.
CLIMBING_COST = 1.25
CANDIDATE_STARTS = 24
# Splitting the risk between two routes hurts small budgets: with this many labels it must double the yield.
SPLIT_COST_LABELS = 150
# One test never gets the whole budget, and more draws than MOST_DRAWS would move a cut by under a bin.
HORIZON_SHARE, MOST_DRAWS = 0.85, 20_000


def pilot_size(budget: int) -> int:
    """Labels for locating the cut, which takes a smaller share of a larger budget."""
    return int(0.8 * budget**0.7)


def pilot_places(
    ledger: Ledger, scenarios: Scenarios | None, precision: float, count: int, rng: np.random.Generator
) -> NDArray[np.int64]:
    """Up to `count` places to label: at every scale of the ranking at first, then near the likely cuts."""
    weights = np.diff(ledger.edges) ** 0.2
    if scenarios is not None:
        bins = np.arange(len(weights))
        meets_target = _surplus(ledger, scenarios, precision) >= 0
        ends = len(bins) - np.argmax(meets_target[:, ::-1], axis=1)[:, None]
        near = (bins >= ends - 45) & (bins < ends + 15)
        weights = 0.05 / len(bins) + (near / near.sum(axis=1, keepdims=True)).mean(axis=0)
    mass, pool = running_total(weights), ledger.pool
    evenly = (np.arange(count) + rng.random(count)) / max(count, 1) * mass[-1]
    return np.unique(np.minimum(np.interp(evenly, mass, pool).astype(np.int64), pool[-1] - 1))


def design_chain(ledger: Ledger, scenarios: Scenarios, precision: float, risk: float) -> Design:
    """The claims and their tests."""
    if not (ledger.oracle.remaining and ledger.pool[-1]):
        return Design(np.empty(0, dtype=np.int64), np.empty((0, 0)))
    start, late_start, late_share, ends = _choose_starts(ledger, scenarios, precision)
    cuts = _choose_cuts(ledger, start, late_start, ends)
    allowance = risk * _risk_shares(ledger, scenarios, precision, cuts)
    late = int(np.searchsorted(cuts, late_start))
    return Design(cuts, allowance, late, late_share) if 0 < late < len(cuts) else Design(cuts, allowance)


def _choose_cuts(ledger: Ledger, start: int, late_start: int, ends: NDArray[np.int64]) -> NDArray[np.int64]:
    cuts = np.arange(start, len(ledger.edges))
    # Every claim is one more that can fail, so they crowd only where the chain is likely to end.
    ending = (np.abs(cuts - ends[:, None]) <= 8).mean(axis=0)
    claims_per_bin = np.clip(1.2 * (ledger.oracle.remaining / 1000) ** 0.25 * np.sqrt(ending), 0.035, 1)
    opens_claim = np.diff(np.floor(running_total(claims_per_bin)[:-1]), prepend=-1) > 0
    cuts = np.union1d(cuts[opens_claim], [late_start, cuts[-1]])
    return cuts[np.diff(ledger.pool[cuts], prepend=0) > 0]


def _risk_shares(
    ledger: Ledger, scenarios: Scenarios, precision: float, cuts: NDArray[np.int64]
) -> NDArray[np.float64]:
    """Per claim and draw, the share of the risk that its test may have used by then, rising to 1.

    A claim that looks easy gets its risk early and passes cheaply. A close one saves it for the end.
    """
    horizon = int(min(np.ceil(HORIZON_SHARE * ledger.oracle.remaining), MOST_DRAWS))
    need = _draws_needed(ledger, scenarios, precision)[:, cuts]
    # A geometric mean over the scenarios in which the claim can be proved at all, and the horizon.
    provable = need < 2 * horizon
    logs = np.log(np.where(provable, need, 1)).sum(axis=0) + np.log(horizon)
    halfway = 1.7 * np.exp(logs / (provable.sum(axis=0) + 1))
    odds = (np.minimum(np.arange(1, horizon + 1), ledger.pool[cuts, None]) / halfway[:, None]) ** 1.35
    released = odds / (1 + odds)
    return released / released[:, -1:]


def _choose_starts(
    ledger: Ledger, scenarios: Scenarios, precision: float
) -> tuple[int, int, float, NDArray[np.int64]]:
    """The first cuts of the two routes, the late one's share of the risk, and each scenario's last cut.

    An early start costs labels to climb from, and fails on a bad stretch at the top. A late one may be
    past the target already. Two are taken where that promises more than splitting the risk costs.
    """
    pool, budget = ledger.pool, ledger.oracle.remaining
    luck = np.geomspace(1 / LUCK, LUCK, len(scenarios))[:, None]
    need = np.minimum(luck * _draws_needed(ledger, scenarios, precision), 2 * budget)
    climb = np.cumsum(CLIMBING_COST * need * np.diff(pool, prepend=0) / np.maximum(pool, 1), axis=1)

    starts = np.unique(np.linspace(1, len(pool) - 1, CANDIDATE_STARTS).astype(int))
    ends = np.empty((len(starts), len(scenarios)), dtype=np.int64)
    for row, start in enumerate(starts):
        cost = np.maximum.accumulate(need[:, start:], axis=1) + climb[:, start:] - climb[:, start, None]
        steps = (cost <= budget).sum(axis=1)
        ends[row] = np.where(steps, start + steps - 1, 0)

    true = running_total(scenarios * ledger.unlabelled)
    by_verifying = true[:, min(int(np.searchsorted(pool, budget)), len(pool) - 1)]
    found = np.maximum(true[np.arange(len(scenarios)), ends], by_verifying)
    # Scaled so that a few scenarios with a vast yield do not decide for all.
    found /= found.max(axis=0) ** 0.7
    merit = np.triu(np.maximum(found[:, None], found[None]).mean(axis=2))
    alone = merit.diagonal()
    if merit.max() <= (1 + (SPLIT_COST_LABELS / budget) ** 4) * alone.max():
        best = int(np.argmax(alone >= 0.99 * alone.max()))
        return int(starts[best]), int(starts[best]), 0.0, ends[best]
    early, late = np.unravel_index(np.argmax(merit), merit.shape)
    # Each route's share follows what it adds to the other.
    added = merit[early, late] - alone[[late, early]]
    share = float(np.clip(added[1] / added.sum(), 0.25, 0.7))
    return int(starts[early]), int(starts[late]), share, np.maximum(ends[early], ends[late])


def _surplus(ledger: Ledger, scenarios: Scenarios, precision: float) -> NDArray[np.float64]:
    """Per scenario and cut, the true items beyond those that the target precision requires."""
    return running_total((scenarios - precision) * ledger.unlabelled) + (1 - precision) * ledger.verified


def _draws_needed(ledger: Ledger, scenarios: Scenarios, precision: float) -> NDArray[np.float64]:
    """Per scenario and cut, roughly the draws that its test takes; infinite where the claim is false."""
    pool = np.maximum(ledger.pool, 1)
    margin = _surplus(ledger, scenarios, precision) / pool
    variance = max(precision * (1 - precision), 1e-3)
    return np.where(margin > 0, 1 / (margin**2 / (DRAWS_FACTOR * variance) + 1 / pool), np.inf)
