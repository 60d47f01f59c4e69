"""Say in plain words why an article scored high.

Each reason stands for some features. It is given where their parts raised the article's score the most, and
only if what it says holds for the article.
"""

from collections.abc import Callable
from dataclasses import dataclass
from string import Formatter
from types import SimpleNamespace
from typing import Any

import numpy as np

from credflow.articles.features.formulas import YEARS
from credflow.articles.schema import ALL_FEATURES

PARTS = [*ALL_FEATURES, "terms"]
"""What a score is divided among."""
MAX_REASONS = 3
NO_REASON = "no single strong sign"
_LEAST_PART = 0.02
"""In log-odds."""


@dataclass(frozen=True)
class Reason:
    features: str
    holds: Callable[[Any], np.ndarray]
    """From the articles' features, as attributes."""
    words: str
    """A format over the features; `{name:thing}` counts things."""


_CITATIONS = """citations sources citations_per_paragraph citations_per_section citations_per_1000_words lead_citations
    reused_citations cited_paragraphs cited_words reference_lists web_citations dated_citations credited_citations
    templated_citations mean_source_length reference_sites offline_citations top_paragraph_citation_rate"""
_REFERENCES = f"{_CITATIONS} reference_sections mandatory_sections source_list_items isbns"
_UNCITED = "uncited_paragraph_rate uncited_section_rate uncited_word_rate uncited_words longest_uncited_run"
_LINKS = "internal_links distinct_links prose_links links_per_1000_words lead_links unlinked_paragraph_rate"
_LENGTH = "words characters sentences syllables one_syllable_words paragraphs"
_DIFFICULTY = """ari bormuth coleman_liau dale_chall flesch gunning_fog kincaid lix miyazaki smog mean_word_length
    syllables_per_word complex_word_rate difficult_word_rate easy_word_rate long_word_rate one_syllable_word_rate"""
_HEADINGS = (
    "headings sections subsections mean_section_length longest_section_length lead_words lead_word_rate"
)
_TOPICS = {
    "living_person": "a living person",
    "organisation": "an organisation",
    "work": "a creative work",
    "fiction": "fiction or a broadcast",
    "technology": "technology",
    "education": "education",
    "music": "music",
}

