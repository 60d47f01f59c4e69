"""The marks on the heat maps."""

from typing import Any

from matplotlib.patheffects import withStroke

from credflow.plots.style import COLOURS, PUBLISHED

BEST_BY_F1: dict[str, Any] = {
    "marker": "o",
    "markersize": 7,
    "markerfacecolor": "white",
    "markeredgecolor": "black",
    "linestyle": "none",
    "zorder": 6,
    "label": "best by balanced F1",
}
BEST_BY_RECALL = BEST_BY_F1 | {
    "marker": "x",
    "markeredgewidth": 1.3,
    "markeredgecolor": COLOURS[5],
    "path_effects": [withStroke(linewidth=2.8, foreground="white")],
    "markersize": 4,
    "label": "best by recall",
}
PUBLISHED_CHOICE = PUBLISHED | {"markeredgecolor": "white", "markeredgewidth": 0.5, "markersize": 11}
