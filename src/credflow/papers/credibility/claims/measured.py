"""What the experiment measured on one corpus. Claims read it, and their controls plant values in copies of it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from credflow.papers.credibility.experiment.feature_bins import Bins, count_by_feature
from credflow.papers.credibility.experiment.grid import Grid
from credflow.papers.credibility.experiment.grid_precision import count_true
from credflow.papers.credibility.experiment.outputs import Outputs, final_outputs
from credflow.papers.credibility.experiment.trials import with_credit
from credflow.papers.credibility.methods import BASELINES, CERTIFIED
from credflow.papers.credibility.task import Labelled
from credflow.papers.verdicts import UntestableError


@dataclass(frozen=True)
class Measured:
    outputs: dict[str, Outputs]  # by method
    baseline: str  # the method that has the same features as the factor graph
    sample_size: int
    bins: Bins
    strengths: np.ndarray
    grid_size: np.ndarray  # the output size at each grid point
    grid_true: np.ndarray  # the number of true statements in that output
    returned_as_printed: float

    def of(self, method: str, lowest: float, highest: float) -> Outputs:
        """Return a method's outputs at the thresholds in a range that the corpus as a whole does not reach."""
        if method not in self.outputs:
            raise UntestableError(f"The run lacks the method {method}.")
        runs = self.outputs[method]
        inside = (lowest <= runs.taus) & (runs.taus <= highest)
        if not inside.any():
            raise UntestableError("The run has no such threshold.")
        if not (inside & runs.needs_selection).any():
            raise UntestableError("The corpus as a whole already reaches τ.")
        return runs.where(inside & runs.needs_selection)


def gather(labelled: Labelled, grid: Grid, trials: pd.DataFrame, votes: str, sample_size: int) -> Measured:
    """Collect the results. Our method is scored with credit for its labels, which its guarantee assumes."""
    ours = with_credit(trials[trials["method"] == CERTIFIED])
    return Measured(
        outputs=final_outputs(trials) | final_outputs(ours),
        baseline=BASELINES[votes],
        sample_size=sample_size,
        bins=count_by_feature(labelled),
        strengths=grid["strengths"],
        grid_size=grid["size"],
        grid_true=count_true(grid, labelled.truth),
        returned_as_printed=float(grid["returned_as_printed"]),
    )
