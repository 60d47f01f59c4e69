"""Where the next labels go. Any choice made here keeps the guarantee; good ones return more."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from credflow.certification.chain import Chain
from credflow.certification.ledger import Ledger, running_total
from credflow.kernels.audit_forecast import expected_yield
from credflow.kernels.wagers import AIM, PROBIT_SCALE

Scenarios = NDArray[np.float64]

# Shares of the remaining labels that a plan may spend on random draws; the rest verify items.
DRAW_SHARES = (0.06, 0.12, 0.25, 0.45, 0.7, 1.0)
# Forecasts look at about this many of the open claims.
FORECAST_CUTS = 30
# A stretch with fewer true items than this is left out even where the precision has room for it.
WORTHLESS = 0.2
START_TOLERANCE = 0.97
EASY = 2.0
MAXSTAKE = 0.6
HORIZON = 1.5


@dataclass(frozen=True)
class Plan:
    """Spend `draws` labels at random within `cut`, for an expected `gain` in true items."""

    cut: int
    draws: int
    gain: float


def reach(ledger: Ledger, scenarios: Scenarios, precision: float) -> NDArray[np.int64]:
    """Per scenario, the last cut that meets the target precision."""
    surplus = running_total((scenarios - precision) * ledger.unlabelled) + (1 - precision) * ledger.verified
    return surplus.shape[1] - 1 - np.argmax(surplus[:, ::-1] >= 0, axis=1)


def pilot_places(
    ledger: Ledger, scenarios: Scenarios | None, precision: float, count: int, rng: np.random.Generator
) -> NDArray[np.int64]:
    """Places to label in order to locate the cut: all over the ranking at first, then near likely cuts."""
    bins = np.arange(len(ledger.true))
    weights = np.ones(len(bins))
    if scenarios is not None:
        ends = np.maximum(reach(ledger, scenarios, precision), 10)[:, None]
        near = (bins >= ends - 50) & (bins < ends + 10)
        weights = 0.05 / len(bins) + (near / near.sum(axis=1, keepdims=True)).mean(axis=0)
    mass = running_total(weights)
    evenly = (np.arange(count) + rng.random(count)) / count * mass[-1]
    pool = ledger.pool
    return np.unique(np.minimum(np.interp(evenly, mass, pool).astype(np.int64), pool[-1] - 1))


def choose_start(ledger: Ledger, scenarios: Scenarios, precision: float, risk: float) -> int:
    """The chain's first cut. An early one costs labels to prove; a late one may fail, and all with it."""
    low, high = np.quantile(reach(ledger, scenarios, precision), [0.1, 0.9])
    starts = np.unique(np.linspace(max(low - 80, 1), max(high, 1), 9).astype(int))
    gains = np.array([best_plan(Chain(ledger, precision, risk, start), scenarios).gain for start in starts])
    # Forecasts ignore that later batches can retreat to a smaller cut, which only an early start allows.
    return int(starts[np.argmax(gains >= START_TOLERANCE * gains.max())])


