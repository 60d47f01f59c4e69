"""The output of the factor graph at every grid point, computed once for all thresholds and label draws."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from typing import TypedDict

import numpy as np

from credflow.errors import InputError
from credflow.kernels.bitsets import as_bits
from credflow.kernels.gibbs import LANES, START_ONES, START_ZEROS
from credflow.papers.credibility.experiment.factor_graph import FactorGraph, penalties
from credflow.papers.credibility.task import Task

MOST_UNMIXED = 0.05  # A strength is left out if the chain's start decides a larger share of the statements.


class Grid(TypedDict):
    """The first four arrays are indexed by coupling strength, and then by the step of each group's weight."""

    bits: np.ndarray  # the candidates returned, as a bitset
    sure: np.ndarray  # a random subset of those, which holds one of marginal p with probability 2p - 1
    size: np.ndarray  # the number of candidates returned
    size_overall: np.ndarray  # the number of statements returned, labelled or not
    strengths: np.ndarray  # the strengths at which the chains mix
    unmixed: np.ndarray  # a row for each strength tried: the strength, and its `unmixed_share`
    returned_as_printed: np.ndarray  # the share of the statements that the unrepaired model returns


def grid_steps(dimensions: int, max_points: int) -> int:
    """Return the paper's k: the most steps per weight that `max_points` allows, and at most 10."""
    return max((k for k in range(1, 11) if (k + 1) ** dimensions <= max_points), default=1)


def unmixed_share(
    model: FactorGraph, penalty: np.ndarray, strength: float, burn_in: int, sweeps: int, seed: int
) -> float:
    """Return the share of statements on which chains started from all zeros and from all ones disagree.

    It is a mean over a random sample of the grid points in `penalty`. The model is supermodular, so these two
    chains bracket those from every other start.
    """
    some = np.random.default_rng(seed).permutation(penalty)[:LANES]
    low, high = (
        model.marginals(some, strength, burn_in, sweeps, seed, start) > 0.5
        for start in (START_ZEROS, START_ONES)
    )
    return float(np.mean(low != high))


def compute_grid(
    task: Task,
    consistency: str,
    strengths: Sequence[float],
    grid_points: int,
    burn_in: int,
    sweeps: int,
    seed: int,
    votes: str = "both",
    threads: int = 1,
) -> Grid:
    """Run Gibbs sampling at every grid point, for each of the strengths at which the chains mix."""
    model = FactorGraph(task.graph, consistency, votes=votes == "both")
    dimensions = len(model.groups)
    steps = grid_steps(dimensions, grid_points)
    penalty = penalties(np.array(list(product(range(steps + 1), repeat=dimensions))) / steps)

    unmixed = [(one, unmixed_share(model, penalty, one, burn_in, sweeps, seed)) for one in strengths]
    mixing = [strength for strength, share in unmixed if share <= MOST_UNMIXED]
    if not mixing:
        raise InputError("the Gibbs chains mix at none of the strengths; lower strengths, or raise burn_in")

    points = len(penalty)
    bits, sure = np.empty((2, len(mixing), points, -(-len(task.candidates) // 8)), dtype=np.uint8)
    overall = np.empty((len(mixing), points), dtype=np.int64)
    sure_above = (
        np.random.default_rng(seed).uniform(0.5, 1, (len(task.graph.statements), 1)).astype(np.float32)
    )

    def fill(place: tuple[int, int]) -> None:
        strength, lanes = place[0], slice(place[1], place[1] + LANES)
        marginals = model.marginals(penalty[lanes], mixing[strength], burn_in, sweeps, seed)
        returned = marginals > 0.5
        overall[strength, lanes] = returned.sum(axis=0, dtype=np.int32)
        levels = (returned.view(np.uint8) + (marginals > sure_above))[task.candidates]
        levels = np.ascontiguousarray(levels.T)
        bits[strength, lanes], sure[strength, lanes] = as_bits(levels), as_bits(levels > 1)

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(fill, product(range(len(mixing)), range(0, points, LANES))))
    shape = (len(mixing), *(steps + 1,) * dimensions)
    return Grid(
        bits=bits.reshape(*shape, -1),
        sure=sure.reshape(*shape, -1),
        size=np.array([np.bitwise_count(rows).sum(axis=-1, dtype=np.int64) for rows in bits]).reshape(shape),
        size_overall=overall.reshape(shape),
        strengths=np.array(mixing),
        unmixed=np.array(unmixed),
        returned_as_printed=np.array(np.mean(model.marginals_as_printed(seed) > 0.5)),
    )
