"""Counts of lines, sentences, words and syllables in UTF-8 prose, each in one pass."""

from typing import Any

import numpy as np

from credflow.kernels.light import helper, kernel

# Columns of a line. Control byte b is counted in column MARKS + b.
LINE_START, LINE_END, LEVEL, LINE_WORDS, CHARACTERS, MARKS = range(6)
LINE_COLUMNS = MARKS + 5
# LEVEL is 1 to 6 for a heading, or one of these.
PARAGRAPH, LIST_ITEM, TABLE_ROW = 0, -1, -2

# Columns of a word. NUMBER is its value if it is all digits, else -1; STOP is the punctuation after it.
KEY, LETTERS, SYLLABLES, FIRST_BYTE, NUMBER, ENDS_IN_ED, STOP = range(7)

# A word's classes are a bit mask. The kernel uses these four bits itself, and only counts the others.
ABBREVIATION, TO_BE, PARTICIPLE, STOP_WORD = range(4)
MAX_CLASSES = 32

TALLIES = (
    "letters",
    "syllables",
    "one_syllable_words",
    "complex_words",
    "long_words",
    "capitalised_words",
    "numbers",
    "distinct_content_words",
    "sentences",
    "long_sentences",
    "short_sentences",
    "longest_sentence_length",
    "shortest_sentence_length",
    "questions",
    "passive_sentences",
)
_LETTERS, _SYLLABLES, _ONE_SYLLABLE, _COMPLEX, _LONG_WORDS, _CAPITALISED, _NUMBERS, _DISTINCT = range(8)
_SENTENCES, _LONG, _SHORT, _LONGEST, _SHORTEST, _QUESTIONS, _PASSIVE = range(8, 15)
LONG_WORD_LETTERS, LONG_SENTENCE_WORDS, SHORT_SENTENCE_WORDS = 7, 30, 10

SIGNATURE_SIZE = 32
_MULTIPLIERS = np.random.default_rng(0).integers(2**62, size=SIGNATURE_SIZE) * 2 + 1
_FNV_PRIME = 1099511628211

_NEWLINE, _SPACE, _EQUALS, _PERIOD, _QUESTION = b"\n =.?"
_ZERO, _D, _E, _L, _S = b"0dels"


def _byte_set(members: bytes) -> np.ndarray:
    return np.isin(np.arange(256), list(members))


# Lead bytes C2 and E2 start Latin-1 and general punctuation; all other non-ASCII characters are letters.
_FOREIGN = bytes(byte for byte in range(0xC3, 0x100) if byte != 0xE2)
_DIGIT = _byte_set(b"0123456789")
_IN_WORD = _DIGIT | _byte_set(bytes([*range(65, 91), *range(97, 123)]) + _FOREIGN)
_VOWEL = _byte_set(b"aeiouy" + _FOREIGN)
_BULLET = _byte_set(b"*#;:")
# Table rows are left over from a table that a template opens.
_LEVEL_BY_FIRST_BYTE = PARAGRAPH + LIST_ITEM * _BULLET + TABLE_ROW * _byte_set(b"|!{")
_LOWER = np.frombuffer(bytes(range(256)).lower(), np.uint8).astype(np.int64)
_JOINS_WORDS, _JOINS_DIGITS, _ENDS = _byte_set(b"'-"), _byte_set(b".,"), _byte_set(b".?!")
# Before "es" and "ed", these letters make the e a syllable.
_SOUNDS_ES, _SOUNDS_ED = _VOWEL | _byte_set(b"sxzcgh"), _VOWEL | _byte_set(b"td")
_CAPITAL, _SMALL = _byte_set(bytes(range(65, 91))), _byte_set(bytes(range(97, 123)))
_IS_VISIBLE = (np.arange(256) > _SPACE) & (np.arange(256) & 0xC0 != 0x80)


@kernel
def _fill_lines(prose: np.ndarray, lines: np.ndarray) -> None:
    """Fill every column of `lines` except LINE_WORDS."""
    size = len(prose)
    start = line = 0
    while start <= size:
        end, visible = start, 0
        while end < size and prose[end] != _NEWLINE:
            if prose[end] < 5:
                lines[line, MARKS + prose[end]] += 1
            visible += _IS_VISIBLE[prose[end]]
            end += 1
        first, last, level = start, end - 1, 0
        while first < last and prose[first] <= _SPACE:
            first += 1
        while first < last and prose[last] <= _SPACE:
            last -= 1
        while (level < 6) & (first + 2 * level + 1 < last) and (
            (prose[first + level] == _EQUALS) & (prose[last - level] == _EQUALS)
        ):
            level += 1
        lines[line, LINE_START], lines[line, LINE_END], lines[line, CHARACTERS] = start, end, visible
        lines[line, LEVEL] = level + _LEVEL_BY_FIRST_BYTE[prose[first]] if first < end else PARAGRAPH
        start, line = end + 1, line + 1


