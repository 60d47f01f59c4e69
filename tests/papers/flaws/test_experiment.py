"""The fits: what they equal, what chooses them, and that none is made twice."""

import dataclasses
from collections import Counter
from itertools import product

import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC

from credflow.flaws.svm import IterationCapWarning
from credflow.papers.flaws.experiment import training_set as training
from credflow.papers.flaws.experiment.design import TRAINING_SETS, model
from credflow.papers.flaws.experiment.fits import fit_linear, fit_rbf
from credflow.papers.flaws.experiment.outcomes import CAPPED, NO_NEGATIVES
from credflow.papers.flaws.experiment.training_set import TrainingSet
from credflow.papers.flaws.experiment.tuning import Search, Tuning

GAMMAS, COSTS = [2.0**-7, 2.0**-3, 2.0], [1.0, 2.0**15]


@pytest.fixture(scope="module")
def splits(articles, split):
    return split(articles(3000, advert=300), positives=30)


def test_both_stages_match_scikit_learn(splits):
    (fold,) = splits.folds["advert"]
    P, U = splits.features[fold.positives], splits.features[fold.unlabelled("U10.1")]
    scaler = MinMaxScaler().fit(np.vstack([P, U]))
    P, U, test = map(scaler.transform, (P, U, splits.features[fold.test.rows]))
    joint = GaussianNB().fit(np.vstack([P, U]), [1] * len(P) + [0] * len(U)).predict_joint_log_proba(U)
    odds = joint[:, 1] - joint[:, 0]
    ranked = U[np.argsort(odds)[: np.sum(odds < 0)]]
    negatives = {1: ranked, 3: ranked[:30], 4: ranked[-30:]}

    fits = fit_rbf(splits, "advert", GAMMAS, COSTS, ["U1.1"], [2, 3, 4])
    tested = fits.tested | fit_linear(splits, ["advert"])[0].tested
    compared = [one for one in tested if one.strategy in negatives and "U10.1" in tested[one].sets]
    assert len(compared) == 7
    for one in compared:
        settings = {"gamma": fits.gammas[one][0], "C": 2.0**15} if one.kernel == "rbf" else {}
        others = negatives[one.strategy]
        svc = SVC(kernel=one.kernel, tol=1e-6, **settings).fit(
            np.vstack([P, others]), [1] * 30 + [0] * len(others)
        )
        theirs = svc.decision_function(test)
        ours = np.c_[tested[one].tagged.flags, tested[one].untagged.flags][tested[one].sets.index("U10.1")]
        assert (ours == (theirs > 0))[abs(theirs) > 0.01].all()


def test_no_test_article_has_a_say_in_gamma(splits):
    (fold,) = splits.folds["advert"]
    features = splits.features.copy()
    features[fold.test.rows] = features[fold.test.rows[::-1]]
    search = Search([2, 4], ["U1.1", "U5.2"], GAMMAS, COSTS)
    usual, swapped = (Tuning(values, fold, search, Counter()) for values in (splits.features, features))
    np.testing.assert_equal(swapped.choices, usual.choices)
    np.testing.assert_equal(*(dataclasses.asdict(one.grid.validation) for one in (usual, swapped)))
    assert not np.array_equal(usual.grid.test.tagged, swapped.grid.test.tagged)


def test_gamma_is_chosen_at_the_highest_cost_by_recall_and_by_f1(splits, monkeypatch):
    (fold,) = splits.folds["advert"]
    # Recall and share flagged, by gamma and C. The best cell of all is at the lower C.
    rates = np.array([[(1, 0), (0.8, 0.1)], [(0, 0), (1, 1)], [(0, 0), (1, 0.9)]])
    tagged = np.r_[fold.validation.is_tagged, fold.test.is_tagged]
    chances = np.random.default_rng(0).random(len(tagged))
    monkeypatch.setattr(
        TrainingSet, "rbf", lambda *_: np.where(tagged, rates[..., :1], rates[..., 1:]) - chances
    )
    choices = Tuning(splits.features, fold, Search([2], ["U1.1"], GAMMAS, COSTS), Counter()).choices
    assert (choices["recall"][0], choices["f1"][0]) == (2, 0)


@pytest.mark.parametrize("full_grid", [False, True])
def test_no_model_is_fitted_twice(splits, monkeypatch, full_grid):
    fitted = Counter()

    def svm_grid(X, y, held_out, gammas, costs):
        fitted.update(product([X.tobytes()], gammas, costs))
        return np.random.default_rng(len(fitted)).normal(size=(len(gammas), len(costs), len(held_out)))

    monkeypatch.setattr(training, "svm_grid", svm_grid)
    tuned = (list(TRAINING_SETS), [1, 2, 3, 4]) if full_grid else (["U1.1"], [2, 3])
    fits = fit_rbf(splits, "advert", GAMMAS, COSTS, *tuned)
    assert set(fitted.values()) == {1}
    assert (len(fitted) == 40 * 4 * len(GAMMAS) * len(COSTS)) == full_grid
    assert all(len(fits.tested[model("rbf", strategy)].sets) == 40 for strategy in (1, 2, 3, 4))


def test_a_flaw_has_the_same_models_whichever_others_are_run(articles, split):
    splits = split(articles(3000, advert=300, orphan=300), positives=10)
    (alone,), (_, second) = (fit_linear(splits, flaws) for flaws in (["orphan"], ["advert", "orphan"]))
    np.testing.assert_equal(*(dataclasses.asdict(one.tested[model("linear", 2)]) for one in (alone, second)))


def test_failed_stages_are_counted(splits, monkeypatch):
    (fold,), incidents = splits.folds["advert"], Counter()
    arguments = (splits.features, fold, "U1.0", fold.test.rows, incidents)
    monkeypatch.setattr("credflow.flaws.svm.TOLERANCE", -np.inf)  # no fit counts as converged
    with pytest.warns(IterationCapWarning) as warned:
        TrainingSet(*arguments).rbf(2, GAMMAS, COSTS)
    assert incidents == {CAPPED: len(warned)}
    monkeypatch.setattr(training, "naive_bayes_log_odds", lambda P, U: np.ones(len(U)))
    assert (TrainingSet(*arguments).rbf(2, GAMMAS, COSTS) > 0).all()
    assert incidents[NO_NEGATIVES] == 6
