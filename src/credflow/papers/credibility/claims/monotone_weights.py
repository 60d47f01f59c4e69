"""Definition 1: precision does not fall as the weights rise."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from credflow.papers.credibility.experiment.diagnosis import SMALLEST_OUTPUT, Diagnosis, precision_falls
from credflow.papers.credibility.published import NEGLIGIBLE
from credflow.papers.verdicts import FAILS, HOLDS, Claim, Estimate, UntestableError, exactly

MOST_EXCEPTIONS = 0.05  # the paper grants that the assumption is "not universally valid"
FEWEST_SETTINGS = 20


def measure_exceptions(diagnosis: Diagnosis) -> Estimate:
    """Every labelled statement is counted at every setting, so there is no interval.

    The strength is not among the definition's feature weights, so the paper gets the best of the coupled ones.
    """
    falls = precision_falls(diagnosis.size, diagnosis.true).reshape(len(diagnosis.size), -1)
    settings = np.count_nonzero(~np.isnan(falls), axis=1)
    judged = (settings >= FEWEST_SETTINGS) & (diagnosis.strengths > 0)
    if not judged.any():
        raise UntestableError(f"Too few coupled settings return {SMALLEST_OUTPUT} statements.")
    if diagnosis.true.max() == 0 or (diagnosis.true == diagnosis.size).all():
        raise UntestableError("All of the statements have one label.")
    shares = np.count_nonzero(falls > NEGLIGIBLE, axis=1)[judged] / settings[judged]
    strengths = diagnosis.strengths[judged]
    facts = {"best": strengths[shares.argmin()], "worst": strengths[shares.argmax()], "most": shares.max()}
    return exactly(shares.min(), **facts)


def plant_exceptions(
    diagnosis: Diagnosis, *, true: bool, rng: np.random.Generator
) -> Iterator[dict[str, Any]]:
    """The corpus's own outputs, with precision rising in the weights but for some settings that fall short."""
    size = diagnosis.size
    steps = np.indices(size.shape)[1:].sum(axis=0)
    large = size >= SMALLEST_OUTPUT
    # The loosest setting has none before it to fall short of.
    places = [np.flatnonzero(row) for row in large & (steps > 0)]
    share = MOST_EXCEPTIONS + (-0.01 if true else 0.01)
    rounded = np.floor if true else np.ceil
    counts = [int(rounded(share * row.sum())) for row in large]
    while True:
        precision = (
            0.5 + NEGLIGIBLE * steps / max(steps.max(), 1) + rng.uniform(0, NEGLIGIBLE / 4, size.shape)
        )
        for row, of_row, count in zip(precision, places, counts, strict=True):
            row.flat[rng.permutation(of_row)[:count]] = 0.5 - 2 * NEGLIGIBLE
        yield {"diagnosis": replace(diagnosis, true=np.rint(precision * size))}


_RANGE = "The best coupling strength is {best:g}. At the worst, {worst:g}, the share is {most:.0%}."
CLAIMS = [
    Claim(
        "Definition 1",
        "Precision does not fall as the weights rise",
        "holds on real data",
        f"at the best coupling strength, the share of settings more than {NEGLIGIBLE} less precise than a looser one",
        measure_exceptions,
        at_most=MOST_EXCEPTIONS,
        id="weights_monotone",
        control=plant_exceptions,
        says="The search assumes that raising any feature weight does not lower precision. The paper calls this not "
        "universally valid, but true of the features that it studies.",
        why={
            HOLDS: _RANGE,
            FAILS: f"{_RANGE} The paper infers the assumption from Figure 2, which bins single features and never "
            "varies a weight. Our weights are on pooled groups of features.",
        },
    )
]
