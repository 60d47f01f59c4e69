"""Figure 2: precision does not fall as affect or length rises."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy.special import ndtri

from credflow.papers.credibility.claims.planting import STRICTLY, distance, sides
from credflow.papers.credibility.experiment.feature_bins import (
    AFFECT,
    EDGES,
    PERCENTILE,
    SHORTER_LENGTH,
    VALUE,
    Bins,
    Cells,
)
from credflow.papers.credibility.published import AFFECT_PRECISION, LENGTH_LIMIT, NEGLIGIBLE
from credflow.papers.intervals import TAIL
from credflow.papers.verdicts import FAILS, HOLDS, INCONCLUSIVE, Claim, Estimate, UntestableError

FULLEST_BIN = 0.75  # of the statements
FEWEST_PAIRS = 15  # as in two bins of 30
BEFORE, AFTER = AFFECT_PRECISION.values()


def rises(cells: Cells) -> tuple[np.ndarray, np.ndarray]:
    """The rise in precision from each bin to every later one that can be compared, and its standard error.

    Each is a Mantel-Haenszel mean of the differences within strata.
    """
    lower, upper = np.triu_indices(cells.statements.shape[1], 1)
    count = np.maximum(cells.statements, 1)
    share, smoothed = cells.true / count, (cells.true + 0.5) / (count + 1)
    variance = smoothed * (1 - smoothed) / count
    pairs = cells.statements[:, lower] * cells.statements[:, upper] / (count[:, lower] + count[:, upper])
    enough = pairs.sum(axis=0) >= FEWEST_PAIRS
    weight, lower, upper = pairs[:, enough] / pairs.sum(axis=0)[enough], lower[enough], upper[enough]
    rise = (weight * (share[:, upper] - share[:, lower])).sum(axis=0)
    return rise, np.sqrt((weight**2 * (variance[:, upper] + variance[:, lower])).sum(axis=0))


def _judged_cells(bins: Bins, feature: str, scale: str) -> Cells:
    """On the paper's scale, only the top two bins are judged."""
    if (feature, scale) not in bins.cells:
        raise UntestableError("The corpus lacks this feature of a post's text.")
    cells = bins.cells[feature, scale]
    totals = cells.statements.sum(axis=0)
    if scale == VALUE:
        cells = Cells(cells.statements[:, -2:], cells.true[:, -2:])
    elif totals.max() > FULLEST_BIN * totals.sum():
        raise UntestableError(f"{totals.max() / totals.sum():.0%} of the statements are tied in one bin.")
    if not len(rises(cells)[0]):
        counts = ", ".join(f"{count:,}" for count in cells.statements.sum(axis=0))
        raise UntestableError(f"Too few statements can be compared: the bins hold {counts}.")
    if cells.true.sum() in (0, cells.statements.sum()):
        raise UntestableError("All of the statements have one label.")
    return cells


def measure_smallest_rise(bins: Bins, *, feature: str, scale: str) -> Estimate:
    cells = _judged_cells(bins, feature, scale)
    rise, error = rises(cells)
    low, high = rise + ndtri(TAIL) * error, rise - ndtri(TAIL / len(rise)) * error
    filled = cells.statements.sum(axis=0) > 0
    first, last = (cells.true.sum(axis=0)[filled] / cells.statements.sum(axis=0)[filled])[[0, -1]]
    facts = {"first": first, "last": last, "statements": cells.statements.sum()}
    return Estimate(rise.min(), low.min(), high.min(), facts=facts)


def plant_rises(
    bins: Bins, *, feature: str, scale: str, boundary: float, true: bool, rng: np.random.Generator
) -> Iterator[dict[str, Any]]:
    """Draws every label anew, with each stratum's own base rate. Without the feature, the bins are equal."""
    width = 2 if scale == VALUE else len(EDGES[scale]) - 1
    try:
        cells = _judged_cells(bins, feature, scale)
    except UntestableError:
        cells = Cells(*(np.repeat(counts // width, width, axis=1) for counts in bins.strata))
    errors = rises(cells)[1]
    margin = distance(errors.max(initial=0), NEGLIGIBLE, AFTER - BEFORE)
    base = cells.true.sum(axis=1, keepdims=True) / np.maximum(cells.statements.sum(axis=1, keepdims=True), 1)
    filled = np.flatnonzero(cells.statements.sum(axis=0))
    if not len(errors):
        raise UntestableError("The corpus has too few statements.")
    while True:
        effect = np.zeros(width)
        effect[filled[1:]] = np.cumsum(boundary + margin * sides(rng, len(filled) - 1, true))
        effect -= (effect.min() + effect.max()) / 2
        chance = base.clip(effect.max(), 1 - effect.max()) + effect
        planted = Cells(cells.statements, rng.binomial(cells.statements, chance.clip(0, 1)))
        yield {"bins": bins._replace(cells={(feature, scale): planted})}


def _claim(name: str, claim: str, reported: str, says: str, feature: str, scale: str) -> Claim:
    boundary = STRICTLY if scale == VALUE else -NEGLIGIBLE
    rise = (
        "the rise in precision"
        if scale == VALUE
        else "the smallest rise in precision from a fifth to a later one"
    )
    pooled = (
        "Over all {statements:,} statements in these bins, precision is {first:.2f} in the first and {last:.2f} in the "
        "last. The rule compares only those with a like number of posts, since a mean over few is extreme by chance."
    )
    return Claim(
        "Figure 2",
        claim,
        reported,
        f"{rise}, among statements with a like number of posts,",
        partial(measure_smallest_rise, feature=feature, scale=scale),
        at_least=boundary,
        id=name,
        control=partial(plant_rises, feature=feature, scale=scale, boundary=boundary),
        says=says,
        why={
            HOLDS: pooled,
            FAILS: f"{pooled} The features are ours, built after the work that the paper cites.",
            INCONCLUSIVE: f"{pooled} The bins are too small to settle it.",
        },
    )


CLAIMS = [
    _claim(
        "affect_monotone",
        "Precision does not fall as affect rises",
        "non-decreasing",
        "As the affective features increase, the precision of the statements is non-decreasing.",
        AFFECT,
        PERCENTILE,
    ),
    _claim(
        "affect_top_bins",
        "Precision rises between the top two affect bins",
        f"{BEFORE} to {AFTER}",
        f"Between the top two bins of affect, precision increases from {BEFORE} to {AFTER}.",
        AFFECT,
        VALUE,
    ),
    _claim(
        "length_monotone",
        f"Precision does not fall as post length rises to {LENGTH_LIMIT}",
        "non-decreasing",
        f"Post length shows the same trend, from 0 to {LENGTH_LIMIT}.",
        SHORTER_LENGTH,
        PERCENTILE,
    ),
]
