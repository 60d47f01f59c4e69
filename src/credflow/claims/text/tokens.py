"""Split posts at white space, a batch at a time.

The pieces between spaces repeat, so the slow work of finding their words is done once for each distinct piece.
"""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from credflow.tables.rows import TEXT

BATCH_BYTES, BATCH_POSTS = 1 << 20, 100_000


@dataclass(frozen=True)
class Pieces:
    """A batch of posts. A piece is a run of characters with the white space after it.

    Attributes:
        first_post: the position of the batch's first post among all the texts.
        distinct: the text of each distinct piece.
        piece: for each piece in reading order, its position in `distinct`.
        start: for each piece, the byte of the batch at which it starts.
        post_start: for each post, the byte at which it starts; then the batch's length.
    """

    first_post: int
    distinct: pa.Array
    piece: np.ndarray
    start: np.ndarray
    post_start: np.ndarray

    def expand(self, values: pa.LargeListArray) -> tuple[np.ndarray, np.ndarray]:
        """Concatenate the lists in `values`, one for each distinct piece, in the order in which the pieces occur.

        Also returns the position at which each piece's list starts, followed by the total length.
        """
        lists = values.take(self.piece)
        return lists.values.to_numpy(), lists.offsets.to_numpy()


def batches(texts: pd.Series) -> Iterator[tuple[int, pa.Array]]:
    """Yield about a megabyte of `texts` at a time, with the position of the first. Missing texts become empty."""
    for row in range(0, len(texts), BATCH_POSTS):
        column = pa.chunked_array(pa.array(texts.iloc[row : row + BATCH_POSTS].astype("str").array, TEXT))
        ends = np.cumsum(pc.binary_length(column).fill_null(0).to_numpy())
        cuts = np.unique([0, *np.searchsorted(ends, np.arange(0, ends[-1], BATCH_BYTES)), len(ends)])
        for start, stop in itertools.pairwise(cuts):
            yield row + int(start), column[start:stop].combine_chunks().fill_null("")


def cut_into_pieces(first_post: int, batch: pa.Array) -> Pieces:
    """Split a batch at white space. A blank line is added to each post, so that no sentence runs on."""
    ended = pc.binary_join_element_wise(batch, pa.scalar("", TEXT), pa.scalar("\n\n", TEXT))
    _, offsets, data = ended.buffers()
    post_start = np.frombuffer(offsets, np.int64, len(ended) + 1)
    space = np.frombuffer(data, np.uint8, post_start[-1]) <= ord(" ")
    edges = np.flatnonzero(np.concatenate([~space[:1], space[:-1] > space[1:], [True]]))
    pieces = pa.LargeStringArray.from_buffers(len(edges) - 1, pa.py_buffer(edges), data).dictionary_encode()
    return Pieces(first_post, pieces.dictionary, pieces.indices.to_numpy(), edges[:-1], post_start)
