"""The claims on the model itself: that it is selective, and that precision rises with features and weights."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import repeat

import numpy as np
from scipy.special import ndtri

from credflow.papers.credibility.claims.measured import Measured
from credflow.papers.credibility.claims.planting import in_one_case
from credflow.papers.credibility.experiment.feature_bins import PAPERS_FEATURES, PERCENTILE, Cells
from credflow.papers.credibility.experiment.grid_precision import SMALLEST_OUTPUT, precision_falls
from credflow.papers.credibility.published import LENGTH_LIMIT, NEGLIGIBLE
from credflow.papers.intervals import TAIL
from credflow.papers.verdicts import (
    AS_PRINTED,
    FAILS,
    HOLDS,
    SHORT,
    Claim,
    Control,
    Estimate,
    UntestableError,
    exactly,
)

FEWEST_PAIRS = 15  # Two bins are compared only if they hold as much information as two bins of 30 statements.
RISE = (
    0.07  # the rise from bin to bin in a world where precision rises: half of the one that the paper quotes
)
MOST_EXCEPTIONS = 0.05  # The paper grants that its assumption is "not universally valid".
FEWEST_POINTS = 20
ONE_LABEL = "All of the statements have the same label."


def rises(cells: Cells) -> tuple[np.ndarray, np.ndarray]:
    """Return the rise in precision from each bin to every later one, and its standard error.

    Each rise is a Mantel-Haenszel mean of the differences within strata.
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


def _papers_features(measured: Measured) -> dict[str, Cells]:
    """Return the fifths of affect and of post length, if the corpus has enough statements to compare them."""
    found = {name: cells for name in PAPERS_FEATURES if (cells := measured.bins.get((name, PERCENTILE)))}
    if not found:
        raise UntestableError("The corpus has no text, and so neither affect nor post length.")
    if not (found := {name: cells for name, cells in found.items() if len(rises(cells)[0])}):
        raise UntestableError("Too few statements differ in affect or post length.")
    if any(cells.true.sum() in (0, cells.statements.sum()) for cells in found.values()):
        raise UntestableError(ONE_LABEL)
    return found


def measure_smallest_rise(measured: Measured) -> Estimate:
    """One pair of bins can fall by chance, so the upper end allows for their number (Bonferroni)."""
    features = _papers_features(measured)
    by_feature = {name: rises(cells) for name, cells in features.items()}
    rise, error = np.hstack(list(by_feature.values()))
    low, high = rise + ndtri(TAIL) * error, rise - ndtri(TAIL / len(rise)) * error
    worst = min(by_feature, key=lambda name: by_feature[name][0].min())
    facts = {"feature": worst, "statements": features[worst].statements.sum()}
    return Estimate(rise.min(), low.min(), high.min(), facts=facts)


def _relabelled(cells: Cells, steps: np.ndarray, rng: np.random.Generator) -> Cells:
    """Draw every label anew, so that precision rises by `steps` around each stratum's own base rate."""
    effect = np.zeros(cells.statements.shape[1])
    effect[np.flatnonzero(cells.statements.sum(axis=0))[1:]] = np.cumsum(steps)
    effect -= (effect.min() + effect.max()) / 2
    base = cells.true.sum(axis=1, keepdims=True) / np.maximum(cells.statements.sum(axis=1, keepdims=True), 1)
    chance = base.clip(effect.max(), 1 - effect.max()) + effect
    return Cells(cells.statements, rng.binomial(cells.statements, chance.clip(0, 1)))


def plant_rise(measured: Measured, rise: float, rng: np.random.Generator) -> Iterator[Measured]:
    features = _papers_features(measured)
    counts = [len(np.flatnonzero(cells.statements.sum(axis=0))) - 1 for cells in features.values()]
    while True:
        steps = np.split(in_one_case(rise, RISE, sum(counts), rng), np.cumsum(counts)[:-1])
        planted = zip(features.items(), steps, strict=True)
        bins = {(name, PERCENTILE): _relabelled(cells, own, rng) for (name, cells), own in planted}
        yield replace(measured, bins=bins)


