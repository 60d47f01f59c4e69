"""Record which words, category words and templates a page has, by hashing them into a fixed row of bits.

Saved models refer to these bits by number, so the hashes and the ranges must never change.
"""

import zlib
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from credflow.articles.wikitext import plain_name
from credflow.kernels import prose

WORDS, CATEGORY_WORDS, TEMPLATES = range(4096), range(4096, 6144), range(6144, 7168)
TERM_BITS = TEMPLATES.stop


@lru_cache(maxsize=1 << 16)
def _template_bit(name: bytes) -> int:
    return TEMPLATES[zlib.crc32(plain_name(name).partition(":")[0].encode()) % len(TEMPLATES)]


def term_bits(words: np.ndarray, categories: bytes, templates: Iterable[bytes]) -> np.ndarray:
    """Return a page's term bits, packed eight to a byte. `words` comes from `kernels.prose.split_prose`."""
    bits = np.zeros(TERM_BITS, bool)
    for kind, own in ((WORDS, words), (CATEGORY_WORDS, prose.split_prose(categories)[1])):
        bits[kind.start + (own[:, prose.KEY] >> 20 & len(kind) - 1)] = True
    bits[list(map(_template_bit, templates))] = True
    return np.packbits(bits)


def unpack(terms: np.ndarray, bits: np.ndarray) -> np.ndarray:
    """Return the chosen bits of each packed row, as 0 or 1."""
    return terms.take(bits // 8, axis=1) >> (7 - bits % 8).astype(np.uint8) & 1
