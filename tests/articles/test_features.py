import re
from pathlib import Path

import numpy as np
import pytest

from credflow.articles.schema import COUNT_FEATURES, EXTRA_FEATURES, FEATURES

ARTICLE = """{{Infobox company|name=Ostmere|logo=[[File:Logo.svg]]}}
'''Ostmere''' is a famous [[mill]] in [[Kent|the south]].<ref name=a>{{cite web|url=http://www.ostmere.com/a|last=Ash}}</ref>
== History ==
It was built in 1820 by two men.<ref name=a/> Why did it close?
=== Later Years ===
Some people say that the [[wheel]] still turns.
==== Wheel ====
[[File:Wheel.ogg|thumb|The wheel turns]]
{| class="wikitable"
| a cell
|}
== Trivia ==
{{-}}
== See also ==
* [[Water mill]]
== References ==
{{Reflist|refs=<ref name=b>A book, ISBN 1</ref>}}
== External links ==
* [http://news.example.org A report]
{{DEFAULTSORT:Ostmere}}
[[Category:Companies of Kent]]
[[de:Ostmere]]
"""

# Counted from the text above: the lead has 8 words, History 12 and 8, the two lists 2 each.
EXPECTED = """
words=32 sentences=6 longest_sentence_length=8 shortest_sentence_length=2 question_rate=1/6
passive_sentence_rate=1/6 interrogative_start_rate=1/6 pronoun_start_rate=1/6 article_start_rate=1/6
peacock_word_rate=1/32 weasel_word_rate=1/32 to_be_rate=2/32 preposition_rate=3/32 auxiliary_rate=1/32
headings=7 sections=5 subsections=1 subsubsections=1 section_nesting=1/5 subsection_nesting=1
longest_section_length=20 shortest_section_length=0 mean_section_length=24/5 mean_subsection_length=8
mandatory_sections=3 trivia_sections=1 reference_sections=1 empty_sections=1
categories=1 language_links=1 internal_links=4 external_links=2 files=2 images=1 tables=1 templates=4
citations=2 sources=2 reused_citations=1 offline_citations=1 web_citations=1 credited_citations=1 isbns=1
paragraphs=3 lead_words=8 lead_citations=1 lead_links=2 prose_links=3 citations_per_paragraph=2/3
uncited_paragraph_rate=1/3 uncited_section_rate=1/3 uncited_words=8 longest_uncited_run=8
own_site_rate=1/2 press_links=1 external_list_items=1 infoboxes=1 infobox_fields=2 title_case_headings=1
about_organisation=1 about_person=0 latest_year=320
cited_paragraphs=2 cited_words=20 templated_citations=1 reference_sites=1 uncited_external_links=1 magic_words=1
distinct_links=4 lower_case_link_rate=2/4 spaces_per_link=1/4 spaces_per_category=2 lead_word_rate=8/32
top_paragraph_citation_rate=1/2 bold_phrases=1
"""


def test_an_article_counted_by_eye(measure):
    expected = {
        name: int(top) / int(bottom or 1) for name, top, bottom in re.findall(r"(\w+)=(\d+)/?(\d*)", EXPECTED)
    }
    assert measure(ARTICLE).iloc[0][list(expected)].to_dict() == pytest.approx(expected)


def test_readability_of_a_known_text(measure):
    # 10 words, 2 sentences, 40 letters, 14 syllables; "enormous" and "elephant" are long, complex and difficult.
    expected = {
        "ari": -0.09,
        "bormuth": 0.541727,
        "coleman_liau": 1.8,
        "dale_chall": 7.0425,
        "flesch": 83.32,
        "gunning_fog": 10,
        "kincaid": 2.88,
        "lix": 25,
        "miyazaki": 80.187,
        "smog": 8.841846,
    }
    features = measure("The cat sat on beds. The enormous elephant ran off.")
    assert features.iloc[0][list(expected)].to_dict() == pytest.approx(expected, abs=1e-5)


def test_an_unclosed_tag_merges_no_sections(measure):
    features = measure("a <ref>b ''c {{d <div>\n== E ==\nf\n== G ==\nh").iloc[0]
    assert (features["sections"], features["mean_section_length"]) == (2, 1)


@pytest.mark.parametrize(
    ("text", "citations"),
    [
        ("{{Infobox x|a=b<ref>{{harvnb|Lee|2001}}</ref>}}", 1),
        ("{|\n|a<ref>{{harvnb|Lee}}; {{harvnb|Ash}}</ref>{{sfn|Oak}}\n|}", 2),
        ("[[File:A.png|b{{refn|c<ref>d</ref>}}]]", 1),
        ("a<ref name=b/>{{Div col|{{Reflist|refs=<ref name=b>c</ref>}}}}", 1),
    ],
)
def test_a_citation_counts_once_wherever_it_is(measure, text, citations):
    assert measure(text)["citations"][0] == citations


@pytest.mark.parametrize(
    ("start", "end"),
    [("{|", "{{end}}"), ("{|", "{{!)}}"), ("{|", "{{Election box end}}"), ("{{(!}}", "|}"), ("{|", "")],
)
def test_a_table_counts_however_it_opens_or_ends(measure, start, end):
    features = measure(f"One two.\n{start}\n|cell\n{end}\n== Three ==\nFour.\n{{{{col-end}}}}").iloc[0]
    assert features[["tables", "words", "sections"]].tolist() == [1, 3, 1]


def test_any_text_gives_finite_features_whatever_it_is_measured_with(measure, garbage):
    features = measure(*garbage)
    assert np.isfinite(features).all(axis=None)
    assert (features.filter(COUNT_FEATURES) >= 0).all(axis=None)
    assert features.filter(regex="_rate$").le(1).all(axis=None)
    for row in range(0, len(garbage), 25):
        assert (measure(garbage[row]).to_numpy() == features.iloc[row].to_numpy()).all()


def test_each_feature_is_documented():
    documented = set(re.findall(r"`(\w+)`", (Path(__file__).parents[2] / "docs" / "features.md").read_text()))
    assert len(set(FEATURES)) == 73
    assert set(FEATURES + EXTRA_FEATURES) - documented == set()
