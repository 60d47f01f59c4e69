"""What the figures share."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke

from credflow.plots.style import COLOURS, PUBLISHED, panels

BEST_BY_RECALL: dict[str, Any] = {
    "marker": "o",
    "markersize": 7,
    "markerfacecolor": "white",
    "markeredgecolor": "black",
    "linestyle": "none",
    "zorder": 6,
    "clip_on": False,
    "label": "best by recall",
}
BEST_BY_F1 = BEST_BY_RECALL | {
    "marker": "x",
    "markeredgewidth": 1.3,
    "markeredgecolor": COLOURS[5],
    "path_effects": [withStroke(linewidth=2.8, foreground="white")],
    "markersize": 4,
    "label": "best by balanced F1",
}
PUBLISHED_CHOICE = PUBLISHED | {"markeredgecolor": "white", "markeredgewidth": 0.5, "markersize": 11}


def panel_per_flaw(count: int, x_label: str, y_label: str) -> tuple[Figure, np.ndarray]:
    """Panels in rows of up to five, with the same axes."""
    rows = -(-count // 5)
    columns = -(-count // rows)
    figure, grid = panels(
        rows, columns, 1.1 + rows * (1.65 if columns > 3 else 2.2), sharex=True, sharey=True
    )
    for axes in grid[count:]:
        axes.remove()
    for axes in grid[count - columns : count]:
        axes.set_xlabel(x_label)
        axes.tick_params(labelbottom=True)
    for axes in grid[:count:columns]:
        axes.set_ylabel(y_label)
    return figure, grid[:count]
