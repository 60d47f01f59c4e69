import numpy as np
import pytest
from sklearn import config_context
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV
from sklearn.utils.estimator_checks import check_estimator

from credflow import InputError, PUClassifier
from credflow.flaws.classifier import METHODS
from credflow.flaws.pu.forest import ALL_POSITIVE, LEAF, Forest, as_bytes
from credflow.flaws.pu.ranks import Ranks
from credflow.kernels import trees


def hidden_positives(seed, rule, rows=1500):
    """Rows, their true class, and labels that show a third of the positives."""
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((rows, 6))
    truth = rule(X)
    return X, truth, (truth & (rng.random(rows) < 1 / 3)).astype(int)


def tilted(X):
    return X[:, 0] + X[:, 1] > 1.2


def crossed(X):
    return X[:, 0] * X[:, 1] > 0.5


def held_out_auc(model, rule):
    (X, _, y), (X_test, truth, _) = hidden_positives(0, rule), hidden_positives(1, rule)
    return roc_auc_score(truth, model.fit(X, y).decision_function(X_test))


@pytest.mark.filterwarnings("ignore:.*taken as the positive label")
@pytest.mark.parametrize("method", METHODS)
def test_estimator_checks(method):
    check_estimator(PUClassifier(method, n_estimators=30), on_skip=None)


@pytest.mark.parametrize("labels", [("positive", "unlabelled"), ("yes", "no"), (1, 2), (2, 1), (0, -1)])
def test_any_labels_give_the_same_model_with_sorted_classes(labels):
    X, _, y = hidden_positives(0, tilted, rows=400)
    named, plain = np.where(y, *labels), PUClassifier(random_state=0).fit(X, y)
    with pytest.raises(InputError, match="pos_label must be one of"):
        PUClassifier(pos_label="other").fit(X, named)
    with pytest.warns(UserWarning, match=f"{labels[0]!r} is taken as the positive label"):
        by_rarity = PUClassifier(random_state=0).fit(X, named)
    for model in (PUClassifier(pos_label=labels[0], random_state=0).fit(X, named), by_rarity):
        assert model.classes_.tolist() == sorted(labels)
        positive = model.predict_proba(X)[:, sorted(labels).index(labels[0])]
        np.testing.assert_array_equal(positive, plain.predict_proba(X)[:, 1])
        np.testing.assert_array_equal(model.predict(X) == labels[0], plain.predict(X) == 1)
        assert roc_auc_score(named, model.decision_function(X)) > 0.9


def test_a_grid_search_finds_the_better_model_where_the_positive_label_sorts_first():
    X, truth, _ = hidden_positives(0, crossed, rows=400)
    model = PUClassifier("two_stage", pos_label="positive", random_state=0)
    search = GridSearchCV(model, {"gamma": [2**-15, 0.5]}, scoring="roc_auc", cv=2)
    search.fit(X, np.where(truth, "positive", "unlabelled"))
    assert search.best_params_ == {"gamma": 0.5} and search.best_score_ > 0.85


@pytest.mark.parametrize("method", METHODS)
def test_a_global_choice_of_data_frames_changes_no_score(method):
    X, _, y = hidden_positives(0, tilted, rows=200)
    plain = PUClassifier(method, random_state=0).fit(X, y).decision_function(X)
    with config_context(transform_output="pandas"):
        np.testing.assert_allclose(PUClassifier(method, random_state=0).fit(X, y).decision_function(X), plain)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("labels", [(True, False), (1, -1), (1.0, 0.0)])
def test_the_usual_labels_need_none(labels):
    X, truth, y = hidden_positives(0, tilted, rows=400)
    assert roc_auc_score(truth, PUClassifier().fit(X, np.where(y, *labels)).decision_function(X)) > 0.9


@pytest.mark.parametrize("method", METHODS)
def test_finds_positives_hidden_among_the_unlabelled(method):
    assert held_out_auc(PUClassifier(method, random_state=0), tilted) > 0.93


def test_the_default_and_a_tuned_gamma_learn_an_interaction():
    assert held_out_auc(PUClassifier(random_state=0), crossed) > 0.93
    tuned, flat = (
        held_out_auc(PUClassifier("two_stage", gamma=gamma, random_state=0), crossed)
        for gamma in (None, 2**-15)
    )
    assert tuned > 0.9 > 0.7 > flat


def test_the_default_needs_no_scaling():
    X, _, y = hidden_positives(0, tilted)
    plain, warped = (
        PUClassifier(random_state=0).fit(rows, y).decision_function(rows) for rows in (X, np.exp(5 * X))
    )
    assert np.corrcoef(plain, warped)[0, 1] > 0.98


def test_counts_take_logarithms():
    X, _, y = hidden_positives(0, tilted)
    X[:, 0] = np.exp(X[:, 0] + 3).round()
    logged = np.column_stack([np.log1p(X[:, 0]), X[:, 1:]])
    scores = [
        PUClassifier("two_stage_2014", counts=counts, random_state=0).fit(rows, y).decision_function(rows)
        for rows, counts in ((logged, []), (X, None), (X, [0]))
    ]
    np.testing.assert_allclose(scores[1:], [scores[0]] * 2, atol=1e-6)


