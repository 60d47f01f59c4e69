"""Each SVM kernel against a slow, obvious reference."""

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.spatial.distance import cdist

from credflow.flaws.svm.gram import gram_matrix, kernel_sums, padded_matrix
from credflow.kernels.svm_newton import descend, move, newton_step
from credflow.kernels.svm_smo import smo
from credflow.kernels.svm_tiles import factorise


def rbf(a, b, gamma):
    return np.exp(-gamma * cdist(a, b, "sqeuclidean"))


def factor_of(gram, rows, residual, ridge=1e-12):
    # NaN shows up any read of an element that the kernel did not first write.
    factor = padded_matrix(len(rows) + 26, len(rows) + 2)
    factor[:] = np.nan
    factorise(gram, rows, residual, ridge, factor)
    return factor


@pytest.mark.parametrize(("rows", "features"), [(1, 1), (7, 3), (24, 8), (25, 73), (530, 5)])
@pytest.mark.parametrize("gamma", [None, 1e-5, 0.3, 40.0])
def test_kernel_matrix_and_sums(rows, features, gamma):
    rng = np.random.default_rng(rows)
    points, others = rng.normal(size=(rows, features)), rng.normal(size=(300, features))
    coef = rng.normal(size=(3, rows))

    def kernel(a, b):
        return a @ b.T if gamma is None else rbf(a, b, gamma)

    np.testing.assert_allclose(gram_matrix(points, gamma)[:rows, :rows], kernel(points, points), atol=1e-11)
    np.testing.assert_allclose(
        kernel_sums(points, coef, others, gamma), coef @ kernel(points, others), atol=1e-10
    )


def test_exponential_is_accurate_to_the_last_digits():
    points = np.linspace(0, 8, 500)[:, None]
    np.testing.assert_allclose(gram_matrix(points, 1.0)[0, :500], np.exp(-(points[:, 0] ** 2)), rtol=1e-15)


@pytest.mark.parametrize("size", [1, 2, 8, 22, 23, 24, 47, 95, 96, 97, 250])
def test_factor_and_newton_step_solve_the_bordered_system(size):
    rng = np.random.default_rng(size)
    points, residual = rng.normal(size=(300, 10)), rng.normal(size=300)
    rows = rng.permutation(300)[:size]
    matrix = rbf(points[rows], points[rows], 0.2) + 0.01 * np.eye(size)
    factor = factor_of(gram_matrix(points, 0.2), rows, residual, ridge=0.01)
    np.testing.assert_allclose(np.triu(factor[:size, :size]), np.linalg.cholesky(matrix).T, atol=1e-11)

    bordered = np.block([[matrix, np.ones((size, 1))], [np.ones(size), 0.0]])
    step = np.empty(size)
    bias = newton_step(factor, 0.7, step)
    np.testing.assert_allclose([*step, bias], np.linalg.solve(bordered, [*residual[rows], -0.7]), atol=1e-9)


@pytest.mark.parametrize("seed", range(10))
def test_descent_ends_at_the_minimum_over_the_rows_left_free(seed):
    rng = np.random.default_rng(seed)
    points, y = rng.normal(size=(40, 3)), np.tile([1.0, -1.0], 20)
    kernel, low, high = rbf(points, points, 0.5), np.minimum(5 * y, 0), np.maximum(5 * y, 0)
    start, coef = y.copy(), y.copy()
    bias = descend(factor_of(gram_matrix(points, 0.5), np.arange(40), y - kernel @ start), coef, low, high)

    free = (coef > low) & (coef < high)
    assert 1 < free.sum() < 40
    assert np.all((coef >= low) & (coef <= high))
    assert coef.sum() == pytest.approx(0, abs=1e-9)
    np.testing.assert_allclose((y - kernel @ coef)[free], bias, atol=1e-8)
    assert coef @ kernel @ coef / 2 - y @ coef < start @ kernel @ start / 2 - y @ start


@pytest.mark.parametrize("count", [0, 1, 4, 5])
def test_move_keeps_the_residual_in_step(count):
    rng = np.random.default_rng(count)
    points, coef, values = rng.normal(size=(20, 3)), rng.normal(size=20), rng.normal(size=count)
    kernel, rows = rbf(points, points, 1.0), rng.permutation(20)[:count]
    residual = -kernel @ coef
    move(gram_matrix(points, 1.0), rows, values, coef, residual)
    np.testing.assert_array_equal(coef[rows], values)
    np.testing.assert_allclose(residual, -kernel @ coef, atol=1e-12)


@pytest.mark.parametrize("seed", range(5))
def test_smo_finds_what_a_general_optimiser_finds(seed):
    rng = np.random.default_rng(seed)
    points, y = rng.normal(size=(30, 3)), rng.permutation([1.0] * 10 + [-1.0] * 20)
    kernel, low, high = rbf(points, points, 0.5), np.minimum(3 * y, 0), np.maximum(3 * y, 0)
    gram, coef, residual = gram_matrix(points, 0.5), np.zeros(30), y.copy()

    assert smo(gram, coef, residual, low, high, 1e-8, 3) == 3
    np.testing.assert_allclose(residual, y - kernel @ coef, atol=1e-12)
    assert smo(gram, coef, residual, low, high, 1e-8, 10**6) < 10**6

    reference = minimize(
        lambda c: (c @ kernel @ c / 2 - y @ c, kernel @ c - y),
        np.zeros(30),
        jac=True,
        bounds=list(zip(low, high, strict=True)),
        constraints={"type": "eq", "fun": np.sum},
        method="SLSQP",
        options={"ftol": 1e-13, "maxiter": 500},
    )
    np.testing.assert_allclose(coef, reference.x, atol=1e-4)
