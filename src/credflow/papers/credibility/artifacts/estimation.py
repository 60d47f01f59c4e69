"""How far a precision estimate is from the truth, for each reading of how section 4.3 samples."""

import numpy as np
import pandas as pd

from credflow.papers.credibility.experiment.diagnosis import Diagnosis
from credflow.papers.writing.artifacts import cell

TITLE = "Section 4.3. The error of a precision estimate"
HEADINGS = {"mean_error": "mean error", "bias": "bias", "largest_error": "largest error"}


def numbers(diagnosis: Diagnosis) -> pd.DataFrame:
    rows = [
        (
            name,
            *errors.shape,
            *((abs(errors).mean(), errors.mean(), abs(errors).max()) if errors.size else [np.nan] * 3),
        )
        for name, errors in diagnosis.errors.items()
    ]
    return pd.DataFrame(rows, columns=["sampling", "draws", "sets", *HEADINGS])


def notes(table: pd.DataFrame, sample_size: int) -> list[str]:
    return [
        f"Samples of {sample_size:,} from {table['sets'].iloc[0]} of the model's outputs, chosen at random among those "
        f"at least twice that size, in {table['draws'].iloc[0]} label draws. A guided sample takes each statement in "
        "proportion to its marginal under Eq. 5. The bias is the mean of the estimate less the truth."
    ]


def show(table: pd.DataFrame) -> pd.DataFrame:
    cells = {heading: [cell(value, "z.3f") for value in table[name]] for name, heading in HEADINGS.items()}
    return pd.DataFrame({"sampling": table["sampling"], **cells})