def test_constant_features_tell_no_row_from_another():
    X, y = np.ones((50, 3)), np.arange(50) < 10
    np.testing.assert_allclose(PUClassifier().fit(X, y).predict_proba(X), 0.5, atol=0.01)
    assert np.ptp(PUClassifier("two_stage_2014").fit(X, y).decision_function(X)) == 0


@pytest.mark.parametrize(
    "settings",
    [
        {"method": "other"},
        {"n_estimators": 0},
        {"method": "two_stage", "gamma": "auto"},
        {"method": "two_stage", "strategy": 5},
        {"method": "two_stage", "counts": [9]},
        {"method": "two_stage_2014", "C": [1, 2]},
    ],
)
def test_a_bad_setting_is_named(settings):
    X, _, y = hidden_positives(0, tilted, rows=200)
    with pytest.raises(InputError, match=f"^{list(settings)[-1]} must"):
        PUClassifier(**settings).fit(X, y)


def test_a_tree_s_counts_are_those_of_the_rows_that_reach_each_node():
    rng = np.random.default_rng(0)
    for seed in range(40):
        X = rng.choice([0, 1, 128, 255], (rng.integers(1, 80), rng.integers(1, 40))).astype(np.uint8)
        y, bag = rng.integers(2, size=len(X)), rng.integers(len(X), size=rng.choice([100, 1500]))
        nodes = trees.grow_tree(as_bytes(X / 256), bag[y[bag] == 1], bag[y[bag] == 0], 3, seed)
        pending = [(0, bag)]
        for node, rows in pending:
            feature, cut, left, positives, size = nodes[node]
            assert (positives, size) == (y[rows].sum(), len(rows))
            if left:
                pending += [(left, rows[X[rows, feature] <= cut]), (left + 1, rows[X[rows, feature] > cut])]
            else:
                assert len(set(y[rows])) == 1 or (X[rows] == X[rows[0]]).all()


@pytest.mark.parametrize("rows", [1, 2, 40, 3000])
def test_ranks_interpolate_between_the_quantiles_middle_ranks(rows):
    rng = np.random.default_rng(rows)
    X, new = (np.column_stack([rng.lognormal(size=n), rng.poisson(1, n), np.zeros(n)]) for n in (rows, 600))
    ranks, new = Ranks.fit(X), np.vstack([X, new, -new])
    for quantiles, values, found in zip(ranks.quantiles.T, new.T, ranks.transform(new).T, strict=True):
        knots = np.unique(quantiles)
        middles = [((quantiles < knot).mean() + (quantiles <= knot).mean()) / 2 for knot in knots]
        assert found == pytest.approx(np.interp(values, knots, middles), abs=1e-12)


def test_a_forest_s_log_odds_and_parts_match_a_walk_down_each_tree():
    rng = np.random.default_rng(0)
    X = as_bytes(rng.choice([1, 2, 128, 255], (60, 4)) / 256)
    forest = Forest.grow(X, np.arange(15), np.arange(15, 60), rng, size=20)
    votes, credit = np.zeros(len(X)), np.zeros(X.shape)
    for root, size in zip(forest.roots.tolist(), forest.sizes.tolist(), strict=True):
        splits = [node for node in range(root, root + size) if forest.features[node] != LEAF]
        for row, values in enumerate(X):
            node = root
            while node in splits:
                feature = forest.features[node]
                child = root + 1 + 2 * splits.index(node) + int(values[feature] > forest.cuts[node])
                credit[row, feature] += int(forest.shares[child]) - int(forest.shares[node])
                node = child
            votes[row] += forest.shares[node] / ALL_POSITIVE
    log_odds, parts = forest.explain(X)
    np.testing.assert_allclose(log_odds, np.log(3 * (votes + 0.25) / (20.75 - votes)), atol=0.01)
    np.testing.assert_allclose(parts * credit.sum(axis=1)[:, None], credit * log_odds[:, None], atol=0.01)


def test_the_forest_votes_like_scikit_learn_s():
    (X, truth, _), (X_test, _, _) = hidden_positives(0, crossed, 400), hidden_positives(1, crossed, 400)
    X, X_test = ((128 + 30 * rows).clip(0, 255).astype(np.uint8) for rows in (X, X_test))
    votes = np.zeros(len(X_test))
    for seed in np.random.default_rng(0).integers(2**63, size=400).tolist():
        nodes = trees.grow_tree(as_bytes(X / 256), np.flatnonzero(truth), np.flatnonzero(~truth), 3, seed)
        at = np.zeros(len(X_test), int)
        while (left := nodes[at, trees.LEFT]).any():
            feature = np.where(left, nodes[at, trees.FEATURE], 0)
            goes_right = X_test[np.arange(len(at)), feature] > nodes[at, trees.CUT]
            at = np.where(left, left + goes_right, at)
        votes += nodes[at, trees.POSITIVES] / nodes[at, trees.ROWS]
    reference = (
        ExtraTreesClassifier(400, max_features=3, random_state=0).fit(X, truth).predict_proba(X_test)[:, 1]
    )
    assert np.abs(votes / 400 - reference).mean() < 0.025
