"""Fit one flaw's models on all 40 training sets, and score them on its test articles."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from credflow.flaws.metrics import placements
from credflow.papers.flaws import published
from credflow.papers.flaws.experiment.design import BLOCKS, EVERY_J, KERNEL_STRATEGIES, TRAINING_SETS
from credflow.papers.flaws.experiment.outcomes import Fits, Flags, Grid
from credflow.papers.flaws.experiment.resampling import RESAMPLES, Resampling
from credflow.papers.flaws.experiment.splits import Fold, Splits
from credflow.papers.flaws.experiment.training_set import TrainingSet


def score(folds: Sequence[Fold], kernel: str, decisions: Sequence[np.ndarray]) -> Fits:
    """Summarise decision values. Each fold has an array of them, with the axes strategy, set and test article."""
    tagged = np.concatenate([fold.test.is_tagged for fold in folds])
    flags = (np.concatenate(decisions, axis=-1) > 0).reshape(-1, BLOCKS, len(EVERY_J), len(tagged))
    on_tagged, on_untagged = (
        Flags(side.mean(axis=1), side.mean(axis=-1), np.zeros((len(side), RESAMPLES + 1)))
        for side in (flags[..., tagged], flags[..., ~tagged])
    )
    # Articles are ranked within a fold, because the decision values of different folds share no scale.
    ranked = [
        [np.mean([placements(fold.test.is_tagged, row) for row in rows], axis=0) for rows in of_fold]
        for fold, of_fold in zip(folds, decisions, strict=True)
    ]
    auc = np.concatenate(ranked, axis=1)[:, tagged].mean(axis=1)
    return Fits(folds[0].flaw, kernel, on_tagged, on_untagged, auc)


def _fit(splits: Splits, flaw: str, kernel: str, svm: Callable[[TrainingSet, Fold, int], np.ndarray]) -> Fits:
    """`svm(training set, fold, strategy)` returns one model's decision values on the fold's test articles."""
    folds, strategies = splits.folds[flaw], KERNEL_STRATEGIES[kernel]
    decisions: list[list[list[np.ndarray]]] = [[] for _ in folds]
    failed = 0
    for fold, name in product(folds, TRAINING_SETS):
        training = TrainingSet(splits, fold, name, fold.test.rows)
        decisions[fold.number].append([svm(training, fold, strategy) for strategy in strategies])
        failed += not training.has_negatives
    by_strategy = [np.swapaxes(one, 0, 1) for one in decisions]
    return replace(score(folds, kernel, by_strategy), without_negatives=failed)


def fit_linear(splits: Splits, flaw: str) -> Fits:
    return _fit(splits, flaw, "linear", lambda training, fold, strategy: training.linear(strategy))


def choose_gamma(grid: Grid, flaw: str, gamma_by: str, weights: np.ndarray) -> tuple[float, np.ndarray]:
    """Return the gamma to use, and how the test results change when each bootstrap draw chooses it again.

    The changes have the axes recall or share flagged, strategy and draw. A tie goes to the smaller gamma.
    """
    if gamma_by == "slides":
        return 2.0 ** published.LOG2_GAMMA[flaw], np.zeros((2, len(grid.strategies), weights.shape[1]))
    chosen = grid.merits(gamma_by, weights).argmax(axis=0)
    tested = np.array([grid.test.tagged[:, -1].mean(axis=-1), grid.test.untagged[:, -1]])[..., None]
    tested = (tested + grid.test.noise).clip(0, 1).swapaxes(1, 2)[:, :, chosen, np.arange(len(chosen))]
    return grid.gammas[chosen[0]], tested - tested[..., :1]


def fit_rbf(splits: Splits, flaw: str, grids: list[list[Grid]], gamma_by: str) -> Fits:
    """Fit each strategy at the highest C, with the gamma that `gamma_by` chooses from the flaw's `grids`."""
    resampling, strategies = Resampling(splits), KERNEL_STRATEGIES["rbf"]
    gammas: dict[tuple[int, int], float] = {}
    retuned = np.zeros((2, len(strategies), RESAMPLES + 1))
    for fold, of_fold in zip(splits.folds[flaw], grids, strict=True):
        for grid in of_fold:
            gamma, changes = choose_gamma(grid, flaw, gamma_by, resampling.validation_weights(fold))
            gammas |= {(fold.number, strategy): gamma for strategy in grid.strategies}
            retuned[:, list(map(strategies.index, grid.strategies))] += changes / len(grids)

    def svm(training: TrainingSet, fold: Fold, strategy: int) -> np.ndarray:
        return training.rbf(strategy, [gammas[fold.number, strategy]], grids[0][0].costs[-1:])[0, 0]

    fits = _fit(splits, flaw, "rbf", svm)
    tagged, untagged = replace(fits.tagged, retuned=retuned[0]), replace(fits.untagged, retuned=retuned[1])
    return replace(fits, tagged=tagged, untagged=untagged, gamma_by=gamma_by, grids=[of[0] for of in grids])
