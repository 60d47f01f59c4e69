"""Fit the grid of gamma and C on a few training sets, and choose gamma on validation articles."""

import numpy as np

from credflow.papers.flaws.experiment.design import KERNEL_STRATEGIES, OWN_GAMMA_SET
from credflow.papers.flaws.experiment.outcomes import Cells, Grid
from credflow.papers.flaws.experiment.resampling import RESAMPLES
from credflow.papers.flaws.experiment.splits import Fold, HeldOut, Splits
from credflow.papers.flaws.experiment.training_set import TrainingSet


def _cells(flags: np.ndarray, held_out: HeldOut, normals: np.ndarray) -> Cells:
    """Summarise flags that have the axes set, gamma, C, strategy and article."""
    tagged, untagged = flags[..., held_out.is_tagged], flags[..., ~held_out.is_tagged]
    rates, sets = np.array([tagged[:, :, -1].mean(axis=-1), untagged[:, :, -1].mean(axis=-1)]), len(flags)
    # The sets average out the noise of the negatives. The positives, which they share, add that of one more set.
    deviations = np.sqrt((1 + 1 / sets) / max(sets - 1, 1)) * (rates - rates.mean(axis=1, keepdims=True))
    noise = np.einsum("rtgs,tsd->rgsd", deviations, normals).astype(np.float32)
    return Cells(tagged.mean(axis=0), untagged.mean(axis=(0, -1)), noise)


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
    trainings = (TrainingSet(splits, fold, name, rows) for name in sets)
    flags = [np.stack([one.rbf(each, gammas, costs) > 0 for each in strategies], axis=2) for one in trainings]
    validation, test = np.split(np.array(flags), [len(fold.validation.rows)], axis=-1)
    normals = np.random.default_rng(fold.entropy).standard_normal((len(sets), len(strategies), RESAMPLES + 1))
    normals[..., 0] = 0
    cells = _cells(validation, fold.validation, normals), _cells(test, fold.test, normals)
    return Grid(strategies, gammas, costs, *cells)


def tune(
    splits: Splits, flaw: str, strategies: list[int], sets: list[str], gammas: list[float], costs: list[float]
) -> list[list[Grid]]:
    """Return for each fold the grid that `strategies` share, and then a grid for each other strategy."""
    searches = [(strategies, sets, gammas, costs)]
    others = [strategy for strategy in KERNEL_STRATEGIES["rbf"] if strategy not in strategies]
    searches += [([strategy], [OWN_GAMMA_SET], gammas, costs[-1:]) for strategy in others]
    return [[fit_grid(splits, fold, *search) for search in searches] for fold in splits.folds[flaw]]
