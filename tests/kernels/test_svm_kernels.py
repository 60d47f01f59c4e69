"""Each SVM kernel against a slow, obvious reference."""

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.spatial.distance import cdist

from credflow.flaws.svm.dual import Dual
from credflow.flaws.svm.gram import Gram, augmented, kernel_sums
from credflow.flaws.svm.newton import Newton
from credflow.kernels import svm_factor
from credflow.kernels.svm_dual import CHOSEN, COEF, HIGH, LOW, TARGET, move
from credflow.kernels.svm_gram import exponentiate
from credflow.kernels.svm_linear import coordinate_descent
from credflow.kernels.svm_newton import approach, swap
from credflow.kernels.svm_smo import smo


def rbf(a, b, gamma):
    return np.exp(-gamma * cdist(a, b, "sqeuclidean"))


def gram_of(points, gamma, dtype=np.float64):
    gram = Gram()
    gram.compute(augmented(points), gamma, dtype)
    return gram


def problem(seed, rows=30, cost=3.0, dtype=np.float64):
    """Labels, the kernel less 1, the same as a `Gram`, and a dual at zero."""
    rng = np.random.default_rng(seed)
    points, y = rng.normal(size=(rows, 3)), rng.permutation(np.resize([1.0, -1.0], rows))
    return y, rbf(points, points, 0.5) - 1, gram_of(points, 0.5, dtype), Dual.at_zero(y, cost)


def set_coef(gram, dual, values):
    dual.state[TARGET, : dual.rows] = values
    move(gram.matrix, dual.state)


def bounds(dual):
    return dual.state[LOW : HIGH + 1, : dual.rows]


def optimum(kernel, y, dual):
    return minimize(
        lambda c: (c @ kernel @ c / 2 - y @ c, kernel @ c - y),
        np.zeros(len(y)),
        jac=True,
        bounds=bounds(dual).T,
        constraints=[{"type": "eq", "fun": np.sum}],
        method="SLSQP",
        options={"ftol": 1e-13, "maxiter": 500},
    ).x


@pytest.mark.parametrize(("rows", "features"), [(1, 1), (7, 3), (16, 8), (17, 73), (530, 5)])
def test_kernel_matrix_and_sums(rows, features):
    rng = np.random.default_rng(rows)
    points, others = rng.normal(size=(rows, features)), rng.normal(size=(300, features))
    gammas, less, coefs = [1e-5, 0.3, 40.0], [1.0, 1.0, 0.0], rng.normal(size=(3, 17, rows))
    linear, derived = gram_of(points, None), Gram()
    np.testing.assert_allclose(linear.matrix[:rows, :rows], -(cdist(points, points) ** 2) / 2, atol=1e-11)

    sums = kernel_sums(augmented(points), coefs, augmented(others), gammas, less)
    for k, gamma in enumerate(gammas):
        matrix = gram_of(points, gamma).matrix
        np.testing.assert_allclose(matrix[:rows, :rows], rbf(points, points, gamma) - 1, atol=1e-11)
        np.testing.assert_allclose(sums[k], coefs[k] @ (rbf(points, others, gamma) - less[k]), atol=1e-10)
        derived.from_linear(linear, gamma)
        np.testing.assert_array_equal(derived.matrix, matrix)


@pytest.mark.parametrize(("less", "reference"), [(0.0, np.exp), (1.0, np.expm1)])
def test_exponential_is_accurate_to_the_last_digits(less, reference):
    exponents, out = -np.geomspace(1e-300, 640, 16 * 999).reshape(-1, 16), np.empty((999, 16))
    exponentiate(exponents, 1.0, less, out)
    np.testing.assert_allclose(out, reference(exponents), rtol=1e-15)


@pytest.mark.parametrize("size", [2, 7, 14, 15, 16, 31, 97, 250])
def test_the_factor_solves_the_bordered_system_as_it_grows(size):
    _, kernel, gram, _ = problem(size, rows=300)
    rng = np.random.default_rng(size)
    rows = rng.permutation(300)
    # The sum's constraint, `size` rows, a constraint on the second of them, and three more rows.
    slots = np.r_[rows[0], ~0, rows[1:size], ~2, rows[-3:]]
    moving, fixing = np.flatnonzero(slots >= 0), size + 1
    system = np.zeros((len(slots), len(slots)))
    system[np.ix_(moving, moving)] = (
        kernel[np.ix_(slots[moving], slots[moving])] + 1 + 0.01 * np.eye(size + 3)
    )
    system[1, moving] = system[moving, 1] = system[fixing, 2] = system[2, fixing] = 1.0
    # NaN shows up any read of an element that the kernel did not first write.
    factor, pivots, work = np.full((3, 300**2), np.nan)
    for start, end in [(0, fixing), (fixing, len(slots))]:
        svm_factor.extend(gram.matrix, slots, start, end, 1.0, 0.01, factor, pivots, work)
        vector = np.r_[rng.normal(size=end), np.zeros(16)]
        expected = np.linalg.solve(system[:end, :end], vector[:end])
        svm_factor.solve(factor, pivots, end, vector)
        np.testing.assert_allclose(vector[:end], expected, atol=1e-8)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("scale", [False, True])
