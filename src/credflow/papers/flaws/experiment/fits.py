"""One flaw's models on every training set, and their outcomes on its test articles."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial

import numpy as np

from credflow.flaws.metrics import placements
from credflow.flaws.protocol import STRATEGIES
from credflow.papers.flaws.experiment.design import (
    CRITERIA,
    ONE_OF_EACH_SIZE,
    OWN_GAMMA_SET,
    TRAINING_SETS,
    Model,
    balanced_models,
    model,
)
from credflow.papers.flaws.experiment.outcomes import ClassOutcome, Fits, Tested
from credflow.papers.flaws.experiment.resampling import RESAMPLES
from credflow.papers.flaws.experiment.splits import Fold, Splits
from credflow.papers.flaws.experiment.training_set import TrainingSet
from credflow.papers.flaws.experiment.tuning import Search, Tuning


def _tested(
    folds: Sequence[Fold], sets: Sequence[str], decisions: Sequence[np.ndarray], retuned: np.ndarray
) -> Tested:
    """`decisions` has an array for each fold, with a row per set."""
    # Ranked within a fold: different folds' decision values share no scale.
    ranked = [
        np.mean([placements(fold.test.is_tagged, row) for row in rows], axis=0)
        for fold, rows in zip(folds, decisions, strict=True)
    ]
    flags, shares = np.concatenate(decisions, axis=1) > 0, np.concatenate(ranked)
    tagged = np.concatenate([fold.test.is_tagged for fold in folds])
    recall, flagged, auc = retuned
    return Tested(
        tuple(sets),
        ClassOutcome(flags[:, tagged], shares[tagged], recall),
        ClassOutcome(flags[:, ~tagged], shares[~tagged], flagged),
        auc,
    )


def _decisions_on_set(
    training: Callable[[], TrainingSet], name: str, tuning: Tuning, models: Sequence[Model]
) -> dict[Model, np.ndarray]:
    """Of one strategy's models. A gamma is fitted once, and not at all if the grid has it."""
    strategy, search = models[0].strategy, tuning.search
    places = {one: int(tuning.choices[one.tuned_by][0]) for one in models}
    if (name, strategy) in tuning.decisions:
        return {one: tuning.decisions[name, strategy][place] for one, place in places.items()}
    distinct = sorted(set(places.values()))
    values = training().rbf(strategy, [search.gammas[place] for place in distinct], search.costs[-1:])
    return {one: values[distinct.index(place), 0] for one, place in places.items()}


def run_rbf(
    features: np.ndarray,
    folds: Sequence[Fold],
    searches: Sequence[Search],
    sets: Mapping[Model, Sequence[str]],
) -> Fits:
    """Tune each fold, then test each model on its `sets`. The first search gives the grid that is kept."""
    fits = Fits(folds[0].flaw, gammas={one: [] for one in sets})
    decisions: dict[Model, list[np.ndarray]] = defaultdict(list)
    retuned = {one: np.zeros((3, RESAMPLES + 1)) for one in sets}
    for fold in folds:
        tunings = [Tuning(features, fold, search, fits.incidents) for search in searches]
        fits.grids.append(tunings[0].grid)
        tuning_of = {strategy: tuning for tuning in tunings for strategy in tuning.search.strategies}
        by_set: dict[str, dict[Model, np.ndarray]] = defaultdict(dict)
        for name in TRAINING_SETS:
            training = cache(partial(TrainingSet, features, fold, name, fold.test.rows, fits.incidents))
            for strategy, tuning in tuning_of.items():
                if models := [one for one in sets if one.strategy == strategy and name in sets[one]]:
                    by_set[name] |= _decisions_on_set(training, name, tuning, models)
        for one, names in sets.items():
            tuning = tuning_of[one.strategy]
            decisions[one].append(np.array([by_set[name][one] for name in names]))
            retuned[one] += tuning.retuned(one.strategy, one.tuned_by) / len(folds)
            fits.gammas[one].append(tuning.search.gammas[tuning.choices[one.tuned_by][0]])
    fits.tested = {one: _tested(folds, names, decisions[one], retuned[one]) for one, names in sets.items()}
    return fits


def run_linear(features: np.ndarray, folds: Sequence[Fold], sets: Sequence[str]) -> Fits:
    fits, models = Fits(folds[0].flaw), balanced_models("linear")
    decisions = []
    for fold in folds:
        trainings = (TrainingSet(features, fold, name, fold.test.rows, fits.incidents) for name in sets)
        decisions.append(
            np.array([[training.linear(one.strategy) for one in models] for training in trainings])
        )
    for place, one in enumerate(models):
        untuned = np.zeros((3, RESAMPLES + 1))
        fits.tested[one] = _tested(folds, sets, [values[:, place] for values in decisions], untuned)
    return fits


def fit_rbf(
    splits: Splits,
    flaw: str,
    gammas: Sequence[float],
    costs: Sequence[float],
    tuned_sets: Sequence[str],
    tuned_strategies: Sequence[int],
) -> Fits:
    """A strategy that had no say in the flaw's gamma gets its own, so that each has its best shot."""
    if flaw in splits.skipped:
        return Fits(flaw)
    searches = [Search(tuned_strategies, tuned_sets, gammas, costs)] + [
        Search([strategy], [OWN_GAMMA_SET], gammas, costs[-1:])
        for strategy in STRATEGIES
        if strategy not in tuned_strategies
    ]
    sets = {model("rbf", strategy, by): tuple(TRAINING_SETS) for strategy in STRATEGIES for by in CRITERIA}
    if 1 not in tuned_strategies or len(tuned_sets) < len(TRAINING_SETS):
        sets[model("rbf", 1, "f1")] = ONE_OF_EACH_SIZE
    return run_rbf(splits.features, splits.folds[flaw], searches, sets)


def fit_linear(splits: Splits, linear_flaws: Sequence[str]) -> list[Fits]:
    studied = [flaw for flaw in linear_flaws if flaw in splits.folds]
    return [run_linear(splits.features, splits.folds[flaw], list(TRAINING_SETS)) for flaw in studied]
