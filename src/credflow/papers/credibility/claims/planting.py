"""What the controls share.

A claim is planted four standard errors from its rule's boundary: as near as a sound 95% rule can resolve. Each
control also fixes the nearest and farthest that it goes, so a corpus too noisy for that cannot test the claim.
"""

from dataclasses import replace

import numpy as np

from credflow.papers.credibility.experiment.outputs import Outputs

STANDARD_ERRORS = 4
STRICTLY = 0.001  # the least difference that counts as "more", so that a tie does not
STAND_IN_SPREAD = 0.15  # of an output's size, relative to its mean


def distance(error: np.ndarray | float, nearest: float, farthest: float) -> np.ndarray:
    return np.clip(STANDARD_ERRORS * np.asarray(error), nearest, farthest)


def standard_error(values: np.ndarray) -> np.ndarray:
    """Of each column's mean."""
    return values.std(axis=0) / np.sqrt(len(values))


def resample(rng: np.random.Generator, values: np.ndarray) -> np.ndarray:
    """New label draws with the noise of these: rows drawn with replacement."""
    return values[rng.integers(len(values), size=len(values))]


def sides(rng: np.random.Generator, count: int, true: bool) -> np.ndarray:
    """For a claim about each of `count` cases: 1 where it is met. A false one fails in a single case."""
    signs = np.ones(count)
    signs[rng.integers(count)] = 1 if true else -1
    return signs


def with_noise_of(outputs: Outputs, sample_size: int, rng: np.random.Generator) -> Outputs:
    """`outputs`, with stand-ins wherever it is too small to show any noise, so that the rule still has a control.

    A stand-in returns half of what could be returned, and its precision has the error of one sample.
    """
    shape, taus = outputs.size.shape, outputs.taus
    size = outputs.most_possible / 2 * rng.lognormal(0, STAND_IN_SPREAD, shape)
    precision = np.minimum(rng.normal(taus, np.sqrt(taus * (1 - taus) / sample_size), shape), 1)
    return replace(
        outputs,
        size=np.where(outputs.works, outputs.size, np.maximum(size, sample_size)),
        precision=np.where(outputs.works & (outputs.size > sample_size), outputs.precision, precision),
    )
