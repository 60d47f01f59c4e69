"""The look of a series, for any number of them."""

from typing import Any

from credflow.plots.style import COLOURS, MARKERS


def series_style(number: int) -> dict[str, Any]:
    """Once the colours are used up they repeat, with other markers."""
    rounds, place = divmod(number, len(COLOURS))
    return {"color": COLOURS[place], "marker": MARKERS[(place + rounds) % len(MARKERS)]}
