"""Draw subsamples and cross-validation folds."""

import warnings

import numpy as np


def at_most(rows: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Return all the rows, or a random sample of `count` if there are more."""
    return rows if len(rows) <= count else rows[rng.choice(len(rows), count, replace=False)]


def deal_folds(y: np.ndarray, groups: np.ndarray, folds: int, rng: np.random.Generator) -> np.ndarray:
    """Return a fold number for each row, such that each group stays whole and the positives are spread evenly.

    `y` may have several columns. A group's stratum is then the first column in which it has a positive.
    """
    from sklearn.model_selection import StratifiedKFold

    # The groups are split as if they were rows, because StratifiedGroupKFold takes seconds on so many.
    _, group_of_row = np.unique(groups, return_inverse=True)
    has_positive = [np.bincount(group_of_row, column) > 0 for column in y.reshape(len(y), -1).T]
    strata = np.select(has_positive, list(range(len(has_positive))), default=-1)
    splitter = StratifiedKFold(folds, shuffle=True, random_state=int(rng.integers(2**31)))
    fold_of_group = np.empty(len(strata), int)
    with warnings.catch_warnings():
        warnings.filterwarnings(
            "ignore", "The least populated class"
        )  # A rare tag need not reach every fold.
        for fold, (_, held_out) in enumerate(splitter.split(strata, strata)):
            fold_of_group[held_out] = fold
    return fold_of_group[group_of_row]


def shortage(y: np.ndarray, groups: np.ndarray, folds: int) -> str | None:
    """Say why these rows cannot be cross-validated, or return None. Each fold needs two groups of each class."""
    tagged = np.unique(groups[y])
    counts = {"tagged": len(tagged), "untagged": len(np.setdiff1d(groups, tagged))}
    short = [f"{count} distinct {kind} articles" for kind, count in counts.items() if count < 2 * folds]
    return f"only {' and '.join(short)}, where {2 * folds} are needed" if short else None
