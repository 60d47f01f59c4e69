"""Give an editor the reasons why an article scored high for a flaw.

A reason is given only if it bears on that flaw, is true of the article, and rests on features that raised the
article's score. Features that an editor cannot act on, such as the topic or the years mentioned, give none.
"""

from collections.abc import Callable
from dataclasses import dataclass
from string import Formatter
from types import SimpleNamespace
from typing import Any

import numpy as np

from credflow.articles.schema import ALL_FEATURES, FLAWS

MAX_REASONS = 3
NO_REASON = "resembles tagged articles, with no direct sign of the flaw"
_LEAST_CONTRIBUTION = 0.02
"""The least that a reason's features must add to the log-odds."""


@dataclass(frozen=True)
class Reason:
    words: str
    """A format string over the features, in which `{name:thing}` gives a count such as "2 things"."""
    flaws: str
    """Those of the ten flaws that it bears on. Any other template may be given any reason."""
    features: str
    holds: Callable[[Any], np.ndarray]
    """Tells which articles it is true of, given their features as attributes."""


_CITATIONS = """citations sources citations_per_paragraph citations_per_section citations_per_1000_words lead_citations
    reused_citations cited_paragraphs cited_words reference_lists web_citations dated_citations credited_citations
    templated_citations mean_source_length reference_sites offline_citations top_paragraph_citation_rate"""
_REFERENCES = f"{_CITATIONS} reference_sections mandatory_sections source_list_items isbns"
_PUBLICATIONS = (
    "news_citations book_citations journal_citations press_links scholarly_links isbns offline_citations"
)
_LINKS = "internal_links distinct_links prose_links links_per_1000_words lead_links unlinked_paragraph_rate"
_POOR_SOURCES = "advert notability primary_sources refimprove"

# Reasons that have features in common are never true together, so nothing is said twice.
REASONS = (
    Reason(
        "no references",
        "unreferenced refimprove notability original_research",
        _REFERENCES,
        lambda a: a.citations + a.source_list_items + a.sources == 0,
    ),
    Reason(
        "{source_list_items:listed source} but no footnotes",
        "no_footnotes refimprove original_research",
        _REFERENCES,
        lambda a: (a.citations == 0) & (a.source_list_items > 0),
    ),
    Reason(
        "only {citations:footnote} for {words:word}",
        "refimprove notability original_research primary_sources",
        _CITATIONS,
        lambda a: (a.citations > 0) & (a.citations_per_1000_words < 10),
    ),
    Reason(
        "{uncited_paragraphs:,.0f} of {paragraphs:paragraph} uncited",
        "unreferenced refimprove no_footnotes original_research",
        "uncited_paragraph_rate uncited_section_rate uncited_word_rate uncited_words longest_uncited_run",
        lambda a: (a.uncited_paragraph_rate >= 0.3) & (a.paragraphs > 1),
    ),
    Reason(
        "{uncited_external_links:external link} outside footnotes",
        "no_footnotes advert",
        "uncited_external_links external_list_items prose_external_links",
        lambda a: a.uncited_external_links >= 3,
    ),
    Reason(
        "{own_site_links:,.0f} of {external_links:external link} to sites named like the subject",
        _POOR_SOURCES,
        "own_site_links own_site_rate",
        lambda a: a.own_site_rate >= 0.25,
    ),
    Reason(
        "{top_site_rate:.0%} of external links go to one site",
        _POOR_SOURCES,
        "top_site_rate cited_sites",
        lambda a: (a.top_site_rate >= 0.6) & (a.external_links >= 3),
    ),
    Reason(
        "{self_published_links:link} to blogs, wikis or social media",
        _POOR_SOURCES,
        "self_published_links",
        lambda a: a.self_published_links > 0,
    ),
    Reason(
        "no news, book or journal source recognised",
        _POOR_SOURCES,
        _PUBLICATIONS,
        lambda a: (a.citations > 0) & (sum(getattr(a, name) for name in _PUBLICATIONS.split()) == 0),
    ),
    Reason(
        "{manual_citations:citation} typed into the text",
        "no_footnotes wikify",
        "manual_citations",
        lambda a: a.manual_citations > 0,
    ),
    Reason(
        "{empty_sections:empty section}",
        "empty_section",
        "empty_sections shortest_body_section shortest_section_length shortest_subsection_length",
        lambda a: a.empty_sections > 0,
    ),
    Reason("no other article read links to it", "orphan", "in_links", lambda a: a.in_links == 0),
    Reason(
        "{prose_links:link} to other articles in {paragraphs:paragraph}",
        "wikify",
        _LINKS,
        lambda a: (a.links_per_1000_words < 40) & (a.paragraphs > 0),
    ),
    Reason("no categories", "wikify", "categories spaces_per_category", lambda a: a.categories == 0),
    Reason("no infobox", "wikify", "infoboxes infobox_fields", lambda a: a.infoboxes == 0),
    Reason(
        "{words:word} without a heading",
        "wikify",
        "headings sections subsections mean_section_length longest_section_length lead_words lead_word_rate",
        lambda a: (a.headings == 0) & (a.words >= 100),
    ),
    Reason("{html_tags:raw HTML tag}", "wikify", "html_tags", lambda a: a.html_tags >= 5),
    Reason(
        "{pasted_punctuation:symbol} typical of pasted text",
        "advert wikify",
        "pasted_punctuation",
        lambda a: a.pasted_punctuation > 0,
    ),
    Reason(
        "{promotional_words:word} typical of advertising",
        "advert",
        "promotional_word_rate",
        lambda a: a.promotional_word_rate >= 0.004,
    ),
    Reason(
        "{peacock_words:word} of praise",
        "advert",
        "peacock_word_rate",
        lambda a: a.peacock_word_rate >= 0.002,
    ),
    Reason(
        '{personal_words:word} like "we" or "you"',
        "advert original_research",
        "personal_word_rate",
        lambda a: a.personal_word_rate >= 0.001,
    ),
    Reason(
        "{argument_words:word} typical of argument",
        "original_research",
        "argument_word_rate auxiliary_rate",
        lambda a: a.argument_word_rate >= 0.006,
    ),
    Reason(
        '{weasel_words:vague phrase} of the kind "some say"',
        "original_research",
        "weasel_word_rate",
        lambda a: a.weasel_word_rate > 0,
    ),
)


