"""Turn the typed cells of workbooks, JSON and Parquet into text, and their nested fields into columns."""

import math
from collections.abc import Iterable, Iterator
from datetime import datetime, time
from decimal import Decimal
from itertools import chain
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from credflow.tables.rows import TEXT

# An object with more fields than this is a mapping, such as votes by user, and gets no column for each.
MOST_FIELDS = 100


def cell_text(value: Any) -> str:
    """Return a cell as a person sees it. For example, spreadsheets hold the id 7 as 7.0."""
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    if isinstance(value, float | Decimal) and math.isfinite(value) and value == int(value):
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    if isinstance(value, bytes):
        return value.hex()
    return str(value).lower() if isinstance(value, bool) else str(value)


def text_column(values: Iterable[Any]) -> pa.ChunkedArray:
    """Return Python values as a column of text."""
    return pa.chunked_array([pa.array(list(map(cell_text, values)), TEXT)])


def as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Return an Arrow column of any type as text, with "" for a missing value."""
    kind = column.type
    if pa.types.is_float64(kind):
        # Arrow writes the same digits as Python, and much faster, except where either turns to an exponent.
        numbers = column.combine_chunks().fill_null(math.nan)
        size = pc.abs(numbers)
        unlike = pc.invert(pc.and_(pc.greater(size, 1e-4), pc.less(size, 1e9)))
        in_python = text_column(numbers.filter(unlike).to_pylist()).chunk(0)
        return pa.chunked_array([pc.replace_with_mask(numbers.cast(TEXT), unlike, in_python)])
    if not (
        pa.types.is_floating(kind) or pa.types.is_decimal(kind) or isinstance(kind, pa.BaseExtensionType)
    ):
        try:
            return column.cast(TEXT).fill_null("")
        except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
            pass  # Arrow has no text for lists, objects or bytes that are not UTF-8.
    return text_column(column.to_pylist())


def _fields(value: Any) -> dict[Any, Any]:
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return dict(enumerate(value))
    return value if isinstance(value, dict) else {}


def nested_columns(name: str, values: list[Any]) -> Iterator[tuple[str, list[Any]]]:
    """Yield a column for each field of the objects among `values`, such as `judge.score` or `votes.0.user`."""
    if {dict, list}.isdisjoint(map(type, values)):
        return
    objects = list(map(_fields, values))
    keys = dict.fromkeys(chain.from_iterable(objects))
    for key in keys if len(keys) <= MOST_FIELDS else ():
        field = [fields.get(key) for fields in objects]
        if not all(value is None or _fields(value) for value in field):
            yield f"{name}.{key}", [None if _fields(value) else value for value in field]
        yield from nested_columns(f"{name}.{key}", field)
