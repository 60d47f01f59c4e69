"""The word classes of data/words.yaml as a hash table that the prose kernel reads."""

from functools import cache
from pathlib import Path

import numpy as np
import yaml

from credflow.kernels import prose

# A class's index here is its bit in the mask. The kernel relies on the order of the first four.
CLASSES = (
    *("abbreviation", "to_be", "participle", "stop"),
    *("article", "coordinating", "subordinating", "conjunction", "interrogative", "preposition", "pronoun"),
    *("auxiliary", "doubt", "peacock", "weasel", "promotional", "personal", "argument", "easy"),
    *("past_tense", "present_tense"),
)
_FUNCTION_WORDS = ("article", "conjunction", "interrogative", "preposition", "pronoun", "auxiliary", "to_be")


def _inflections(word: str) -> set[str]:
    """Return the word with all regular endings. Forms that do not exist are harmless, as no text has them."""
    stems = {word, word.removesuffix("e"), word + word[-1], word[:-1] + "i" if word.endswith("y") else word}
    endings = ("es", "ed", "ing", "er", "est")
    return {word, word + "s", word + "'s", word + "ly"} | {stem + end for stem in stems for end in endings}


@cache
def word_classes() -> dict[str, set[str]]:
    """Return the words of each class."""
    lists = yaml.safe_load((Path(__file__).parents[1] / "data" / "words.yaml").read_text(encoding="utf-8"))
    members = {name: set(words.split()) for name, words in lists.items()}
    members["conjunction"] = members["coordinating"] | members["subordinating"]
    members["stop"].update(*(members[name] for name in _FUNCTION_WORDS))
    members["easy"] = members["stop"].union(*map(_inflections, members["easy"]))
    return members


@cache
def lexicon() -> tuple[np.ndarray, np.ndarray]:
    """Return an open-addressed hash table from each word's key to a bit mask of its classes."""
    bits: dict[str, int] = {}
    for bit, name in enumerate(CLASSES):
        for entry in word_classes()[name]:
            bits[entry] = bits.get(entry, 0) | 1 << bit
    # The kernel that will look the words up also computes their keys, from a text with one entry on each line.
    lines, words = prose.split_prose("\n".join(bits).encode())
    lengths = lines[:, prose.LINE_WORDS]
    first, last = words[lengths.cumsum() - lengths, prose.KEY], words[lengths.cumsum() - 1, prose.KEY]
    return prose.hash_table(
        np.where(lengths > 1, prose.pair_key(first, last), first), np.array([*bits.values()])
    )
