"""Makes the `Diagnosis`, in one job, so that no artifact has to read the grid."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from credflow.kernels.bitsets import as_bits
from credflow.papers.credibility.diagnosis import Diagnosis
from credflow.papers.credibility.grid import Grid
from credflow.papers.credibility.sampling import grid_samplers
from credflow.papers.credibility.task import Labelled, Task

ESTIMATED_SETS = 60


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
