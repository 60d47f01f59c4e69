"""What to label next and what to select, once the chain is fixed. No choice here can break the guarantee."""

import numpy as np
from numpy.typing import NDArray

from credflow.certification.chain import Chain
from credflow.certification.ledger import Ledger, running_total
from credflow.certification.scenarios import Scenarios
from credflow.kernels.audit_forecast import rehearse

# A draw needed in this share of the rehearsals is not worth putting off to a later batch.
SURELY_NEEDED = 0.75
# A stretch is doubtful if it is mostly false in more than this share of the scenarios.
DOUBTFUL = 0.35
# A stretch with a lower share of true items is left out even where the precision has room for it.
WORTHLESS = 0.2


def next_draws(
    chain: Chain, scenarios: Scenarios, batches_left: int, rng: np.random.Generator
) -> NDArray[np.int64]:
    """The positions that the chain's open tests are likeliest to need; none if verifying pays better.

    The rest of the audit is rehearsed in each scenario, by the route and up to the claim that pay best.
    """
    ledger, budget, pool = chain.ledger, chain.ledger.oracle.remaining, chain.ledger.pool
    chance = scenarios.astype(np.float32).take(ledger.bins(chain.candidates), axis=1)
    imagined_false = rng.random(chance.shape, dtype=np.float32) >= chance
    true = running_total(scenarios * ledger.unlabelled)
    held = chain.cuts[chain.proved].max(initial=0)

    def worth(cuts: NDArray[np.int64], cost: NDArray[np.int64]) -> NDArray[np.float64]:
        """True items per scenario for proving each cut at its cost, and verifying with the rest."""
        ends = pool[np.maximum(cuts, held)] + budget - cost
        found = np.array([np.interp(end, pool, total) for end, total in zip(ends, true, strict=True)])
        return np.where(cost > budget, 0, found)

    rows = np.arange(len(scenarios))
    by_verifying = worth(np.array([held]), np.zeros((len(rows), 1), dtype=np.int64))[:, 0]
    gain, spend, needed = np.zeros(len(rows)), np.zeros(len(rows)), np.zeros_like(imagined_false)
    for route in chain.routes:
        tests = np.flatnonzero(~chain.passed(route))
        if not len(tests):
            continue
        sequences = chain.sequences[route.start + tests]
        cost, needed_by = rehearse(sequences, route.passing[tests], chain.labels, imagined_false, budget)
        # Passing an open test proves every claim up to the next open one.
        reached = chain.cuts[route.start + np.append(tests[1:], len(route.passing)) - 1]
        gains = worth(reached, cost) - by_verifying[:, None]
        goal = gains.argmax(axis=1)
        better = gains[rows, goal] > gain
        gain[better], spend[better] = gains[rows, goal][better], cost[rows, goal][better]
        needed[better] = needed_by[better] <= goal[better, None]

    demand = needed.mean(axis=0)
    benefit = (gain / np.maximum(spend, 1)) @ needed / len(rows)
    # A draw that proves unneeded costs what verifying would have found with that label.
    forgone = (by_verifying - true[:, held]).mean() / budget
    wanted = np.flatnonzero(benefit > max(forgone, 0) * (1 - demand))
    if not len(wanted):
        return wanted
    count = budget
    if batches_left > 1:
        even_pace = max(1.1 * spend[gain > 0].mean(), 0.65 * budget) / batches_left
        count = min(budget, max(int(np.ceil(even_pace)), int(np.count_nonzero(demand >= SURELY_NEEDED))))
    return chain.candidates[wanted[np.argsort(-demand[wanted], kind="stable")[:count]]]


def unpadded_selection(chain: Chain, scenarios: Scenarios) -> tuple[int, int]:
    """How many of the leading unlabelled items to select, and the most false among them.

    A doubtful stretch is taken only if the unverified items reach the target precision by themselves,
    so that verified items never pay for it.
    """
    ledger = chain.ledger
    if not ledger.labelled:
        return 0, 0
    pool, unlabelled = ledger.pool, ledger.unlabelled
    true = running_total(scenarios.mean(axis=0) * unlabelled)
    doubtful = ((scenarios < 0.5).mean(axis=0) > DOUBTFUL) * unlabelled
    fair = (true >= chain.precision * pool) | (running_total(doubtful) == 0)
    counts, false = chain.supported(pool[fair])
    worth = np.interp(counts, pool, true) - min(WORTHLESS, chain.precision / 2) * counts
    best = np.argmax(np.where(fair[np.searchsorted(pool, counts)], worth, 0))
    return int(counts[best]), int(false[best])


def verification_places(ledger: Ledger, scenarios: Scenarios, selected: int, count: int) -> NDArray[np.int64]:
    """Up to `count` places after the first `selected` that are likeliest to hold true items."""
    pool = np.maximum(ledger.pool, selected)
    # The tilt keeps to the ranking's order unless the labels clearly speak against it.
    promise = scenarios.mean(axis=0) - 0.002 * np.arange(len(ledger.true)) ** 0.75
    bins = np.argsort(-promise, kind="stable")
    taken = np.diff(np.minimum(running_total(np.diff(pool)[bins]), count))
    return np.repeat(pool[bins] - running_total(taken)[:-1], taken) + np.arange(taken.sum())
