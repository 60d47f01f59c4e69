"""Choose the rows to solve for (the working set), when a Gram matrix of them all would be too large or too slow."""

from collections.abc import Sequence

import numpy as np

from credflow.flaws.svm.dual import Dual


def largest(values: np.ndarray, count: int) -> np.ndarray:
    """Return the indices of the `count` largest values, in no particular order."""
    return np.arange(len(values)) if count >= len(values) else np.argpartition(-values, count)[:count]


def classes(y: np.ndarray) -> list[np.ndarray]:
    """Return the rows of each class, the smaller class first."""
    return sorted([np.flatnonzero(y > 0), np.flatnonzero(y < 0)], key=len)


def class_sample(y: np.ndarray, per_class: int | None = None) -> np.ndarray:
    """Return up to `per_class` evenly spaced rows of each class; by default, as many as the smaller has."""
    members = classes(y)
    counts = [(rows, min(per_class or len(members[0]), len(rows))) for rows in members]
    return np.sort(np.concatenate([rows[np.arange(count) * len(rows) // count] for rows, count in counts]))


def violations(dual: Dual) -> np.ndarray:
    """Return each row's violation of the optimality conditions: negative if satisfied, infinite if it is free."""
    can_rise, pull = dual.can_rise(), dual.residual - dual.status().bias
    return np.where(can_rise & dual.can_fall(), np.inf, np.where(can_rise, pull, -pull))


def near_margin(dual: Dual, side: int) -> np.ndarray:
    """Return the free rows, and the `side` rows at each bound that are closest to leaving it."""
    can_rise, can_fall = dual.can_rise(), dual.can_fall()
    chosen = can_rise & can_fall
    for bound, pull in ((~can_fall, dual.residual), (~can_rise, -dual.residual)):
        rows = np.flatnonzero(bound)
        chosen[rows[largest(pull[rows], side)]] = True
    return np.flatnonzero(chosen)


def worst_violators(duals: Sequence[Dual], side: int) -> np.ndarray:
    """Return the `side` rows in each direction that most violate the optimality conditions in any of `duals`.

    Each dual's worst pair is among them, so that none is crowded out by the others.
    """
    pulls = np.array([dual.residual - dual.status().bias for dual in duals])
    up = np.where([dual.can_rise() for dual in duals], pulls, -np.inf)
    down = np.where([dual.can_fall() for dual in duals], -pulls, -np.inf)
    shared = [largest(pull.max(axis=0), side) for pull in (up, down)]
    return np.unique(np.concatenate([*shared, up.argmax(axis=1), down.argmax(axis=1)]))
