"""Finding the requested columns in a header, whatever their case and spacing."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from credflow.errors import InputError

# Titles and export details may fill this many rows above the header.
HEADER_SEARCH_ROWS = 50
# How pandas heads an index without a name: in CSV, in a CSV that it read and wrote again, and in Parquet.
UNNAMED_INDEX = ("", "unnamed: 0", "__index_level_0__")


def folded(name: str) -> str:
    """A column's name as it is compared."""
    return unicodedata.normalize("NFKC", name).strip().strip("\ufeff").casefold()


class MissingColumnError(InputError):
    """A table lacks a required column. A caller that can rename columns may add that advice.

    Attributes:
        path: the file.
        column: our name for the missing column.
        found: the names in the row that came nearest to being the header.
    """

    def __init__(self, message: str, path: Path | None = None, column: str = "", found: Sequence[str] = ()):
        super().__init__(message)
        self.path, self.column, self.found = path, column, list(found)

    def has(self, name: str) -> bool:
        """Whether the table has a column of this name, in any case."""
        return folded(name) in map(folded, self.found)


@dataclass(frozen=True)
class ColumnRequest:
    """The columns to take from a file.

    Attributes:
        names: for each of our names, the names that it may have in the file, best first.
        required: our names for the columns that must exist. With none, the first filled row is the header.
        others: whether to take the remaining columns too.
        index_as: the column that an unnamed index stands in for, if the file lacks it.
    """

    path: Path
    names: Mapping[str, Sequence[str]]
    required: Sequence[str]
    others: bool = False
    index_as: str | None = None

    def _unnamed(self, cells: Sequence[str]) -> list[str]:
        present = set(map(folded, cells))
        return [ours for ours in self.required if present.isdisjoint(map(folded, self.names[ours]))]

    def index_position(self, cells: Sequence[str]) -> int | None:
        """Where the unnamed index is, if it is needed."""
        if self.index_as not in self._unnamed(cells) or sum(not cell.strip() for cell in cells[:2]) > 1:
            return None
        indexes = (at for at, cell in enumerate(cells) if folded(cell) in UNNAMED_INDEX[at > 0 :])
        return next(indexes, None)

    def missing(self, cells: Sequence[str]) -> list[str]:
        """The required columns that `cells` do not provide."""
        has_index = self.index_position(cells) is not None
        return [ours for ours in self._unnamed(cells) if not (has_index and ours == self.index_as)]

    def misfit(self, cells: Sequence[str]) -> tuple[int, int, bool]:
        """How far a row is from being the header, for sorting. A lone cell that fits badly is a title."""
        missing = len(self.missing(cells))
        return missing, len(self._unnamed(cells)), missing > 0 and sum(map(bool, cells)) < 2

    def header_among(self, rows: Sequence[Sequence[str]]) -> int:
        """The index of the first row that names every required column."""
        filled = [index for index, row in enumerate(rows) if any(map(str.strip, row))]
        if not filled:
            raise InputError(f"{self.path} is empty")
        best = min(filled, key=lambda index: self.misfit(rows[index]))
        if missing := self.missing(rows[best]):
            raise self.lacks(missing[0], rows[best], f", row {best + 1}")
        return best

    def lacks(self, ours: str, header: Iterable[str], where: str = "") -> MissingColumnError:
        """The error for a header without the column that we call `ours`."""
        found = [cell.strip() for cell in header]
        names = " or ".join(map(repr, self.names[ours]))
        listed = ", ".join(repr(cell[:30]) for cell in found[:12])
        message = f"{self.path}{where}: no column named {names} among {listed}; rename yours"
        return MissingColumnError(message, self.path, ours, found)

    def locate(self, header: Sequence[str]) -> dict[str, int]:
        """The position of each column to take: ours under our names, then any others under their own."""
        cells = list(map(folded, header))
        columns: dict[str, int] = {}
        for ours, names in self.names.items():
            name = next((name for name in names if folded(name) in cells), None)
            if name is not None and cells.count(folded(name)) > 1:
                raise InputError(f"{self.path}: two columns are named {name!r}; remove or rename one")
            if name is not None:
                columns[ours] = cells.index(folded(name))
            elif ours == self.index_as and (position := self.index_position(header)) is not None:
                columns[ours] = position
        for position in self.left_over(header, columns) if self.others else ():
            name = header[position].strip()
            if cells[position] not in self.names:
                columns[name if name not in columns else f"{name} {position + 1}"] = position
        return columns

    @staticmethod
    def left_over(header: Sequence[str], columns: Mapping[str, int]) -> list[int]:
        """The positions of the named columns that are not among `columns`."""
        taken = set(columns.values())
        return [at for at, name in enumerate(header) if at not in taken and folded(name) not in UNNAMED_INDEX]
