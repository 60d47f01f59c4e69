"""The share of true statements in each bin of a feature. The search assumes that it rises with the feature."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from credflow.papers.credibility.drawing import errors, published_points
from credflow.papers.credibility.summaries import NEGLIGIBLE
from credflow.papers.verdicts import Claim, Estimate, UntestableError
from credflow.plots.style import panels, shared_legend

TITLE = "Figure 2. Precision by feature"
PUBLISHED = {("affect", 0.6): 0.81, ("affect", 0.9): 0.95}  # precision, by feature and start of the bin


def numbers(bins: pd.DataFrame) -> pd.DataFrame:
    places = zip(bins["feature"], bins["bin_from"], strict=True)
    return bins.assign(published_precision=[PUBLISHED.get(place, np.nan) for place in places])


def notes() -> list[str]:
    return ["Bars are exact 95% intervals. Affect and length appear where the corpus has them."]


def draw(table: pd.DataFrame) -> Figure:
    features = list(table["feature"].unique())
    columns = 2 if len(features) == 4 else min(max(len(features), 1), 3)
    rows_of_panels = max(-(-len(features) // columns), 1)
    figure, grid = panels(rows_of_panels, columns, height=0.8 + 2 * rows_of_panels, sharey=True)
    for axes, feature in zip(grid, features, strict=False):
        rows = table[table["feature"] == feature]
        middle = 50 * (rows["bin_from"] + rows["bin_to"])
        axes.errorbar(middle, rows["precision"], errors(rows, "precision"), marker="o", label="this corpus")
        published_points(axes, middle, rows["published_precision"])
        axes.set(xlabel=f"{feature} (percentile)", xlim=(0, 100), ylim=(0, 1.02))
    for axes in grid[::columns]:
        axes.set_ylabel("share of statements true")
    for axes in grid[len(features) :]:
        axes.set_visible(False)
    return shared_legend(figure)


def _rises(bins: pd.DataFrame, feature: str) -> np.ndarray:
    """Each rise in precision from one bin to the next, with Newcombe's interval for a difference."""
    rows = bins[bins["feature"] == feature]
    if len(rows) < 2:
        raise UntestableError("The corpus has no text.")
    value, low, high = rows[["precision", "low", "high"]].to_numpy().T
    rise, below, above = np.diff(value), value - low, high - value
    return np.array([rise, rise - np.hypot(below[1:], above[:-1]), rise + np.hypot(above[1:], below[:-1])])


def measure_smallest_rise(bins: pd.DataFrame, *, feature: str, up_to: float) -> Estimate:
    return Estimate(*_rises(bins[bins["bin_to"] <= up_to], feature).min(axis=1))


def measure_last_rise(bins: pd.DataFrame) -> Estimate:
    return Estimate(*_rises(bins, "affect")[:, -1])


_BEFORE, _AFTER = PUBLISHED.values()
CLAIMS = [
    *(
        Claim(
            "Figure 2",
            f"Precision does not fall as {feature} rises",
            reported,
            "the smallest rise in precision between bins",
            partial(measure_smallest_rise, feature=feature, up_to=up_to),
            at_least=-NEGLIGIBLE,
        )
        for feature, reported, up_to in [("affect", "non-decreasing", 1), ("post length", "up to 0.8", 0.9)]
    ),
    Claim(
        "Figure 2",
        "Precision climbs over the top two affect bins",
        f"{_BEFORE} to {_AFTER}",
        "the rise",
        measure_last_rise,
        at_least=round((_AFTER - _BEFORE) / 2, 3),
    ),
]
