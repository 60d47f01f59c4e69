"""The word classes of data/words.yaml as a hash table that the prose kernel reads."""

from functools import cache

import numpy as np

from credflow.articles.resources import load_yaml
from credflow.kernels import prose

# A class's position is its bit. The kernel fixes the first four.
CLASSES = (
    *("abbreviation", "to_be", "participle", "stop"),
    *("article", "coordinating", "subordinating", "conjunction", "interrogative", "preposition", "pronoun"),
    *("auxiliary", "doubt", "peacock", "weasel", "promotional", "personal", "argument", "easy"),
    *("past_tense", "present_tense"),
)
_FUNCTION_WORDS = ("article", "conjunction", "interrogative", "preposition", "pronoun", "auxiliary", "to_be")


def _inflections(word: str) -> set[str]:
    """Regular endings, generously: a form that is no word never occurs in a text."""
    stems = {word, word.removesuffix("e"), word + word[-1], word[:-1] + "i" if word.endswith("y") else word}
    endings = ("es", "ed", "ing", "er", "est")
    return {word, word + "s", word + "'s", word + "ly"} | {stem + end for stem in stems for end in endings}


@cache
def word_classes() -> dict[str, set[str]]:
    """The members of each class."""
    members = {name: set(words.split()) for name, words in load_yaml("words.yaml").items()}
    members["conjunction"] = members["coordinating"] | members["subordinating"]
    members["stop"].update(*(members[name] for name in _FUNCTION_WORDS))
    members["easy"] = members["stop"].union(*map(_inflections, members["easy"]))
    return members


@cache
def lexicon() -> tuple[np.ndarray, np.ndarray]:
    """An open-addressed table of word keys, and beside each key its classes as bits."""
    bits: dict[str, int] = {}
    for bit, name in enumerate(CLASSES):
        for entry in word_classes()[name]:
            bits[entry] = bits.get(entry, 0) | 1 << bit
    # Keyed by the kernel that will look them up, one entry per line.
    lines, words = prose.split_prose("\n".join(bits).encode())
    lengths = lines[:, prose.LINE_WORDS]
    first, last = words[lengths.cumsum() - lengths, prose.KEY], words[lengths.cumsum() - 1, prose.KEY]
    return prose.hash_table(
        np.where(lengths > 1, prose.pair_key(first, last), first), np.array([*bits.values()])
    )