class _Count(float):
    def __format__(self, spec: str) -> str:
        if spec[0] in ",.":
            return float.__format__(self, spec)
        return f"{float(self):,.0f} {spec}{'' if round(self) == 1 else 's'}"


def describe(tag: str, features: np.ndarray, contributions: np.ndarray) -> list[str]:
    """Return each article's reasons for the flaw with this tag, the strongest first.

    `features` and their `contributions` to the log-odds both have a row for each article and ALL_FEATURES.
    """
    flaw = tag.partition(" ")[0]  # A BLP or section variant has the reasons of its flaw.
    reasons = [reason for reason in REASONS if flaw not in FLAWS or flaw in reason.flaws.split()]
    columns = dict(zip(ALL_FEATURES, features.T, strict=True))
    columns["uncited_paragraphs"] = columns["paragraphs"] - columns["cited_paragraphs"]
    for kind in ("promotional", "peacock", "personal", "argument", "weasel"):
        columns[f"{kind}_words"] = columns[f"{kind}_word_rate"] * columns["words"]
    holds = np.column_stack([reason.holds(SimpleNamespace(**columns)) for reason in reasons])
    uses_feature = np.column_stack([np.isin(ALL_FEATURES, reason.features.split()) for reason in reasons])
    strength = (contributions @ uses_feature).round(4) * holds
    phrases = np.full(strength.shape, "", object)
    for place, reason in enumerate(reasons):
        names = [name for _, name, _, _ in Formatter().parse(reason.words) if name]
        for row in np.flatnonzero(strength[:, place] >= _LEAST_CONTRIBUTION).tolist():
            phrases[row, place] = reason.words.format_map(
                {name: _Count(columns[name][row]) for name in names}
            )
    strongest = np.take_along_axis(phrases, np.argsort(-strength, kind="stable")[:, :MAX_REASONS], axis=1)
    return ["; ".join(filter(None, row)) or NO_REASON for row in strongest.tolist()]
