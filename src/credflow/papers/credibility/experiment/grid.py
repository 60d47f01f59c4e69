"""The output of the factor graph at every grid point, computed once for all thresholds and label draws."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from typing import TypedDict

import numpy as np
import pandas as pd

from credflow.kernels.bitsets import as_bits
from credflow.kernels.gibbs import LANES, START_ONES, START_ZEROS
from credflow.papers.credibility.experiment.factor_graph import FactorGraph, penalties
from credflow.papers.credibility.task import Task


class Grid(TypedDict):
    """Indexed by coupling strength, then by each feature group's step."""

    bits: np.ndarray  # the candidates returned
    # Each of those with chance 2p - 1, where p is its marginal. One bit each is enough to sample by p.
    sure: np.ndarray
    size: np.ndarray  # the number of candidates returned
    size_overall: np.ndarray  # the number of statements returned, labelled or not
    groups: np.ndarray  # their names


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

    points = len(penalty)
    bits, sure = np.empty((2, len(strengths), points, -(-len(task.candidates) // 8)), dtype=np.uint8)
    overall = np.empty((len(strengths), points), dtype=np.int64)
    sure_above = (
        np.random.default_rng(seed).uniform(0.5, 1, (len(task.graph.statements), 1)).astype(np.float32)
    )

    def fill(place: tuple[int, int]) -> None:
        strength, lanes = place[0], slice(place[1], place[1] + LANES)
        marginals = model.marginals(penalty[lanes], strengths[strength], burn_in, sweeps, seed)
        returned = marginals > 0.5
        overall[strength, lanes] = returned.sum(axis=0, dtype=np.int32)
        levels = (returned.view(np.uint8) + (marginals > sure_above))[task.candidates]
        levels = np.ascontiguousarray(levels.T)
        bits[strength, lanes], sure[strength, lanes] = as_bits(levels), as_bits(levels > 1)

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(fill, product(range(len(strengths)), range(0, points, LANES))))
    shape = (len(strengths), *shape)
    return Grid(
        bits=bits.reshape(*shape, -1),
        sure=sure.reshape(*shape, -1),
        size=np.array([np.bitwise_count(rows).sum(axis=-1, dtype=np.int64) for rows in bits]).reshape(shape),
        size_overall=overall.reshape(shape),
        groups=np.array([group.name for group in model.groups], dtype=str),
    )


def check_convergence(
    factor_graph: FactorGraph,
    strengths: Sequence[float],
    grid_points: int,
    burn_in: int,
    sweeps: int,
    seed: int,
) -> pd.DataFrame:
    """The share of statements whose verdict changes with the chain's start, or with its random numbers.

    The model is supermodular, so chains from all zeros and all ones bracket every other start.
    """
    penalty, _ = _grid_penalties(factor_graph, grid_points)
    penalty = np.random.default_rng(seed).permutation(penalty)[:LANES]
    rows = []
    for strength in strengths:
        low, high, reseeded = (
            factor_graph.marginals(penalty, strength, burn_in, sweeps, chain_seed, start) > 0.5
            for chain_seed, start in [(seed, START_ZEROS), (seed, START_ONES), (seed + 1, START_ONES)]
        )
        for cause, changed in [("start", low != high), ("random numbers", high != reseeded)]:
            shares = changed.mean(axis=0)
            rows.append((strength, cause, len(shares), shares.mean(), shares.max()))
    return pd.DataFrame(rows, columns=["strength", "cause", "points", "mean_changed", "worst_changed"])
