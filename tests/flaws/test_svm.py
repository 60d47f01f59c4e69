"""The SVM against scikit-learn's, and against the optimality conditions computed from scratch."""

import pickle

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.svm import SVC

from credflow import InputError, svm_grid
from credflow.flaws.svm import IterationCapWarning, blocks, dense, fit_svm, linear_decisions
from credflow.flaws.svm.gram import augmented
from credflow.flaws.svm.linear import solve_linear
from credflow.flaws.svm.path import PathSolver

pytestmark = pytest.mark.filterwarnings("error")


def overlapping(positives, negatives, features=10, seed=0):
    rng = np.random.default_rng(seed)
    y = rng.permutation([1.0] * positives + [-1.0] * negatives)
    return rng.random((len(y), features)) + 0.08 * y[:, None], y, rng.random((50, features))


def assert_optimal(X, y, gamma, *costs):
    centred = X - X.mean(axis=0)
    points = augmented(centred)
    if gamma is None:
        kernel, duals = centred @ centred.T, (solve_linear(points, y, cost) for cost in costs)
    else:
        kernel = np.exp(-gamma * cdist(X, X, "sqeuclidean"))
        duals = PathSolver(points, y).solutions(gamma, costs)
    for cost, dual in zip(costs, duals, strict=True):
        residual, alpha = y - kernel @ dual.coef, y * dual.coef
        assert np.all((alpha >= 0) & (alpha <= cost))
        assert abs(dual.coef.sum()) < 1e-8 * cost
        # A coefficient within rounding of a bound is there.
        above, below = np.array([alpha, cost - alpha]) > 1e-11 * alpha.max()
        can_rise, can_fall = np.where(y > 0, below, above), np.where(y > 0, above, below)
        assert residual[can_rise].max() - residual[can_fall].min() < 1.001e-3


@pytest.mark.parametrize("sizes", [(150, 150), (60, 240)])
def test_grid_matches_scikit_learn(sizes):
    X, y, X_test = overlapping(*sizes)
    gammas, costs = [2.0, 2.0**-7, 2.0**-5, 0.5, 0.3, 2.0], [32.0, 2.0**-5, 1.0, 512.0]
    expected = [
        [SVC(gamma=gamma, C=cost, tol=1e-7).fit(X, y).decision_function(X_test) for cost in costs]
        for gamma in gammas
    ]
    np.testing.assert_allclose(svm_grid(X, y, X_test, gammas, costs), expected, atol=5e-3)


@pytest.mark.parametrize("block_rows", [150, 5000])
def test_a_cell_does_not_depend_on_the_other_gammas(monkeypatch, block_rows):
    monkeypatch.setattr(blocks, "MAX_BLOCK_ROWS", block_rows)
    X, y, X_test = overlapping(40, 160)
    gammas, costs = np.exp2(np.arange(-55, 4, 2)), [1.0, 512.0]
    alone = [svm_grid(X, y, X_test, [gamma], costs)[0] for gamma in gammas]
    np.testing.assert_array_equal(svm_grid(X, y, X_test, gammas, costs), alone)


@pytest.mark.parametrize("sizes", [(50, 50), (400, 900)])
@pytest.mark.parametrize("cost", [0.01, 1.0, 32.0])
def test_linear_matches_scikit_learn(sizes, cost):
    X, y, X_test = overlapping(*sizes)
    expected = SVC(kernel="linear", C=cost, tol=1e-7).fit(X, y).decision_function(X_test)
    np.testing.assert_allclose(linear_decisions(X, y, X_test, cost), expected, atol=5e-3)


@pytest.mark.parametrize("gamma", [2.0**-6, 1.0, 16.0])
def test_blocks_give_the_answer_of_the_whole_matrix(monkeypatch, gamma):
    X, y, X_test = overlapping(150, 550)
    whole = svm_grid(X, y, X_test, [gamma], [1.0, 64.0])
    monkeypatch.setattr(blocks, "MAX_BLOCK_ROWS", 240)
    np.testing.assert_allclose(svm_grid(X, y, X_test, [gamma], [1.0, 64.0]), whole, atol=0.01)


@pytest.mark.parametrize("gamma", [None, 2.0**-15, 2.0**-7, 2.0**-3])
def test_optimal_at_the_highest_cost_with_near_duplicates(gamma):
    X, y, _ = overlapping(500, 500, features=30)
    X[:40] = X[40:80] + 1e-4 * X[80:120]
    X[120:140] = X[140:160]
    assert_optimal(X, y, gamma, 2.0**15)


@pytest.mark.parametrize("gamma", [2.0**-9, 0.125, 0.5, 2.0])
@pytest.mark.parametrize(("block_rows", "single_rows"), [(200, 400), (400, 1000), (800, 1000)])
def test_optimal_along_the_costs_in_blocks(monkeypatch, gamma, block_rows, single_rows):
    monkeypatch.setattr(blocks, "MAX_BLOCK_ROWS", block_rows)
    monkeypatch.setattr(blocks, "MAX_SINGLE_ROWS", single_rows)
    X, y, _ = overlapping(120, 780, features=30)
    assert_optimal(X, y, gamma, 2.0**-5, 1.0, 32.0, 2.0**15, 2.0**20)


