"""Repeat the experiment with a half, a quarter and so on of each flaw's training positives."""

from collections.abc import Iterator, Sequence

import numpy as np

from credflow.papers.flaws.experiment.design import BALANCED_STRATEGIES
from credflow.papers.flaws.experiment.fits import choose_gamma
from credflow.papers.flaws.experiment.splits import Fold, Splits
from credflow.papers.flaws.experiment.training_set import TrainingSet
from credflow.papers.flaws.experiment.tuning import fit_grid

FEWEST_POSITIVES = 8
# Two disjoint samples of the positives are each trained against one of these. Their mean size is that of the 40 sets.
CURVE_SETS = ("U1.1", "U5.2")


def smaller_folds(folds: Sequence[Fold]) -> Iterator[tuple[Fold, str]]:
    """Yield the samples of every smaller size, each with the name of its training set."""
    size = len(folds[0].positives)
    while (size := size // 2) >= FEWEST_POSITIVES:
        yield from ((fold.shrunk(size, part), name) for fold in folds for part, name in enumerate(CURVE_SETS))


def fit_smaller(
    splits: Splits, flaw: str, kernel: str, gammas: list[float], cost: float, gamma_by: str
) -> Iterator[tuple[str, str, int, float, float]]:
    """Yield for each sample its flaw, kernel and size, and the recall and share flagged of strategies 2 to 4."""
    for fold, name in smaller_folds(splits.folds[flaw]):
        training, tagged = TrainingSet(splits, fold, name, fold.test.rows), fold.test.is_tagged
        if kernel == "rbf":
            grid = fit_grid(splits, fold, list(BALANCED_STRATEGIES), [name], gammas, [cost])
            equal_weights = np.full((len(fold.validation.tagged), 1), 1 / len(fold.validation.tagged))
            gamma, _ = choose_gamma(grid, flaw, gamma_by, equal_weights)
            flags = np.array([training.rbf(one, [gamma], [cost])[0, 0] for one in BALANCED_STRATEGIES]) > 0
        else:
            flags = np.array([training.linear(one) for one in BALANCED_STRATEGIES]) > 0
        yield flaw, kernel, len(fold.positives), flags[:, tagged].mean(), flags[:, ~tagged].mean()
