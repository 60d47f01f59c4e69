"""Plausible curves of precision along the ranking, given the labels so far.

They guide where labels go and give the certificate's estimates. The guarantee never rests on them.
Precision moves along the bins as a Markov chain that either rests on a plateau or slides downward, and
now and then jumps anywhere. That covers cliffs, slopes, flat rankings and bad stretches at the top.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from credflow.certification.ledger import BIN_GROWTH, Ledger
from credflow.kernels.audit_forecast import sample_paths

# One row per scenario: the share of true items in each bin.
Scenarios = NDArray[np.float64]

# The false rates that matter are those near the one allowed, so half the levels are multiples of it.
MULTIPLES_OF_ALLOWED = np.array([0.02, 0.1, 0.25, 0.42, 0.6, 0.8, 1.05, 1.4])
HIGHER_FALSE_RATES = np.array([0.07, 0.17, 0.3, 0.44, 0.58, 0.71, 0.83, 0.93, 0.99])

# Expected events while the rank grows by a factor of e.
STEPS_DOWN = np.array([0.07, 2.2, 9.0])  # on a plateau, a gentle slope and a steep one
STEPS_UP = np.array([0.6, 0.0, 0.0])  # a model's most confident scores are often not its best
PACE_CHANGES = 0.55
DROPS = 0.07
RISES = 0.15


@cache
def _prior(precision: float) -> tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.float64]]:
    """The precision levels, and the initial and transition probabilities over (pace, level) states."""
    low = MULTIPLES_OF_ALLOWED * np.clip(1 - precision, 0.005, 0.3)
    levels = 1 - np.concatenate((low, low[-1] + (1 - low[-1]) * HIGHER_FALSE_RATES))
    count, paces = len(levels), len(STEPS_DOWN)
    lower = np.triu(np.ones((count, count)), 1)
    jumps = DROPS * lower / np.maximum(lower.sum(axis=1, keepdims=True), 1) + RISES * lower.T / count
    rates = np.kron(np.diag(STEPS_DOWN), np.eye(count, k=1)) + np.kron(np.eye(paces), jumps)
    near_target = 1 - levels < 2.5 * low[-2]
    rates += np.kron(np.diag(STEPS_UP), np.eye(count, k=-1) * near_target[:, None])
    rates += np.kron(1 - np.eye(paces), np.eye(count)) * PACE_CHANGES / (paces - 1)
    moves = rates * BIN_GROWTH / 4
    moves += np.diag(1 - moves.sum(axis=1))
    initial = np.tile(1 / np.arange(1, count + 1), paces)
    return levels, initial / initial.sum(), np.ascontiguousarray(np.linalg.matrix_power(moves, 4).T)


def draw_scenarios(ledger: Ledger, precision: float, rng: np.random.Generator, count: int = 48) -> Scenarios:
    """`count` posterior draws of the share of true items in each bin."""
    if not ledger.pool[-1]:
        return np.ones((1, len(ledger.true)))
    levels, initial, arrivals = _prior(precision)
    # Ties are in random order, so bins of one score share one precision, and their labels.
    true, false = (np.bincount(ledger.anchors, n, len(n))[:, None] for n in (ledger.true, ledger.false))
    fit = true * np.log(levels) + false * np.log1p(-levels)
    likelihood = np.tile(np.exp(fit - fit.max(axis=1, keepdims=True)), len(STEPS_DOWN))
    paths = sample_paths(initial, arrivals, likelihood, rng.random((count, len(fit))))
    return np.tile(levels, len(STEPS_DOWN))[paths[:, ledger.anchors]]
