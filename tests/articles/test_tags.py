import itertools
import re

import pandas as pd
import pytest

from credflow.articles.dumps.sources import find_parts
from credflow.articles.features.formulas import measure_pages
from credflow.articles.schema import FLAWS
from credflow.articles.tags import split_tags
from credflow.articles.templates import LISTS, Templates
from credflow.articles.wikitext import Wikitext

# Each @ is a place for a tag.
ARTICLE = """@{{Infobox place|name=Ostmere@|size=3}}
@'''Ostmere''' is a [[village]]@ by the sea.@<ref>http://example.org/a @</ref> It was built@ in 1820. @Few live there.
@
== History ==@
@A long line of words tells its story.
* An item@
@{|
| cell@
|}
== Today ==
@
== References ==
{{Reflist}}@
[[Category:Villages]]@"""


def tags_of(text, templates=None):
    return split_tags(Wikitext.parse(text.encode()), templates or Templates())[0]


def flaws_of(text, templates=None):
    return tags_of(text, templates).tags & set(FLAWS)


def listed(names):
    return [name.strip().replace("*", "x").replace("#", "7") for name in re.split("[,=]", names)]


@pytest.mark.parametrize("flaw", FLAWS)
def test_every_name_of_a_flaw_gives_that_flaw(flaw):
    for name in [FLAWS[flaw], *listed(LISTS["flaws"][flaw])]:
        for spelling in (name, name.upper(), f" Template:{name.replace(' ', '_')}\n"):
            assert flaws_of(f"{{{{{spelling}|date=May 2015}}}} Text") == {flaw}


@pytest.mark.parametrize(
    ("text", "flaws", "has_banner"),
    [
        (
            "{{Multiple issues|orphan = May 2010|OR=May 2010|advert=|tone=May 2010}}",
            {"orphan", "original_research"},
            True,
        ),
        ("{{Multiple issues|\n{{Orphan|date=May 2010}}\n{{refimprove}}\n}}", {"orphan", "refimprove"}, True),
        ("{{Multiple issues|section=y|{{Advert}}}} {{Orphan}}", {"orphan"}, True),
        ("{{Unreferenced section}}{{Refimprove|section}}{{BLP sources}}{{BLP unsourced}}", set(), True),
        ("{{Empty section|section=1}}", {"empty_section"}, True),
        ("{{Notability|Music}}", {"notability"}, True),
        ("{{Tone}}", set(), True),
        ("{{A banner not yet listed|date=May 2030}}", set(), True),
        (
            "a{{cn}}{{or}}{{Primary source inline}}{{POV-inline}}{{An unlisted note|date=May 2030}}",
            set(),
            False,
        ),
        (
            "<!-- {{Orphan}} --><nowiki>{{Advert}}</nowiki>{{Use dmy dates|date=May 2015}}{{Geo-stub}}",
            set(),
            False,
        ),
    ],
)
def test_labels(text, flaws, has_banner):
    assert (flaws_of(text), bool(tags_of(text).banners)) == (flaws, has_banner)


@pytest.mark.parametrize(
    "name",
    [
        *("Update section", "Outdated section", "Cite check section", "Section update", "BLP one source"),
        *("Db-g11", "db-person", "POV", "POV-check", "Expand French", "Split", "Merge to", "Cleanup-PR"),
        # From Twinkle's and AutoWikiBrowser's lists.
        *(
            "Resume-like",
            "Too many sections",
            "Unfocused",
            "No significant coverage (sports)",
            "Overcoloured",
        ),
        *(
            "Parenthetical referencing",
            "History merge",
            "Dark mode problems",
            "BLP no footnotes",
            "Uncat",
            "Nocat",
        ),
        *("Abbreviations", "Format footnotes", "Neologism", "Over coverage", "USgovtPOV", "Few cats", "Spam"),
    ],
)
def test_banners_that_name_none_of_the_ten_flaws(name):
    tags = tags_of(f"Text {{{{{name}}}}}")
    assert tags.banners and not tags.tags & set(FLAWS)


@pytest.mark.parametrize(
    "name",
    [
        *(
            "DBLP|id=1",
            "DB locomotives",
            "DBZ episodes",
            "Poverty",
            "Povazska Bystrica District",
            "POV (TV series)",
        ),
        *("Split Enz", "Split-Dalmatia County", "Mergers and acquisitions", "Expanded Universe", "Marketing"),
        *("Start date|2001", "Cite web|date=May 2015", "Surname-stub", "Infobox given name", "Surname|nocat"),
    ],
)
def test_templates_that_only_look_like_tags(name):
    assert tags_of(f"{{{{{name}}}}}") == tags_of("Text")


