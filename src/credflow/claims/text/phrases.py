"""Find many phrases in a long sequence of words at once."""

from collections.abc import Sequence

import numpy as np
import pandas as pd


class PhraseFinder:
    """A trie of phrases, walked from every word of a batch at once. `code` numbers their words from 1."""

    def __init__(self, phrases: Sequence[Sequence[str]]) -> None:
        words = sorted({word for phrase in phrases for word in phrase})
        self.code = {word: number for number, word in enumerate(words, 1)}
        self._width = len(words) + 1
        edges: dict[int, int] = {}
        ends = []
        for phrase in phrases:
            node = 0
            for word in phrase:
                node = edges.setdefault(node * self._width + self.code[word], len(edges) + 1)
            ends.append(node)
        self._edges = pd.Index(list(edges), dtype=np.int64)  # edge i leads to node i + 1
        self._first_node = self._edges.get_indexer(np.arange(self._width)) + 1
        self._phrase_at = np.full(len(edges) + 1, -1)
        self._phrase_at[ends] = np.arange(len(phrases))

    def find(
        self, codes: np.ndarray, skipped: Sequence[int] | np.ndarray = ()
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the start, stop and phrase number of each match, except those inside a longer match.

        `codes` has 0 for words that are in no phrase, and must end with a 0. A phrase may run across the
        positions in `skipped`.
        """
        if len(skipped):
            read = np.delete(np.arange(len(codes)), skipped)
            starts, stops, phrase = self.find(codes[read])
            return read[starts], read[stops - 1] + 1, phrase
        starts = np.flatnonzero((self._first_node > 0)[codes])
        phrase, stops = np.full(len(starts), -1), np.zeros(len(starts), np.int64)
        alive, node, length = np.arange(len(starts)), self._first_node[codes[starts]], 1
        while len(alive):
            complete = self._phrase_at[node] >= 0
            phrase[alive[complete]] = self._phrase_at[node[complete]]
            stops[alive[complete]] = starts[alive[complete]] + length
            node = self._edges.get_indexer(node * self._width + codes[starts[alive] + length]) + 1
            alive, node, length = alive[node > 0], node[node > 0], length + 1
        outermost = stops > np.append(0, np.maximum.accumulate(stops))[:-1]
        return starts[outermost], stops[outermost], phrase[outermost]
