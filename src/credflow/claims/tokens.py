"""Post text as one flat array of lower-case words, a batch of posts at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from credflow.tables.blocks import blocks

SENTENCE_END = "."


@dataclass(frozen=True)
class Tokens:
    words: pa.Array
    post: np.ndarray  # each word's position in the texts given

    def positions_in(self, vocabulary: Sequence[str]) -> np.ndarray:
        """Each word's position in `vocabulary`, or -1."""
        found = pc.index_in(self.words, value_set=pa.array(vocabulary, self.words.type))
        return found.fill_null(-1).to_numpy().astype(np.int64)


def tokenize(texts: pd.Series) -> Iterator[Tokens]:
    """Apostrophes vanish, so "don't" and "dont" are one word. A sentence's end is the word `SENTENCE_END`."""
    for block in blocks(texts.reset_index(drop=True)):
        batch = block.astype(str).fillna("").str.lower().str.replace("['\u2019]", "", regex=True)
        column = pa.Table.from_pandas(batch.to_frame("text"), preserve_index=False)["text"].combine_chunks()
        column = pc.replace_substring_regex(column, r"[.!?;\n]+", f" {SENTENCE_END} ")
        column = pc.replace_substring_regex(column, r"[^\pL\pN\pM. ]+", " ")
        lists = pc.ascii_split_whitespace(column)
        words = pc.list_flatten(lists)
        present = pc.greater(pc.binary_length(words), 0)
        yield Tokens(
            words.filter(present),
            pc.list_parent_indices(lists).filter(present).to_numpy() + block.index.start,
        )
