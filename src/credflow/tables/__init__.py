"""Read tables as people and other tools save them, and write CSV that is safe in a spreadsheet."""

from credflow.tables.checksums import content_checksum
from credflow.tables.decoding import EncodingError
from credflow.tables.frames import as_features, as_frame
from credflow.tables.header import MissingColumnError
from credflow.tables.labels import read_labels, read_true_ids
from credflow.tables.reading import read_table
from credflow.tables.stances import parse_stances
from credflow.tables.writing import write_sheet

__all__ = [
    "EncodingError",
    "MissingColumnError",
    "as_features",
    "as_frame",
    "content_checksum",
    "parse_stances",
    "read_labels",
    "read_table",
    "read_true_ids",
    "write_sheet",
]