def test_blocks_bring_together_copies_with_opposite_labels(monkeypatch):
    monkeypatch.setattr(blocks, "MAX_BLOCK_ROWS", 300)
    X, y, _ = overlapping(300, 300, features=5)
    assert_optimal(X[np.arange(600) % 200], y, 2.0**15, 2.0**12, 2.0**16)


def test_costs_that_share_blocks_do_not_crowd_each_other_out(monkeypatch):
    monkeypatch.setattr(blocks, "MAX_BLOCK_ROWS", 300)
    X, y, _ = overlapping(300, 300, features=2, seed=10218)
    assert_optimal(X * 10, y, 2.0**14, 2.0**-9, 0.5, 1.0, 4.0, 2.0**13)


def test_errors_of_single_precision_do_not_grow_with_the_cost(monkeypatch):
    monkeypatch.setattr(blocks, "MAX_BLOCK_ROWS", 300)
    monkeypatch.setattr(blocks, "MAX_SINGLE_ROWS", 660)
    for seed in range(5):
        _, y, _ = overlapping(300, 600, seed=seed)
        assert_optimal(np.random.default_rng(seed).standard_t(2, (900, 1)), y, 0.5, 0.125, 1.0, 2.0**16)


@pytest.mark.parametrize("seed", range(60))
def test_optimal_on_random_awkward_problems(monkeypatch, seed):
    rng = np.random.default_rng(seed)
    X, y, _ = overlapping(*rng.choice([1, 2, 15, 200], 2), features=rng.choice([1, 2, 20]), seed=seed)
    X = [X, X.round(), X * 10 + 1000, X * 0][rng.choice(4, p=[0.4, 0.3, 0.2, 0.1])]
    monkeypatch.setattr(blocks, "MAX_BLOCK_ROWS", int(rng.choice([300, 3000])))
    gamma = None if seed % 4 == 0 else 2.0 ** rng.integers(-15, 4)
    assert_optimal(X, y, gamma, 2.0 ** rng.integers(-5, 16))


@pytest.mark.parametrize("gamma", [None, 0.5])
def test_a_fitted_model_survives_pickling(gamma):
    X, y, X_test = overlapping(40, 60)
    model = pickle.loads(pickle.dumps(fit_svm(X, y, 4.0, gamma)))
    expected = svm_grid(X, y, X_test, [gamma], [4.0])[0, 0] if gamma else linear_decisions(X, y, X_test, 4.0)
    assert model.converged
    np.testing.assert_allclose(model.decision_function(X_test), expected, atol=1e-9)
    assert model.decision_function(X_test[:0]).shape == (0,)


def test_a_distant_row_takes_the_sign_of_the_nearer_class():
    decisions = svm_grid([[-10.0], [10.0]], [-1, 1], [[-25.0], [25.0]], [1.0], [0.5])[0, 0]
    np.testing.assert_allclose(decisions, [-0.5 * np.exp(-225), 0.5 * np.exp(-225)], rtol=1e-9)


def test_an_iteration_cap_is_reported(monkeypatch):
    X, y, X_test = overlapping(100, 100)
    monkeypatch.setattr(dense, "MAX_ROUNDS", 0)
    monkeypatch.setattr(blocks, "MAX_BLOCKS", 1)
    with pytest.warns(IterationCapWarning, match="C = 32768 reached its iteration cap"):
        svm_grid(X, y, X_test, [2.0**-7], [2.0**15])
    with pytest.warns(IterationCapWarning):
        assert not fit_svm(X, y, 2.0**15).converged


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"X": [[0.0], [np.nan]]}, "X contains NaN"),
        ({"X": [[0.0], [1e200]]}, "X contains values beyond"),
        ({"X": [0.0, 1.0]}, r"X must have shape \(rows, features\)"),
        ({"X": [["a"], ["b"]]}, "X must be a dense array"),
        ({"y": [0, 1]}, r"only -1 and \+1, but has 0"),
        ({"y": [1, 1]}, "both classes"),
        ({"y": [1, -1, 1]}, "one label for each of the 2 rows"),
        ({"X_test": [[1.0, 2.0]]}, "X_test has 2 features"),
        ({"gammas": []}, "gammas must be a list"),
        ({"costs": [1.0, 0.0]}, "costs must be a list of one or more positive"),
    ],
)
def test_bad_input_is_named(change, message):
    good = {"X": [[0.0], [1.0]], "y": [-1, 1], "X_test": [[0.5]], "gammas": [1.0], "costs": [1.0]}
    with pytest.raises(InputError, match=message):
        svm_grid(**(good | change))
