"""Find a vocabulary's terms in posts, and the class of every word around them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from credflow.claims.text.cues import CUES, LETTER
from credflow.claims.text.lines import end_sentences
from credflow.claims.text.phrases import PhraseFinder
from credflow.claims.text.tokens import Pieces, batches, cut_into_pieces
from credflow.claims.text.vocabulary import Vocabulary
from credflow.claims.text.words import split_words, without_addresses
from credflow.tables.rows import TEXT
from credflow.tables.threads import in_threads

MOST_REMEMBERED = 200_000  # The words of up to this many pieces are kept from one batch to the next.
WORDS_AT_ONCE = 500_000
_CUE_BITS, _CODES = 10, pa.large_list(pa.int64())
_LOWER_CASE = 0x80  # A class is an ASCII letter, which leaves this bit of its byte for the word's case.
_LINE, _WRAP = ord(LETTER["line"]), ord(LETTER["wrap"])


@dataclass(frozen=True)
class Found:
    """A batch of posts.

    Attributes:
        classes: a letter for each word, or for each phrase that is a term or a cue, in the sentences that have a
            term. See `cues.CLASSES`.
        subjects, effects: for each match, its `position` in `classes`, the `row` of its post, the `offset` in
            that post's bytes, and as `subject` or `effect` the position of its name in the finder's `names`.
    """

    classes: str
    subjects: pd.DataFrame
    effects: pd.DataFrame


class TermFinder:
    """Finds the terms of one vocabulary. `names` lists the distinct names of each kind."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._terms = PhraseFinder(list(vocabulary.phrases))
        terms = list(vocabulary.phrases.values())
        self.names = {
            kind: sorted({name for its, name in terms if its == kind}) for kind in ("subject", "effect")
        }
        number = {(kind, name): at for kind, names in self.names.items() for at, name in enumerate(names)}
        self._name = np.array([number[term] for term in terms], np.int32)
        self._term_class = np.array([ord(LETTER[kind]) for kind, _ in terms], np.uint8)
        # Half of all words are cues by themselves, so those are looked up and need no search.
        long_cues = {cue: letter for cue, letter in CUES.items() if len(cue) > 1}
        self._cues = PhraseFinder(list(long_cues))
        self._cue_class = np.array(list(map(ord, long_cues.values())), np.uint8)
        self._beginnings = {word[:2].lower() for word in self._terms.code}
        self._forget()

    def _forget(self) -> None:
        self._word_codes: dict[str, int] = {}
        self._pieces, self._piece_codes = pa.array([], TEXT), pa.array([], _CODES)

    def _word_code(self, word: str) -> int:
        """Pack a word's code among the terms' words, its code among the cues' words, its case and its class."""
        if (code := self._word_codes.get(word)) is None:
            lower = word.lower()
            # A plural in -s starts like its singular, so most such words need no look-up in the dictionary.
            unrelated = lower.endswith("s") and lower[:2] not in self._beginnings
            term = 0 if unrelated else self._terms.code.get(self._vocabulary.form(word), 0)
            cue, letter = self._cues.code.get(lower, 0), CUES.get((lower,), LETTER["plain"])
            case = _LOWER_CASE * word[0].islower()
            code = self._word_codes[word] = (term << _CUE_BITS | cue) << 8 | case | ord(letter)
        return code

    def _codes(self, piece: str) -> list[int]:
        word = piece.rstrip(" ")
        if word.isascii() and word.isalnum():
            return [self._word_code(word)]
        if "." in word.rstrip(".") or "/" in word:
            piece = without_addresses(piece, self._vocabulary.spellings)
        return list(map(self._word_code, split_words(piece, self._vocabulary.signed)))

    def _words(self, batch: Pieces) -> tuple[np.ndarray, np.ndarray]:
        if len(self._pieces) > MOST_REMEMBERED:
            self._forget()
        known = pc.index_in(batch.distinct, value_set=self._pieces).fill_null(-1).to_numpy().copy()
        new = batch.distinct.filter(known < 0)
        known[known < 0] = len(self._pieces) + np.arange(len(new))
        self._pieces = pa.concat_arrays([self._pieces, new])
        codes = pa.array(map(self._codes, new.to_pylist()), _CODES)
        self._piece_codes = pa.concat_arrays([self._piece_codes, codes])
        return batch.expand(self._piece_codes.take(known))

    def _search(self, batch: Pieces, words_before: int) -> tuple[bytes, np.ndarray]:
        """Return a batch's classes, and the position, row, offset and phrase of each match."""
        words, before = self._words(batch)
        classes, kept = words.astype(np.uint8) & (_LOWER_CASE - 1), np.ones(len(words), bool)
        breaks = np.flatnonzero(classes == _LINE)
        wraps = breaks[words[breaks + 1] & _LOWER_CASE > 0]
        classes[wraps] = _WRAP
        start, stop, phrase = self._terms.find(words >> (8 + _CUE_BITS), wraps)
        # A term's own words are no cues, as in "no appetite".
        cue_words, in_terms = (words >> 8) & ((1 << _CUE_BITS) - 1), _covered(start, stop)
        cue_words[in_terms] = 0
        cue_start, cue_stop, cue = self._cues.find(cue_words, wraps)
        kept[in_terms] = kept[_covered(cue_start, cue_stop)] = False
        kept[start] = kept[cue_start] = True
        classes[start], classes[cue_start] = self._term_class[phrase], self._cue_class[cue]
        if len(breaks):
            classes[kept] = end_sentences(classes[kept])
            kept &= (classes != _LINE) & (classes != _WRAP)
        # No rule looks beyond a full stop, so a sentence without a term need not be searched.
        ends = np.flatnonzero((classes == ord(LETTER["stop"])) & kept)
        has_term = np.bincount(np.searchsorted(ends, start), minlength=len(ends) + 1) > 0
        kept &= np.repeat(has_term, np.diff(ends, prepend=-1, append=len(words) - 1))

        position = words_before + np.searchsorted(np.flatnonzero(kept), start)
        byte = batch.start[np.searchsorted(before, start, "right") - 1]
        post = np.searchsorted(batch.post_start, byte, "right") - 1
        matches = np.stack([position, post + batch.first_post, byte - batch.post_start[post], phrase])
        return classes[kept].tobytes(), matches

    def _found(self, classes: bytearray, matches: list[np.ndarray]) -> Found:
        position, row, offset, phrase = np.concatenate(matches, axis=1)
        table = pd.DataFrame({"position": position, "row": row, "offset": offset.astype(np.int32)})
        subjects, effects = (
            table.assign(**{kind: self._name[phrase]})[self._term_class[phrase] == ord(LETTER[kind])]
            for kind in self.names
        )
        return Found(classes.decode(), subjects, effects)

    def find(self, texts: pd.Series) -> Iterator[Found]:
        """Yield the terms in `texts`, for a batch of whole posts at a time."""
        classes, matches = bytearray(), []
        for batch in in_threads(lambda some: cut_into_pieces(*some), batches(texts)):
            letters, found = self._search(batch, len(classes))
            classes += letters
            matches.append(found)
            if len(classes) >= WORDS_AT_ONCE:
                yield self._found(classes, matches)
                classes, matches = bytearray(), []
        if matches:
            yield self._found(classes, matches)


def _covered(starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """Return every position that lies in one of the spans from `starts` to `stops`."""
    lengths = stops - starts
    return np.repeat(stops - np.cumsum(lengths), lengths) + np.arange(lengths.sum())
