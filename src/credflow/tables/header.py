"""Find the requested columns in a header, whatever their case and spacing."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from credflow.errors import InputError

# Titles and export details may fill this many rows above the header.
HEADER_SEARCH_ROWS = 50
MOST_NAMES_LISTED = 40
# pandas gives an unnamed index these headings: in CSV, in a CSV that it read and wrote again, and in Parquet.
UNNAMED_INDEX = ("", "unnamed: 0", "__index_level_0__")


def folded(name: str) -> str:
    """Return a column's name in the form in which names are compared."""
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
        """Return whether the table has a column of this name, in any case."""
        return folded(name) in map(folded, self.found)


class OneColumnError(InputError):
    """A spreadsheet opened a table with the wrong separator, and saved each line in its first column."""

    @classmethod
    def at(cls, path: Path, row: int | None = None) -> "OneColumnError":
        """Return the error for a file, naming the row that shows the fault if it is known."""
        return cls(
            f"{path}{f', row {row}' if row else ''}: the table was saved as one column, with whole lines in its "
            "cells; open the original again with the separator that it uses"
        )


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
        """Return the position of the unnamed index, if it has to stand in for a missing column."""
        if self.index_as not in self._unnamed(cells) or sum(not cell.strip() for cell in cells[:2]) > 1:
            return None
        indexes = (at for at, cell in enumerate(cells) if folded(cell) in UNNAMED_INDEX[at > 0 :])
        return next(indexes, None)

    def missing(self, cells: Sequence[str]) -> list[str]:
        """Return the required columns that `cells` do not provide."""
        has_index = self.index_position(cells) is not None
        return [ours for ours in self._unnamed(cells) if not (has_index and ours == self.index_as)]

    def misfit(self, cells: Sequence[str]) -> tuple[int, int, bool]:
        """Return a sort key that is least for the row most like the header. Lone cells, being titles, come last."""
        missing = len(self.missing(cells))
        return missing, len(self._unnamed(cells)), missing > 0 and sum(map(bool, cells)) < 2

    def refuse_one_column(self, rows: Iterable[Sequence[str]]) -> None:
        """Raise if the first cell of one of `rows` holds the whole header."""
        for row in rows:
            if row and not self._unnamed([name.strip('" ') for name in re.split("[,;\t]", row[0])]):
                raise OneColumnError.at(self.path)

    def lacks(self, ours: str, header: Iterable[str], where: str = "") -> MissingColumnError:
        """Return the error for a header without the column that we call `ours`."""
        found = [cell.strip() for cell in header]
        names = " or ".join(map(repr, self.names[ours]))
        listed = ", ".join(
            repr(cell if len(cell) <= 60 else cell[:60] + "...") for cell in found[:MOST_NAMES_LISTED]
        )
        if len(found) > MOST_NAMES_LISTED:
            listed += f" and {len(found) - MOST_NAMES_LISTED} more"
        message = f"{self.path}{where}: no column named {names} among {listed}; rename yours"
        return MissingColumnError(message, self.path, ours, found)

    def locate(self, header: Sequence[str]) -> dict[str, int]:
        """Return the position of each column to take: ours under our names, then others under their own."""
        if missing := self.missing(header):
            raise self.lacks(missing[0], header)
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
        """Return the positions of the named columns that are not among `columns`."""
        taken = set(columns.values())
        return [at for at, name in enumerate(header) if at not in taken and folded(name) not in UNNAMED_INDEX]
