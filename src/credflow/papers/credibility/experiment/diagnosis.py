"""What the whole truth shows of the model and its estimator. No method sees any of it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from credflow.kernels.bitsets import as_bits
from credflow.papers.credibility.experiment.factor_graph import FactorGraph
from credflow.papers.credibility.experiment.grid import Grid
from credflow.papers.credibility.experiment.sampling import grid_samplers
from credflow.papers.credibility.task import Labelled, Task

ESTIMATED_SETS = 60
SMALLEST_OUTPUT = 100  # in a smaller one, a few statements decide the precision


@dataclass(frozen=True)
class Diagnosis:
    strengths: np.ndarray
    groups: list[str]  # of features: the grid's further axes
    size: np.ndarray  # this and the next: by strength and each group's step
    true: np.ndarray
    errors: dict[str, np.ndarray]  # by way of sampling: estimate less true precision, by draw and set
    convergence: pd.DataFrame
    returned_as_printed: np.ndarray  # by statement


def returned_as_printed(factor_graph: FactorGraph, seed: int) -> np.ndarray:
    """By statement: whether the printed model returns it with every weight at 1."""
    # With penalty 1 a node's log-odds are its feature: Eq. 1 and 2 at weight 1. Statements have no factor there.
    penalty = np.ones((1, len(factor_graph.groups)))
    scale = np.array([1, 1, 0], dtype=np.float32)
    return (
        factor_graph.marginals(penalty, strength=1.0, burn_in=4, sweeps=100, seed=seed, scale=scale)[:, 0]
        > 0.5
    )


def diagnose(
    labelled: Labelled,
    task: Task,
    grid: Grid,
    convergence: pd.DataFrame,
    printed: np.ndarray,
    strengths: Sequence[float],
    sample_size: int,
    draws: int,
    seed: int,
) -> Diagnosis:
    truth, size = as_bits(labelled.truth), grid["size"]
    true = np.array([np.bitwise_count(bits & truth).sum(axis=-1, dtype=np.int64) for bits in grid["bits"]])
    # The ways of sampling differ only on sets that are well larger than a sample.
    keys = np.random.default_rng(seed).permutation(np.flatnonzero(size >= 2 * sample_size))[:ESTIMATED_SETS]
    precision = true.flat[keys] / size.flat[keys]
    errors: dict[str, list[np.ndarray]] = {}
    for draw in range(draws):
        for name, sampler in grid_samplers(task, grid, sample_size, seed, draw).items():
            errors.setdefault(name, []).append([sampler.estimate(key)[1] for key in keys] - precision)
    by_name = {name: np.array(rows) for name, rows in errors.items()}
    return Diagnosis(np.array(strengths), grid["groups"].tolist(), size, true, by_name, convergence, printed)


def precision_falls(size: np.ndarray, true: np.ndarray) -> np.ndarray:
    """By setting: how far its precision is below the best of those with no higher weight and the same strength.

    Definition 1 says that this is 0. It is NaN for a small output.
    """
    precision = np.where(size >= SMALLEST_OUTPUT, true / np.maximum(size, 1), np.nan)
    best_before = precision
    for axis in range(1, size.ndim):
        best_before = np.fmax.accumulate(best_before, axis=axis)
    return best_before - precision


def largest_output(size: np.ndarray, true: np.ndarray, tau: float) -> float:
    """The largest output whose true precision reaches `tau`, where two settings' outputs may be mixed.

    Without mixing, a strength would win merely by having more distinct outputs.
    """
    order = np.argsort(-size.ravel())
    size, spare = size.ravel()[order], (true - tau * size).ravel()[order] + 1e-9
    # Only a set with more true statements to spare than every larger one can be of use.
    useful = spare >= np.maximum.accumulate(spare)
    size, spare = size[useful], spare[useful]
    passing = spare >= 0
    small, large = size[passing, None], size[~passing]
    mixed = small + (large - small) * spare[passing, None] / (spare[passing, None] - spare[~passing])
    return float(max(small.max(initial=0), mixed.max(initial=0)))
