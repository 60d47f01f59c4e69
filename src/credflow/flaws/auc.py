"""Cross-validated ROC AUC with intervals over articles, by DeLong's placement values.

scikit-learn's grouped folds and SciPy's ranks would do, but the first takes seconds on a worklist's groups and
importing either doubles the time of a small `credflow flaws` (benchmarks/worklists.py).
"""

import numpy as np

_Z_95 = 1.959964


def placements(y: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """For each row, the share of the other class that it is ranked correctly against; ties count half.

    The mean over either class is the AUC.
    """
    shares = np.empty(len(y))
    for members, sign in ((y, 1), (~y, -1)):
        own, others = sign * scores[members], np.sort(sign * scores[~members])
        shares[members] = (others.searchsorted(own) + others.searchsorted(own, "right")) / (2 * len(others))
    return shares


def influences(y: np.ndarray, shares: np.ndarray) -> tuple[float, np.ndarray]:
    """The AUC behind these placements, and each row's part in its sampling error."""
    centred = np.where(y, shares - shares[y].mean(), shares - shares[~y].mean())
    return float(shares[y].mean()), centred / np.where(y, y.sum(), (~y).sum())


def margin(influence: np.ndarray, groups: np.ndarray) -> float:
    """Half the width of a 95% interval, if rows of different groups are independent."""
    return _Z_95 * float(np.sqrt(np.sum(np.bincount(groups, influence) ** 2)))


def wilson_interval(share: np.ndarray | float, trials: int) -> tuple[np.ndarray, np.ndarray]:
    """A 95% interval for a share of so many trials."""
    pull = _Z_95**2 / trials
    centre, half = share + pull / 2, np.sqrt(pull * share * (1 - share) + pull**2 / 4)
    return (centre - half) / (1 + pull), (centre + half) / (1 + pull)


def deal_folds(y: np.ndarray, groups: np.ndarray, folds: int, rng: np.random.Generator) -> np.ndarray:
    """A fold for each row. A group stays whole, and the groups with positives are spread evenly.

    `y` may have several columns, of which the first are spread the most evenly.
    """
    _, group_of_row = np.unique(groups, return_inverse=True)
    has_none = [np.bincount(group_of_row, column) == 0 for column in y.reshape(len(y), -1).T]
    order = np.lexsort((rng.random(group_of_row.max() + 1), *reversed(has_none)))
    return (order.argsort() % folds)[group_of_row]


def shortage(y: np.ndarray, groups: np.ndarray, folds: int) -> str | None:
    """Why these rows cannot be cross-validated, if they cannot: each fold needs two groups of each class."""
    tagged = np.unique(groups[y])
    counts = {"tagged": len(tagged), "untagged": len(np.setdiff1d(groups, tagged))}
    short = [f"{count} distinct {kind} articles" for kind, count in counts.items() if count < 2 * folds]
    return f"only {' and '.join(short)}, where {2 * folds} are needed" if short else None