@kernel
def _fill_words(prose: np.ndarray, lines: np.ndarray, words: np.ndarray) -> int:
    """Fill `words` from paragraphs and list items, and LINE_WORDS. `prose` must end with two line breaks."""
    count = line = 0
    while line < len(lines):
        first_word, end = count, lines[line, LINE_END]
        at = lines[line, LINE_START] if LIST_ITEM <= lines[line, LEVEL] <= PARAGRAPH else end
        while at < end:
            byte = _LOWER[prose[at]]
            if not _IN_WORD[byte]:
                if (count > first_word) & _ENDS[byte]:
                    words[count - 1, STOP] = byte
                at += 1
                continue
            words[count, FIRST_BYTE], words[count, STOP] = prose[at], 0
            key = letters = syllables = number = third_last = second_last = last = 0
            while True:
                byte = _LOWER[prose[at]]
                continues_letter = byte & 0xC0 == 0x80
                if _IN_WORD[byte]:
                    letters += 1
                elif not (
                    continues_letter
                    | (_JOINS_WORDS[byte] & _IN_WORD[prose[at + 1]])
                    | (_JOINS_DIGITS[byte] & _DIGIT[last] & _DIGIT[prose[at + 1]])
                ):
                    break
                at += 1
                key = (key ^ byte) * _FNV_PRIME
                if not continues_letter:
                    syllables += _VOWEL[byte] > _VOWEL[last]
                    number = (
                        10 * number + byte - _ZERO if _DIGIT[byte] & (number >= 0) & (number < 10**9) else -1
                    )
                    third_last, second_last, last = second_last, last, byte
            # The last e is mute in "make", "makes" and "baked", not in "table", "boxes" or "dated".
            ends_in_ed = (second_last == _E) & (last == _D)
            syllables -= (
                ((last == _E) & ~_VOWEL[second_last] & ((second_last != _L) | _VOWEL[third_last]))
                | (ends_in_ed & ~_SOUNDS_ED[third_last])
                | ((second_last == _E) & (last == _S) & ~_SOUNDS_ES[third_last])
            )
            words[count, KEY], words[count, LETTERS] = key | 1, letters  # Key 0 means a free slot.
            words[count, SYLLABLES], words[count, NUMBER] = syllables + (syllables == 0), number
            words[count, ENDS_IN_ED] = ends_in_ed & (letters > 3)
            count += 1
        if count > first_word and words[count - 1, STOP] != _QUESTION:
            words[count - 1, STOP] = _NEWLINE
        lines[line, LINE_WORDS] = count - first_word
        line += 1
    return count


