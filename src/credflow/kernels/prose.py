"""Counts of lines, sentences, words and syllables in UTF-8 prose, each in one pass."""

import numpy as np
from numba import njit

# Columns of a line. Control byte b is counted in column MARKS + b.
LINE_START, LINE_END, LEVEL, LINE_WORDS, MARKS = range(5)
LINE_COLUMNS = MARKS + 5
# LEVEL is 1 to 6 for a heading, or one of these.
PARAGRAPH, LIST_ITEM, TABLE_ROW = 0, -1, -2

# Columns of a word. NUMBER is its value if it is all digits, else -1; STOP is the punctuation after it.
KEY, LETTERS, SYLLABLES, FIRST_BYTE, NUMBER, ENDS_IN_ED, STOP = range(7)

# The first bits of a word's classes steer the kernel; the lexicon gives meaning to the rest.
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
_SHINGLE_WORDS = 4
_MULTIPLIERS = np.random.default_rng(0).integers(2**62, size=SIGNATURE_SIZE) * 2 + 1
_FNV_PRIME = 1099511628211

_NEWLINE, _SPACE, _EQUALS, _PERIOD, _COMMA, _QUESTION, _EXCLAMATION = b"\n =.,?!"
_APOSTROPHE, _HYPHEN, _PIPE, _BRACE, _ZERO = b"'-|{0"
_C, _D, _E, _G, _H, _L, _S, _T, _X, _Z = b"cdeghlstxz"


def _byte_set(members: bytes) -> np.ndarray:
    return np.isin(np.arange(256), list(members))


# Lead bytes C2 and E2 start Latin-1 and general punctuation; all other non-ASCII characters are letters.
_FOREIGN = bytes(byte for byte in range(0xC3, 0x100) if byte != 0xE2)
_DIGIT = _byte_set(b"0123456789")
_IN_WORD = _DIGIT | _byte_set(bytes([*range(65, 91), *range(97, 123)]) + _FOREIGN)
_VOWEL = _byte_set(b"aeiouy" + _FOREIGN)
_BULLET = _byte_set(b"*#;:")


@njit(cache=True)
def _line_level(prose: np.ndarray, start: int, end: int) -> int:
    while start < end and prose[start] <= _SPACE:
        start += 1
    while start < end and prose[end - 1] <= _SPACE:
        end -= 1
    if start == end:
        return PARAGRAPH
    if _BULLET[prose[start]]:
        return LIST_ITEM
    if prose[start] == _PIPE or prose[start] == _EXCLAMATION or prose[start] == _BRACE:
        return TABLE_ROW  # Left over from a table that a template opens or closes.
    level = 0
    while level < 6 and 2 * level + 2 < end - start:
        if prose[start + level] != _EQUALS or prose[end - 1 - level] != _EQUALS:
            break
        level += 1
    return level


@njit(cache=True)
def _has_silent_ending(third_last: int, second_last: int, last: int) -> bool:
    """Whether the last `e` is mute: in "make", "makes" and "baked", not in "table", "boxes" or "dated"."""
    if last == _E:
        return not _VOWEL[second_last] and not (second_last == _L and not _VOWEL[third_last])
    if second_last != _E or _VOWEL[third_last]:
        return False
    if last == _D:
        return third_last != _T and third_last != _D
    return last == _S and third_last not in (_S, _X, _Z, _C, _G, _H)


@njit(cache=True)
def _read_word(prose: np.ndarray, at: int, end: int, words: np.ndarray, row: int) -> int:
    """Fill in the row for the word that starts here, and return where it ends."""
    words[row, FIRST_BYTE], words[row, STOP] = prose[at], 0
    key = letters = syllables = number = third_last = second_last = last = 0
    while at < end:
        byte = prose[at] + 0  # Widened to a signed integer.
        if _IN_WORD[byte]:
            letters += 1
        elif byte & 0xC0 != 0x80:
            following = prose[at + 1] if at + 1 < end else _SPACE
            joins_words = (byte in (_APOSTROPHE, _HYPHEN)) and _IN_WORD[following]
            joins_digits = (byte in (_PERIOD, _COMMA)) and _DIGIT[last] and _DIGIT[following]
            if not (joins_words or joins_digits):
                break
        at += 1
        if 65 <= byte <= 90:
            byte += 32
        key = (key ^ byte) * _FNV_PRIME
        if byte & 0xC0 != 0x80:
            syllables += _VOWEL[byte] and not _VOWEL[last]
            number = 10 * number + byte - _ZERO if _DIGIT[byte] and 0 <= number < 10**9 else -1
            third_last, second_last, last = second_last, last, byte
    syllables -= _has_silent_ending(third_last, second_last, last)
    words[row, KEY], words[row, LETTERS], words[row, NUMBER] = key | 1, letters, number  # Key 0 means free.
    words[row, SYLLABLES] = max(syllables, 1)
    words[row, ENDS_IN_ED] = letters > 3 and second_last == _E and last == _D
    return at


