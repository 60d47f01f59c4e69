"""The columns of an article table. docs/features.md gives each formula.

A table has `id` (str), `title`, `group` (int: same base title or near-identical text), `untagged` (bool),
one bool column per flaw and one finite, non-negative float column per feature (only the readability
scores can be negative).
"""

FLAWS = {
    "advert": "Advert",
    "empty_section": "Empty section",
    "no_footnotes": "No footnotes",
    "notability": "Notability",
    "original_research": "Original research",
    "orphan": "Orphan",
    "primary_sources": "Primary sources",
    "refimprove": "Refimprove",
    "unreferenced": "Unreferenced",
    "wikify": "Wikify",
}


def _names(text: str) -> list[str]:
    return text.split()


_LENGTH = _names("characters information_to_noise sentences syllables one_syllable_words words")
_STRUCTURE_SIZES = _names(
    """
    mean_sentence_length shortest_sentence_length
    sections mean_section_length longest_section_length shortest_section_length
    subsections mean_subsection_length longest_subsection_length shortest_subsection_length
    subsubsections mean_subsubsection_length longest_subsubsection_length shortest_subsubsection_length
    section_nesting subsection_nesting categories external_links files headings images
    mandatory_sections tables templates trivia_sections citations reference_sections
    """
)
_STRUCTURE = [*_STRUCTURE_SIZES, "mean_word_length", "passive_sentence_rate"]
_STYLE = _names(
    """
    complex_word_rate difficult_word_rate doubt_word_rate easy_word_rate stop_word_rate long_word_rate
    one_syllable_word_rate peacock_word_rate weasel_word_rate
    conjunction_rate preposition_rate pronoun_rate to_be_rate auxiliary_rate
    long_sentence_rate short_sentence_rate question_rate longest_sentence_length syllables_per_word
    article_start_rate coordinating_start_rate interrogative_start_rate preposition_start_rate
    pronoun_start_rate subordinating_start_rate
    """
)
_READABILITY = _names("ari bormuth coleman_liau dale_chall flesch gunning_fog kincaid lix miyazaki smog")
_NETWORK = _names("in_links internal_links language_links")

FEATURES = [*_LENGTH, *_STRUCTURE, *_STYLE, *_READABILITY, *_NETWORK]
"""The paper's 73 features."""

_EXTRA_SIZES = _names(
    """
    citations_per_paragraph citations_per_section citations_per_1000_words longest_uncited_run
    uncited_words lead_citations reused_citations bare_citations offline_citations
    web_citations news_citations book_citations journal_citations isbns
    source_list_items external_list_items sources reference_lists
    cited_sites own_site_links self_published_links prose_external_links
    links_per_1000_words prose_links lead_links
    lead_words paragraphs mean_paragraph_length longest_paragraph_length list_items
    empty_sections shortest_body_section infoboxes stub_notices footer_templates distinct_templates
    bold_phrases html_tags
    hatnotes sister_links coordinates housekeeping_templates infobox_fields
    press_links scholarly_links official_links credited_citations dated_citations manual_citations
    title_case_headings pasted_punctuation
    cited_paragraphs cited_words templated_citations paged_citations mean_source_length reference_sites
    uncited_external_links distinct_links spaces_per_link spaces_per_category
    templates_per_1000_words italics_per_1000_words conversions magic_words
    """
)
_EXTRA_BOUNDED = _names(
    """
    uncited_paragraph_rate uncited_section_rate uncited_word_rate top_site_rate own_site_rate
    unlinked_paragraph_rate list_word_rate
    promotional_word_rate personal_word_rate argument_word_rate capitalised_word_rate number_rate
    latest_year median_year
    about_living_person about_person about_organisation about_work about_place about_species
    about_music about_sport about_fiction about_technology about_education about_history
    past_tense_rate present_tense_rate
    top_paragraph_citation_rate lead_word_rate paragraph_length_spread
    repeated_link_rate lower_case_link_rate qualified_link_rate
    """
)
EXTRA_FEATURES = [*_EXTRA_SIZES, *_EXTRA_BOUNDED]
"""Features beyond the paper: where the citations and links are, what they point to, what the topic is."""

ALL_FEATURES = FEATURES + EXTRA_FEATURES
"""Saved models find their features by name. Add features freely, but never remove or redefine one."""

COUNT_FEATURES = [
    *(name for name in _LENGTH if name != "information_to_noise"),
    *_STRUCTURE_SIZES,
    "longest_sentence_length",
    *_NETWORK,
    *_EXTRA_SIZES,
]
"""The heavy-tailed features of both lists, which take log1p before scaling."""
