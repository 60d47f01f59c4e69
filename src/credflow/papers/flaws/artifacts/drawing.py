"""The parts that the figures share."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from credflow.plots.style import panels

BEST_BY_RECALL: dict[str, Any] = {"marker": "o", "color": "white", "edgecolor": "black", "clip_on": False}
# The tables are already aggregated. Given an estimate and its interval's two ends, seaborn then draws just those.
ESTIMATE_AND_ENDS: dict[str, Any] = {"estimator": "median", "errorbar": ("pi", 100)}


def panel_per_flaw(count: int, x_label: str, y_label: str) -> tuple[Figure, np.ndarray]:
    """Make panels with shared axes, in rows of up to five."""
    rows = -(-count // 5)
    columns = -(-count // rows)
    figure, grid = panels(rows, columns, 1.1 + rows * (1.5 if columns > 3 else 2.2), sharex=True, sharey=True)
    for axes in grid[count:]:
        axes.remove()
    grid[count - (columns + 1) // 2].set_xlabel(x_label)
    figure.supylabel(y_label, fontsize=9)
    return figure, grid[:count]
