import numpy as np
import pytest
from scipy import sparse

from credflow.kernels.quadratic import quadratic_forms


@pytest.mark.parametrize("density", [0, 0.05, 1])
def test_each_column_gets_its_quadratic_form(density):
    rng = np.random.default_rng(0)
    dense, half = rng.normal(size=(30, 50)) * (rng.random((30, 50)) < density), rng.normal(size=(30, 30))
    columns, matrix, out = sparse.csc_array(dense), half + half.T, np.full(50, np.nan)
    quadratic_forms(columns.indptr.astype(int), columns.indices.astype(int), columns.data, matrix, out)
    assert out == pytest.approx(np.diag(dense.T @ matrix @ dense))
