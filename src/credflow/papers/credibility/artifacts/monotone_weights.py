"""A direct test of Definition 1: true precision at every setting of the weights, against every looser setting."""

import numpy as np
import pandas as pd

from credflow.papers.credibility.experiment.grid import Grid
from credflow.papers.credibility.experiment.grid_precision import (
    SMALLEST_OUTPUT,
    count_true,
    precision_falls,
)
from credflow.papers.credibility.published import NEGLIGIBLE
from credflow.papers.writing.artifacts import cell

TITLE = "Definition 1. Does precision rise with the weights?"


def numbers(grid: Grid, truth: np.ndarray) -> pd.DataFrame:
    falls = precision_falls(grid["size"], count_true(grid, truth))
    by_strength = pd.DataFrame(falls.reshape(len(falls), -1), pd.Index(grid["strengths"], name="strength"))
    settings = by_strength.count(axis=1)
    exceptions = (by_strength > NEGLIGIBLE).sum(axis=1) / settings
    largest = by_strength.fillna(0).max(axis=1)
    return pd.DataFrame(
        {"settings": settings, "exceptions": exceptions, "largest_fall": largest}
    ).reset_index()


def notes() -> list[str]:
    return [
        f"Settings are the grid points that return at least {SMALLEST_OUTPUT} labelled statements. An exception is "
        f"more than {NEGLIGIBLE} less precise than some setting with no higher weight."
    ]


def show(table: pd.DataFrame) -> pd.DataFrame:
    formats = {"strength": "g", "settings": ",", "exceptions": ".1%", "largest_fall": ".3f"}
    return pd.DataFrame(
        {name.replace("_", " "): table[name].map(cell, form=form) for name, form in formats.items()}
    )