@njit(cache=True)
def split_prose(prose: np.ndarray) -> tuple[np.ndarray, np.ndarray, int]:
    """The lines, the words outside headings, and the number of visible characters on those words' lines."""
    size = len(prose)
    line_count = 1
    for byte in prose:
        line_count += byte == _NEWLINE
    lines = np.zeros((line_count, LINE_COLUMNS), np.int64)
    words = np.empty((size // 2 + 1, 7), np.int64)
    word_count = characters = start = 0
    for line in range(line_count):
        end = start
        visible = 0
        while end < size and prose[end] != _NEWLINE:
            if 0 < prose[end] < 5:
                lines[line, MARKS + prose[end]] += 1
            visible += prose[end] > _SPACE and prose[end] & 0xC0 != 0x80
            end += 1
        level = _line_level(prose, start, end)
        first_word = word_count
        at = start if level in (PARAGRAPH, LIST_ITEM) else end
        while at < end:
            byte = prose[at]
            if _IN_WORD[byte]:
                at = _read_word(prose, at, end, words, word_count)
                word_count += 1
                continue
            if word_count > first_word and (byte in (_PERIOD, _QUESTION, _EXCLAMATION)):
                words[word_count - 1, STOP] = byte
            at += 1
        if word_count > first_word:
            characters += visible
            if words[word_count - 1, STOP] != _QUESTION:
                words[word_count - 1, STOP] = _NEWLINE
        lines[line, LINE_START], lines[line, LINE_END] = start, end
        lines[line, LEVEL], lines[line, LINE_WORDS] = level, word_count - first_word
        start = end + 1
    return lines, words[:word_count], characters


@njit(cache=True)
def pair_key(first: int, second: int) -> int:
    """The key of a two-word phrase."""
    return (first * _FNV_PRIME + (second >> 7)) | 1


@njit(cache=True)
def find_slot(keys: np.ndarray, key: int) -> int:
    """Where a key is, or belongs, in an open-addressed table whose size is a power of two."""
    slot = (key * _FNV_PRIME >> 24) & (len(keys) - 1)
    while keys[slot] != 0 and keys[slot] != key:
        slot = (slot + 1) & (len(keys) - 1)
    return slot


@njit(cache=True)
def _ends_sentence(words: np.ndarray, row: int, classes: int) -> bool:
    stop = words[row, STOP]
    if stop == 0:
        return False
    if stop in (_NEWLINE, _QUESTION):
        return True
    is_initial = words[row, LETTERS] == 1 and words[row, NUMBER] < 0
    if stop == _PERIOD and (is_initial or classes >> ABBREVIATION & 1):
        return False
    return not 97 <= words[row + 1, FIRST_BYTE] <= 122


@njit(cache=True)
def tally_words(words: np.ndarray, keys: np.ndarray, classes_of: np.ndarray) -> np.ndarray:
    """Three rows: the TALLIES, the words in each class, and the sentences that begin with each class."""
    counts = np.zeros((3, MAX_CLASSES), np.int64)
    tallies = counts[0]
    capacity = 2
    while capacity < 2 * len(words):
        capacity *= 2
    seen = np.zeros((1, capacity), np.int64)[0]
    length = since_to_be = 0
    is_passive = False
    for row in range(len(words)):
        key, syllables = words[row, KEY], words[row, SYLLABLES]
        classes = classes_of[find_slot(keys, key)]
        if length:
            classes |= classes_of[find_slot(keys, pair_key(words[row - 1, KEY], key))]
        else:
            since_to_be = 3
        if classes:
            for bit in range(MAX_CLASSES):
                counts[1, bit] += classes >> bit & 1
            if not length:
                for bit in range(MAX_CLASSES):
                    counts[2, bit] += classes >> bit & 1
        if not classes >> STOP_WORD & 1:
            slot = find_slot(seen, key)
            tallies[_DISTINCT] += seen[slot] == 0
            seen[slot] = key
        tallies[_LETTERS] += words[row, LETTERS]
        tallies[_SYLLABLES] += syllables
        tallies[_ONE_SYLLABLE] += syllables == 1
        tallies[_COMPLEX] += syllables >= 3
        tallies[_LONG_WORDS] += words[row, LETTERS] >= LONG_WORD_LETTERS
        tallies[_CAPITALISED] += 65 <= words[row, FIRST_BYTE] <= 90
        tallies[_NUMBERS] += _DIGIT[words[row, FIRST_BYTE]]
        if since_to_be <= 2 and (words[row, ENDS_IN_ED] or classes >> PARTICIPLE & 1):
            is_passive = True
        since_to_be = 1 if classes >> TO_BE & 1 else since_to_be + 1
        length += 1
        if _ends_sentence(words, row, classes):
            tallies[_SHORTEST] = min(tallies[_SHORTEST], length) if tallies[_SENTENCES] else length
            tallies[_LONGEST] = max(tallies[_LONGEST], length)
            tallies[_SENTENCES] += 1
            tallies[_LONG] += length >= LONG_SENTENCE_WORDS
            tallies[_SHORT] += length <= SHORT_SENTENCE_WORDS
            tallies[_QUESTIONS] += words[row, STOP] == _QUESTION
            tallies[_PASSIVE] += is_passive
            length, is_passive = 0, False
    return counts


@njit(cache=True)
def min_hash(words: np.ndarray) -> np.ndarray:
    """A signature of the four-word shingles: two texts agree at about the share of shingles they share.

    All zeros for a text without a shingle.
    """
    signature = np.zeros((1, SIGNATURE_SIZE), np.int64)[0]
    for row in range(len(words) - _SHINGLE_WORDS + 1):
        shingle = words[row, KEY]
        for offset in range(1, _SHINGLE_WORDS):
            shingle = pair_key(shingle, words[row + offset, KEY])
        for lane in range(SIGNATURE_SIZE):
            value = shingle * _MULTIPLIERS[lane]
            signature[lane] = min(signature[lane], value) if row else value
    return signature