@pytest.mark.parametrize(
    ("name", "flaw"),
    [
        ("Only primary sources", "primary_sources"),
        ("NR", "unreferenced"),
        ("Cleanup-cite", "unreferenced"),
        ("Wkfy", "wikify"),
        ("Dep", "wikify"),
        ("Wf", "wikify"),
        ("Notverifiable", "unreferenced"),
        ("No content", "empty_section"),
    ],
)
def test_other_names_of_flaws(name, flaw):
    assert flaws_of(f"{{{{{name}}}}}") == {flaw}


@pytest.mark.parametrize(
    "spellings",
    [
        ["BLP sources", "BLP refimprove", "RefimproveBLP", "Multiple issues|BLPsources=May 2010"],
        ["Unreferenced section", "Unsourced-sect", "Unreferenced|section"],
        ["Original research section", "OR section", "Section OR", "Original research|section"],
        ["Citation needed", "cn", "Fact"],
        ["More footnotes needed", "morefootnotes"],
    ],
)
def test_the_names_of_any_template_share_a_tag(spellings):
    tag = Templates().tag(spellings[0])
    assert tag not in FLAWS
    assert all(tag in tags_of(f"{{{{{spelling}}}}}").tags for spelling in spellings)


def test_a_template_asked_for_is_a_tag_and_is_removed():
    tags, page = split_tags(Wikitext.parse(b"a{{Coord missing|Kent}}b"), Templates(["coord_missing"]))
    assert (tags.tags, tags.banners, page.text) == ({Templates().tag("Coord missing")}, [], b"ab")


def test_a_wiki_s_redirects_decide():
    redirects = {"Zq": "Zq2", "Zq2": "Advert", "Sources": "Unreferenced", "Orphan": "Alone", "Box": "Infobox"}
    templates = Templates().with_redirects(redirects)
    assert "Box" not in templates.redirects
    for name, flaw in (
        ("zq", "advert"),
        ("Sources", "unreferenced"),
        ("Alone", "orphan"),
        ("orphan", "orphan"),
    ):
        assert flaws_of(f"{{{{{name}}}}}", templates) == {flaw}
    assert flaws_of("{{ZQ}}", templates) == set()


def test_no_listed_tag_changes_a_feature_anywhere(measure):
    lists = LISTS
    names = listed(
        ",".join([*lists["flaws"].values(), lists["containers"], lists["banners"], lists["inline"]])
    )
    tags = [f"{{{{{name}|reason=see [[Talk]] and http://example.org}}}}" for name in names]
    tags += [
        "{{Multiple issues|\n{{Orphan}}\n{{Unlisted}}\n}}",
        "{{Unlisted|date=May 2030}}",
        "{{Advert section}}",
    ]
    tags += [
        "[[Category:Articles lacking sources from May 2015]]",
        "<!-- Please add sources. -->",
        "{{cn span|}}",
    ]
    features = measure(ARTICLE.replace("@", ""), *(ARTICLE.replace("@", tag) for tag in tags))
    changed = [
        tag
        for tag, same in zip(tags, (features[1:] == features.iloc[0]).all(axis=1), strict=True)
        if not same
    ]
    assert changed == []
    assert not measure(ARTICLE.replace("@", "{{Other}}")).equals(features[:1])


def test_tags_change_no_term():
    texts = [
        ARTICLE.replace("@", tag)
        for tag in ("", "{{Orphan}}{{cn}}[[Category:Orphaned articles]]", "{{Other}}")
    ]
    plain, tagged, other = measure_pages(
        ("", split_tags(Wikitext.parse(text.encode()), Templates())[1]) for text in texts
    ).terms
    assert plain.tolist() == tagged.tolist() != other.tolist()


def test_a_wrapped_passage_stays(measure):
    passage = "It is [[old]] now.<ref>a</ref>"
    wrapped = [f"{{{{Citation needed span|{key}{passage}|date=May 2015}}}}" for key in ("", "text=")]
    assert len(measure(passage, *wrapped).drop_duplicates()) == 1


def test_tags_change_no_feature_of_real_articles(shared_data, measure):
    pages = itertools.islice(find_parts(shared_data / "wikipedia" / "sample")[0].pages(), 150)
    texts = [page.text.decode() for page in pages]
    tagged = [
        "{{Multiple issues|\n{{Orphan}}\n}}\n\n"
        + text.replace("==\n", "==\n{{Empty section}}\n\n").replace("</ref>", " {{dead link}}</ref>{{fv}}")
        for text in texts
    ]
    pd.testing.assert_frame_equal(measure(*texts), measure(*tagged), check_exact=True)
