import itertools

import pandas as pd
import pytest

from credflow.articles.dumps import find_parts
from credflow.articles.resources import load_yaml
from credflow.articles.schema import FLAWS
from credflow.articles.tags import read_tags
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


def tags_of(text):
    return read_tags(Wikitext.parse(text.encode()))


def listed(names):
    return [name.strip().replace("*", "") for name in names.split(",")]


@pytest.mark.parametrize("flaw", FLAWS)
def test_every_name_of_a_flaw_gives_that_flaw(flaw):
    for name in [FLAWS[flaw], *listed(load_yaml("templates.yaml")["flaws"][flaw])]:
        for spelling in (name, name.upper(), f" Template:{name.replace(' ', '_')}\n"):
            assert tags_of(f"{{{{{spelling}|date=May 2015}}}} Text").flaws == {flaw}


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
    tags = tags_of(text)
    assert (tags.flaws, tags.has_banner) == (flaws, has_banner)


def test_no_listed_tag_changes_a_feature_anywhere(measure):
    lists = load_yaml("templates.yaml")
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


def test_a_wrapped_passage_stays(measure):
    passage = "It is [[old]] now.<ref>a</ref>"
    wrapped = [f"{{{{Citation needed span|{key}{passage}|date=May 2015}}}}" for key in ("", "text=")]
    assert len(measure(passage, *wrapped).drop_duplicates()) == 1


def test_tags_change_no_feature_of_real_articles(shared_data, measure):
    pages = itertools.islice(find_parts(shared_data / "wikipedia" / "sample")[0].pages(), 150)
    texts = [page.text.decode() for page in pages]
    tagged = [
        "{{Multiple issues|\n{{Orphan}}\n}}\n"
        + text.replace("==\n", "==\n{{Empty section}}\n\n").replace("</ref>", "</ref>{{fv}}")
        for text in texts
    ]
    pd.testing.assert_frame_equal(measure(*texts), measure(*tagged), check_exact=True)
