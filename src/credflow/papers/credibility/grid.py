"""The output of the factor graph at every grid point, computed once for all thresholds and label draws."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from typing import TypedDict

import numpy as np
import pandas as pd

from credflow.kernels.bitsets import as_bits
from credflow.kernels.gibbs import LANES, START_ONES, START_ZEROS
from credflow.papers.credibility.factor_graph import FactorGraph, penalties
from credflow.papers.credibility.task import Task


class Grid(TypedDict):
    """Indexed by coupling strength, then by each feature group's step."""

    bits: np.ndarray  # the candidates returned
    size: np.ndarray  # their number
    size_overall: np.ndarray  # the number of statements returned, labelled or not


def grid_steps(dimensions: int, max_points: int) -> int:
    """The paper's k: as fine as `max_points` allows, and 10 at most."""
    return max((k for k in range(1, 11) if (k + 1) ** dimensions <= max_points), default=1)


def _grid_penalties(model: FactorGraph, max_points: int) -> tuple[np.ndarray, tuple[int, ...]]:
    dimensions = len(model.groups)
    steps = grid_steps(dimensions, max_points)
    weights = np.array(list(product(range(steps + 1), repeat=dimensions))) / steps
    return penalties(weights), (steps + 1,) * dimensions


def compute_grid(
    task: Task,
    consistency: str,
    strengths: Sequence[float],
    grid_points: int,
    burn_in: int,
    sweeps: int,
    seed: int,
    threads: int = 1,
) -> Grid:
    model = FactorGraph(task.graph, consistency)
    penalty, shape = _grid_penalties(model, grid_points)

    def block(place: tuple[float, int]) -> tuple[np.ndarray, np.ndarray]:
        strength, first = place
        returned = model.marginals(penalty[first : first + LANES], strength, burn_in, sweeps, seed) > 0.5
        return as_bits(np.ascontiguousarray(returned[task.candidates].T)), np.count_nonzero(returned, axis=0)

    with ThreadPoolExecutor(threads) as pool:
        blocks = list(pool.map(block, product(strengths, range(0, len(penalty), LANES))))
    bits = np.concatenate([bits for bits, _ in blocks]).reshape(len(strengths), *shape, -1)
    overall = np.concatenate([sizes for _, sizes in blocks]).reshape(bits.shape[:-1])
    return Grid(bits=bits, size=np.bitwise_count(bits).sum(axis=-1, dtype=np.int64), size_overall=overall)


def check_convergence(
    task: Task,
    consistency: str,
    strengths: Sequence[float],
    grid_points: int,
    burn_in: int,
    sweeps: int,
    seed: int,
) -> pd.DataFrame:
    """The share of statements whose verdict changes with the chain's start, or with its random numbers.

    The model is supermodular, so chains from all zeros and all ones bracket every other start.
    """
    model = FactorGraph(task.graph, consistency)
    penalty, _ = _grid_penalties(model, grid_points)
    penalty = np.random.default_rng(seed).permutation(penalty)[:LANES]
    rows = []
    for strength in strengths:
        low, high, reseeded = (
            model.marginals(penalty, strength, burn_in, sweeps, chain_seed, start) > 0.5
            for chain_seed, start in [(seed, START_ZEROS), (seed, START_ONES), (seed + 1, START_ONES)]
        )
        for cause, changed in [("start", low != high), ("random numbers", high != reseeded)]:
            shares = changed.mean(axis=0)
            rows.append((strength, cause, len(shares), shares.mean(), shares.max()))
    return pd.DataFrame(rows, columns=["strength", "cause", "points", "mean_changed", "worst_changed"])
