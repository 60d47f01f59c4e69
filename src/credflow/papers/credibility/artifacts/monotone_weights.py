"""A direct test of Definition 1: true precision at every setting of the weights, against every looser setting."""

import numpy as np
import pandas as pd

from credflow.papers.credibility.experiment.grid import Grid
from credflow.papers.credibility.experiment.grid_precision import (
    SMALLEST_OUTPUT,
    count_true,
    precision_falls,
    precision_if_large,
)
from credflow.papers.credibility.published import NEGLIGIBLE
from credflow.papers.writing.artifacts import cell

TITLE = "Definition 1. Does precision rise with the weights?"


def _steps(size: np.ndarray, true: np.ndarray, axis: int) -> np.ndarray:
    """Return the change in precision at each step of one weight that changes a large output."""
    change = np.diff(precision_if_large(size, true), axis=axis)[np.diff(size, axis=axis) != 0]
    return change[~np.isnan(change)]


def _share(flags: np.ndarray) -> float:
    return flags.mean() if len(flags) else np.nan


def numbers(grid: Grid, truth: np.ndarray) -> pd.DataFrame:
    rows, trues = [], count_true(grid, truth)
    falls = precision_falls(grid["size"], trues)
    for strength, size, true, fall in zip(grid["strengths"], grid["size"], trues, falls, strict=True):
        fall = fall[~np.isnan(fall)]
        steps = {group: _steps(size, true, axis) for axis, group in enumerate(grid["groups"])}
        rows.append(
            {"strength": strength, "settings": len(fall), "exceptions": _share(fall > NEGLIGIBLE)}
            | {"largest_fall": fall.max(initial=0)}
            | {f"steps_falling_{group}": _share(change < 0) for group, change in steps.items()}
        )
    return pd.DataFrame(rows)


def notes() -> list[str]:
    return [
        f"Settings are those that return at least {SMALLEST_OUTPUT} labelled statements. An exception is more than "
        f"{NEGLIGIBLE} less precise than some setting with no higher weight. The last columns give the share of "
        "single steps up in one weight that lower precision at all, among those that change the output."
    ]


def show(table: pd.DataFrame) -> pd.DataFrame:
    formats = {"strength": "g", "settings": ",", "exceptions": ".1%", "largest_fall": ".3f"}
    formats |= dict.fromkeys(table.filter(like="steps_falling_"), ".0%")
    return pd.DataFrame(
        {
            name.replace("steps_falling_", "steps falling: ").replace("_", " "): [
                cell(v, form) for v in table[name]
            ]
            for name, form in formats.items()
        }
    )