def split_prose(prose: bytes) -> tuple[np.ndarray, np.ndarray]:
    """Return a table of the lines, and a table of the words outside headings."""
    text = np.frombuffer(prose + b"\n\n", np.uint8)
    lines = np.zeros((prose.count(b"\n") + 1, LINE_COLUMNS), np.int64)
    words = np.empty((len(prose) // 2 + 1, 7), np.int64)
    _fill_lines(text[:-2], lines)
    return lines, words[: _fill_words(text, lines, words)]


def pair_key(first: Any, second: Any) -> Any:
    """Return the key of a two-word phrase. It wraps at 64 bits, both in a kernel and in NumPy."""
    return (first * _FNV_PRIME + (second >> 7)) | 1


_pair_key = helper(pair_key)


@helper
def _find_slot(keys: np.ndarray, key: int) -> int:
    """Return the slot where a key is, or belongs, in an open-addressed table whose size is a power of two."""
    slot = (key * _FNV_PRIME >> 24) & (len(keys) - 1)
    while (keys[slot] != 0) & (keys[slot] != key):
        slot = (slot + 1) & (len(keys) - 1)
    return slot


def hash_table(keys: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return an open-addressed table of the keys, as `_find_slot` reads it, and their values in the same slots."""
    size = 1 << (4 * len(keys)).bit_length()
    table, beside = [0] * size, [0] * size
    for slot, key, value in zip(
        (keys * _FNV_PRIME >> 24).tolist(), keys.tolist(), values.tolist(), strict=True
    ):
        while table[slot % size] not in (0, key):
            slot += 1
        table[slot % size] = key
        beside[slot % size] |= value
    return np.array(table), np.array(beside)


@kernel
def _fill_tallies(
    words: np.ndarray, keys: np.ndarray, classes_of: np.ndarray, seen: np.ndarray, counts: np.ndarray
) -> None:
    row = length = 0
    since_to_be = 3
    is_passive = False
    while row < len(words):
        key, letters, syllables = words[row, KEY], words[row, LETTERS], words[row, SYLLABLES]
        classes = classes_of[_find_slot(keys, key)]
        if length:
            classes |= classes_of[_find_slot(keys, _pair_key(words[row - 1, KEY], key))]
        for bit in range(MAX_CLASSES):
            counts[1, bit] += classes >> bit & 1
            counts[2, bit] += classes >> bit & (length == 0)
        if not classes >> STOP_WORD & 1:
            slot = _find_slot(seen, key)
            counts[0, _DISTINCT] += seen[slot] == 0
            seen[slot] = key
        counts[0, _LETTERS] += letters
        counts[0, _SYLLABLES] += syllables
        counts[0, _ONE_SYLLABLE] += syllables == 1
        counts[0, _COMPLEX] += syllables >= 3
        counts[0, _LONG_WORDS] += letters >= LONG_WORD_LETTERS
        counts[0, _CAPITALISED] += _CAPITAL[words[row, FIRST_BYTE]]
        counts[0, _NUMBERS] += _DIGIT[words[row, FIRST_BYTE]]
        is_passive |= (since_to_be <= 2) & (words[row, ENDS_IN_ED] | classes >> PARTICIPLE & 1 > 0)
        since_to_be = 1 if classes >> TO_BE & 1 else since_to_be + 1
        length += 1
        stop = words[row, STOP]
        is_short_form = ((letters == 1) & (words[row, NUMBER] < 0)) | (classes >> ABBREVIATION & 1 > 0)
        row += 1
        # The last word of a line always ends a sentence here, so the next row is never read past the end.
        if (stop == _NEWLINE) | (stop == _QUESTION) or (
            (stop != 0) & ~((stop == _PERIOD) & is_short_form) & ~_SMALL[words[row, FIRST_BYTE]]
        ):
            if (length < counts[0, _SHORTEST]) | (counts[0, _SENTENCES] == 0):
                counts[0, _SHORTEST] = length
            if length > counts[0, _LONGEST]:
                counts[0, _LONGEST] = length
            counts[0, _SENTENCES] += 1
            counts[0, _LONG] += length >= LONG_SENTENCE_WORDS
            counts[0, _SHORT] += length <= SHORT_SENTENCE_WORDS
            counts[0, _QUESTIONS] += stop == _QUESTION
            counts[0, _PASSIVE] += is_passive
            length, since_to_be, is_passive = 0, 3, False


def tally_words(words: np.ndarray, keys: np.ndarray, classes_of: np.ndarray) -> np.ndarray:
    """Return three rows: the TALLIES, the words in each class, and the sentences that begin with each class."""
    counts = np.zeros((3, MAX_CLASSES), np.int64)
    _fill_tallies(words, keys, classes_of, np.zeros(2 << len(words).bit_length(), np.int64), counts)
    return counts


@kernel
def _fill_signature(words: np.ndarray, signature: np.ndarray) -> None:
    row = 0
    while row + 3 < len(words):
        shingle = _pair_key(_pair_key(words[row, KEY], words[row + 1, KEY]), words[row + 2, KEY])
        shingle, lane = _pair_key(shingle, words[row + 3, KEY]), 0
        while lane < SIGNATURE_SIZE:
            value = shingle * _MULTIPLIERS[lane]
            signature[lane] = value if (value < signature[lane]) | (row == 0) else signature[lane]
            lane += 1
        row += 1


def min_hash(words: np.ndarray) -> np.ndarray:
    """Return a min-hash signature of the four-word shingles, or zeros if the text has fewer than four words.

    The share of values in which two signatures agree estimates the Jaccard similarity of the texts' shingles.
    """
    signature = np.zeros(SIGNATURE_SIZE, np.int64)
    _fill_signature(words, signature)
    return signature
