"""The form into which every file format is read: a header, and an Arrow column under each name."""

from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa

TEXT = pa.large_string()


@dataclass(frozen=True)
class RawTable:
    """A table before its cells are tidied. `first_row` is the file's number for the row below the header."""

    header: Sequence[str]
    columns: Sequence[pa.ChunkedArray]
    first_row: int
    delimiter: str | None = None
