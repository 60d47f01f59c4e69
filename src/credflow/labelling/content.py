"""What a labeller sees of each item, and whether an item still looks as it did."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from credflow.tables.checksums import text_hashes
from credflow.tables.lookup import cells_at

EXAMPLES_SHOWN = 3
NUMBER = r"[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][+-]?[0-9]{1,2})?"


def cell_values(cells: pd.Series) -> np.ndarray:
    """Return a number for each cell: its value if it spells one, and otherwise a hash of its text.

    Cells that were saved again with other digits or another decimal mark then compare as close.
    """
    text = (
        cells.astype("str")
        .fillna("")
        .replace({"TRUE": "True", "true": "True", "FALSE": "False", "false": "False"})
    )
    values = (text_hashes(text) >> 28).astype(float)
    numeric = text.str.fullmatch(NUMBER).to_numpy(bool)
    values[numeric] = text[numeric].str.replace(",", ".").astype("double[pyarrow]").to_numpy(float)
    return values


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
        excerpt: given some rows, returns the text to show in place of their whole `text`.
        id_columns: columns that are ids themselves, and so say no more about an item than its id does.
        named_by_text: whether credflow made each id from words in the text, so that the id says what the item is.
    """

    ids: pd.Series
    rows: pd.DataFrame
    shown: Sequence[str] = ()
    excerpt: Callable[[pd.DataFrame], pd.Series] | None = None
    id_columns: Sequence[str] = ()
    named_by_text: bool = False

    def _rows_of(self, ids: Sequence[str]) -> np.ndarray:
        return np.flatnonzero(self.ids.isin(ids))

    def _values(self, rows: np.ndarray, column: str) -> pd.DataFrame:
        """Return the distinct values that these rows' items have in a column, as `row`, `id` and `hash`."""
        hashes = text_hashes(cells_at(self.rows[column], rows))
        values = pd.DataFrame({"row": rows, "id": cells_at(self.ids, rows).to_numpy(object), "hash": hashes})
        return values.drop_duplicates(["id", "hash"])

    def _examples(self, ids: Sequence[str]) -> dict[str, pd.DataFrame]:
        """Return, for each shown column, a few values of each item, whatever the order of the rows."""
        rows = self._rows_of(ids) if self.shown and len(ids) else np.empty(0, dtype=int)
        examples = {}
        for column in self.shown:
            values = self._values(rows, column).sort_values("hash", ascending=False)
            # A blank hashes to 0, and counts only where it is the item's one value.
            values = values[(values["hash"] > 0) | ~values["id"].duplicated()]
            examples[column] = values.groupby("id").head(EXAMPLES_SHOWN)
        return examples

    def context(self, ids: Sequence[str]) -> pd.DataFrame:
        """Return the whole text to show, indexed by id."""
        context = pd.DataFrame(index=pd.Index(ids, dtype="str"))
        for column, values in self._examples(ids).items():
            if self.excerpt and column == "text":
                cells = self.excerpt(self.rows.iloc[values["row"]])
            else:
                rows, order = np.unique_inverse(values["row"].to_numpy())
                cells = cells_at(self.rows[column], rows).iloc[order]
            texts = defaultdict(list)
            for item, cell in zip(values["id"], cells.astype("str").fillna(""), strict=True):
                texts[item].append(cell)
            # On a sheet, the heading `label` belongs to the labeller's own answers.
            heading = "label_in_input" if column.casefold() == "label" else column
            context[heading] = [" | ".join(texts[item]) for item in ids]
        return context

    @staticmethod
    def _words(column: str, values: pd.DataFrame) -> list[tuple[str, str]]:
        tag = _tag(column)
        return [
            (item, f"{tag}.{value >> 24:010x}")
            for item, value in zip(values["id"], values["hash"], strict=True)
        ]

    def seen(self, ids: Sequence[str]) -> list[list[str]]:
        """Return, for each id, the words that record what `context` shows."""
        words = defaultdict(list)
        for column, values in self._examples(ids).items():
            for item, word in self._words(column, values):
                words[item].append(word)
        return [sorted(words[item]) for item in ids]

    def compare(self, ids: Sequence[str], records: Sequence[str]) -> list[dict[str, bool]]:
        """Return, for each id and each column in its record, whether the values that were seen are still there."""
        words = [record.split() for record in records]
        tags = {word.partition(".")[0] for record in words for word in record}
        columns = {tag: column for column in self.rows if (tag := _tag(column)) in tags}
        rows = self._rows_of(ids) if columns else np.empty(0, dtype=int)
        present = {
            pair for column in columns.values() for pair in self._words(column, self._values(rows, column))
        }
        compared: list[dict[str, bool]] = [{} for _ in ids]
        for item, record, same in zip(ids, words, compared, strict=True):
            for word in record:
                if column := columns.get(word.partition(".")[0]):
                    same[column] = same.get(column, True) and (item, word) in present
        return compared

    def signatures(self, columns: Iterable[str]) -> pd.Series:
        """Return, by id, a hash of all the item's values in these columns. It is 0 where they are all blank."""
        codes, ids = pd.factorize(self.ids)
        sums = np.zeros(len(ids), np.uint64)
        for number, column in enumerate(sorted(columns)):
            values = pd.DataFrame({"code": codes, "hash": text_hashes(self.rows[column])}).drop_duplicates()
            np.add.at(sums, values["code"].to_numpy(), values["hash"].to_numpy() * np.uint64(2 * number + 1))
        return pd.Series(sums, ids.astype("str"))