# Reasons that share features exclude each other, so that nothing is said twice.
REASONS = (
    Reason(_REFERENCES, lambda a: a.citations + a.source_list_items + a.sources == 0, "no references"),
    Reason(
        _REFERENCES,
        lambda a: (a.citations == 0) & (a.source_list_items > 0),
        "{source_list_items:listed source} but no footnotes",
    ),
    Reason(
        _CITATIONS,
        lambda a: (a.citations > 0) & (a.citations_per_1000_words < 10),
        "only {citations:footnote} for {words:word}",
    ),
    Reason(
        _UNCITED,
        lambda a: (a.uncited_paragraph_rate >= 0.3) & (a.paragraphs > 1),
        "{uncited_paragraphs:,.0f} of {paragraphs:paragraph} uncited",
    ),
    Reason(
        "external_links uncited_external_links external_list_items cited_sites",
        lambda a: a.external_links == 0,
        "no links to other sites",
    ),
    Reason(
        "uncited_external_links external_list_items prose_external_links",
        lambda a: a.uncited_external_links >= 3,
        "{uncited_external_links:external link} outside footnotes",
    ),
    Reason(
        "own_site_links own_site_rate",
        lambda a: a.own_site_rate >= 0.25,
        "{own_site_links:,.0f} of {external_links:external link} to sites named like the subject",
    ),
    Reason(
        "top_site_rate cited_sites",
        lambda a: (a.top_site_rate >= 0.6) & (a.external_links >= 3),
        "{top_site_rate:.0%} of external links go to one site",
    ),
    Reason(
        "self_published_links",
        lambda a: a.self_published_links > 0,
        "{self_published_links:link} to blogs, wikis or social media",
    ),
    Reason(
        "bare_citations", lambda a: a.bare_citations > 0, "{bare_citations:footnote} with only a web address"
    ),
    Reason(
        "manual_citations",
        lambda a: a.manual_citations > 0,
        "{manual_citations:citation} typed into the text",
    ),
    Reason(
        "news_citations book_citations journal_citations press_links scholarly_links paged_citations",
        lambda a: (
            (a.citations > 0)
            & (
                a.news_citations
                + a.book_citations
                + a.journal_citations
                + a.press_links
                + a.scholarly_links
                + a.isbns
                + a.offline_citations
                == 0
            )
        ),
        "no news, book or journal source recognised",
    ),
    Reason(
        "empty_sections shortest_body_section shortest_section_length shortest_subsection_length",
        lambda a: a.empty_sections > 0,
        "{empty_sections:empty section}",
    ),
    Reason("in_links", lambda a: a.in_links == 0, "no other article read links to it"),
    Reason(_LINKS, lambda a: a.prose_links == 0, "no links to other articles in its paragraphs"),
    Reason(
        _LINKS,
        lambda a: (a.prose_links > 0) & (a.links_per_1000_words < 40),
        "only {prose_links:link} to other articles in {paragraphs:paragraph}",
    ),
    Reason(
        _LINKS,
        lambda a: (a.links_per_1000_words >= 40) & (a.internal_links < 15),
        "only {internal_links:link} to other articles",
    ),
    Reason("categories spaces_per_category", lambda a: a.categories == 0, "no categories"),
    Reason("categories spaces_per_category", lambda a: a.categories == 1, "only one category"),
    Reason("infoboxes infobox_fields", lambda a: a.infoboxes == 0, "no infobox"),
    Reason("footer_templates", lambda a: a.footer_templates == 0, "no navigation box"),
    Reason("files images", lambda a: a.files + a.infoboxes == 0, "no pictures"),
    Reason(_LENGTH, lambda a: a.words < 200, "only {words:word}"),
    Reason(_LENGTH, lambda a: a.words > 3000, "long: {words:word}"),
    Reason(_HEADINGS, lambda a: (a.headings == 0) & (a.words >= 100), "{words:word} without a heading"),
    Reason(
        "mean_paragraph_length longest_paragraph_length",
        lambda a: a.longest_paragraph_length >= 200,
        "a paragraph of {longest_paragraph_length:word}",
    ),
    Reason(
        "mean_sentence_length long_sentence_rate longest_sentence_length",
        lambda a: a.mean_sentence_length >= 25,
        "long sentences ({mean_sentence_length:word} on average)",
    ),
    Reason(
        _DIFFICULTY,
        lambda a: a.complex_word_rate >= 0.22,
        "many long words ({complex_word_rate:.0%} have three syllables or more)",
    ),
    Reason(
        "list_items list_word_rate",
        lambda a: a.list_word_rate >= 0.3,
        "{list_word_rate:.0%} of the text is lists",
    ),
    Reason(
        "promotional_word_rate",
        lambda a: a.promotional_word_rate >= 0.004,
        "{promotional_words:word} typical of advertising",
    ),
    Reason(
        "peacock_word_rate",
        lambda a: a.peacock_word_rate >= 0.002,
        "{peacock_words:word} of praise",
    ),
    Reason(
        "personal_word_rate",
        lambda a: a.personal_word_rate >= 0.001,
        '{personal_words:word} like "we" or "you"',
    ),
    Reason(
        "argument_word_rate auxiliary_rate",
        lambda a: a.argument_word_rate >= 0.006,
        "{argument_words:word} typical of argument",
    ),
    Reason(
        "weasel_word_rate",
        lambda a: a.weasel_word_rate > 0,
        '{weasel_words:vague phrase} of the kind "some say"',
    ),
    Reason("doubt_word_rate", lambda a: a.doubt_word_rate >= 0.001, "{doubt_words:word} of doubt"),
    Reason(
        "present_tense_rate past_tense_rate",
        lambda a: a.present_tense_rate > 3 * a.past_tense_rate + 0.01,
        "mostly in the present tense",
    ),
    Reason(
        "pasted_punctuation",
        lambda a: a.pasted_punctuation > 0,
        "{pasted_punctuation:curly quote or symbol}, as in pasted text",
    ),
    Reason("html_tags", lambda a: a.html_tags >= 5, "{html_tags:raw HTML tag}"),
    Reason(
        "title_case_headings",
        lambda a: a.title_case_headings >= 2,
        "{title_case_headings:heading} in title case",
    ),
    Reason("trivia_sections", lambda a: a.trivia_sections > 0, "a trivia section"),
    Reason(
        "latest_year median_year",
        lambda a: a.latest_year > 0,
        "mentions years around {middle_year:.0f}, none after {year:.0f}",
    ),
    *(
        Reason(f"about_{topic}", lambda a, name=f"about_{topic}": getattr(a, name) > 0, f"about {words}")  # type: ignore[misc]
        for topic, words in _TOPICS.items()
    ),
    Reason("terms", lambda a: a.words > 0, "wording or topic like tagged articles"),
)
_MEMBERSHIP = np.array([np.isin(PARTS, reason.features.split()) for reason in REASONS], np.float32).T


