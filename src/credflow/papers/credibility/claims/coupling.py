"""Section 5.4: the relationships between users, posts and statements are what the model adds."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import ndtri

from credflow.papers.credibility.claims.planting import STANDARD_ERRORS, STRICTLY
from credflow.papers.credibility.claims.ratio_to_baseline import lead
from credflow.papers.credibility.experiment.diagnosis import Diagnosis, largest_output
from credflow.papers.credibility.experiment.outputs import FEWEST_STATEMENTS
from credflow.papers.credibility.published import MAIN_TAU
from credflow.papers.intervals import TAIL
from credflow.papers.verdicts import FAILS, HOLDS, INCONCLUSIVE, Claim, Estimate, UntestableError

SWAPPED = 0.05  # the share of a planted output's statements that differ from the output that it copies
FARTHEST = np.log(1.5)


def _coupled(diagnosis: Diagnosis) -> np.ndarray:
    coupled = diagnosis.strengths > 0
    if coupled.all() or not coupled.any():
        raise UntestableError("strengths needs 0 and a larger value.")
    return coupled


def _error(size: np.ndarray) -> np.ndarray:
    """Of the number of true statements in an output whose precision is near the threshold."""
    return np.sqrt(size * MAIN_TAU * (1 - MAIN_TAU))


def measure_coupling_gain(diagnosis: Diagnosis) -> Estimate:
    """The best of many settings is partly lucky, so the interval moves each one's precision by its own."""
    coupled = _coupled(diagnosis)
    without = largest_output(diagnosis.size[~coupled], diagnosis.true[~coupled], MAIN_TAU)
    size, true = diagnosis.size[coupled], diagnosis.true[coupled]
    best, low, high = (
        largest_output(size, np.minimum(true + errors * _error(size), size), MAIN_TAU)
        for errors in (0, ndtri(TAIL), -ndtri(TAIL))
    )
    if max(best, without) < FEWEST_STATEMENTS:
        raise UntestableError(f"No setting returns {FEWEST_STATEMENTS} statements at τ = {MAIN_TAU}.")
    if without >= diagnosis.size.max():
        raise UntestableError("The corpus as a whole already reaches τ.")
    value, low, high = lead(np.array([best, low, high]), np.array(without))
    return Estimate(value, low, high, facts={"coupled": best, "uncoupled": without})


def plant_coupling_gain(
    diagnosis: Diagnosis, *, true: bool, rng: np.random.Generator
) -> Iterator[dict[str, Any]]:
    """The coupled outputs are larger or smaller copies of the uncoupled ones, with some statements swapped.

    Those copy the corpus's best strength. If none reaches τ, precision falls evenly from 1 to a half.
    """
    _coupled(diagnosis)
    best = max(
        range(len(diagnosis.size)),
        key=lambda row: largest_output(diagnosis.size[row], diagnosis.true[row], MAIN_TAU),
    )
    size, found = diagnosis.size[best].ravel().astype(float), diagnosis.true[best].ravel().astype(float)
    if not 5 * FEWEST_STATEMENTS <= largest_output(size, found, MAIN_TAU) < size.max():
        size = np.linspace(0, max(size.max(), 25 * FEWEST_STATEMENTS), max(len(size), 16))
        found = size * (1 - size / size.max() / 2)
    low, high = (largest_output(size, found + sign * _error(size), MAIN_TAU) for sign in (-1, 1))
    margin = np.clip(STANDARD_ERRORS * np.log(high / max(low, 1)) / 2, 0.02, FARTHEST)
    factor, strengths = np.exp(margin if true else -margin), np.array([0, 1])
    while True:
        swaps = np.sqrt(2 * SWAPPED) * _error(size) * rng.normal(size=len(size))
        copies = np.minimum(found + swaps, size) * factor
        planted: dict[str, Any] = {"size": np.array([size, size * factor]), "true": np.array([found, copies])}
        yield {"diagnosis": replace(diagnosis, strengths=strengths, **planted)}


_SIZES = (
    "The best setting returns {coupled:,.0f} statements with coupling. Without it no user or post feature "
    "reaches a statement, so only votes decide, and the best returns {uncoupled:,.0f}."
)
CLAIMS = [
    Claim(
        "Figure 4",
        "Modelling the relationships adds output",
        "the cause of the gain",
        f"the lead of the best coupled over the best uncoupled setting at true precision {MAIN_TAU}, as a share "
        "of the larger output,",
        measure_coupling_gain,
        at_least=STRICTLY,
        id="coupling_adds_output",
        control=plant_coupling_gain,
        says="The baseline stays behind because it ignores the relationships between users, posts and statements, "
        "which the factor graph captures.",
        why=dict.fromkeys([HOLDS, FAILS, INCONCLUSIVE], _SIZES),
    )
]
