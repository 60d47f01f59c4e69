"""Finding the wanted columns in a header, whatever their case and spacing."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from credflow.errors import InputError

# Titles and export details may fill this many rows above the header.
HEADER_SEARCH_ROWS = 50


def folded(name: str) -> str:
    """A column's name as it is compared."""
    return unicodedata.normalize("NFKC", name).strip().strip("\ufeff").casefold()


@dataclass(frozen=True)
class Wanted:
    """The columns to take from a file: for each of our names, the names it may have there, best first."""

    path: Path
    names: Mapping[str, Sequence[str]]
    required: Sequence[str]
    others: bool

    def missing(self, cells: Iterable[str]) -> list[str]:
        """The required columns that `cells` do not name."""
        present = set(map(folded, cells))
        return [ours for ours in self.required if present.isdisjoint(map(folded, self.names[ours]))]

    def header_among(self, rows: Sequence[Sequence[str]]) -> int:
        """The index of the first row that names every required column."""
        filled = [index for index, row in enumerate(rows) if any(map(str.strip, row))]
        if not filled:
            raise InputError(f"{self.path} is empty")
        best = min(filled, key=lambda index: (len(self.missing(rows[index])), len(rows[index]) < 2))
        if missing := self.missing(rows[best]):
            names = " or ".join(map(repr, self.names[missing[0]]))
            found = ", ".join(repr(cell.strip()[:30]) for cell in rows[best][:12])
            raise InputError(
                f"{self.path}, row {best + 1}: no column named {names} among {found}; "
                f"rename yours or give --column {missing[0]}=NAME"
            )
        return best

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
        for position, name in enumerate(header if self.others else ()):
            if cells[position] and position not in columns.values() and cells[position] not in self.names:
                columns[name.strip() if name.strip() not in columns else f"{name} {position + 1}"] = position
        return columns
