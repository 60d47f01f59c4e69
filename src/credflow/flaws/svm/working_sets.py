"""Which rows to solve for, when a Gram matrix of them all would be too large or too slow."""

from collections.abc import Sequence

import numpy as np

from credflow.flaws.svm.dual import Dual


def largest(values: np.ndarray, count: int) -> np.ndarray:
    """The places of the `count` largest values, in no order."""
    return np.arange(len(values)) if count >= len(values) else np.argpartition(-values, count)[:count]


def classes(y: np.ndarray) -> list[np.ndarray]:
    """The rows of each class, the smaller class first."""
    return sorted([np.flatnonzero(y > 0), np.flatnonzero(y < 0)], key=len)


def class_sample(y: np.ndarray, per_class: int | None = None) -> np.ndarray:
    """Up to `per_class` evenly spaced rows of each class; by default, as many as the smaller has."""
    members = classes(y)
    counts = [(rows, min(per_class or len(members[0]), len(rows))) for rows in members]
    return np.sort(np.concatenate([rows[np.arange(count) * len(rows) // count] for rows, count in counts]))


def violations(dual: Dual) -> np.ndarray:
    """How hard each coefficient is pulled off its bound: negative if it is pressed on, infinite if it is free."""
    can_rise, pull = dual.can_rise(), dual.residual - dual.status().bias
    return np.where(can_rise & dual.can_fall(), np.inf, np.where(can_rise, pull, -pull))


def near_margin(dual: Dual, side: int) -> np.ndarray:
    """The free rows, and of those at a bound the `side` that come nearest to rising, and to falling."""
    can_rise, can_fall = dual.can_rise(), dual.can_fall()
    chosen = can_rise & can_fall
    for bound, pull in ((~can_fall, dual.residual), (~can_rise, -dual.residual)):
        rows = np.flatnonzero(bound)
        chosen[rows[largest(pull[rows], side)]] = True
    return np.flatnonzero(chosen)


def worst_violators(duals: Sequence[Dual], side: int) -> np.ndarray:
    """The `side` rows, free or not, that are pulled up hardest in any of `duals`, and those pulled down.

    Each dual's worst pair is among them, so that none is crowded out by the others.
    """
    pulls = np.array([dual.residual - dual.status().bias for dual in duals])
    up = np.where([dual.can_rise() for dual in duals], pulls, -np.inf)
    down = np.where([dual.can_fall() for dual in duals], -pulls, -np.inf)
    shared = [largest(pull.max(axis=0), side) for pull in (up, down)]
    return np.unique(np.concatenate([*shared, up.argmax(axis=1), down.argmax(axis=1)]))
