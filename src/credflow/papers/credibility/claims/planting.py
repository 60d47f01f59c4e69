"""Random numbers with a chosen mean and the corpus's own noise, from which the controls build their worlds."""

import numpy as np

STAND_IN_VARIATION = 0.15  # the coefficient of variation assumed where a method returns almost nothing
LEAST_VARIATION = 0.01


def variation(values: np.ndarray, usable: np.ndarray) -> np.ndarray:
    """Return each column's coefficient of variation over the label draws, or a stand-in if it is not `usable`."""
    own = values.std(axis=0) / np.maximum(values.mean(axis=0), 1e-9)
    return np.where(usable, np.maximum(own, LEAST_VARIATION), STAND_IN_VARIATION)


def draws_around(
    means: np.ndarray | float, variation: np.ndarray, draws: int, rng: np.random.Generator
) -> np.ndarray:
    """Draw positive values from gamma distributions, with a column for each mean and coefficient of variation."""
    return means * rng.gamma(variation**-2, variation**2, (draws, len(variation)))


def in_one_case(value: float, others: float, cases: int, rng: np.random.Generator) -> np.ndarray:
    """Return `value` for one random case and `others` for the rest.

    A claim about every threshold or bin is hardest to refute when it fails in only one of them.
    """
    return np.where(np.arange(cases) == rng.integers(cases), value, others)
