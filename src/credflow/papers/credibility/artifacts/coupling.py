"""The best output at each coupling strength, chosen with all labels known. It shows what the coupling adds."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from credflow.papers.credibility.experiment.grid import MOST_UNMIXED, Grid
from credflow.papers.credibility.experiment.grid_precision import count_true, largest_output
from credflow.papers.writing.artifacts import cell

TITLE = "What the coupling adds"


def numbers(grid: Grid, truth: np.ndarray, thresholds: Sequence[float]) -> pd.DataFrame:
    rows = [
        (strength, tau, largest_output(size, true, tau))
        for strength, size, true in zip(grid["strengths"], grid["size"], count_true(grid, truth), strict=True)
        for tau in thresholds
    ]
    return pd.DataFrame(rows, columns=["strength", "tau", "size"]).round({"size": 1})


def notes(grid: Grid) -> list[str]:
    shares = "; ".join(f"{share:.1%} at {strength:g}" for strength, share in grid["unmixed"])
    return [
        "The largest output whose true precision reaches τ, over all weights and interpolated between grid points. "
        "No search can be sure to find it. At strength 0, no user or post feature reaches a statement.",
        f"A strength is left out if the start of the Gibbs chain decides over {MOST_UNMIXED:.0%} of the statements. "
        f"The shares are {shares}.",
    ]


def show(table: pd.DataFrame) -> pd.DataFrame:
    sizes = table.pivot(index="strength", columns="tau", values="size")
    rows = {f"{strength:g}": [cell(size, ",.0f") for size in row] for strength, row in sizes.iterrows()}
    rows["best"] = [cell(strength, "g") for strength in sizes.idxmax().where(sizes.max() > 0)]
    if sizes.index[0] == 0 and len(sizes) > 1:
        gains = sizes.iloc[1:].max() / sizes.iloc[0].where(sizes.iloc[0] > 0) - 1
        rows["gain over 0"] = [cell(gain, "+.0%") for gain in gains]
    shown = pd.DataFrame(rows, [f"τ = {tau:g}" for tau in sizes.columns]).T
    return shown.rename_axis("strength").reset_index()
