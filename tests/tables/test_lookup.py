import numpy as np
import pandas as pd
import pytest

from credflow.tables.lookup import cells_at, positions_in

NAMES = pd.Index([f"é{number}" for number in range(40)], dtype="str")


@pytest.mark.parametrize("count", [0, 1, 5, 40, 90])
def test_positions_are_those_of_pandas(count):
    ids = [f"é{number}" for number in np.random.default_rng(count).integers(50, size=count)]
    for given in (ids, pd.Series(ids, dtype="str"), pd.Index(ids, dtype=object), NAMES):
        assert positions_in(NAMES, given).tolist() == NAMES.get_indexer(given).tolist()


@pytest.mark.parametrize("dtype", ["str", "category", object])
@pytest.mark.parametrize("rows", [[], [1], [0, 1, 3, 4]])
def test_cells_are_those_of_pandas(dtype, rows):
    column, rows = pd.Series(["b", None, "a", "c", "b"], [7, 3, 9, 1, 0], dtype), np.array(rows, dtype=int)
    pd.testing.assert_series_equal(cells_at(column, rows).astype("str"), column.iloc[rows].astype("str"))
