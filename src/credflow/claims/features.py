"""Align and scale the optional feature tables for users, posts and statements."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from credflow.claims.codes import BLANK, id_codes
from credflow.errors import InputError


@dataclass(frozen=True)
class Features:
    numbers: dict[str, np.ndarray] = field(default_factory=dict)  # A missing number takes the median.
    categories: dict[str, np.ndarray] = field(default_factory=dict)  # A missing category has the code BLANK.


def given_features(table: pd.DataFrame | None, key: str, ids: pd.Index, nameless: int = 0) -> Features:
    """Return a feature table's columns in the order of `ids`, followed by `nameless` rows of missing values."""
    features = Features()
    if table is None:
        return features
    if key not in table and table.index.name != key:
        raise InputError(f"the {key} features need a column named {key}")
    table = table if key in table else table.reset_index()
    if not table[key].is_unique:
        table = table.drop_duplicates()
        if not table[key].is_unique:
            repeated = table.loc[table[key].duplicated(), key].iloc[0]
            raise InputError(f"the {key} features have two different rows for {repeated!r}")
    rows = np.append(pd.Index(table[key]).get_indexer(ids), np.full(nameless, BLANK))
    if (rows == BLANK).all():
        raise InputError(f"no {key} in the {key} features occurs in the mentions; are the ids of one type?")
    for name, column in table.drop(columns=key).items():
        if pd.api.types.is_numeric_dtype(column):
            values = np.append(column.to_numpy(np.float64, na_value=np.nan), np.nan)[rows]
            known = np.isfinite(values)
            if known.any():
                features.numbers[str(name)] = np.where(known, values, np.median(values[known]))
        else:
            features.categories[str(name)] = np.append(id_codes(column)[0], np.int32(BLANK))[rows]
    return features


def unit_features(columns: dict[str, np.ndarray], rows: int) -> pd.DataFrame:
    """Scale features to [0, 1], after log1p for those whose magnitude exceeds 1, and drop the constant ones."""
    scaled = {}
    for name in list(columns):
        values = columns.pop(name)  # This frees each column once it is scaled.
        if np.abs(values).max(initial=0) > 1:
            values = np.sign(values) * np.log1p(np.abs(values))
        if rows and np.ptp(values) > 1e-9:
            scaled[name] = ((values - values.min()) / np.ptp(values)).astype(np.float32)
    return pd.DataFrame(scaled, index=pd.RangeIndex(rows), copy=False)
