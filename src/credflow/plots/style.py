"""The one style of every figure."""

from contextlib import AbstractContextManager
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

# Okabe and Ito's colour-blind safe palette. Series differ in marker too, for print.
COLOURS = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#999999"]
MARKERS = ["o", "s", "D", "^", "v", "P", "X"]
COLOUR_MAP = "cividis"
PUBLISHED: dict[str, Any] = {
    "color": "black",
    "marker": "*",
    "markersize": 9,
    "linestyle": "none",
    "zorder": 5,
}
GUIDE: dict[str, Any] = {"color": "0.35", "linestyle": "--", "linewidth": 0.9, "zorder": 1}
PAGE_WIDTH = 7.2  # inches

_SETTINGS: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": 9,
    "figure.titlesize": 10,
    "legend.fontsize": 8,
    "legend.frameon": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(color=COLOURS),
    "image.cmap": COLOUR_MAP,
    "lines.markersize": 4,
    "lines.linewidth": 1.4,
    "errorbar.capsize": 2,
    "savefig.dpi": 170,
    "pdf.fonttype": 42,
}


def styled() -> AbstractContextManager[None]:
    """Draw and save inside this. It leaves the caller's Matplotlib settings as they were."""
    return mpl.rc_context(_SETTINGS)


def panels(rows: int = 1, columns: int = 1, height: float = 3.6, **sharing: Any) -> tuple[Figure, np.ndarray]:
    """A page-wide figure and a flat array of its axes."""
    figure = Figure(figsize=(PAGE_WIDTH, height), layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False, **sharing).ravel()


def shared_legend(figure: Figure, columns: int = 3) -> Figure:
    """Add one legend below all panels, with each label once."""
    entries: dict[str, Any] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        entries |= dict(zip(labels, handles, strict=True))
    if entries:
        figure.legend(list(entries.values()), list(entries), loc="outside lower center", ncols=columns)
    return figure


def plain(text: str) -> str:
    """A user's text, which Matplotlib must not read as mathematics."""
    return text.replace("$", r"\$")
