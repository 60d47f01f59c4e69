"""Chooses the selection among the sets that the proved claims support."""

import numpy as np
from numpy.typing import NDArray

from credflow.certification.ledger import running_total
from credflow.certification.planning.scenarios import Scenarios
from credflow.certification.planning.steering import ChainStatus

# A stretch is doubtful if it is mostly false in more than this share of the scenarios.
DOUBTFUL = 0.35
# A stretch with a lower share of true items is left out even where the precision has room for it.
WORTHLESS = 0.2
# The prior expects a good top. A short stretch that no draw has hit is judged by this many labels below it.
NEAREST_LABELS = 16


def unpadded_selection(
    status: ChainStatus, scenarios: Scenarios, least: int, withheld: NDArray[np.int64]
) -> tuple[int, int]:
    """Return how many of the leading unlabelled items to select, and the most that can be false among them.

    A doubtful stretch is taken only if the unverified items reach the target precision by themselves,
    so that verified items never pay for it. No fewer than `least` are taken, if the claims support as many.
    """
    ledger, precision = status.ledger, status.chain.precision
    pool, unlabelled = ledger.pool, ledger.unlabelled
    true = running_total(scenarios.mean(axis=0) * unlabelled)
    doubtful = ((scenarios < 0.5).mean(axis=0) > DOUBTFUL) * unlabelled
    seen, seen_true = running_total(ledger.seen_true + ledger.seen_false), running_total(ledger.seen_true)
    nearest = min(int(np.searchsorted(seen, NEAREST_LABELS)), len(seen) - 1)
    doubtful[:nearest] += unlabelled[:nearest] * (2 * seen_true[nearest] < seen[nearest])
    fair = (true >= precision * pool) | (running_total(doubtful) == 0)
    counts, false = status.chain.supported(ledger, status.proved, np.append(pool[fair], least), withheld)
    worth = np.interp(counts, pool, true) - min(WORTHLESS, precision / 2) * counts
    # Without a label from the ranking, nothing speaks for its top.
    worth = np.where(fair[np.searchsorted(pool, counts)] & (seen[-1] > 0), worth, 0)
    best = int(np.argmax(worth))
    if counts[best] < least <= counts[-1]:
        best = int(np.searchsorted(counts, least))
    return int(counts[best]), int(false[best])
