"""What the coupling of users, posts and statements adds: the best output at each strength, by the truth."""

from collections.abc import Sequence

import pandas as pd

from credflow.papers.credibility.experiment.diagnosis import Diagnosis, largest_output
from credflow.papers.writing.artifacts import cell

TITLE = "What the coupling adds"


def numbers(diagnosis: Diagnosis, thresholds: Sequence[float]) -> pd.DataFrame:
    rows = [
        (strength, tau, largest_output(size, true, tau))
        for strength, size, true in zip(diagnosis.strengths, diagnosis.size, diagnosis.true, strict=True)
        for tau in thresholds
    ]
    return pd.DataFrame(rows, columns=["strength", "tau", "size"]).round({"size": 1})


def notes(table: pd.DataFrame) -> list[str]:
    sizes = table.pivot(index="strength", columns="tau", values="size")
    at_edge = sizes.columns[(sizes.idxmax() == sizes.index[-1]) & (sizes.max() > 0)]
    return [
        "The largest output whose true precision reaches τ, over all weights, where the outputs of two settings may "
        "be mixed. No search can be sure to find it. At strength 0 only votes decide.",
        f"The largest strength is the best at τ = {', '.join(f'{tau:g}' for tau in at_edge)}, so a larger one may "
        "be better still."
        if len(at_edge)
        else "At no threshold is the largest strength the best.",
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
