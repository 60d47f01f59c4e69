"""From wikitext to features: count each page, then apply the formulas of docs/features.md to all at once."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from credflow.articles.lexicon import CLASSES, lexicon
from credflow.articles.markup_counts import count_markup
from credflow.articles.outline import count_outline
from credflow.articles.schema import EXTRA_FEATURES, FEATURES
from credflow.articles.wikitext import Wikitext
from credflow.kernels import prose

# `in_links` is a fact about the other pages, so the corpus adds it.
PAGE_FEATURES = [name for name in FEATURES + EXTRA_FEATURES if name != "in_links"]

_CLASS_WORDS = [f"{name}_words" for name in CLASSES]
_CLASS_STARTS = [f"{name}_starts" for name in CLASSES]
_YEARS = range(1500, 2100)
# Beyond this a "sentence" is an unpunctuated list, and Bormuth's cubic term would swamp its scale.
_MAX_READABLE_SENTENCE = 100

# Each feature that is one count over another. It is 0 where the second is.
_RATIOS = {
    "information_to_noise": ("distinct_content_words", "words"),
    "mean_sentence_length": ("words", "sentences"),
    "mean_word_length": ("letters", "words"),
    "syllables_per_word": ("syllables", "words"),
    "section_nesting": ("subsections", "sections"),
    "subsection_nesting": ("subsubsections", "subsections"),
    "question_rate": ("questions", "sentences"),
    "number_rate": ("numbers", "words"),
    "citations_per_paragraph": ("paragraph_citations", "paragraphs"),
    "citations_per_section": ("citations", "body_sections"),
    "citations_per_1000_words": ("citations", "thousand_words"),
    "links_per_1000_words": ("prose_links", "thousand_paragraph_words"),
    "mean_paragraph_length": ("paragraph_words", "paragraphs"),
    "uncited_paragraph_rate": ("uncited_paragraphs", "paragraphs"),
    "uncited_section_rate": ("uncited_sections", "body_sections"),
    "uncited_word_rate": ("uncited_words", "paragraph_words"),
    "unlinked_paragraph_rate": ("unlinked_paragraphs", "paragraphs"),
    "top_site_rate": ("top_site_links", "external_links"),
    "own_site_rate": ("own_site_links", "external_links"),
    **{f"{kind}_sentence_rate": (f"{kind}_sentences", "sentences") for kind in ("long", "short", "passive")},
    **{
        f"{kind}_word_rate": (f"{kind}_words", "words")
        for kind in (
            *("complex", "difficult", "doubt", "easy", "stop", "long", "one_syllable", "peacock", "weasel"),
            *("list", "promotional", "personal", "argument", "capitalised"),
        )
    },
    **{
        f"{kind}_rate": (f"{kind}_words", "words")
        for kind in (
            "conjunction",
            "preposition",
            "pronoun",
            "to_be",
            "auxiliary",
            "past_tense",
            "present_tense",
        )
    },
    **{
        f"{kind}_start_rate": (f"{kind}_starts", "sentences")
        for kind in ("article", "coordinating", "interrogative", "preposition", "pronoun", "subordinating")
    },
}


def _count_page(page: Wikitext, title: str) -> tuple[dict[str, float], np.ndarray]:
    counts, text = count_markup(page, title)
    lines, words, counts["characters"] = prose.split_prose(np.frombuffer(text, np.uint8))
    counts["words"] = len(words)
    tallies, class_words, class_starts = prose.tally_words(words, *lexicon()).tolist()
    for names, values in (
        (prose.TALLIES, tallies),
        (_CLASS_WORDS, class_words),
        (_CLASS_STARTS, class_starts),
    ):
        counts.update(zip(names, values, strict=False))
    numbers = words[:, prose.NUMBER]
    years = np.sort(numbers[(numbers >= _YEARS.start) & (numbers < _YEARS.stop)]) - _YEARS.start
    counts["latest_year"], counts["median_year"] = (
        (years[-1], years[len(years) // 2]) if len(years) else (0, 0)
    )
    return counts | count_outline(text, lines), prose.min_hash(words)


def _ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    return np.divide(top, bottom, out=np.zeros_like(top), where=bottom > 0)


def _readability(columns: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    sentence = np.minimum(columns["mean_sentence_length"], _MAX_READABLE_SENTENCE)
    letters, syllables = columns["mean_word_length"], columns["syllables_per_word"]
    difficult = columns["difficult_word_rate"]
    scores = {
        "ari": 4.71 * letters + 0.5 * sentence - 21.43,
        "bormuth": 0.886593
        - 0.08364 * letters
        + 0.161911 * columns["easy_word_rate"] ** 3
        - 0.021401 * sentence
        + 0.000577 * sentence**2
        - 0.000005 * sentence**3,
        "coleman_liau": 5.88 * letters - 29.6 * _ratio(columns["sentences"], columns["words"]) - 15.8,
        "dale_chall": 15.79 * difficult + 0.0496 * sentence + 3.6365 * (difficult > 0.05),
        "flesch": 206.835 - 1.015 * sentence - 84.6 * syllables,
        "gunning_fog": 0.4 * (sentence + 100 * columns["complex_word_rate"]),
        "kincaid": 0.39 * sentence + 11.8 * syllables - 15.59,
        "lix": sentence + 100 * columns["long_word_rate"],
        "miyazaki": 164.935 - 18.792 * letters - 1.916 * sentence,
        "smog": 1.043 * np.sqrt(30 * _ratio(columns["complex_words"], columns["sentences"])) + 3.1291,
    }
    return {name: np.where(columns["words"] > 0, score, 0.0) for name, score in scores.items()}


def measure_pages(pages: Iterable[tuple[str, Wikitext]]) -> tuple[pd.DataFrame, np.ndarray]:
    """The PAGE_FEATURES of titled pages whose cleanup tags are gone, and a min-hash signature of each."""
    counted = [_count_page(page, title) for title, page in pages]
    signatures = np.array([signature for _, signature in counted], np.int64).reshape(-1, prose.SIGNATURE_SIZE)
    if not counted:
        return pd.DataFrame(columns=PAGE_FEATURES, dtype=float), signatures
    values = np.array([list(counts.values()) for counts, _ in counted], float)
    columns = dict(zip(counted[0][0], values.T, strict=True))
    columns["difficult_words"] = columns["words"] - columns["easy_words"]
    columns["thousand_words"] = columns["words"] / 1000
    columns["thousand_paragraph_words"] = columns["paragraph_words"] / 1000
    columns |= {name: _ratio(columns[top], columns[bottom]) for name, (top, bottom) in _RATIOS.items()}
    columns |= _readability(columns)
    return pd.DataFrame(
        np.column_stack([columns[name] for name in PAGE_FEATURES]), columns=PAGE_FEATURES
    ), signatures