def test_moves_and_rises_keep_the_residuals_and_the_status_right(seed, scale):
    y, kernel, gram, dual = problem(seed)
    shares = np.random.default_rng(seed).choice([0.0, 0.3, 1.0], len(y))
    set_coef(gram, dual, 3 * y * shares)
    dual.raise_cost(7.0, scale)
    np.testing.assert_allclose(dual.coef, (7 if scale else 3) * y * shares)
    np.testing.assert_array_equal(bounds(dual), np.sort([0 * y, 7 * y], axis=0))
    residual, (low, high) = y - kernel @ dual.coef, bounds(dual)
    np.testing.assert_allclose(dual.residual, residual, atol=1e-10)

    rises, falls = dual.coef < high, dual.coef > low
    free, gap = rises & falls, residual[rises].max() - residual[falls].min()
    assert dual.status() == pytest.approx((gap, residual[free].mean(), free.sum(), sum(abs(dual.coef) == 7)))


@pytest.mark.parametrize("seed", range(5))
def test_approach_stops_at_the_first_bound(seed):
    y, _, _, dual = problem(seed, rows=32)
    rng = np.random.default_rng(seed)
    chosen, goal, (low, high) = rng.random(32) < 0.7, rng.normal(y, 2), bounds(dual)
    dual.state[TARGET], dual.state[CHOSEN] = y, chosen
    shares = np.where(chosen, (np.clip(goal, low, high) - y) / (goal - y), np.inf)
    assert approach(dual.state, goal, 1.0) == 1
    np.testing.assert_allclose(dual.state[TARGET], y + chosen * shares.min() * (goal - y), atol=1e-12)
    np.testing.assert_array_equal(dual.state[CHOSEN], chosen & (shares > shares.min()))


@pytest.mark.parametrize("seed", range(5))
def test_swap_exchanges_the_rows_that_were_guessed_wrong(seed):
    y, _, _, dual = problem(seed, rows=32)
    rng = np.random.default_rng(seed)
    chosen, (low, high) = rng.random(32) < 0.5, bounds(dual)
    coef = np.where(chosen, rng.normal(y, 2), y * rng.choice([0, 3], 32))
    dual.state[COEF], dual.state[CHOSEN], dual.residual[:] = coef, chosen, rng.normal(size=32)
    leaving = (coef < low) | (coef > high)
    joining = ~chosen & (np.where(coef == low, 1, -1) * (dual.residual - 0.2) > 0.1)
    assert swap(dual.state, 0.2, 0.1) == (leaving.sum(), joining.sum())
    np.testing.assert_array_equal(dual.state[CHOSEN], chosen & ~leaving | joining)
    np.testing.assert_array_equal(dual.state[TARGET], np.clip(coef, low, high))


@pytest.mark.parametrize("seed", range(10))
def test_descent_ends_at_the_minimum_over_the_rows_left_free(seed):
    y, kernel, gram, dual = problem(seed, rows=40, cost=5.0)
    set_coef(gram, dual, y)
    Newton(gram).descend(dual)
    coef, (low, high) = dual.coef, bounds(dual)
    free = (coef > low) & (coef < high)
    assert 1 < free.sum() < 40
    assert np.all((coef >= low) & (coef <= high))
    assert coef.sum() == pytest.approx(0, abs=1e-9)
    assert np.ptp((y - kernel @ coef)[free]) < 2e-4  # the ridge's share of the tolerance
    assert coef @ kernel @ coef / 2 - y @ coef < y @ kernel @ y / 2 - y @ y


@pytest.mark.parametrize("rises", [0, 4])
def test_an_exchange_finds_the_optimum_or_changes_nothing(rises):
    successes = 0
    for seed in range(10):
        y, kernel, gram, dual = problem(seed)
        set_coef(gram, dual, optimum(kernel, y, dual))
        succeeded = Newton(gram).exchange(dual, 4.0, rises, 1e-3)
        successes += succeeded
        assert dual.cost == (4.0 if succeeded else 3.0)
        np.testing.assert_allclose(kernel @ dual.coef, kernel @ optimum(kernel, y, dual), atol=2e-3)
    assert successes >= 5


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_smo_finds_what_a_general_optimiser_finds(seed, dtype):
    y, kernel, gram, dual = problem(seed, dtype=dtype)
    work = np.empty(64, np.int16)
    assert smo(gram.matrix, dual.state, work, 1e-12, 1e-8, 3) == -1
    np.testing.assert_allclose(dual.residual, y - kernel @ dual.coef, atol=1e4 * np.finfo(dtype).eps)
    assert smo(gram.matrix, dual.state, work, 1e-12, 1e-8, 10**6) > 0
    np.testing.assert_allclose(dual.coef, optimum(kernel, y, dual), atol=1e-4)


@pytest.mark.parametrize("features", [3, 16, 20])
def test_coordinate_descent_nears_what_a_general_optimiser_finds(features):
    y, _, _, dual = problem(features, cost=0.1)
    X = np.random.default_rng(0).normal(size=(30, features))
    weights = np.zeros((2, 32))
    weights[1, :features] = 1.0
    coordinate_descent(augmented(X), dual.state, np.arange(30), weights, 0.1 * features, 10**5, 1e-9)
    np.testing.assert_allclose(weights[0], np.r_[dual.coef @ X, np.zeros(32 - features)], atol=1e-12)
    np.testing.assert_allclose(weights[0, :features], optimum(X @ X.T, y, dual) @ X, atol=0.02)
