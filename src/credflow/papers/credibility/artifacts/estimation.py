"""How far a precision estimate is from the truth, for each reading of how section 4.3 samples."""

import numpy as np
import pandas as pd

from credflow.papers.credibility.experiment.grid import Grid
from credflow.papers.credibility.experiment.grid_precision import count_true
from credflow.papers.credibility.experiment.sampling import SAMPLINGS, grid_sampler
from credflow.papers.credibility.task import Labelled, hide_labels
from credflow.papers.writing.artifacts import cell

TITLE = "Section 4.3. The error of a precision estimate"
HEADINGS = {"mean_error": "mean error", "bias": "bias", "largest_error": "largest error"}
ESTIMATED_SETS = 60


def numbers(labelled: Labelled, grid: Grid, sample_size: int, draws: int, seed: int) -> pd.DataFrame:
    # The ways of sampling differ only on sets that are well larger than a sample.
    large = np.flatnonzero(grid["size"] >= 2 * sample_size)
    keys = np.random.default_rng(seed).permutation(large)[:ESTIMATED_SETS]
    precision = count_true(grid, labelled.truth).flat[keys] / grid["size"].flat[keys]
    task, rows = hide_labels(labelled), []
    for sampling in SAMPLINGS:
        samplers = (grid_sampler(task, grid, sampling, sample_size, seed, draw) for draw in range(draws))
        errors = pd.Series(np.ravel([[one.estimate(key)[1] for key in keys] - precision for one in samplers]))
        rows.append((sampling, draws, len(keys), errors.abs().mean(), errors.mean(), errors.abs().max()))
    return pd.DataFrame(rows, columns=["sampling", "draws", "sets", *HEADINGS])


def notes(table: pd.DataFrame, sample_size: int) -> list[str]:
    return [
        f"Samples of {sample_size:,} from {table['sets'].iloc[0]} of the model's outputs, chosen at random among those "
        f"at least twice that size, in {table['draws'].iloc[0]} label draws. A guided sample takes each statement in "
        "proportion to its marginal under Eq. 5. The bias is the mean of the estimate minus the truth."
    ]


def show(table: pd.DataFrame) -> pd.DataFrame:
    cells = {heading: [cell(value, "z.3f") for value in table[name]] for name, heading in HEADINGS.items()}
    return pd.DataFrame({"sampling": table["sampling"], **cells})
