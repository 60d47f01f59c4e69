import pandas as pd
import pytest

from credflow.labelling.content import Content


@pytest.mark.parametrize(
    ("last", "counts_rows"),
    [("100", True), ("1e+02", True), ("100.0", True), ("101", False), ("other", False)],
)
def test_row_numbers_are_recognised_however_a_late_one_is_spelled(last, counts_rows):
    ids = pd.Index([*map(str, range(1, 100)), last])
    assert Content.of_ids(ids).ids_are_row_numbers() == counts_rows
