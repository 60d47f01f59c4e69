"""Convert the tables that are passed to the Python calls into pandas DataFrames."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import pyarrow as pa

from credflow.errors import InputError
from credflow.tables.numbers import parse_feature


def as_frame(table: Any, name: str = "the table") -> pd.DataFrame:
    """Return a pandas, polars or Arrow table, or a dict of columns, as a DataFrame. Messages call it `name`."""
    if isinstance(table, pd.DataFrame):
        return table
    if hasattr(table, "collect") and hasattr(table, "collect_schema"):  # This is a lazy polars frame.
        table = table.collect()
    try:
        if isinstance(table, Mapping):
            return pd.DataFrame(table)
        if hasattr(table, "__arrow_c_stream__") and not isinstance(table, pd.Series):
            arrow = pa.table(table)
            fields = [field.with_type(_for_pandas(field.type)) for field in arrow.schema]
            arrow = arrow.cast(pa.schema(fields, arrow.schema.metadata))
            # As floats, long ids in a column with nulls would be rounded.
            return arrow.to_pandas(integer_object_nulls=True)
    except (ValueError, pa.ArrowException) as error:
        raise InputError(f"{name} cannot be read as a table: {error}") from error
    raise InputError(f"{name} must be a pandas, polars or Arrow table, not {type(table).__name__}")


def _for_pandas(kind: pa.DataType) -> pa.DataType:
    """Replace polars' string views, which pandas does not take, with plain strings at any depth."""
    if pa.types.is_dictionary(kind) and pa.types.is_string_view(kind.value_type):
        return pa.dictionary(pa.int32(), pa.large_string())
    if pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind):
        return pa.large_list(_for_pandas(kind.value_type))
    if pa.types.is_struct(kind):
        return pa.struct([field.with_type(_for_pandas(field.type)) for field in kind])
    if pa.types.is_binary_view(kind):
        return pa.large_binary()
    return pa.large_string() if pa.types.is_string_view(kind) else kind


def as_features(table: pd.DataFrame, key: str, name: str = "the features") -> pd.DataFrame:
    """Return `table` with each column but `key` as floats if it holds numbers, and as a categorical otherwise."""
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
