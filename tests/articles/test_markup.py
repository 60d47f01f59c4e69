"""The markup kernels against mwparserfromhell."""

import random
import re

import mwparserfromhell
import pytest

from credflow.articles.features.markup_counts import count_markup
from credflow.articles.wikitext import Wikitext
from credflow.kernels import markup


def well_formed(rng, depth=0, in_reference=False):
    def inner(**changes):
        return well_formed(rng, depth + 1, **({"in_reference": in_reference} | changes))

    word = rng.choice(["alder", "Brook", "café", "delta 9"])
    makers = [lambda: word, lambda: f"[[{word}]]", lambda: f"[[{word}|label]]s", lambda: f"'''{word}'''"]
    makers += [
        lambda: f"[http://example.org/a {word}]",
        lambda: f"<small>{word}</small>",
        lambda: "<!-- {{x -->",
    ]
    if depth < 3:
        makers += [
            lambda: f"{{{{box|{inner()}|key={inner()}}}}}",
            lambda: f"[[File:A.png|thumb|{inner()} x]]",
        ]
        makers += [] if in_reference else [lambda: f"<ref name=a>{inner(in_reference=True)}</ref>"]
    return " ".join(rng.choice(makers)() for _ in range(rng.randint(1, 5)))


def sources(page, kind):
    return [page.text[start:end].decode() for _, start, _, end in page.spans[page.rows(kind)]]


def prose(text):
    (rendered,) = count_markup([("", Wikitext.parse(text.encode()))])[1]
    return " ".join(re.sub("[\x01-\x04]", "", rendered.decode()).split())


def test_spans_and_prose_match_the_reference_parser():
    rng = random.Random(0)
    for _ in range(200):
        text = well_formed(rng)
        page = Wikitext.parse(text.encode())
        tree = mwparserfromhell.parse(text)
        for comment in tree.filter_comments():
            tree.remove(comment)
        references = tree.filter_tags(matches=lambda tag: tag.tag == "ref")
        assert sources(page, markup.TEMPLATE) == list(map(str, tree.filter_templates()))
        assert sources(page, markup.LINK) == list(map(str, tree.filter_wikilinks()))
        assert sources(page, markup.REFERENCE) == list(map(str, references))
        tree.nodes[:] = [node for node in tree.nodes if not str(node).startswith(("<ref", "[[File:"))]
        assert prose(text) == " ".join(tree.strip_code().split())


def test_spans_never_cross(garbage):
    for text in garbage:
        spans = Wikitext.parse(text.encode()).spans.tolist()
        for row, (_, start, name_end, end) in enumerate(spans):
            assert start < name_end < end
            assert all(later >= end or later_end <= end for _, later, _, later_end in spans[row + 1 :])


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("a<ref>never closed b<ref>c</ref> d", "anever closed b d"),
        ("a<ref>{{open</ref> b }} c", "a b }} c"),
        ("a [[File:X.jpg|thumb|see [http://example.org b]]] c", "a c"),
        ("a\n{|\n|{{x\n|}}\n|cell\n|}\nb", "a b"),
        ("a <TABLE><tr><td>cell</td></tr></table> b", "a b"),
        ("a<br/>b&nbsp;c &lt; d __NOTOC__", "a b c < d"),
        ("a <math>{{x</math> b <nowiki>[[c]]</nowiki> d }}", "a b c d }}"),
        ("a [[Category:B]] [[de:C]] [[:Category:D|e]] [[CSI: F]]", "a e CSI: F"),
        ("1 < 2 and 3 > 2", "1 < 2 and 3 > 2"),
        ("for i<n and so on. Also when n>0 here.", "for i<n and so on. Also when n>0 here."),
        ("if a<b and c>d, vector<int> or x<table-size>", "if a<b and c>d, vector<int> or x<table-size>"),
        ("<B>a</B> <p class='x'>b</p> <span title=http://example.org>c</span><wbr/>", "a b c"),
        ("a<ref>Lee 2001 <!-- check page</ref> b <!-- c --> d", "a b d"),
        ("a<REF name=x>{{cite|<!-- p</ref > b<ref><nowiki>c</ref> d <nowiki>e</nowiki>", "a b d e"),
        ("a<ref>b<!-- <ref>c</ref> --></ref> d <!-- <ref> --> e</ref>", "a d e"),
        ("a<references><ref name=b>c</ref><!-- d</references> e", "a e"),
        ("<poem>a <!-- b</poem> c", "a c"),
        ("a <ce>H2O + x</ce> b <includeonly>c d</includeonly> e <noinclude>f</noinclude>", "a b e f"),
        ('a <mapframe zoom=3>{"type": "Feature"}</mapframe> b <maplink>{"x": 1}</maplink><mapframe/>', "a b"),
        ("a <indicator name=x>b</indicator><templatestyles src=c/> d <includeonly>never closed", "a d"),
        ("a\n{|\n|cell\nmore of the cell\n{{end}}\nb\n{|\n|c\n{{S-end}} d", "a b d"),
        ("see HTTPS://example.org/a, [//example.org b] and ftp://c: d://e", "see b and d://e"),
    ],
)
def test_prose_of_awkward_markup(text, shown):
    assert prose(text) == shown


def test_arguments_split_at_their_own_pipes_only():
    page = Wikitext.parse(b"{{box|[[a|b]]| Key = {{c|d=e}}|f}}")
    values = {name: page.text[start:end] for name, (start, end) in page.arguments(0).items()}
    assert values == {"1": b"[[a|b]]", "key": b" {{c|d=e}}", "2": b"f"}
