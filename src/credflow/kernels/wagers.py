"""Fair bets against "this stretch holds too many false items", priced by the exact hypergeometric law."""

import math

import numpy as np
from numba import njit
from numpy.typing import NDArray

# Bets aim a little above the wealth of 1 that proves a claim, so that easy claims finish early.
AIM = 1.04
# logistic(1.7 z) is close to the normal distribution function. It shapes bets and never prices them.
PROBIT_SCALE = 1.7
# Prices are rounded against the bettor by far more than floating point can err.
PRICE_MARGIN = 1 + 1e-9


@njit(cache=True)
def hypergeometric_pmf(pool: int, false: int, drawn: int) -> NDArray[np.float64]:
    """P(x false among `drawn`) for x = 0 to `drawn`, when `false` of `pool` items are false."""
    pmf = np.zeros(drawn + 1)
    true = pool - false
    mode = (drawn + 1) * (false + 1) // (pool + 2)
    pmf[mode] = total = 1.0
    # Outward from the mode, so that nothing overflows.
    for x in range(mode, min(drawn, false)):
        pmf[x + 1] = pmf[x] * (false - x) * (drawn - x) / ((x + 1.0) * (true - drawn + x + 1.0))
        total += pmf[x + 1]
    for x in range(mode, max(0, drawn - true), -1):
        pmf[x - 1] = pmf[x] * x * (true - drawn + x) / ((false - x + 1.0) * (drawn - x + 1.0))
        total += pmf[x - 1]
    for x in range(drawn + 1):
        pmf[x] /= total
    return pmf


@njit(cache=True)
def settle(wealth: float, pool: int, false: int, drawn: int, seen: int, stake: float) -> float:
    """Wealth after `seen` of `drawn` random items prove false, betting that `pool` has under `false`.

    The payoff falls with `seen`, and its mean is at most `wealth` if the pool has exactly `false`
    false items, hence also if it has more. `stake` is this batch's share of all the evidence still
    expected. At 1 the bet is all or nothing: an exact test at level `wealth`.
    """
    if false > pool:
        return 1.0
    if false <= 0 or wealth <= 0:
        return 0.0
    if drawn == 0:
        return wealth
    if seen < drawn - (pool - false):
        return 1.0  # impossible with that many false items
    pmf = hypergeometric_pmf(pool, false, drawn)
    price = 0.0
    if stake >= 1:
        for x in range(seen + 1):
            price += pmf[x]
        return 1.0 if price * PRICE_MARGIN <= wealth else 0.0

    # The payoff mimics the chance, given this batch, of passing one test on all the evidence.
    rate = false / pool
    spread = math.sqrt(max(drawn * rate * (1 - rate) * (pool - drawn) / pool, 0.05))
    start = math.log(wealth / (AIM - wealth)) / math.sqrt(1 - stake)
    slope = PROBIT_SCALE * math.sqrt(stake / (1 - stake)) / spread
    payoff = 0.0
    for x in range(drawn + 1):
        shape = 1 / (1 + math.exp(min(slope * (x - drawn * rate) - start, 600.0)))
        price += pmf[x] * shape
        if x == seen:
            payoff = shape
    return min(1.0, wealth * payoff / (price * PRICE_MARGIN))


@njit(cache=True)
def settle_all(
    wealth: NDArray[np.float64],
    pool: NDArray[np.int64],
    false: NDArray[np.int64],
    drawn: NDArray[np.int64],
    seen: NDArray[np.int64],
    stake: NDArray[np.float64],
) -> None:
    """Settle one batch, in place, for every claim that is not yet proved."""
    for claim in range(len(wealth)):
        if wealth[claim] < 1:
            wealth[claim] = settle(
                wealth[claim], pool[claim], false[claim], drawn[claim], seen[claim], stake[claim]
            )
