"""Tables that are given in Python."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import pyarrow as pa

from credflow.errors import InputError
from credflow.tables.numbers import parse_feature


def as_frame(table: Any, name: str = "the table") -> pd.DataFrame:
    """A pandas, polars or Arrow table, or a dict of columns, as a DataFrame. `name` is for messages."""
    if isinstance(table, pd.DataFrame):
        return table
    if hasattr(table, "collect") and hasattr(table, "collect_schema"):  # a lazy polars frame
        table = table.collect()
    try:
        if isinstance(table, Mapping):
            return pd.DataFrame(table)
        if hasattr(table, "__arrow_c_stream__") and not isinstance(table, pd.Series):
            arrow = pa.table(table)
            arrow = arrow.cast(pa.schema(map(_for_pandas, arrow.schema), arrow.schema.metadata))
            # As floats, long ids in a column with nulls would be rounded.
            return arrow.to_pandas(integer_object_nulls=True)
    except (ValueError, pa.ArrowException) as error:
        raise InputError(f"{name} cannot be read as a table: {error}") from error
    raise InputError(f"{name} must be a pandas, polars or Arrow table, not {type(table).__name__}")


def _for_pandas(field: pa.Field) -> pa.Field:
    """polars' text and categories in types that pandas takes."""
    if pa.types.is_dictionary(field.type) and pa.types.is_string_view(field.type.value_type):
        return field.with_type(pa.dictionary(pa.int32(), pa.large_string()))
    return field.with_type(pa.large_string()) if pa.types.is_string_view(field.type) else field


def as_features(table: pd.DataFrame, key: str, name: str = "the features") -> pd.DataFrame:
    """`table` with each column but `key` as floats if it holds numbers, and as a categorical otherwise."""
    features = table.copy(deep=False)
    for label, column in table.items():
        if label == key or isinstance(column.dtype, pd.CategoricalDtype):
            continue
        if column.dtype.kind in "mM":
            features[label] = (column - column.min()).dt.total_seconds()
        elif pd.api.types.is_numeric_dtype(column):
            features[label] = column.astype("float64")
        else:
            features[label] = parse_feature(name, column.astype("str").fillna("").str.strip(), None)
    return features
