"""The fits equal scikit-learn's, and only validation articles choose gamma."""

import dataclasses

import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVC

from credflow.articles.schema import COUNT_FEATURES, FEATURES
from credflow.papers.flaws.experiment import training_set
from credflow.papers.flaws.experiment.curve import fit_smaller
from credflow.papers.flaws.experiment.fits import choose_gamma, fit_linear, fit_rbf
from credflow.papers.flaws.experiment.resampling import Resampling
from credflow.papers.flaws.experiment.training_set import TrainingSet
from credflow.papers.flaws.experiment.tuning import fit_grid, tune

GAMMAS, COSTS = [2.0**-9, 2.0**-3, 2.0], [1.0, 2.0**15]


@pytest.fixture(scope="module")
def table(articles):
    return articles(3000, advert=300)


@pytest.fixture(scope="module")
def splits(table, split):
    return split(table, positives=30)


@pytest.mark.parametrize(
    ("scaling", "scaler"),
    [("log_minmax", MinMaxScaler), ("minmax", MinMaxScaler), ("log_standard", StandardScaler)],
)
def test_both_stages_match_scikit_learn(table, split, scaling, scaler):
    splits, features = split(table, positives=30, scaling=scaling), table[FEATURES].copy()
    if scaling != "minmax":
        counts = [name for name in FEATURES if name in COUNT_FEATURES]
        features[counts] = np.log1p(features[counts])
    (fold,) = splits.folds["advert"]
    P, U, test = (
        features.to_numpy()[rows] for rows in (fold.positives, fold.unlabelled("U10.1"), fold.test.rows)
    )
    P, U, test = map(scaler().fit(np.vstack([P, U])).transform, (P, U, test))
    joint = GaussianNB().fit(np.vstack([P, U]), [1] * len(P) + [0] * len(U)).predict_joint_log_proba(U)
    odds = joint[:, 1] - joint[:, 0]
    ranked = U[np.argsort(odds)[: np.sum(odds < 0)]]

    ours = TrainingSet(splits, fold, "U10.1", fold.test.rows)
    for strategy, negatives in {1: ranked, 3: ranked[:30], 4: ranked[-30:]}.items():
        rows = np.vstack([P, negatives]), [1] * 30 + [0] * len(negatives)
        rbf = SVC(gamma=2.0**-7, C=2.0**15, tol=1e-6).fit(*rows).decision_function(test)
        linear = SVC(kernel="linear", tol=1e-6).fit(*rows).decision_function(test)
        assert ours.rbf(strategy, [2.0**-7], [2.0**15])[0, 0] == pytest.approx(rbf, abs=0.02)
        assert ours.linear(strategy) == pytest.approx(linear, abs=0.02)


def test_no_test_article_has_a_say_in_gamma(splits):
    (fold,) = splits.folds["advert"]
    features = splits.features.copy()
    features[fold.test.rows] = features[fold.test.rows[::-1]]
    usual, swapped = (
        fit_grid(one, fold, [2, 4], ["U1.1", "U5.2"], GAMMAS, COSTS)
        for one in (splits, dataclasses.replace(splits, features=features))
    )
    weights = Resampling(splits).validation_weights(fold)
    for criterion in ("recall", "f1"):
        np.testing.assert_equal(usual.merits(criterion, weights), swapped.merits(criterion, weights))
    assert not np.array_equal(usual.test.tagged, swapped.test.tagged)


def test_gamma_is_chosen_at_the_highest_cost_as_the_setting_says(splits, monkeypatch):
    (fold,) = splits.folds["advert"]
    # These are recall and the share flagged, by gamma and C. The best cell of all is at the lower C.
    rates = np.array([[(1, 0), (0.8, 0.1)], [(0, 0), (1, 1)], [(0, 0), (1, 0.9)]])
    tagged = np.r_[fold.validation.is_tagged, fold.test.is_tagged]
    chances = np.random.default_rng(0).random(len(tagged))
    monkeypatch.setattr(
        TrainingSet, "rbf", lambda *_: np.where(tagged, rates[..., :1], rates[..., 1:]) - chances
    )
    grid, weights = (
        fit_grid(splits, fold, [2], ["U1.1"], GAMMAS, COSTS),
        Resampling(splits).validation_weights(fold),
    )
    chosen = [choose_gamma(grid, "advert", by, weights)[0] for by in ("recall", "f1", "slides")]
    assert chosen == [2.0, 2.0**-9, 2.0**-7]


@pytest.mark.parametrize("gamma_by", ["recall", "f1", "slides"])
def test_each_strategy_is_tested_on_each_set_with_its_own_grids_gamma(splits, gamma_by):
    (fold,), grids = splits.folds["advert"], tune(splits, "advert", [2, 4], ["U5.2"], GAMMAS, COSTS)
    assert [grid.strategies for grid in grids[0]] == [[2, 4], [1], [3]]
    fits, training = (
        fit_rbf(splits, "advert", grids, gamma_by),
        TrainingSet(splits, fold, "U7.2", fold.test.rows),
    )
    for grid in grids[0]:
        gamma, changes = choose_gamma(grid, "advert", gamma_by, Resampling(splits).validation_weights(fold))
        for place, strategy in enumerate(grid.strategies):
            flags = training.rbf(strategy, [gamma], COSTS[-1:])[0, 0] > 0
            assert fits.tagged.by_set[strategy - 1, 6, 2] == flags[fold.test.is_tagged].mean()
            assert fits.untagged.by_set[strategy - 1, 6, 2] == flags[~fold.test.is_tagged].mean()
            np.testing.assert_equal(fits.tagged.retuned[strategy - 1], changes[0, place])
    assert not fits.tagged.retuned[:, 0].any()
    assert gamma_by != "slides" or not fits.tagged.retuned.any()


def test_the_spread_between_tuning_sets_widens_the_intervals(splits, monkeypatch):
    (fold,), signs = splits.folds["advert"], iter([1, -1])
    articles = len(fold.validation.rows) + len(fold.test.rows)
    monkeypatch.setattr(TrainingSet, "rbf", lambda *_: np.full((1, 1, articles), next(signs)))
    grid = fit_grid(splits, fold, [2], ["U1.1", "U5.2"], [1.0], [1.0])
    # The two sets give rates of 0 and 1, whose variance is 1/2. Their mean has half of that, and the positives all.
    assert grid.test.noise[0].std() == pytest.approx(np.sqrt(0.75), rel=0.1)
    _, changes = choose_gamma(grid, "advert", "recall", Resampling(splits).validation_weights(fold))
    assert (changes.min(), changes.max()) == (-0.5, 0.5) and not changes[..., 0].any()


def test_without_reliable_negatives_every_article_is_flagged(splits, monkeypatch):
    monkeypatch.setattr(training_set, "naive_bayes_log_odds", lambda P, U: np.ones(len(U)))
    fits = fit_linear(splits, "advert")
    assert fits.without_negatives == 40 and fits.tagged.by_set.all() and fits.untagged.by_set.all()


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_the_learning_curve_separates_separable_articles(table, split, kernel):
    table = table.assign(**dict.fromkeys(FEATURES, 0.0) | {"flesch": table["advert"] * 1.0})
    points = list(fit_smaller(split(table, positives=20), "advert", kernel, GAMMAS, 2.0**15, "recall"))
    assert points == [("advert", kernel, 10, 1, 0)] * 2
