"""From wikitext to features: count each page, then apply the formulas of docs/features.md to all at once."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from credflow.articles.features.lexicon import CLASSES, lexicon
from credflow.articles.features.markup_counts import count_markup
from credflow.articles.features.outline import Columns, count_outlines
from credflow.articles.features.terms import term_bits
from credflow.articles.links import Target
from credflow.articles.schema import ALL_FEATURES
from credflow.articles.wikitext import Wikitext
from credflow.kernels import prose

# `in_links` is a fact about the other pages, so the corpus adds it.
PAGE_FEATURES = [name for name in ALL_FEATURES if name != "in_links"]

_CLASS_WORDS = [f"{name}_words" for name in CLASSES]
_CLASS_STARTS = [f"{name}_starts" for name in CLASSES]
_YEARS = range(1500, 2100)
# Beyond this a "sentence" is an unpunctuated list, and Bormuth's cubic term would swamp its scale.
_MAX_READABLE_SENTENCE = 100

# The numerator and denominator of each feature that is a ratio. A ratio is 0 where its denominator is.
_RATIOS = {
    "information_to_noise": ("distinct_content_words", "words"),
    "mean_sentence_length": ("words", "sentences"),
    "mean_word_length": ("letters", "words"),
    "syllables_per_word": ("syllables", "words"),
    "section_nesting": ("subsections", "sections"),
    "subsection_nesting": ("subsubsections", "subsections"),
    **{f"{tense}_tense_rate": (f"{tense}_tense_words", "words") for tense in ("past", "present")},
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
    "top_paragraph_citation_rate": ("top_paragraph_citations", "paragraph_citations"),
    "lead_word_rate": ("lead_words", "words"),
    "templates_per_1000_words": ("prose_templates", "thousand_paragraph_words"),
    "italics_per_1000_words": ("italic_phrases", "thousand_words"),
    "mean_source_length": ("source_bytes", "sources"),
    "repeated_link_rate": ("repeated_links", "internal_links"),
    "lower_case_link_rate": ("lower_case_links", "internal_links"),
    "qualified_link_rate": ("qualified_links", "internal_links"),
    "spaces_per_link": ("link_spaces", "internal_links"),
    "spaces_per_category": ("category_spaces", "categories"),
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
        for kind in ("conjunction", "preposition", "pronoun", "to_be", "auxiliary")
    },
    **{
        f"{kind}_start_rate": (f"{kind}_starts", "sentences")
        for kind in ("article", "coordinating", "interrogative", "preposition", "pronoun", "subordinating")
    },
}


def _count_prose(texts: list[bytes], pages: list[Wikitext]) -> tuple[Columns, np.ndarray, np.ndarray]:
    """Return the counts of the pages' prose, their min-hash signatures and their term bits."""
    lines, tallies, signatures, terms, others = [], [], [], [], []
    for text, page in zip(texts, pages, strict=True):
        page_lines, words = prose.split_prose(text)
        numbers = words[:, prose.NUMBER]
        years = sorted(numbers[(numbers >= _YEARS.start) & (numbers < _YEARS.stop)].tolist()) or [
            _YEARS.start
        ]
        lines.append(page_lines)
        tallies.append(prose.tally_words(words, *lexicon()))
        signatures.append(prose.min_hash(words))
        terms.append(
            term_bits(words, b"\n".join(page.links[Target.CATEGORY].values()), page.templates.values())
        )
        others.append((len(words), years[-1] - _YEARS.start, years[len(years) // 2] - _YEARS.start))
    columns = dict(zip(("words", "latest_year", "median_year"), np.array(others, float).T, strict=True))
    by_row = np.array(tallies, float).transpose(1, 2, 0)
    for names, values in zip((prose.TALLIES, _CLASS_WORDS, _CLASS_STARTS), by_row, strict=True):
        columns.update(zip(names, values, strict=False))
    return columns | count_outlines(texts, lines), np.array(signatures), np.array(terms)


def _ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    return np.divide(top, bottom, out=np.zeros_like(top), where=bottom > 0)


def _readability(columns: Columns) -> Columns:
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


class Measures(NamedTuple):
    """What is measured of a batch of pages. Each array has a row for each page."""

    features: np.ndarray
    """The columns are PAGE_FEATURES."""
    signature: np.ndarray
    """A min-hash of the prose, for finding near-copies."""
    terms: np.ndarray
    """The packed bits that `terms.term_bits` returns."""


def measure_pages(pages: Iterable[tuple[str, Wikitext]]) -> Measures:
    """Measure (title, page) pairs. The cleanup tags must already have been removed from the pages."""
    if not (pages := list(pages)):
        return Measures(*(np.empty((0, 0), dtype) for dtype in (np.float64, np.int64, np.uint8)))
    columns, texts = count_markup(pages)
    prose_columns, signatures, terms = _count_prose(texts, [page for _, page in pages])
    columns |= prose_columns
    columns["difficult_words"] = columns["words"] - columns["easy_words"]
    columns["thousand_words"] = columns["words"] / 1000
    columns["thousand_paragraph_words"] = columns["paragraph_words"] / 1000
    columns |= {name: _ratio(columns[top], columns[bottom]) for name, (top, bottom) in _RATIOS.items()}
    mean_square = _ratio(columns["squared_paragraph_words"], columns["paragraphs"])
    variance = np.maximum(mean_square - columns["mean_paragraph_length"] ** 2, 0)
    columns["paragraph_length_spread"] = _ratio(np.sqrt(variance), columns["mean_paragraph_length"])
    columns |= _readability(columns)
    return Measures(np.column_stack([columns[name] for name in PAGE_FEATURES]), signatures, terms)
