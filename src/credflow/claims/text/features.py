"""The linguistic features of posts, after Mukherjee et al. (2014)."""

import string
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from credflow.claims.text.tokens import batches, cut_into_pieces
from credflow.tables.threads import in_threads

STYLE_WORDS = {
    "strong_modals": "must will shall can cannot cant wont",
    "weak_modals": "may might could would should ought maybe perhaps possibly",
    "conditionals": "if unless whether suppose supposing provided",
    "negation": "no not never neither nor none nothing without dont doesnt didnt isnt wasnt arent werent "
    "havent hasnt hadnt",
    "inferential": "therefore thus hence consequently because furthermore moreover accordingly",
    "contrasting": "until despite although though whereas unlike spite",
    "following": "but however nevertheless otherwise yet nonetheless",
    "first_person": "i im ive me my mine myself we us our ours ourselves",
    "second_person": "you youre youve your yours yourself yourselves",
    "third_person": "he she it they him her them his hers its their theirs",
    "determiners": "the this that these those",
    "question_words": "why what when which who whom whose where how",
}


def _affective_words() -> list[str]:
    lines = Path(__file__).with_name("affective_words.txt").read_text().splitlines()
    return [word for line in lines if not line.startswith("#") for word in line.split()]


def _words(pieces: pa.Array) -> tuple[pa.Array, np.ndarray]:
    """Return the lower-case words of all `pieces`, and the piece of each. "don't" and "dont" are one word."""
    pieces = pc.ascii_trim(pc.utf8_lower(pieces), string.punctuation + string.whitespace)
    # Most pieces are now one plain word, and need no regular expression.
    mixed = pc.invert(pc.ascii_is_alnum(pieces))
    spaced = pc.replace_substring(pc.replace_substring(pieces.filter(mixed), "'", ""), "\u2019", "")
    spaced = pc.replace_substring_regex(spaced, r"[^\pL\pN\pM]+", " ")
    lists = pc.ascii_split_whitespace(pc.replace_with_mask(pieces, mixed, spaced))
    present = pc.greater(pc.binary_length(lists.values), 0)
    return lists.values.filter(present), pc.list_parent_indices(lists).filter(present).to_numpy()


def text_features(texts: pd.Series, affective_words: list[str] | None = None) -> pd.DataFrame:
    """Return a row per text, with its `length` in words, and the share of them in each style class and in `affect`."""
    if isinstance(texts.dtype, pd.CategoricalDtype):
        # The code of a missing text is -1, which takes the empty text at the end.
        distinct = pd.concat([pd.Series(texts.cat.categories).astype("str"), pd.Series([""])])
        return text_features(distinct, affective_words).take(texts.array.codes).reset_index(drop=True)
    classes = {name: words.split() for name, words in STYLE_WORDS.items()}
    classes["affect"] = affective_words or _affective_words()
    # A word counts toward the first class that lists it. The last slot takes all other words.
    vocabulary = pa.array([word for words in classes.values() for word in words], pa.large_string())
    slot_of = np.repeat(np.arange(len(classes) + 1, dtype=np.uint8), [*map(len, classes.values()), 1])
    slots = len(classes) + 1

    def count(some: tuple[int, pa.Array]) -> tuple[int, np.ndarray]:
        batch = cut_into_pieces(*some)
        words, piece = _words(batch.distinct)
        listed = pc.index_in(words, value_set=vocabulary).fill_null(-1).to_numpy()
        firsts = np.searchsorted(piece, np.arange(len(batch.distinct) + 1))
        slot, before = batch.expand(pa.LargeListArray.from_arrays(firsts, slot_of[listed]))
        length = np.diff(before[np.searchsorted(batch.start, batch.post_start)])
        cells = np.repeat(np.arange(len(length)) * slots, length) + slot
        block = np.bincount(cells, minlength=len(length) * slots).reshape(-1, slots).T.astype(np.float32)
        block[-1] = length
        block[:-1] /= np.maximum(block[-1], 1)
        return batch.first_post, block

    # Each feature has its own array, so that a caller can free them one at a time.
    features = {name: np.empty(len(texts), np.float32) for name in [*classes, "length"]}
    for first, block in in_threads(count, batches(texts)):
        for column, values in zip(features.values(), block, strict=True):
            column[first : first + len(values)] = values
    return pd.DataFrame(features, copy=False)
