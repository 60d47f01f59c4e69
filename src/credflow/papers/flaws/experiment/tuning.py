"""Fit the grid of gamma and C on a few training sets, and choose gamma on validation articles."""

import numpy as np

from credflow.papers.flaws.experiment.design import KERNEL_STRATEGIES, OWN_GAMMA_SET
from credflow.papers.flaws.experiment.outcomes import Cells, Grid
from credflow.papers.flaws.experiment.splits import Fold, HeldOut, Splits
from credflow.papers.flaws.experiment.training_set import TrainingSet


def _cells(shares: np.ndarray, held_out: HeldOut) -> Cells:
    return Cells(shares[..., held_out.is_tagged], shares[..., ~held_out.is_tagged].mean(axis=-1))


def fit_grid(
    splits: Splits,
    fold: Fold,
    strategies: list[int],
    sets: list[str],
    gammas: list[float],
    costs: list[float],
) -> Grid:
    """Folds are tuned separately, because one fold's validation articles are another's test articles."""
    rows = np.concatenate([fold.validation.rows, fold.test.rows])
    flags = np.zeros((len(gammas), len(costs), len(strategies), len(rows)))
    for name in sets:
        training = TrainingSet(splits, fold, name, rows)
        flags += np.stack([training.rbf(strategy, gammas, costs) > 0 for strategy in strategies], axis=2)
    validation, test = np.split(flags / len(sets), [len(fold.validation.rows)], axis=-1)
    cells = _cells(validation, fold.validation), _cells(test, fold.test)
    return Grid(strategies, gammas, costs, *cells)


def tune(
    splits: Splits, flaw: str, strategies: list[int], sets: list[str], gammas: list[float], costs: list[float]
) -> list[list[Grid]]:
    """Return for each fold the grid that `strategies` share, and then a grid for each other strategy."""
    searches = [(strategies, sets, gammas, costs)]
    others = [strategy for strategy in KERNEL_STRATEGIES["rbf"] if strategy not in strategies]
    searches += [([strategy], [OWN_GAMMA_SET], gammas, costs[-1:]) for strategy in others]
    return [[fit_grid(splits, fold, *search) for search in searches] for fold in splits.folds[flaw]]
