"""Posterior draws of the precision along the ranking, given the labels so far.

They guide where labels go and give the certificate's estimates. The guarantee never rests on them.

The prior is a Markov chain over the bins. Precision wanders on a plateau or slides down a gentle or a steep slope,
and now and then it jumps. A ranking may also begin saturated, as the scores of a confident model do: its precision
is then constant until it falls off a cliff or down a steep slope.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from credflow.certification.ledger import BIN_GROWTH, Ledger
from credflow.certification.planning.constants import Planner
from credflow.kernels.audit_forecast import sample_paths

# Each row is a scenario, and holds the share of true items in each bin.
Scenarios = NDArray[np.float64]

# The false rates that matter are those near the one allowed, so the first levels are multiples of it.
MULTIPLES_OF_ALLOWED = np.array([0.02, 0.1, 0.25, 0.42, 0.6, 0.8, 1.05, 1.4])
HIGHER_FALSE_RATES = np.array([0.07, 0.17, 0.3, 0.44, 0.58, 0.71, 0.82, 0.9, 0.955, 0.985, 0.997])
SLOPES = 3  # a plateau, a gentle slope and a steep one
# These are the relative chances that a saturated top has each of the first levels. A purer top needs no such
# state, since its claims pass cheaply wherever they start.
SATURATED_LEVELS = np.array([0, 0, 1, 2, 2, 1])
# A cliff ends on one of this many lowest levels, all of which are mostly false.
LEVELS_BELOW_CLIFF = 8
# Saturation ends at least this many bins before the end of the ranking.
BINS_BELOW_CLIFF = 10


@lru_cache(maxsize=32)
def _prior(precision: float, planner: Planner) -> tuple[NDArray, ...]:
    """Return the precision levels, the level of each state, and the initial and transition probabilities.

    There is a state for each pair of a slope and a level, and after those one for each saturated level.
    """
    low = MULTIPLES_OF_ALLOWED * np.clip(1 - precision, 0.005, 0.3)
    levels = 1 - np.concatenate((low, low[-1] + (1 - low[-1]) * HIGHER_FALSE_RATES))
    count = len(levels)
    lower = np.triu(np.ones((count, count)), 1)
    jumps = planner.drops * lower / np.maximum(lower.sum(axis=1, keepdims=True), 1)
    jumps += planner.rises * lower.T / count
    steps_down = [planner.plateau_steps_down, planner.gentle_steps_down, planner.steep_steps_down]
    rates = np.kron(np.diag(steps_down), np.eye(count, k=1)) + np.kron(np.eye(SLOPES), jumps)
    # A model's most confident scores are often not its best.
    near_target = 1 - levels < 2.5 * low[-2]
    rates += np.kron(np.diag([planner.plateau_steps_up, 0, 0]), np.eye(count, k=-1) * near_target[:, None])
    rates += np.kron(1 - np.eye(SLOPES), np.eye(count)) * planner.slope_changes / (SLOPES - 1)

    saturated = np.arange(len(SATURATED_LEVELS))
    rates = np.pad(rates, (0, len(saturated)))
    rates[SLOPES * count :, count - LEVELS_BELOW_CLIFF : count] = planner.cliffs / LEVELS_BELOW_CLIFF
    rates[SLOPES * count + saturated, (SLOPES - 1) * count + saturated + 1] = planner.slides
    moves = rates * BIN_GROWTH / 4
    moves += np.diag(1 - moves.sum(axis=1))
    initial = np.tile(1 / np.arange(1, count + 1), SLOPES)
    initial = np.append(
        initial / initial.sum(), planner.saturated_odds * SATURATED_LEVELS / SATURATED_LEVELS.sum()
    )
    states = np.append(np.tile(np.arange(count), SLOPES), saturated)
    return levels, states, initial / initial.sum(), np.ascontiguousarray(np.linalg.matrix_power(moves, 4).T)


def draw_scenarios(
    ledger: Ledger,
    precision: float,
    planner: Planner,
    rng: np.random.Generator,
    count: int = 48,
    chance_labels: float = 0,
) -> Scenarios:
    """Return `count` posterior draws of the share of true items in each bin.

    The ledger's chances count as `chance_labels` labels a bin, or as the planner's if that is more.
    """
    if not len(ledger.items):
        return np.ones((count, len(ledger.true)))
    levels, states, initial, arrivals = _prior(precision, planner)
    # Ties are in random order, so bins of one score share one precision, and their labels.
    true, false = (
        np.bincount(ledger.anchors, n, len(n))[:, None] for n in (ledger.seen_true, ledger.seen_false)
    )
    fit = true * np.log(levels) + false * np.log1p(-levels)
    chance_labels = max(chance_labels, planner.chance_labels)
    if chance_labels and ledger.chances is not None:
        # Models are often too sure of themselves, so their chances are clipped, and count for little.
        expected = ledger.chances.clip(0.03, (1 + 2 * levels[1]) / 3 - 0.01)[:, None]
        fit += chance_labels * (expected * np.log(levels) + (1 - expected) * np.log1p(-levels))
    likelihood = np.exp(fit - fit.max(axis=1, keepdims=True)).take(states, axis=1)
    # If saturation could last to the end, a few true labels near the bottom would vouch for the whole ranking.
    likelihood[-BINS_BELOW_CLIFF:, -len(SATURATED_LEVELS) :] = 0
    paths = sample_paths(initial, arrivals, likelihood, rng.random((count, len(fit))))
    return levels[states][paths[:, ledger.anchors]]