class _Number(float):
    def __format__(self, spec: str) -> str:
        if spec[0] in ",.":
            return float.__format__(self, spec)
        return f"{float(self):,.0f} {spec if round(self) == 1 else spec.replace(' or ', 's or ') + 's'}"


class Reasons:
    """The reasons for a block of articles. A phrase is worded once, for however many flaws it serves."""

    def __init__(self, features: np.ndarray) -> None:
        columns = dict(zip(ALL_FEATURES, np.ascontiguousarray(features.T), strict=True))
        columns["uncited_paragraphs"] = columns["paragraphs"] - columns["cited_paragraphs"]
        columns["year"] = columns["latest_year"] + YEARS.start
        columns["middle_year"] = columns["median_year"] + YEARS.start
        for kind in ("promotional", "peacock", "personal", "argument", "weasel", "doubt"):
            columns[f"{kind}_words"] = columns[f"{kind}_word_rate"] * columns["words"]
        self._columns = columns
        self._holds = np.column_stack([reason.holds(SimpleNamespace(**columns)) for reason in REASONS])
        self._phrases = np.full(self._holds.shape, "", object)

    def _word(self, place: int, rows: np.ndarray) -> None:
        words = REASONS[place].words
        names = [name for _, name, _, _ in Formatter().parse(words) if name]
        values = list(
            map(
                tuple,
                np.array([self._columns[name][rows] for name in names]).reshape(-1, len(rows)).T.tolist(),
            )
        )
        worded = {
            row: words.format(**dict(zip(names, map(_Number, row), strict=True))) for row in set(values)
        }
        self._phrases[rows, place] = [worded[row] for row in values]

    def describe(self, rows: np.ndarray, parts: np.ndarray) -> list[str]:
        """For these rows, given each feature's part in their scores."""
        strength = (parts @ _MEMBERSHIP) * self._holds[rows]
        strength[:, -1] = strength[:, -1].clip(
            max=_LEAST_PART
        )  # The terms say least to an editor, so come last.
        best = np.argsort(-strength.round(4), axis=1, kind="stable")[:, :MAX_REASONS]
        is_given = np.take_along_axis(strength, best, 1) >= _LEAST_PART
        is_new = is_given & (self._phrases[rows[:, None], best] == "")
        for place in np.unique(best[is_new]).tolist():
            self._word(place, rows[(is_new & (best == place)).any(axis=1)])
        phrases = self._phrases[rows[:, None], best].tolist()
        return [
            "; ".join(row[:count]) or NO_REASON
            for row, count in zip(phrases, is_given.sum(axis=1).tolist(), strict=True)
        ]
