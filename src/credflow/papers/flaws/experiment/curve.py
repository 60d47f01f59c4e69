"""Repeat the experiment with a half, a quarter and so on of each flaw's training positives."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np
import pandas as pd

from credflow.papers.flaws.experiment.design import BALANCED_STRATEGIES
from credflow.papers.flaws.experiment.fits import choose_gamma
from credflow.papers.flaws.experiment.splits import Fold, Splits
from credflow.papers.flaws.experiment.training_set import TrainingSet
from credflow.papers.flaws.experiment.tuning import fit_grid

FEWEST_POSITIVES = 8
# Two disjoint samples of the positives are each trained against one of these. Their mean size is that of the 40 sets.
CURVE_SETS = ("U1.1", "U5.2")


def smaller_folds(fold: Fold) -> Iterator[tuple[Fold, str]]:
    """Yield the samples of every smaller size, each with the name of its training set."""
    size = len(fold.positives)
    while (size := size // 2) >= FEWEST_POSITIVES:
        yield from ((fold.shrunk(size, part), name) for part, name in enumerate(CURVE_SETS))


def fit_smaller(
    splits: Splits,
    flaws: list[str],
    kernels: list[str],
    gammas: Sequence[float],
    costs: list[float],
    gamma_by: str,
) -> pd.DataFrame:
    """Return the mean recall and share flagged of strategies 2 to 4, for each flaw, kernel and smaller size."""
    rows = []
    samples = [
        one for flaw in splits.studied(flaws) for fold in splits.folds[flaw] for one in smaller_folds(fold)
    ]
    for (fold, name), kernel in product(samples, kernels):
        training, tagged = TrainingSet(splits, fold, name, fold.test.rows, Counter()), fold.test.is_tagged
        if kernel == "rbf":
            grid = fit_grid(splits, fold, BALANCED_STRATEGIES, [name], gammas, costs[-1:])
            equal_weights = np.full((len(fold.validation.tagged), 1), 1 / len(fold.validation.tagged))
            gamma, _ = choose_gamma(grid, fold.flaw, gamma_by, equal_weights)
            decisions = [
                training.rbf(strategy, [gamma], costs[-1:])[0, 0] for strategy in BALANCED_STRATEGIES
            ]
        else:
            decisions = [training.linear(strategy) for strategy in BALANCED_STRATEGIES]
        flags = np.array(decisions) > 0
        rows.append(
            [fold.flaw, kernel, len(fold.positives), flags[:, tagged].mean(), flags[:, ~tagged].mean()]
        )
    table = pd.DataFrame(rows, columns=["flaw", "kernel", "positives", "recall", "flagged"])
    return table.groupby(["flaw", "kernel", "positives"], as_index=False).mean()
