"""What the whole truth shows of the model and its estimator. No method sees any of it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

# The readings of how section 4.3 samples.
RANDOM, GUIDED, BY_IMPORTANCE = "random order", "guided by Eq. 5", "importance order"


@dataclass(frozen=True)
class Diagnosis:
    strengths: np.ndarray
    groups: list[str]  # of features: the grid's further axes
    size: np.ndarray  # this and the next: by strength and each group's step
    true: np.ndarray
    errors: dict[str, np.ndarray]  # by way of sampling: estimate less true precision, by draw and set
    convergence: pd.DataFrame
    returned_as_printed: np.ndarray  # by statement
