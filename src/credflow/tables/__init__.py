"""Tables as people save them, in and out."""

from credflow.tables.labels import read_labels
from credflow.tables.reading import read_table
from credflow.tables.writing import write_sheet

__all__ = ["read_labels", "read_table", "write_sheet"]