def measure_exceptions(measured: Measured) -> Estimate:
    """Count the grid points that break Definition 1. Every label is used, so there is no interval.

    The definition is about feature weights, so the paper gets the best of the coupling strengths above 0.
    """
    size, true = measured.grid_size, measured.grid_true
    falls = precision_falls(size, true).reshape(len(size), -1)
    points = np.count_nonzero(~np.isnan(falls), axis=1)
    judged = (points >= FEWEST_POINTS) & (measured.strengths > 0)
    if not judged.any():
        raise UntestableError(f"Too few grid points with coupling return {SMALLEST_OUTPUT} statements.")
    if true.max() == 0 or (true == size).all():
        raise UntestableError(ONE_LABEL)
    shares = np.count_nonzero(falls > NEGLIGIBLE, axis=1)[judged] / points[judged]
    strengths = measured.strengths[judged]
    return exactly(
        shares.min(), best=strengths[shares.argmin()], worst=strengths[shares.argmax()], most=shares.max()
    )


def plant_exceptions(measured: Measured, share: float, rng: np.random.Generator) -> Iterator[Measured]:
    """Keep the corpus's output sizes, and let precision rise with the weights at all but a share of the points."""
    size = measured.grid_size
    steps = np.indices(size.shape)[1:].sum(axis=0)
    # The point at which every weight is 0 has no looser one, so it cannot be an exception.
    eligible = [np.flatnonzero(row) for row in (size >= SMALLEST_OUTPUT) & (steps > 0)]
    while True:
        precision = 0.5 + 0.4 * steps / max(steps.max(), 1)
        for row, points in zip(precision, eligible, strict=True):
            row.flat[rng.permutation(points)[: round(share * len(points))]] = 0.5 - 2 * NEGLIGIBLE
        yield replace(measured, grid_true=precision * size)


def plant_share_returned(measured: Measured, share: float, rng: np.random.Generator) -> Iterator[Measured]:
    return repeat(replace(measured, returned_as_printed=share))


CLAIMS = [
    Claim(
        AS_PRINTED,
        "The model as printed can be made selective",
        "higher weights are stricter",
        "the share of statements returned with every weight at 1",
        lambda measured: exactly(measured.returned_as_printed),
        at_most=0.95,
        id="printed_model_selective",
        artifact="monotone_weights",
        control=Control(plant_share_returned, true=0.9, false=1, exact=True),
        says="Increasing a weight applies a stricter constraint, which increases precision and reduces the output.",
        why={
            HOLDS: "Here the coupling, or the noise of sampling, keeps some statements out.",
            FAILS: "Weights and features are all non-negative, so no weight counts against a statement.",
        },
    ),
    Claim(
        "Figure 2",
        "Precision never falls as affect or length rises",
        "non-decreasing",
        "the smallest rise in precision from one fifth of a feature to a later one",
        measure_smallest_rise,
        at_least=-NEGLIGIBLE,
        id="features_monotone",
        artifact="monotonicity",
        control=Control(plant_rise, true=RISE, false=-2 * RISE),
        says=f"Precision does not decrease as affect increases, nor as post length increases up to {LENGTH_LIMIT}.",
        why=dict.fromkeys(
            SHORT,
            "The smallest rise is {value:+.3f}, for {feature}. Statements are compared only with those that have "
            "a similar number of posts.",
        ),
    ),
    Claim(
        "Definition 1",
        "Precision never falls as the weights rise",
        "holds on real data",
        f"at the best coupling strength, the share of grid points more than {NEGLIGIBLE} less precise than a "
        "looser one",
        measure_exceptions,
        at_most=MOST_EXCEPTIONS,
        id="weights_monotone",
        artifact="monotone_weights",
        control=Control(plant_exceptions, true=0.02, false=0.1, exact=True),
        says="The search assumes that raising a feature's weight does not lower precision. The paper calls this not "
        "universally valid, but true of the features that it studies.",
        why=dict.fromkeys(
            SHORT, "The share is {value:.0%} at strength {best:g}, and {most:.0%} at the worst, {worst:g}."
        ),
    ),
]