def best_plan(chain: Chain, scenarios: Scenarios) -> Plan:
    """The use of all remaining labels that yields the most true items on average over the scenarios."""
    ledger, first = chain.ledger, chain.first_open
    labels, pool = ledger.oracle.remaining, ledger.pool
    true = running_total(scenarios * ledger.unlabelled)

    def worth(cuts: NDArray[np.int64], verifying: int) -> NDArray[np.float64]:
        """True items per scenario if each cut is proved and the items after it are verified."""
        ends = np.minimum(pool[cuts] + verifying, pool[-1])
        bins = np.minimum(np.searchsorted(pool, ends, side="right"), len(pool) - 1) - 1
        return np.ascontiguousarray(true[:, bins] + scenarios[:, bins] * (ends - pool[bins]))

    best = Plan(chain.held, 0, float(worth(np.array([chain.held]), labels).mean()))
    lost = np.flatnonzero(chain.wealth[first:] <= 0)
    last = first + int(lost[0]) - 1 if len(lost) else len(pool) - 1
    last = min(last, max(int(reach(ledger, scenarios, chain.precision).max()), first) + 3)
    if last < first:
        return best

    ends = np.unique(np.linspace(first, last, FORECAST_CUTS).astype(np.int64))
    ends = ends[pool[ends] > 0]
    if not len(ends):
        return best
    # Each forecast cut answers for the weakest claim since the one before.
    weakest = np.minimum.reduceat(chain.wealth[: ends[-1] + 1], np.concatenate(([first], ends[:-1] + 1)))
    cuts = np.concatenate(([chain.held], ends))
    standing = np.concatenate(([0.0], _standing(weakest)))
    limit = np.minimum((chain.room[cuts] + 1) / np.maximum(pool[cuts], 1), 1.0)
    sizes, inside = pool[cuts].astype(np.float64), np.ascontiguousarray(true[:, cuts])
    for draws in sorted({max(1, round(share * labels)) for share in DRAW_SHARES}):
        values = worth(cuts, labels - draws)
        for width in range(len(ends), 0, -2):
            gain = expected_yield(sizes, inside, values, limit, standing, width, float(draws))
            if gain > best.gain:
                best = Plan(int(cuts[width]), min(draws, int(sizes[width])), gain)
    return best


def stakes(chain: Chain, scenarios: Scenarios, plan: Plan, count: int) -> NDArray[np.float64]:
    """Per claim, the share of its remaining evidence to stake on a batch of `count` that is not the last."""
    ledger = chain.ledger
    pool = np.maximum(ledger.pool, 1)
    limit = np.clip((chain.room + 1) / pool, 1e-9, 1 - 1e-9)
    rate = 1 - running_total(scenarios.mean(axis=0) * ledger.unlabelled) / pool
    drawn = count * pool / pool[plan.cut]
    drift = np.maximum(limit - rate, 0) * np.sqrt(drawn / (limit * (1 - limit)))
    # A claim that looks easy bets as if few batches were left, to be done with it.
    eager = (drift / (EASY + np.maximum(-_standing(chain.wealth), -1))) ** 2
    patient = count / min(ledger.oracle.remaining, HORIZON * plan.draws)
    return np.minimum(np.maximum(eager, patient), MAXSTAKE)


def _standing(wealth: NDArray[np.float64]) -> NDArray[np.float64]:
    """Wealth as a z-score; a proved claim stands far above any other."""
    return np.where(wealth >= 1, 50.0, np.log(np.maximum(wealth, 1e-12) / (AIM - wealth)) / PROBIT_SCALE)


def unpadded_limit(ledger: Ledger, scenarios: Scenarios, precision: float) -> int:
    """The most unlabelled items that can be selected without padding.

    A stretch that may well be mostly false is taken only if the unverified items reach the target
    precision by themselves, so that verified items never pay for it.
    """
    unlabelled, share = ledger.unlabelled, scenarios.mean(axis=0)
    doubtful = ((scenarios < 0.5).mean(axis=0) > 0.35) & (unlabelled > 0)
    self_supporting = np.cumsum((share - precision) * unlabelled) >= 0
    fair = (self_supporting | (np.cumsum(doubtful) == 0)) & (share >= min(WORTHLESS, precision / 2))
    return int(ledger.pool[np.flatnonzero(fair)[-1] + 1]) if fair.any() else 0


def verification_places(ledger: Ledger, scenarios: Scenarios, selected: int, count: int) -> NDArray[np.int64]:
    """The `count` places after the first `selected` that are likeliest to hold true items."""
    pool = np.maximum(ledger.pool, selected)
    # The tilt keeps to the ranking's order unless the labels clearly speak against it.
    promise = scenarios.mean(axis=0) - 0.002 * np.arange(len(ledger.true)) ** 0.75
    bins = np.argsort(-promise, kind="stable")
    taken = np.diff(np.minimum(running_total(np.diff(pool)[bins]), count))
    return np.repeat(pool[bins] - running_total(taken)[:-1], taken) + np.arange(taken.sum())
