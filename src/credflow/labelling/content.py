"""What a labeller sees of each item, and whether an item still looks as it did."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from credflow.tables import content_checksum
from credflow.tables.checksums import text_hashes
from credflow.tables.lookup import cells_at

EXAMPLES_SHOWN, LONGEST_SHOWN = 3, 600
NOTHING_SEEN = "id-only"
_RANKING = "ranking"


def _tag(column: str) -> str:
    return f"c{zlib.crc32(column.casefold().encode()) % 2**24:06x}"


@dataclass(frozen=True)
class Content:
    """The input's rows, one or more for each item.

    What a labeller saw is recorded as words of the form `column.value`, both hashed.

    Attributes:
        ids: each row's item, as text.
        rows: every column that could be shown.
        shown: the columns that are.
        excerpt: given some rows, the text to show in place of their whole `text`.
    """

    ids: pd.Series
    rows: pd.DataFrame
    shown: Sequence[str] = ()
    excerpt: Callable[[pd.DataFrame], pd.Series] | None = None

    @classmethod
    def of_ids(cls, ids: pd.Index) -> "Content":
        """Items that are known by their ids alone."""
        return cls(pd.Series(ids), pd.DataFrame(index=pd.RangeIndex(len(ids))))

    def _rows_of(self, ids: Sequence[str]) -> np.ndarray:
        if self.ids.dtype != "category":
            return np.flatnonzero(self.ids.isin(ids))
        # pandas would hash every row's code.
        return np.flatnonzero(np.append(self.ids.cat.categories.isin(ids), False)[self.ids.array.codes])

    def _values(self, rows: np.ndarray, column: str) -> pd.DataFrame:
        """The distinct values that these rows' items have in a column: `row`, `id` and `hash`."""
        hashes = text_hashes(cells_at(self.rows[column], rows))
        ids = cells_at(self.ids, rows).to_numpy(object)
        values = pd.DataFrame({"row": rows, "id": ids, "hash": hashes})
        return values.drop_duplicates(["id", "hash"])

    def _examples(self, ids: Sequence[str]) -> dict[str, pd.DataFrame]:
        """Per shown column, a few values of each item, chosen without regard to the order of the rows."""
        rows = self._rows_of(ids) if self.shown and len(ids) else np.empty(0, dtype=int)
        examples = {}
        for column in self.shown:
            values = self._values(rows, column).sort_values("hash", ascending=False)
            # A blank hashes to 0, and counts only where it is the item's one value.
            values = values[(values["hash"] > 0) | ~values["id"].duplicated()]
            examples[column] = values.groupby("id").head(EXAMPLES_SHOWN)
        return examples

    def context(self, ids: Sequence[str]) -> pd.DataFrame:
        """What to show, indexed by id."""
        context = pd.DataFrame(index=pd.Index(ids, dtype="str"))
        for column, values in self._examples(ids).items():
            if self.excerpt and column == "text":
                cells = self.excerpt(self.rows.iloc[values["row"]])
            else:
                rows, order = np.unique_inverse(values["row"].to_numpy())
                cells = cells_at(self.rows[column], rows).iloc[order]
            texts = defaultdict(list)
            for item, cell in zip(values["id"], cells.astype("str").fillna(""), strict=True):
                text = " ".join(cell.split())
                texts[item].append(text if len(text) <= LONGEST_SHOWN else text[:LONGEST_SHOWN] + " [...]")
            context[column] = [" | ".join(texts[item]) for item in ids]
        return context

    def seen(self, ids: Sequence[str], ranking: str | None) -> list[str]:
        """Per id, a record of what `context` shows. `ranking` stands in where that cannot tell items apart."""
        words: dict[str, list[str]] = defaultdict(lambda: [f"{_RANKING}.{ranking}"] if ranking else [])
        for column, values in self._examples(ids).items():
            for item, word in self._words(column, values):
                words[item].append(word)
        return [" ".join(sorted(words[item])) or NOTHING_SEEN for item in ids]

    @staticmethod
    def _words(column: str, values: pd.DataFrame) -> list[tuple[str, str]]:
        tag = _tag(column)
        return [
            (item, f"{tag}.{value >> 24:010x}")
            for item, value in zip(values["id"], values["hash"], strict=True)
        ]

    def unchanged(self, ids: Sequence[str], seen: Sequence[str], ranking: str | None) -> list[bool]:
        """Per id, whether all that was `seen` of it is still there, in the columns that the input still has."""
        words = [[] if record == NOTHING_SEEN else record.split() for record in seen]
        tags = {word.partition(".")[0] for record in words for word in record}
        columns = [column for column in self.rows if _tag(column) in tags]
        rows = self._rows_of(ids) if columns else np.empty(0, dtype=int)
        present = {pair for column in columns for pair in self._words(column, self._values(rows, column))}
        comparable, current = {_RANKING, *map(_tag, columns)}, f"{_RANKING}.{ranking}"

        def same(item: str, record: list[str]) -> bool:
            compared = [word for word in record if word.partition(".")[0] in comparable]
            return bool(compared) and all(word == current or (item, word) in present for word in compared)

        return [not record or same(item, record) for item, record in zip(ids, words, strict=True)]

    def checksum(self, column: str) -> str:
        """Of every item's values in one column."""
        return content_checksum(pd.DataFrame({"id": self.ids.array, "value": self.rows[column].array}))

    def ids_are_row_numbers(self) -> bool:
        """Whether the ids merely count the rows, and nothing shown would tell one export's items from another's."""
        if not self.ids.iloc[:50].astype("str").str.fullmatch(r"\d{1,9}").all():
            return False
        # Arrow reads plain digits far faster. R writes row 100,000 as 1e+05, which pandas reads.
        plain = (ids := self.ids.astype("str")).str.fullmatch(r"[0-9]{1,18}")
        numbers = np.append(
            ids[plain].astype("int64[pyarrow]").to_numpy(float), pd.to_numeric(ids[~plain], errors="coerce")
        )
        if np.isnan(numbers).any() or numbers.min() > 2 or numbers.max() - numbers.min() != len(numbers) - 1:
            return False
        return not self.shown or self.rows[list(self.shown)].duplicated().mean() > 0.1
